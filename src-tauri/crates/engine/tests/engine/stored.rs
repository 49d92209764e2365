//! Opens the data folders that releases wrote, so that a change of format cannot go without its migration.
//!
//! Each archive in `tests/stored` holds a data folder and its project. `TERCET_TEST_STORE=1` first writes the one of
//! this version. That of a released version is never written again.

mod sample;

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tercet_protocol::*;
use tercet_testkit::{Cli, Mount, World};

use crate::rig::{Rig, options};

/// Stored paths are absolute, so every archive is written and read here, on a mount that only these tests see.
const PLACE: &str = "/var/opt";

#[test]
fn the_data_folder_of_every_release_opens_whole() {
    let archives = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let own = archives.join(concat!(env!("CARGO_PKG_VERSION"), ".tar.gz"));
    if std::env::var_os("TERCET_TEST_STORE").is_some() {
        let _place = Mount::small_disk(PLACE.into());
        sample::write(&open());
        let mut grep = Command::new("grep");
        grep.arg("-rlF").arg(std::env::temp_dir()).args([PLACE, "--exclude=agents.json"]);
        assert_eq!(grep.status().unwrap().code(), Some(1), "a path of this machine is in the archive");
        tar(
            &["--create", "--owner=0", "--group=0", "--numeric-owner", "--exclude=agents.json", "data", "project"],
            &own,
        );
    }
    assert!(own.exists(), "this version has no archive: write it with TERCET_TEST_STORE=1");
    for archive in archives.read_dir().unwrap() {
        let _place = Mount::small_disk(PLACE.into());
        tar(&["--extract", "--same-permissions"], &archive.unwrap().path());
        let rig = open();
        let threads = rig.block(rig.project.threads()).unwrap();
        let id = |title: &str| &threads.iter().find(|thread| thread.title.starts_with(title)).expect(title).id;
        check_project(&rig, &threads);
        check_question(&rig, id("Question"));
        check_review(&rig, id("Review"));
        check_changes(&rig, id("Fix"));
        check_attempts(&rig, id("Compare"));
        assert_eq!(rig.engine.take_damage_report(), None);
    }
}

fn tar(arguments: &[&str], archive: &Path) {
    let status = Command::new("tar").args(["--gzip", "-C", PLACE, "--file"]).arg(archive).args(arguments).status();
    assert!(status.unwrap().success());
}

fn open() -> Rig {
    let (world, place) = (World::offering(&[Cli::Claude]), Path::new(PLACE));
    std::fs::create_dir_all(place.join("project")).unwrap();
    std::fs::remove_dir(world.project()).unwrap();
    std::os::unix::fs::symlink(place.join("project"), world.project()).unwrap();
    world.set_var("TERCET_HOME", place.join("data"));
    // The history notes where the agent keeps its sessions.
    std::os::unix::fs::symlink(world.home(), place.join("home")).unwrap();
    world.set_var("HOME", place.join("home"));
    Rig::new(world)
}

/// Asks as a window does.
#[track_caller]
fn ask(rig: &Rig, request: Value) -> Value {
    let reply = rig.block(rig.project.request(serde_json::from_value(request).unwrap()));
    serde_json::from_str(reply.unwrap().get()).unwrap()
}

