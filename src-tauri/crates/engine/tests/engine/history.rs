use std::os::unix::fs::MetadataExt;

use serde_json::json;
use tercet_protocol::*;
use tercet_testkit::{Step, USAGE, When, World};

use crate::rig::{Rig, options};

#[test]
fn search_finds_any_script_and_takes_punctuation_as_text() {
    let rig = Rig::new(World::new().with_dirty_project());
    let reply = "Use std::mem::take, or say \"100%\" NOT (this*). 重试逻辑在客户端. Привет, ЁЖ.";
    rig.world.script_when(When::default(), [Step::text(reply)]);
    let asked = rig.start(options(Mode::Ask, "claude", "First line\nWhere is the backoff?"));
    rig.finish(&asked);
    let finding =
        json!({"findings": [{"file": "notes.txt", "title": "Quote \"unsaved\" thought", "reason": "It leaks"}]});
    rig.world.script_when(When::default(), [Step::text(finding.to_string())]);
    rig.finish(&rig.start(options(Mode::Review, "claude", "")));
    let found =
        |text| rig.project.search(text).unwrap().into_iter().map(|hit| (hit.source, hit.excerpt.1)).collect::<Vec<_>>();

    for (query, matched) in [
        ("MEM::TAKE", "mem::take"),
        ("\"100%\"", "\"100%\""),
        ("(this*) NOT", "(this*)"),
        ("%", "%"),
        ("OR  say", "or say"),
    ] {
        assert_eq!(found(query), [(HitSource::Reply, matched.into())], "{query}");
    }
    for (query, matched) in
        [("逻辑", "逻辑"), ("试逻辑在", "试逻辑在"), ("端", "端"), ("привет", "Привет"), ("ёж", "ЁЖ")]
    {
        assert_eq!(found(query), [(HitSource::Reply, matched.into())], "{query}");
    }
    assert_eq!(found("F?"), [(HitSource::Prompt, "f?".into())]);
    assert_eq!(found("where backoff"), [(HitSource::Prompt, "backoff".into())]);
    assert_eq!(found("\"unsaved\""), [(HitSource::Finding, "\"unsaved\"".into())]);
    assert_eq!(found("leaks"), [(HitSource::Finding, "leaks".into())]);
    for nothing in ["_", "take OR absent", "' --", " "] {
        assert_eq!(found(nothing), [], "{nothing}");
    }

    let rename = ThreadChange { title: Some("Zebra\nnotes".into()), ..Default::default() };
    rig.project.change_thread(&asked.thread_id, rename).unwrap();
    assert_eq!(found("zebra notes"), [(HitSource::Title, "Zebra notes".into())]);
    rig.block(rig.project.delete_thread(&asked.thread_id)).unwrap();
    assert_eq!(found("backoff"), []);
    rig.project.restore_thread(&asked.thread_id).unwrap();
    assert_eq!(found("backoff").len(), 1);

    rig.block(rig.project.delete_thread(&asked.thread_id)).unwrap();
    rig.block(rig.project.purge_thread(&asked.thread_id)).unwrap();
    for file in ["history.db", "history.db-wal"] {
        let bytes = std::fs::read(rig.world.tercet_home().join(file)).unwrap();
        assert_eq!(rig.world.tercet_home().join(file).metadata().unwrap().mode() & 0o077, 0, "{file}");
        assert!(!String::from_utf8_lossy(&bytes).contains("is the backoff"), "{file}");
    }
}

#[test]
fn usage_adds_up_the_same_for_every_agent_across_turns_and_restarts() {
    let rig = Rig::new(World::new().with_dirty_project());
    let two_requests = rig.world.script("read", [Step::read("README.md"), Step::text("Read.")]);
    let agents = ["claude", "codex", "gemini", "opencode", "copilot"];
    for agent in agents {
        rig.finish(&rig.start(options(Mode::Ask, agent, &two_requests)));
        rig.finish(&rig.resume(options(Mode::Ask, "", "In the same process")));
        assert!(rig.finish(&rig.resume(options(Mode::Fix, "", "In another"))).success);
    }
    let report = rig.engine.usage(2).unwrap();
    assert_eq!((report.by_day.len(), report.by_project.len(), report.total.turns), (2, 1, 15));
    for agent in agents {
        let spent = report.by_project[0].agents[agent];
        let tokens = spent.usage.tokens.unwrap();
        assert_eq!(
            (tokens.input, tokens.cache_read, tokens.output),
            (4 * (USAGE.input - USAGE.cached), 4 * USAGE.cached, 4 * USAGE.output),
            "{agent}"
        );
    }
    let cost = |agent: &str| {
        (
            report.by_project[0].agents[agent].usage.cost_usd.is_some(),
            report.by_project[0].agents[agent].turns_of_unknown_cost,
        )
    };
    assert_eq!((cost("claude"), cost("codex")), ((true, 0), (false, 3)));
}

#[test]
fn an_export_tells_the_thread_but_nothing_of_an_ignored_file() {
    let rig = Rig::new(World::new().with_dirty_project());
    let steps = [
        Step::edit("debug.log", "ignored", "private-value"),
        Step::edit("src/greeting.txt", "hello", "bye"),
        Step::text("**Done** <img src=x>"),
    ];
    rig.finish(&rig.start(options(Mode::Fix, "claude", &rig.world.script("edit", steps))));
    let [markdown, json] =
        [ExportFormat::Markdown, ExportFormat::Json].map(|format| rig.project.export_thread(None, format).unwrap());
    assert!(
        markdown.contains("> **Done** \\<img") && markdown.contains("\nChanged: src/greeting.txt (+1 −1)\n"),
        "{markdown}"
    );
    let messages = &json.parse::<serde_json::Value>().unwrap()["messages"];
    assert_eq!(messages[0]["turns"][0]["changedFiles"][0]["path"], "src/greeting.txt");
    assert!(!markdown.contains("private-value") && !json.contains("private-value"));
}

#[test]
fn a_moved_project_keeps_its_threads_and_its_undo() {
    let rig = Rig::new(World::new().with_dirty_project());
    let run = rig.start(options(
        Mode::Fix,
        "claude",
        &rig.world.script("edit", [Step::edit("src/greeting.txt", "hello", "bye")]),
    ));
    rig.finish(&run);
    let (from, to) = (rig.world.project(), rig.world.outside().join("moved"));
    assert!(rig.engine.move_project(&from, &rig.world.outside()).unwrap_err().message.contains("still there"));
    std::fs::rename(&from, &to).unwrap();
    rig.engine.move_project(&from, &to).unwrap();

    let moved = rig.engine.open_project(&to, std::sync::Arc::new(drop)).unwrap();
    assert_eq!(rig.block(moved.threads()).unwrap()[0].id, run.thread_id);
    rig.block(moved.undo(UndoTarget::Rewind { run_id: run.run_id, files: true, conversation: false }, vec![])).unwrap();
    assert_eq!(rig.world.read(to.join("src/greeting.txt")), "hello\n");
}
