//! From sending a message to the first text of the answer.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tercet_protocol::{Mode, RunOptions, ThreadId};
use tercet_testkit::{Cli, DEFAULT_REPLY, World};

use crate::bare::Bare;
use crate::hosted::{Hosted, options};
use crate::measure::{Bench, ms, settle, time_command};
use crate::replay::sign_in;
use crate::row::Row;

pub const PROMPT: &str = "What does this project do?";

pub fn warm(bench: &Bench) -> Vec<Row> {
    let mut rows = Vec::new();
    for (cli, factor) in [(Cli::Claude, 4.0), (Cli::Codex, 2.0), (Cli::Gemini, 12.0)] {
        let world = World::offering(&[cli]).with_dirty_project();
        let [first, bare, cold] = bench.medians(if cli == Cli::Gemini { 3 } else { 5 }, || {
            let (hosted, options, mut bare) = warm_pair(&world, cli);
            let first = answer(&hosted, options).0;
            pause();
            let bare = bare.until_text(PROMPT, DEFAULT_REPLY);
            pause();
            [first, bare, until_text(cold_start(bench, &world, cli))]
        });
        let row = || Row::new(format!("First text, warm {cli}"), first, "ms");
        let baseline = if cli == Cli::Gemini { "gemini -p" } else { "cli-agents" };
        rows.extend([row().beside(baseline, cold).times_faster(factor), row().beside("bare, warm", bare)]);
    }
    rows
}

pub fn follow_up(bench: &Bench) -> Vec<Row> {
    let measure = |name: &str, cli, mode, baseline, start: fn(&World, Cli) -> Bare| {
        let world = World::offering(&[cli]).with_dirty_project();
        let (hosted, mut options, mut bare) = (Hosted::open(&world), options(mode, &[cli], PROMPT), start(&world, cli));
        // The first turns are over before a round counts, also in a quick run.
        options.thread_id = Some(answer(&hosted, options.clone()).1);
        bare.turn(PROMPT);
        settle(&world);
        let [tercet, bare] = bench.medians(11, || {
            pause();
            let tercet = answer(&hosted, options.clone()).0;
            pause();
            [tercet, bare.until_text(PROMPT, DEFAULT_REPLY)]
        });
        Row::new(format!("First text, follow-up to {name}"), tercet, "ms").beside(baseline, bare).at_most_more(10.0)
    };
    vec![
        measure("claude", Cli::Claude, Mode::Ask, "bare, warm", Bare::start),
        measure("codex", Cli::Codex, Mode::Ask, "bare, warm", Bare::start),
        measure("codex", Cli::Codex, Mode::Ask, "bare, warm and read-only", |world, _| Bare::read_only_codex(world)),
        measure("codex, in Fix", Cli::Codex, Mode::Fix, "bare, warm", Bare::start),
        measure("gemini", Cli::Gemini, Mode::Ask, "bare, warm", Bare::start),
    ]
}

pub fn one_shot(bench: &Bench) -> Vec<Row> {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let measure = |credential: &str| {
        let [tercet, bare] = bench.medians(9, || {
            [
                time_command(world.command(bench.program("tercet")).args(["ask", "-a", "claude", PROMPT])),
                time_command(world.command(world.program(Cli::Claude)).args(["-p", PROMPT])),
            ]
        });
        Row::new(format!("One-shot `tercet ask`, {credential}"), tercet, "ms")
            .beside("claude -p", bare)
            .at_most_times(1.25)
    };
    let keyed = measure("inherited key");
    sign_in(&world);
    vec![measure("signed in"), keyed]
}

/// Lets an agent finish what it does after a turn.
pub fn pause() {
    std::thread::sleep(Duration::from_millis(100));
}

fn warm_pair(world: &World, cli: Cli) -> (Hosted<'_>, RunOptions, Bare) {
    let (hosted, options) = (Hosted::open(world), options(Mode::Ask, &[cli], PROMPT));
    hosted.runtime.block_on(hosted.project.warm(options.clone())).unwrap();
    let bare = Bare::start(world, cli);
    settle(world);
    (hosted, options, bare)
}

fn answer(hosted: &Hosted, options: RunOptions) -> (f64, ThreadId) {
    let (time, result) = hosted.until_text(options);
    assert_eq!(result.text, DEFAULT_REPLY);
    (time, result.thread_id)
}

/// A new process for the turn: through the `cli-agents` crate's own program, or directly for Gemini, which it lacks.
fn cold_start(bench: &Bench, world: &World, cli: Cli) -> Command {
    if cli == Cli::Gemini {
        let mut gemini = world.command(world.program(cli));
        gemini.args(["-p", PROMPT, "--output-format", "stream-json"]).env("GEMINI_CLI_TRUST_WORKSPACE", "true");
        return gemini;
    }
    cli_agents(bench, world, cli)
}

pub fn cli_agents(bench: &Bench, world: &World, cli: Cli) -> Command {
    let path = format!("{}:{}", world.agent_path().display(), world.env()["PATH"].display());
    let mut command = world.command(bench.program("bin/cli-agents"));
    // It takes API keys away from Claude Code.
    command.args(["--json", "--cli", cli.id(), PROMPT]).env("PATH", path).env("CLAUDE_CODE_OAUTH_TOKEN", "dummy");
    command
}

fn until_text(mut command: Command) -> f64 {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(|line| (line.unwrap(), start.elapsed()));
    let lines: Vec<_> = lines.collect();
    assert!(child.wait().unwrap().success(), "{lines:#?}");
    ms(lines.iter().find(|(line, _)| line.contains(DEFAULT_REPLY)).expect("no answer").1)
}