fn check_project(rig: &Rig, threads: &[ThreadSummary]) {
    let settings = rig.engine.settings().unwrap();
    assert!(!settings.is_enabled("codex") && rig.engine.settings_problem().is_none());
    assert_eq!(settings.projects["/var/opt/project"].test_command.as_deref(), Some("test -f a.txt"));
    assert_eq!(rig.project.trust().unwrap().state, TrustState::Trusted);
    assert!(rig.project.agent_commands("claude").unwrap().iter().any(|command| command.name == "compact"));

    let modes: Vec<_> = threads.iter().rev().map(|thread| (thread.mode, thread.pinned, thread.archived)).collect();
    let (pinned, archived) = ((Mode::Ask, true, false), (Mode::Delegate, false, true));
    let [review, compare, fix] = [Mode::Review, Mode::Compare, Mode::Fix].map(|mode| (mode, false, false));
    assert_eq!(modes, [pinned, review, archived, compare, fix]);
    let mut turns = 0;
    for thread in threads {
        let events = rig.block(rig.project.thread(&thread.id, None)).unwrap().events;
        assert!(matches!(events.last().unwrap().event, Event::Done { .. }) && thread.usage.cost_usd.is_some());
        turns += events
            .iter()
            .filter(|event| matches!(event.event, Event::TurnEnd { usage, .. } if usage.tokens.is_some()))
            .count();
        assert!(rig.project.export_thread(Some(&thread.id), ExportFormat::Markdown).unwrap().contains("## You"));
    }
    assert_eq!(rig.engine.usage(3660).unwrap().total.turns as usize, turns);
    assert_eq!(rig.project.search("worker's answer").unwrap()[0].thread_id, threads[2].id);
    assert_eq!(ask(rig, json!({"type": "draft"})), "A new thread's draft");
}

fn check_question(rig: &Rig, thread: &str) {
    assert_eq!(ask(rig, json!({"type": "draft", "threadId": thread})), "Half a thought");
    let files = ask(rig, json!({"type": "draft_attachments", "threadId": thread}));
    let queued = rig.project.queue(thread).unwrap().messages;
    assert_eq!(queued.iter().map(|message| &*message.options.prompt).collect::<Vec<_>>(), ["A queued message"]);

    // The agent's own session is gone, so it is told the thread.
    let (thread_id, attachments) = (Some(thread.into()), serde_json::from_value(files).unwrap());
    let run = rig.resume(RunOptions { thread_id, attachments, ..options(Mode::Ask, "", "Carry on.") });
    assert!(rig.finish(&run).success);
    let request = rig.world.wait_for_request(|request| request.prompt().contains("Carry on."));
    for text in ["The stored answer.", "[Attached sent.log]", "text of unsent.log"] {
        assert!(request.mentions(text), "no {text:?} in {}", request.prompt());
    }
}

fn check_review(rig: &Rig, thread: &str) {
    let findings = rig.block(rig.project.review(thread)).unwrap().unwrap().findings;
    let findings: Vec<_> = findings.iter().map(|finding| (&*finding.title, finding.line, finding.status)).collect();
    let dismissed = ("The name says nothing", Some(30), FindingStatus::Dismissed);
    assert_eq!(findings, [("It starts at one", Some(1), FindingStatus::Open), dismissed]);
}

fn check_changes(rig: &Rig, thread: &str) {
    let scope = json!({"type": "thread", "threadId": thread});
    let changes = ask(rig, json!({"type": "changes", "threadId": thread, "scope": scope}));
    let Changes { summary, turns, comments, redo, .. } = serde_json::from_value(changes).unwrap();
    assert_eq!((turns.len(), &*comments[0].text, redo.as_deref()), (2, "Why two?", Some("b.txt")));
    assert_eq!(summary.files.iter().find(|file| file.path == "a.txt").unwrap().state, KeepState::Kept);

    rig.block(rig.project.undo(UndoTarget::Redo, Vec::new())).unwrap();
    assert_eq!(rig.world.read("b.txt"), "second turn\n");
    ask(rig, json!({"type": "undo", "target": {"type": "revert", "scope": scope}, "skip": []}));
    assert!(rig.world.read("a.txt") == sample::numbers() && !rig.world.exists("b.txt"));
}

fn check_attempts(rig: &Rig, thread: &str) {
    let attempts = rig.block(rig.project.attempts(Some(thread))).unwrap();
    let states: Vec<_> = attempts.iter().map(|attempt| attempt.state).collect();
    assert_eq!(states, [AttemptState::Ready, AttemptState::Discarded]);
    assert!(attempts[0].test.as_ref().unwrap().success);
    rig.block(rig.project.apply(&attempts[0].id, Vec::new())).unwrap();
    assert_eq!(rig.world.read("attempt.txt"), "attempt\n");
}
