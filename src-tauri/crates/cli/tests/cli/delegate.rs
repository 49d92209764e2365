use rustix::process::Signal;
use serde_json::json;
use tercet_protocol::{Event, Outcome};
use tercet_testkit::{Cli, Step, World};

use crate::shell::{start, tercet};

const PAIRS: [(&str, &str); 2] = [("claude", "codex"), ("codex", "claude")];

pub fn job(agent: &str, mode: &str, task: &str) -> Step {
    Step::mcp("tercet", "delegate", json!({ "agent": agent, "task": task, "mode": mode }))
}

/// The answer is all that the calls returned.
pub fn relay() -> Step {
    Step::text_from(|request| request.results().join("\n"))
}

fn world() -> World {
    World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project()
}

#[test]
fn workers_edit_only_with_fix_and_that_can_be_undone() {
    for (manager, worker) in PAIRS {
        let world = world();
        let before = world.files();
        let task = world.script("task", [Step::edit("src/greeting.txt", "hello", "bye"), Step::text("Now it is bye.")]);
        let prompt = world.script("manager", [job(worker, "fix", &task), relay()]);

        tercet(&world, &["delegate", "-a", manager, &prompt]).exits(0).prints("has not allowed edits");
        assert_eq!(world.files(), before);

        tercet(&world, &["delegate", "--fix", "-a", manager, &prompt]).exits(0).prints("Now it is bye.").tells(&task);
        assert_eq!(world.read("src/greeting.txt"), "bye\n");
        tercet(&world, &["undo", "--yes"]).exits(0);
        assert_eq!(world.files(), before);
    }
}

#[test]
fn stop_in_the_middle_ends_the_job_and_the_manager() {
    for (manager, worker) in PAIRS {
        let world = world();
        let task = world.script("task", [Step::write("half.txt", "half\n"), Step::shell("sleep 985")]);
        let prompt = world.script("manager", [job(worker, "fix", &task)]);
        let running = start(&world, &["delegate", "--fix", "--approve", "all", "--json", "-a", manager, &prompt]);
        world.wait_for_process("sleep 985");
        running.signal(Signal::INT);

        let ended = running.end().exits(130);

        assert_eq!(world.processes(), []);
        let ends = ended.events().into_iter().filter_map(|event| match event.event {
            Event::TurnEnd { outcome, .. } => Some((event.agent, outcome)),
            _ => None,
        });
        assert_eq!(ends.collect::<Vec<_>>(), [worker, manager].map(|agent| (agent.to_owned(), Outcome::Cancelled)));
        assert_eq!(ended.result().changed_files[0].path, "half.txt");
        tercet(&world, &["delegate", "--resume", "Where were we?"]).exits(0);
        assert!(world.last_request().mentions(&prompt));
    }
}
