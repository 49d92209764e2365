//! From sending a message to the first text of the answer.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use tercet_protocol::{Mode, RunOptions};
use tercet_testkit::{Cli, DEFAULT_REPLY, World};

use crate::hosted::{Hosted, options};
use crate::measure::{Bench, ms, settle, time_command};
use crate::row::Row;

const PROMPT: &str = "What does this project do?";

pub fn warm(bench: &Bench) -> Vec<Row> {
    let mut rows = Vec::new();
    for (cli, factor) in [(Cli::Claude, 4.0), (Cli::Codex, 2.0), (Cli::Gemini, 12.0)] {
        let world = World::offering(&[cli]).with_dirty_project();
        let [first, follow_up, cold] = bench.medians(5, || {
            let [first, follow_up] = two_turns(&world, cli);
            [first, follow_up, until_text(cold_start(bench, &world, cli))]
        });
        let baseline = if cli == Cli::Gemini { "gemini -p" } else { "cli-agents" };
        rows.push(Row::new(format!("First text, warm {cli}"), first, "ms").beside(baseline, cold).times_faster(factor));
        rows.push(Row::new(format!("First text, follow-up to {cli}"), follow_up, "ms").beside(baseline, cold));
    }
    rows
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
    world.remove_var("ANTHROPIC_API_KEY");
    world.set_var("CLAUDE_CODE_OAUTH_TOKEN", "dummy");
    vec![measure("signed in"), keyed]
}

fn two_turns(world: &World, cli: Cli) -> [f64; 2] {
    let (hosted, options) = (Hosted::open(world), options(Mode::Ask, &[cli], PROMPT));
    hosted.warm(&options);
    let mut thread_id = None;
    [(); 2].map(|()| {
        let start = Instant::now();
        thread_id = Some(hosted.send(RunOptions { thread_id: thread_id.take(), ..options.clone() }));
        let (first_text, result) = hosted.finish();
        assert_eq!(result.text, DEFAULT_REPLY, "{result:?}");
        settle(world);
        ms(first_text.unwrap() - start)
    })
}

/// A new process for the turn: through the `cli-agents` crate's own program, or directly for Gemini, which it lacks.
fn cold_start(bench: &Bench, world: &World, cli: Cli) -> Command {
    if cli == Cli::Gemini {
        let mut gemini = world.command(world.program(cli));
        gemini.args(["-p", PROMPT, "--output-format", "stream-json"]).env("GEMINI_CLI_TRUST_WORKSPACE", "true");
        return gemini;
    }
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
