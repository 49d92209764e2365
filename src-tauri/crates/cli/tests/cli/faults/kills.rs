//! Kills `tercet` at random moments. `TERCET_TEST_KILLS` says how often, and `TERCET_TEST_SEED` picks the moments.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use fastrand::Rng;
use serde_json::json;
use tercet_protocol::{ContentKind, Outcome, ThreadState, ThreadSummary};
use tercet_testkit::{Cli, Step, When, World};

use super::victim::Sign::{self, Exit, Has, Lacks, Says, Start};
use super::victim::Victim;
use super::{assert_stores_are_sound, messages, threads};
use crate::shell::tercet;

const TURN_START: Sign = Says(r#""type":"turn_start""#);
const TOOL_END: Sign = Says(r#""type":"tool_end""#);
const TURN_END: Sign = Says(r#""type":"turn_end""#);
const RUN_START: &str = r#""type":"run_start""#;

/// Each neighbouring pair of signs is a phase. There are twenty in all, and each kill takes the next.
const ASK: &[Sign] = &[Start, Says(RUN_START), Says("Looking."), TOOL_END, TURN_END];
const FIX: &[Sign] = &[
    Start,
    TURN_START,
    Says(r#""type":"checkpoint""#),
    Says("Working."),
    Has("new/1"),
    TOOL_END,
    Says("Finished."),
    TURN_END,
];
const UNDO: &[Sign] = &[Start, Lacks("new/99"), Has("old/1"), Exit];
const REVIEW: &[Sign] =
    &[Start, TURN_START, Says(r#""role":"author""#), Has("new/1"), TOOL_END, Says(r#""round":2"#), TURN_END];
const PHASES: u64 = 20;

const MESSAGE: &str = "Mind the quinces.";
/// Enough work for a kill to land in the middle of it, and of its checkpoints and its undo.
const COMMAND: &str =
    "mkdir -p new; for n in $(seq 99); do echo agent > new/$n; done; rm -rf old draft.txt; echo agent >> notes.txt";

type Files = BTreeMap<PathBuf, String>;

struct Kill<'a> {
    world: World,
    cli: Cli,
    signs: &'a [Sign],
    delay: Duration,
    before: Files,
    /// The agent has a session to go back to.
    has_past: bool,
}

#[test]
fn during_ask() {
    kill_in_each_phase(ASK, 0, |kill| {
        let steps = [Step::text("Looking."), Step::read("notes.txt"), Step::text("Seen.")];
        kill.converse("ask", steps)?;
        assert_eq!(kill.world.files(), kill.before);
        Some(())
    });
}

#[test]
fn during_fix() {
    kill_in_each_phase(FIX, 4, |kill| {
        kill.converse("fix", [Step::text("Working."), Step::shell(COMMAND), Step::text("Finished.")])?;
        kill.undo_all();
        Some(())
    });
}

#[test]
fn during_undo() {
    kill_in_each_phase(UNDO, 11, |kill| {
        let (world, script) = (&kill.world, kill.world.script("fix", [Step::shell(COMMAND)]));
        tercet(world, &["fix", "--approve", "all", &format!("{MESSAGE} {script}")]).exits(0);
        let mut before = kill.before.clone();
        for (path, text) in [("new/mine", "mine\n"), ("README.md", "typed after the turn\n")] {
            world.write(path, text);
            before.insert(path.into(), text.into());
        }
        let after = world.files();
        kill.strike(&["undo", "--yes"])?;

        tercet(world, &["diff"]).exits(0).prints("+agent");
        for (path, text) in world.files() {
            assert!([&before, &after].iter().any(|files| files.get(&path) == Some(&text)), "{path:?} is torn");
        }
        if kill.has_past && world.files() != after {
            tercet(world, &["redo", "--yes"]).exits(0);
            assert_eq!(world.files(), after);
        }
        tercet(world, &["undo", "--yes"]).exits(0);
        assert_eq!(world.files(), before);
        kill.continues(&threads(world)[0], "ask");
        Some(())
    });
}

#[test]
fn during_review() {
    kill_in_each_phase(REVIEW, 14, |kill| {
        let (world, agent) = (&kill.world, kill.cli.id());
        let finding = json!({ "file": "notes.txt", "line": 2, "severity": "high", "title": "A stray thought" });
        world.script_when(When::text("You are reviewing"), [Step::text(json!({ "findings": [finding] }).to_string())]);
        let verified = Step::text(r#"{"verdicts": [{"id": 1, "verdict": "verified"}]}"#);
        world.script_when(When::text("This is round 2 of the review"), [verified]);
        let fixed = Step::text(r#"{"answers": [{"id": 1, "answer": "fixed"}]}"#);
        world.script_when(When::text("You are the author"), [Step::shell(COMMAND), fixed]);
        let review = ["review", "--json", "--approve", "all", "-a", agent, "--author", agent, MESSAGE];
        let thread = kill.recorded(&kill.strike(&review)?);

        match (tercet(world, &["review", "--show"]).code, &thread) {
            (Some(0), _) => {}
            // It died before the review began.
            (Some(2), None) => drop(tercet(world, &review).exits(0)),
            (Some(2), Some(thread)) => drop(tercet(world, &[&review[..], &["--thread", &thread.id]].concat()).exits(0)),
            _ => drop(tercet(world, &["review", "--retry"]).exits(0).prints("Clean")),
        }
        assert!(world.exists("new/99") && !world.exists("draft.txt"));
        kill.undo_all();
        Some(())
    });
}

/// `first` is the place of the first of these phases among all. `case` gives nothing if its victim got away.
fn kill_in_each_phase(signs: &[Sign], first: u64, case: fn(&Kill) -> Option<()>) {
    let variable = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (kills, seed) = (variable("TERCET_TEST_KILLS", PHASES), variable("TERCET_TEST_SEED", 1));
    for number in 0..kills {
        let phase = (number % PHASES).checked_sub(first);
        let Some(signs) = phase.and_then(|phase| signs.get(..phase as usize + 2)) else { continue };
        let mut random = Rng::with_seed(seed << 32 | number);
        // The first twenty keep to the two that start quickly.
        let cli = Cli::ALL[random.usize(..if number < PHASES { 2 } else { Cli::ALL.len() })];
        // From half a millisecond to a second, each order of magnitude as likely as the others.
        let (delay, has_past) = (Duration::from_secs_f64(2000_f64.powf(-random.f64())), random.u8(..3) == 0);
        let has_hit = (0..8).any(|escapes| {
            let (world, delay) = (World::offering(&[cli]).with_dirty_project(), delay / 4_u32.pow(escapes));
            eprintln!("seed {seed}, kill {number}: {cli}, {delay:.1?} into {:?}", &signs[signs.len() - 2..]);
            (1..100).for_each(|name| world.write(format!("old/{name}"), format!("mine {name}\n")));
            let (before, git_state) = (world.files(), world.git_state());
            let kill = Kill { world, cli, signs, delay, before, has_past };
            case(&kill).inspect(|()| assert_eq!(kill.world.git_state(), git_state)).is_some()
        });
        assert!(has_hit, "it always ended before it could be killed");
    }
}

impl Kill<'_> {
    fn strike(&self, args: &[&str]) -> Option<String> {
        let output = Victim::start(&self.world, args).kill_between(self.signs, self.delay)?;
        self.world.wait_until_gone("");
        assert_stores_are_sound(&self.world);
        Some(output)
    }

    fn converse(&self, mode: &str, steps: impl IntoIterator<Item = Step>) -> Option<()> {
        let prompt = format!("{MESSAGE} {}", self.world.script("killed", steps));
        let mut args = vec![mode, "--json", "--approve", "all", &prompt];
        if self.has_past {
            tercet(&self.world, &["ask", "An earlier question."]).exits(0);
            args.push("--resume");
        }
        match self.recorded(&self.strike(&args)?) {
            Some(thread) => self.continues(&thread, mode),
            None => drop(tercet(&self.world, &[mode, "Once more."]).exits(0)),
        }
        Some(())
    }

    /// Checks what the history says of the killed run, and gives its thread if the message was accepted.
    fn recorded(&self, output: &str) -> Option<ThreadSummary> {
        let thread = threads(&self.world).pop();
        let message = thread.as_ref().and_then(|thread| messages(&self.world, thread).pop());
        let Some(message) = message.filter(|message| message.prompt.contains(MESSAGE)) else {
            assert!(!output.contains(RUN_START), "an accepted message is lost");
            assert_eq!(self.world.files(), self.before);
            return None;
        };
        assert_eq!(thread.as_ref()?.state, ThreadState::Idle);
        let was_over = message.turns.last().is_some_and(|turn| turn.outcome == Some(Outcome::Finished));
        assert!(message.outcome == Some(Outcome::Failed) || (was_over && message.outcome == Some(Outcome::Finished)));
        for turn in message.turns.iter().filter(|turn| turn.outcome != Some(Outcome::Finished)) {
            assert_eq!(turn.error.as_deref(), Some("Tercet was closed while the agent was working."));
        }

        let now = self.world.files();
        let changed = now.keys().chain(self.before.keys()).filter(|path| now.get(*path) != self.before.get(*path));
        let shown = message.turns.iter().flat_map(|turn| &turn.changed_files);
        let shown = shown.filter(|file| file.content != ContentKind::Folder);
        let shown = shown.flat_map(|file| file.renamed_from.iter().chain([&file.path])).map(PathBuf::from);
        assert_eq!(shown.collect::<BTreeSet<_>>(), changed.cloned().collect());
        thread
    }

    fn continues(&self, thread: &ThreadSummary, mode: &str) {
        self.world.script_when(When::text("Carry on."), [Step::text("Carried on.")]);
        tercet(&self.world, &[mode, "--thread", &thread.id, "Carry on."]).exits(0).prints("Carried on.");
        assert!(self.world.last_request().mentions(MESSAGE), "the agent does not know what it was asked");
    }

    fn undo_all(&self) {
        tercet(&self.world, &["undo", "--all", "--yes"]).exits(0);
        assert_eq!(self.world.files(), self.before);
    }
}
