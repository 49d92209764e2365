//! What the real server cannot be made to say.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tercet_protocol::{AgentOptions, ApprovalLevel, Event, FailureCode};

use crate::adapter::Purpose;
use crate::driver::{Driver, Outbox};
use crate::{Access, Environment, Reply, SessionConfig, TurnEnd, Update};

fn notice(method: &str, mut params: Value) -> Value {
    params["turnId"] = "u".into();
    params.as_object_mut().map(|params| params.entry("threadId").or_insert("t".into()));
    json!({ "method": method, "params": params })
}

/// A driver whose every request so far was answered as by a Codex with this configuration, and those requests' methods.
fn warmed(access: Access, user_config: &Value) -> (Box<dyn Driver>, Outbox, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    let config = SessionConfig {
        program: "codex".into(),
        environment: Environment::from_iter([("HOME", folder.path())]),
        folder: folder.path().into(),
        access,
        trusted: true,
        options: AgentOptions::default(),
        resume: None,
        system_sandbox: false,
    };
    let mut driver = super::launch::launch(&config, Purpose::Turns, folder.path()).unwrap().driver;
    let (mut out, mut methods) = (Outbox::default(), Vec::new());
    driver.open(&mut out);
    while let Some(line) = out.lines.pop_front() {
        let account = json!({ "type": "chatgpt", "planType": "plus" });
        let result = json!({ "config": user_config, "data": [], "account": account, "requiresOpenaiAuth": true });
        if line["id"].is_u64() {
            driver.receive(&json!({ "id": line["id"], "result": result }).to_string(), &mut out);
        }
        methods.push(line["method"].clone());
    }
    (driver, out, methods)
}

#[test]
fn warming_opens_no_thread_where_that_would_reach_the_model() {
    let custom = |provider| json!({ "model_provider": "own", "model_providers": { "own": provider } });
    let configs = [json!({}), custom(json!({ "supports_websockets": true })), custom(json!({}))];
    let opens = configs.map(|config| warmed(Access::ReadOnly, &config).2.contains(&"thread/start".into()));
    assert_eq!(opens, [false, false, true]);
}

/// A driver that has greeted, and has asked for its thread with request `id`.
fn prompted(access: Access) -> (Box<dyn Driver>, Outbox, u64) {
    let (mut driver, mut out, _) = warmed(access, &json!({}));
    driver.prompt(&"Hello".into(), &mut out);
    let id = out.lines[0]["id"].as_u64().unwrap();
    (driver, out, id)
}

fn opening(id: u64) -> Vec<Value> {
    let opened = json!({
        "thread": { "id": "t" }, "approvalPolicy": "untrusted", "approvalsReviewer": "user",
        "sandbox": { "type": "dangerFullAccess" },
    });
    let turn = json!({ "turn": { "id": "u", "status": "inProgress" } });
    vec![json!({ "id": id, "result": opened }), json!({ "id": id + 1, "result": turn })]
}

fn whole_turn(id: u64) -> Vec<Value> {
    let change = json!({ "path": "/a", "kind": { "type": "update", "move_path": "/b" }, "diff": "é" });
    let items = [
        json!({ "type": "reasoning", "id": "r", "summary": ["é"] }),
        json!({ "type": "agentMessage", "id": "m", "text": "é", "questions": [{ "title": "?" }] }),
        json!({ "type": "commandExecution", "id": "c", "command": "/bin/sh -c 'cat é'", "exitCode": 1 }),
        json!({ "type": "fileChange", "id": "f", "changes": [change] }),
        json!({ "type": "subAgentActivity", "id": "s", "kind": "started", "agentThreadId": "k", "agentPath": "" }),
    ];
    let counts = json!({ "inputTokens": 1, "cachedInputTokens": u64::MAX, "outputTokens": u64::MAX });
    let limit = json!({ "message": "again at é", "codexErrorInfo": "usageLimitExceeded" });
    let mut lines = opening(id);
    for item in items {
        lines.extend(["item/started", "item/completed"].map(|method| notice(method, json!({ "item": item }))));
    }
    lines.extend([
        json!({ "id": 0, "method": "item/fileChange/requestApproval", "params": { "itemId": "f" } }),
        notice("serverRequest/resolved", json!({ "requestId": 0 })),
        notice("item/agentMessage/delta", json!({ "itemId": "m", "delta": "é" })),
        notice("error", json!({ "error": limit, "willRetry": true })),
        notice("thread/tokenUsage/updated", json!({ "tokenUsage": { "total": counts, "last": counts } })),
        notice("thread/tokenUsage/updated", json!({ "tokenUsage": { "total": {}, "last": counts } })),
        notice("thread/closed", json!({ "threadId": "k" })),
        notice("turn/completed", json!({ "turn": { "id": "u", "status": "failed", "error": limit } })),
    ]);
    lines
}

