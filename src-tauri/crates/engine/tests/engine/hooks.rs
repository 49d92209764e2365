//! A commit's hooks are supervised as agents are.

use std::process::Stdio;

use tercet_engine::Engine;
use tercet_protocol::{Failure, Mode};
use tercet_testkit::{Cli, Step, World};

use crate::rig::{Rig, options};

const HANG: &str = "#!/bin/sh\necho checking; setsid sleep 987 & sleep 986\n";

/// A thread with something to commit, in a project with this hook.
fn with_hook(name: &str, script: &str) -> (Rig, String) {
    let rig = Rig::new(World::offering(&[Cli::Claude]).with_dirty_project());
    let run = rig.start(options(Mode::Fix, "claude", &rig.world.script("write", [Step::write("new.txt", "new\n")])));
    assert!(rig.finish(&run).success);
    rig.world.write_program(format!(".git/hooks/{name}"), script);
    (rig, run.thread_id)
}

fn commit(rig: &Rig, thread: &str) -> Result<String, Failure> {
    rig.block(rig.project.commit(thread.into(), "Add a file".into(), Vec::new()))
}

fn commit_until(rig: &Rig, thread: &str, interrupt: impl FnOnce()) -> Result<String, Failure> {
    let ended = std::thread::scope(|threads| {
        let committing = threads.spawn(|| commit(rig, thread));
        rig.world.wait_for_process("sleep 987");
        interrupt();
        committing.join().unwrap()
    });
    assert_eq!(rig.world.processes_with("sleep 98"), []);
    ended
}

#[test]
fn stop_ends_a_hook_and_the_next_commit_works() {
    let (rig, thread) = with_hook("pre-commit", HANG);
    let before = rig.world.git_state();

    let failure = commit_until(&rig, &thread, || rig.project.stop_commit()).unwrap_err();

    assert!(failure.message == "The commit was stopped." && failure.detail.unwrap().starts_with("checking"));
    assert_eq!(rig.world.git_state(), before);
    rig.world.write_program(".git/hooks/pre-commit", "#!/bin/sh\nsetsid sleep 987 &\n");
    commit(&rig, &thread).unwrap();
    assert_eq!(rig.world.processes_with("sleep 98"), []);
}

#[test]
fn a_quit_ends_a_hook_that_follows_the_commit_and_the_commit_stands() {
    let (rig, thread) = with_hook("post-commit", HANG);

    let id = commit_until(&rig, &thread, || {
        rig.block(rig.engine.shut_down());
        assert_eq!(rig.world.git(&["diff", "--cached", "--name-only"]), "staged.txt\n");
    });

    assert_eq!(rig.world.git(&["show", "--format=%h", "--name-only"]), format!("{}\n\nnew.txt\n", id.unwrap()));
}

#[test]
fn a_hook_ends_when_tercet_is_killed() {
    if let Ok(thread) = std::env::var("DOOMED_COMMIT") {
        let engine = Engine::open(std::env::vars_os().collect()).unwrap();
        let project = engine.open_project(".".as_ref(), std::sync::Arc::new(drop)).unwrap();
        let committing = project.commit(thread, "Add a file".into(), Vec::new());
        tokio::runtime::Runtime::new().unwrap().block_on(committing).unwrap();
        return;
    }
    let (rig, thread) = with_hook("pre-commit", HANG);
    let before = rig.world.git_state();
    // The command line has no commit, so this same test makes it, as a process of its own.
    let mut command = rig.world.command(std::env::current_exe().unwrap());
    command.arg("a_hook_ends_when").env("DOOMED_COMMIT", thread).stdout(Stdio::null());
    let mut doomed = command.spawn().unwrap();
    rig.world.wait_for_process("sleep 987");

    doomed.kill().unwrap();
    doomed.wait().unwrap();

    rig.world.wait_until_gone("sleep 98");
    assert_eq!(rig.world.git_state(), before);
}
