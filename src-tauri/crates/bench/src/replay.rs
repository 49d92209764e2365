//! A turn of the real Claude Code, recorded and played back, for rows in which its own time would hide Tercet's.

use tercet_testkit::{Cli, Step, World};

use crate::bare::Bare;
use crate::measure::succeed;

/// The turn's first text. Deltas of a few words follow, then a file is read, and then comes a clean review's verdict.
pub const OPENING: &str = "Looking at it. ";
const DELTAS: usize = 200;
const VERDICT: &str = "Nothing to report.\n```json\n{\"findings\":[]}\n```";

pub struct Recording {
    version: Vec<u8>,
    greeting: String,
    body: String,
    result: String,
}

impl Recording {
    pub fn new() -> Self {
        let world = World::offering(&[Cli::Claude]);
        sign_in(&world);
        world.write("notes.txt", "A line of notes, with \"quotes\" and ünïcode in it.\n".repeat(80));
        let deltas = (0..DELTAS).map(|number| Step::text(format!("word {number}, and ")));
        let steps =
            [Step::text(OPENING)].into_iter().chain(deltas).chain([Step::read("notes.txt"), Step::text(VERDICT)]);
        let mut claude = Bare::start(&world, Cli::Claude);
        let mut lines: Vec<_> =
            claude.turn(&world.script("recorded", steps)).into_iter().map(|(_, line)| line).collect();
        let result = format!("{}\n", lines.pop().unwrap());
        lines.retain(|line| ["stream_event", "assistant", "user"].iter().any(|kind| line["type"] == *kind));
        Self {
            version: succeed(world.command(world.program(Cli::Claude)).arg("--version")).stdout,
            greeting: format!("{}\n", claude.greeting),
            body: lines.iter().map(|line| format!("{line}\n")).collect(),
            result,
        }
    }

    /// A world whose Claude Code plays the turn `times` times over for each prompt.
    pub fn world(&self, times: usize) -> World {
        let world = World::offering(&[]);
        sign_in(&world);
        let program = world.program(Cli::Claude);
        world.write_program(&program, include_str!("replay.sh"));
        let bodies: String = (0..times).map(|time| self.body.replace("toolu_", &format!("toolu_{time}_"))).collect();
        world.write(program.with_extension("turn"), bodies + &self.result);
        world.write(program.with_extension("greeting"), &self.greeting);
        world.write(program.with_extension("version"), &self.version);
        set_work(&world, "");
        world
    }
}

/// Shell commands that each turn runs in the project, from now on.
pub fn set_work(world: &World, commands: &str) {
    world.write(world.program(Cli::Claude).with_extension("work"), commands);
}

/// In place of the inherited key, with which Tercet also asks Claude Code whether it has a sign-in.
pub fn sign_in(world: &World) {
    world.remove_var("ANTHROPIC_API_KEY");
    world.set_var("CLAUDE_CODE_OAUTH_TOKEN", "dummy");
}
