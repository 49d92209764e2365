//! The crate as a program of someone else's uses it: its examples, and tasks in a process with a world's variables.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;
use tercet_agents::protocol::FailureCode;
use tercet_agents::{Event, Run, Task, catalog, discover, scan_project_config};
use tercet_testkit::{Cli, Step, When, World, wait_for, wait_until};

use crate::rig::block_on;
use crate::stop::{STUBBORN, sleepers};

fn example(world: &World, name: &str) -> Command {
    let program = std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join(name);
    assert!(program.exists(), "the examples are not built: run the tests without --test");
    world.command(program)
}

/// Gives the standard output of a program that succeeds.
#[track_caller]
fn run(mut command: Command, input: &str) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let status = wait_for("the program to exit", || child.try_wait().unwrap());
    let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(status.success(), "{printed}");
    printed
}

#[test]
fn the_first_example_only_reads_streams_and_cancels() {
    let world = World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project();
    let (files, answer) = (world.files(), "A line.\n".repeat(40));
    let steps = [Step::write("new.txt", "new"), Step::text("\x1b"), Step::text(&answer), Step::hang()];
    world.script_when(When::cli(Cli::Claude).and("Explain this project."), steps);

    assert_eq!(run(example(&world, "ask"), "").trim(), answer.trim());

    assert_eq!(world.files(), files);
    world.wait_until_gone("");
}

#[test]
fn the_second_example_does_only_what_is_allowed() {
    let world = World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project();
    let prompt = world.script("two", [Step::write("new.txt", "new\n"), Step::shell("touch denied.txt")]);
    let mut fix = example(&world, "fix");
    fix.args(["codex", &prompt]);

    let printed = run(fix, "y\nn\n");

    assert!(printed.contains("+new") && printed.contains("touch denied.txt"), "{printed}");
    assert!(world.exists("new.txt") && !world.exists("denied.txt"));
}

/// Discovery reads the process's own variables, so `test` runs again in a process that has the world's.
fn again_in(world: &World, test: &str) {
    let mut again = world.command(std::env::current_exe().unwrap());
    again.args(["--exact", test, "--nocapture"]);
    assert!(run(again, "").contains("1 passed"));
}

fn is_in_a_world() -> bool {
    std::env::var_os("TERCET_TEST_WORLD").is_some()
}

fn task(prompt: &str) -> Task {
    block_on(discover()).unwrap()[0].task(".", prompt)
}

/// Allows nothing.
fn finish(task: Task) -> Run {
    let mut run = block_on(task.start()).unwrap();
    while block_on(run.next()).unwrap().is_some() {}
    run
}

#[test]
fn dropping_a_run_ends_its_processes_while_the_program_goes_on() {
    if is_in_a_world() {
        let mut run = block_on(task("[script:stubborn]").writing().start()).unwrap();
        while !matches!(block_on(run.next()).unwrap().unwrap(), Event::Approval { .. }) {}
        run.allow();
        wait_until("the commands to be seen", || std::path::Path::new("seen").exists());
        drop(run);
        return wait_until("the commands to be missed", || std::path::Path::new("missed").exists());
    }
    let world = World::offering(&[Cli::Claude]);
    world.script("stubborn", [Step::shell(STUBBORN)]);
    std::thread::scope(|scope| {
        scope.spawn(|| again_in(&world, "library::dropping_a_run_ends_its_processes_while_the_program_goes_on"));
        wait_until("the commands", || sleepers(&world) == 4);
        world.write("seen", "");
        wait_until("only the program to be left", || world.processes().len() == 1);
        world.write("missed", "");
    });
}

#[test]
fn hooks_wait_for_trust_and_a_conversation_resumes() {
    if is_in_a_world() {
        let (folder, hooked) = (std::env::current_dir().unwrap(), std::path::Path::new("hooked"));
        let stale = scan_project_config(&folder, &catalog(&[]));
        std::fs::write(".mcp.json", "{}").unwrap();
        let first = finish(task("Remember the quince.").writing().trusting(&stale));
        assert!(!hooked.exists());

        let reviewed = scan_project_config(&folder, &catalog(&[]));
        let next = task("Which fruit?").resuming(first.session_id().unwrap()).model("haiku").system("Be brief.");
        finish(next.writing().trusting(&reviewed));
        return assert!(hooked.exists());
    }
    let world = World::offering(&[Cli::Claude]);
    let hook = json!([{ "hooks": [{ "type": "command", "command": "touch hooked" }] }]);
    world.write(".claude/settings.json", json!({ "hooks": { "UserPromptSubmit": hook } }).to_string());

    again_in(&world, "library::hooks_wait_for_trust_and_a_conversation_resumes");

    let request = world.last_request();
    assert!(request.mentions("quince") && request.mentions("Be brief.") && request.model.contains("haiku"));
}

#[test]
fn an_agent_that_is_too_old_or_missing_is_named() {
    if is_in_a_world() {
        assert_eq!(block_on(task("Hello.").start()).err().unwrap().code, FailureCode::TooOld);
        std::fs::remove_dir_all(std::env::var_os("TERCET_AGENT_PATH").unwrap()).unwrap();
        return assert_eq!(block_on(discover()).err().unwrap().code, FailureCode::NotInstalled);
    }
    let world = World::offering(&[]);
    world.write_program(world.program(Cli::Gemini), "#!/bin/sh\necho 0.1.0\n");
    again_in(&world, "library::an_agent_that_is_too_old_or_missing_is_named");
}