fn hear(access: Access, lines: impl FnOnce(u64) -> Vec<Value>) -> Outbox {
    let (mut driver, mut out, id) = prompted(access);
    lines(id).iter().for_each(|line| driver.receive(&line.to_string(), &mut out));
    out
}

fn failure_code(out: &Outbox) -> Option<FailureCode> {
    if let Some(Update::End(TurnEnd::Failed(failure))) = out.updates.back() { Some(failure.code) } else { None }
}

const FIX: Access = Access::Write(ApprovalLevel::All);

#[test]
fn a_thread_that_is_not_read_only_gets_no_prompt_in_ask() {
    let out = hear(Access::ReadOnly, |id| opening(id)[..1].to_vec());
    assert_eq!(failure_code(&out), Some(FailureCode::Unsupported));
    assert!(out.lines.iter().all(|line| line["method"] != "turn/start"));
}

#[test]
fn a_refused_subscription_means_signed_out() {
    let turn = json!({ "id": "u", "status": "failed", "error": { "codexErrorInfo": "unauthorized" } });
    let out = hear(FIX, |id| [opening(id), vec![notice("turn/completed", json!({ "turn": turn }))]].concat());
    assert_eq!(failure_code(&out), Some(FailureCode::SignedOut));
}

#[test]
fn only_unknown_lines_are_raw_and_an_unknown_request_is_refused() {
    let unknown = [json!({ "method": "new/thing" }), json!({ "id": 7, "method": "new/request" })];
    let out = hear(FIX, |id| [whole_turn(id), unknown.to_vec()].concat());
    let raw = out.updates.iter().filter(|update| matches!(update, Update::Event(Event::Raw { .. })));
    // The patch's approval comes after its call has ended, so nothing is known of what it would do.
    assert_eq!(raw.count(), unknown.len() + 1);
    let refused: Vec<_> = out.lines.iter().filter(|line| line["error"].is_object()).map(|line| &line["id"]).collect();
    assert_eq!(refused, [0, 7]);
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn cut_reordered_and_junk_lines_never_panic_or_end_a_turn_twice(
        opens: bool,
        steps in prop::collection::vec((0..12u8, any::<prop::sample::Index>(), any::<prop::sample::Index>(), ".{0,12}"), 0..60),
    ) {
        let (mut driver, mut out, id) = prompted(FIX);
        let lines: Vec<String> = whole_turn(id).iter().map(Value::to_string).collect();
        lines[..if opens { 2 } else { 0 }].iter().for_each(|line| driver.receive(line, &mut out));
        for (step, pick, cut, junk) in steps {
            let line = pick.get(&lines);
            let (head, tail) = line.split_at(line.floor_char_boundary(cut.index(line.len())));
            match step {
                0 => driver.receive(head, &mut out),
                1 => driver.receive(&format!("{head}{junk}{tail}"), &mut out),
                2 => driver.reply(cut.index(4) as u64, Reply::Answers(Some(vec![vec![junk]])), &mut out),
                3 if junk.is_empty() => driver.interrupt(&mut out),
                4 => driver.end_background(&mut out),
                _ => driver.receive(line, &mut out),
            }
        }
        prop_assert!(out.updates.iter().filter(|update| matches!(update, Update::End(_))).count() <= 1);
    }
}
