//! Every feature that needs no window, at ten times the usual size beside the usual size.

mod workspace;

use tercet_engine::write_settings;

use self::How::{Call, Cli, Request};
use self::workspace::Workspace;
use crate::measure::{Bench, time, time_command};
use crate::replay::Recording;
use crate::row::Row;

enum How {
    Cli(&'static str),
    /// As the window sends it to the library.
    Request(&'static str),
    Call(fn(&Workspace)),
}

/// Whether the job itself is ten times as large.
const GROWS: bool = true;
const FLAT: bool = false;

/// In this order, a round leaves the workspace much as it found it.
const FEATURES: [(&str, bool, How); 48] = [
    ("list threads", GROWS, Request(r#"{"type":"threads"}"#)),
    ("open a thread, with its changed files", GROWS, Request(r#"{"type":"thread","threadId":"THREAD"}"#)),
    ("earlier prompts", FLAT, Request(r#"{"type":"earlier_prompts","threadId":"THREAD"}"#)),
    ("save a draft", FLAT, Request(r#"{"type":"save_draft","threadId":"THREAD","text":"LATEST"}"#)),
    ("search", GROWS, Request(r#"{"type":"search","text":"checkpoint lock"}"#)),
    ("search, short words", GROWS, Request(r#"{"type":"search","text":"fn ok"}"#)),
    ("export", GROWS, Request(r#"{"type":"export_thread","threadId":"THREAD","format":"json"}"#)),
    ("sessions to import", GROWS, Request(r#"{"type":"terminal_sessions"}"#)),
    ("usage", GROWS, Request(r#"{"type":"usage","days":30}"#)),
    ("@, with the listing", GROWS, Request(r#"{"type":"find_files","query":"mod1fil","rescan":true}"#)),
    ("trust", GROWS, Request(r#"{"type":"trust"}"#)),
    (
        "changes",
        GROWS,
        Request(r#"{"type":"changes","threadId":"THREAD","scope":{"type":"thread","threadId":"THREAD"}}"#),
    ),
    ("uncommitted changes", GROWS, Request(r#"{"type":"changes","threadId":"THREAD","scope":{"type":"uncommitted"}}"#)),
    ("a file's diff", GROWS, Request(ONE_DIFF)),
    ("preview a commit", GROWS, Request(r#"{"type":"preview_commit","threadId":"THREAD"}"#)),
    ("undo", GROWS, Request(UNDO)),
    ("redo", GROWS, Request(r#"{"type":"undo","target":{"type":"redo"},"skip":[]}"#)),
    ("agents", GROWS, Call(|at| drop(at.hosted.engine.agents().unwrap()))),
    ("save settings", GROWS, Call(|at| drop(at.hosted.engine.change_settings(|_| {}, write_settings).unwrap()))),
    ("agents", FLAT, Cli("agents")),
    ("completions, of agents", FLAT, Cli("completions bash -- tercet ask -a c")),
    ("mcp, start and end", FLAT, Cli("mcp")),
    ("demo, without its window", FLAT, Cli("demo")),
    ("threads", GROWS, Cli("threads")),
    ("threads rename", FLAT, Cli("threads rename THREAD Renamed")),
    ("threads terminal", FLAT, Cli("threads terminal THREAD")),
    ("import --list", GROWS, Cli("import --list")),
    ("import", GROWS, Cli("import")),
    ("search", GROWS, Cli("search Failure::new")),
    ("export", GROWS, Cli("export THREAD")),
    ("usage", FLAT, Cli("usage")),
    ("fork", GROWS, Cli("fork --thread THREAD")),
    ("search, after the fork", GROWS, Cli("search unwrap")),
    ("threads delete", GROWS, Cli("threads delete LATEST --yes")),
    ("trust", GROWS, Cli("trust --yes")),
    ("checkpoint", GROWS, Cli("checkpoint")),
    ("diff --all", GROWS, Cli("diff --thread THREAD --all")),
    ("undo", GROWS, Cli("undo --thread THREAD --yes")),
    ("redo", GROWS, Cli("redo --yes")),
    ("ask", GROWS, Cli("ask --thread THREAD Why?")),
    ("fix", GROWS, Cli("fix -a claude Again.")),
    ("review", GROWS, Cli("review -a claude")),
    ("delegate", GROWS, Cli("delegate -a claude Plan.")),
    ("compare", GROWS, Cli("compare -a claude:opus,claude:haiku Try.")),
    ("attempts", FLAT, Cli("attempts")),
    ("diff --attempt", GROWS, Cli("diff --attempt ATTEMPT")),
    ("apply", GROWS, Cli("apply ATTEMPT --yes")),
    ("discard", GROWS, Cli("discard ATTEMPT")),
];
const ONE_DIFF: &str = r#"{"type":"diffs","scope":{"type":"thread","threadId":"THREAD"},
    "paths":["src/part0/module0/file0.rs"],"ignoreWhitespace":false}"#;
const UNDO: &str =
    r#"{"type":"undo","target":{"type":"revert","scope":{"type":"thread","threadId":"THREAD"}},"skip":[]}"#;

pub fn scale(bench: &Bench) -> Vec<Row> {
    let recording = Recording::new();
    let [usual, tenfold] = [100, 1000].map(|size| {
        let world = recording.world(1);
        let workspace = Workspace::new(&world, bench.size(size));
        bench.medians(3, || {
            workspace.begin_round();
            FEATURES.each_ref().map(|(.., how)| perform(bench, &workspace, how))
        })
    });
    let row = |(((name, grows, how), usual), tenfold): ((&(&str, bool, How), f64), f64)| {
        let name = if matches!(how, Cli(_)) { format!("10x: `tercet {name}`") } else { format!("10x: {name}") };
        let row = Row::new(name, tenfold, "ms").beside("1x", usual);
        if *grows { row.at_most_times(12.0) } else { row.at_most_more(5.0) }
    };
    FEATURES.iter().zip(usual).zip(tenfold).map(row).collect()
}

fn perform(bench: &Bench, workspace: &Workspace, how: &How) -> f64 {
    match how {
        Cli(words) => {
            time_command(workspace.world.command(bench.program("tercet")).args(workspace.fill(words).split(' ')))
        }
        Request(json) => {
            let (hosted, request) = (&workspace.hosted, serde_json::from_str(&workspace.fill(json)).expect(json));
            time(|| drop(hosted.runtime.block_on(hosted.project.request(request)).expect(json)))
        }
        Call(call) => time(|| call(workspace)),
    }
}
