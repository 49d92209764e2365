//! Uses each part of Tercet that stores something.

use serde_json::json;
use tercet_protocol::*;
use tercet_testkit::{Gate, Step, When};

use super::{PLACE, ask};
use crate::rig::{Rig, options};

pub fn numbers() -> String {
    (1..=30).map(|number| format!("{number}\n")).collect()
}

pub fn write(rig: &Rig) {
    rig.world.write("a.txt", numbers());
    rig.world.write(".claude/settings.json", r#"{"env": {"SAMPLE": "1"}}"#);
    rig.project.set_trust(Some(&rig.project.trust().unwrap().hash)).unwrap();
    let settings = json!({
        "agents": {"codex": {"enabled": false}},
        "projects": {format!("{PLACE}/project"): {"testCommand": "test -f a.txt"}},
    });
    let replace = |old: &mut Settings| *old = serde_json::from_value(settings).unwrap();
    rig.engine.change_settings(replace, tercet_engine::write_settings).unwrap();

    question(rig);
    review(rig);
    delegation(rig);
    comparison(rig);
    fix(rig);
    ask(rig, json!({"type": "save_draft", "text": "A new thread's draft"}));
    rig.project.search("indexed").unwrap();
}

fn run(rig: &Rig, options: RunOptions) -> RunResult {
    let options = RunOptions { approve: Some(ApprovalLevel::All), ..options };
    let result = rig.finish(&if options.thread_id.is_some() { rig.resume(options) } else { rig.start(options) });
    assert!(result.success, "{result:#?}");
    result
}

fn scripted(rig: &Rig, mode: Mode, agents: &str, title: &str, step: Step) -> RunOptions {
    options(mode, agents, &format!("{title}\n{}", rig.world.script(title, [step])))
}

fn question(rig: &Rig) {
    let attach = |name: &str, draft| {
        let file = rig.world.outside().join(name);
        rig.world.write(&file, format!("text of {name}"));
        rig.project.attach_path(&file, draft).unwrap()
    };
    let question = scripted(rig, Mode::Ask, "claude", "Question", Step::text("The stored answer."));
    let thread = run(rig, RunOptions { attachments: Some(vec![attach("sent.log", None)]), ..question }).thread_id;

    // The queue of a thread that was stopped waits.
    let gate = Gate::new();
    let stopped = rig.resume(scripted(rig, Mode::Ask, "", "Stopped", Step::gate(&gate)));
    gate.wait_reached();
    let queued = RunOptions { thread_id: Some(thread.clone()), ..options(Mode::Ask, "", "A queued message") };
    rig.block(rig.project.enqueue(queued, false)).unwrap();
    rig.project.cancel_run(&thread);
    rig.finish(&stopped);

    attach("unsent.log", Some(&thread));
    ask(rig, json!({"type": "save_draft", "threadId": thread, "text": "Half a thought"}));
    ask(rig, json!({"type": "change_thread", "threadId": thread, "change": {"pinned": true}}));
}

fn review(rig: &Rig) {
    let findings = json!({"findings": [
        {"file": "a.txt", "line": 1, "severity": "high", "title": "It starts at one"},
        {"file": "a.txt", "line": 30, "severity": "medium", "title": "The name says nothing"},
    ]});
    rig.world.script_when(When::text("You are reviewing"), [Step::text(findings.to_string())]);
    let review = ReviewOptions { scope: ReviewScope::Paths { paths: vec!["a.txt".into()] }, ..Default::default() };
    let thread = run(rig, RunOptions { review: Some(review), ..options(Mode::Review, "claude", "") }).thread_id;
    rig.project.act_on_finding(&thread, 2, FindingAction::Dismiss).unwrap();
}

fn delegation(rig: &Rig) {
    let task = rig.world.script("job", [Step::text("The worker's answer.")]);
    let job = Step::mcp("tercet", "delegate", json!({"agent": "claude", "mode": "ask", "task": task}));
    let thread = run(rig, scripted(rig, Mode::Delegate, "claude", "Delegate", job)).thread_id;
    ask(rig, json!({"type": "change_thread", "threadId": thread, "change": {"archived": true}}));
}

fn comparison(rig: &Rig) {
    let attempt = Step::shell("echo attempt > attempt.txt");
    let compare = scripted(rig, Mode::Compare, "claude:opus,claude:haiku", "Compare", attempt);
    let attempts = run(rig, RunOptions { test_command: Some("test -f attempt.txt".into()), ..compare }).attempts;
    rig.block(rig.project.discard(&attempts.unwrap()[1].id)).unwrap();
}

fn fix(rig: &Rig) {
    let thread = run(rig, scripted(rig, Mode::Fix, "claude", "Fix", Step::shell("sed -i s/^2$/two/ a.txt"))).thread_id;
    let more = scripted(rig, Mode::Fix, "", "More", Step::shell("echo second turn > b.txt"));
    run(rig, RunOptions { thread_id: Some(thread.clone()), ..more });

    let scope = json!({"type": "thread", "threadId": thread});
    ask(rig, json!({"type": "keep", "scope": scope, "path": "a.txt", "kept": true}));
    ask(rig, json!({"type": "undo", "target": {"type": "revert", "scope": scope, "path": "b.txt"}, "skip": []}));
    let comment = json!({
        "id": "1", "path": "a.txt", "firstLine": 2, "lastLine": 2, "oldSide": false, "quote": "two", "text": "Why two?",
    });
    ask(rig, json!({"type": "save_comment", "threadId": thread, "comment": comment}));
}
