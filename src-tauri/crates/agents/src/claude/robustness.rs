//! Whatever the process prints, the driver does not panic, and ends a turn at most once.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tercet_protocol::{ApprovalLevel, Event};

use super::driver::ClaudeDriver;
use crate::driver::{Driver, Outbox};
use crate::{Access, Environment, Reply, SessionConfig, TurnEnd, Update};

/// A driver that has been sent a prompt, and the lines of a whole turn for it.
fn prompted() -> (ClaudeDriver, Outbox, Vec<String>) {
    let config = SessionConfig {
        program: "claude".into(),
        environment: Environment::default(),
        folder: "/no-such-project".into(),
        access: Access::Write(ApprovalLevel::Ask),
        trusted: true,
        options: Default::default(),
        resume: None,
        system_sandbox: false,
    };
    let (mut driver, mut out) = (ClaudeDriver::new(&config, Vec::new()), Outbox::default());
    driver.prompt(&"Hello".into(), &mut out);
    let lines = turn(&out.lines[0]["uuid"]).iter().map(Value::to_string).collect();
    (driver, out, lines)
}

fn turn(uuid: &Value) -> Vec<Value> {
    let event = |event: Value| json!({ "type": "stream_event", "event": event });
    let request = |id: &str, request: Value| json!({ "type": "control_request", "request_id": id, "request": request });
    let response = |id: &str, response: Value| json!({ "type": "control_response", "response": { "request_id": id, "response": response } });
    let hook = |id: &str, name: &str, input: &Value| {
        let call = json!({ "hook_event_name": "PreToolUse", "cwd": "/no-such-project", "session_id": "s",
            "tool_use_id": id, "tool_name": name, "tool_input": input });
        request(id, json!({ "subtype": "hook_callback", "input": call }))
    };
    let edit = json!({ "file_path": "é.txt", "old_string": "a", "new_string": "ü" });
    let questions = json!({ "questions": [{ "question": "Which?", "options": [{ "label": "A" }] }] });
    let usage = json!({ "input_tokens": u64::MAX, "output_tokens": u64::MAX });
    vec![
        response("initialize", json!({ "models": [{ "value": "m" }] })),
        json!({ "type": "command_lifecycle", "command_uuid": uuid, "state": "started" }),
        json!({ "type": "system", "subtype": "init", "session_id": "s", "model": "m" }),
        event(json!({ "type": "message_start", "message": { "id": "a", "usage": usage } })),
        event(json!({ "type": "content_block_delta", "index": 0, "delta": { "thinking": "Hm…" } })),
        event(json!({ "type": "content_block_delta", "index": 1, "delta": { "text": "Grüß" } })),
        json!({ "type": "stream_event", "event": { "type": "message_stop" },
            "abandoned_blocks": { "from_block_index": 1 } }),
        json!({ "type": "system", "subtype": "api_retry", "attempt": 1, "max_retries": 5, "retry_delay_ms": 1e300 }),
        json!({ "type": "assistant", "message": { "id": "b", "content": [
            { "type": "text", "text": "Grüße" }, { "type": "tool_use", "id": "t1", "name": "Edit", "input": edit }] } }),
        hook("t1", "Edit", &edit),
        hook("t2", "mcp__a__b", &json!(7)),
        response("tools-t2", json!({ "mcpServers": [{ "name": "a", "tools": [{ "name": "b" }] }] })),
        request(
            "q",
            json!({ "subtype": "can_use_tool", "tool_use_id": "t3", "tool_name": "AskUserQuestion",
            "input": questions }),
        ),
        json!({ "type": "control_cancel_request", "request_id": "t2" }),
        json!({ "type": "user", "message": { "content": [
            { "type": "tool_result", "tool_use_id": "t1", "is_error": true, "content": "Exit code é" }] } }),
        json!({ "type": "rate_limit_event", "rate_limit_info": { "status": "rejected", "resetsAt": u64::MAX } }),
        json!({ "type": "result", "model_usage_since_last_result": { "m": { "inputTokens": u64::MAX } } }),
        json!({ "type": "command_lifecycle", "command_uuid": uuid, "state": "completed" }),
        json!({ "type": "system", "subtype": "session_state_changed", "state": "idle" }),
    ]
}

#[test]
fn the_undamaged_turn_is_understood() {
    let (mut driver, mut out, lines) = prompted();
    lines.iter().for_each(|line| driver.receive(line, &mut out));
    assert!(!out.updates.iter().any(|update| matches!(update, Update::Event(Event::Raw { .. }))), "{out:?}");
    assert_eq!(out.updates.back(), Some(&Update::End(TurnEnd::Finished)));
}

#[test]
fn a_hook_that_cannot_be_read_denies_its_tool() {
    let (mut driver, mut out, _) = prompted();
    let line = r#"{"type":"control_request","request_id":"r","request":{"subtype":"hook_callback","input":"\ud800"}}"#;
    driver.receive(line, &mut out);
    assert_eq!(out.lines[1]["response"]["response"]["hookSpecificOutput"]["permissionDecision"], "deny");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn cut_reordered_and_junk_lines_never_panic(
        steps in prop::collection::vec((0..12u8, any::<prop::sample::Index>(), any::<u8>(), ".{0,20}"), 0..80),
    ) {
        let (mut driver, mut out, lines) = prompted();
        for (step, line, number, junk) in steps {
            let line = line.get(&lines);
            let cut = line.floor_char_boundary(number.into());
            let reply = [Reply::Allow, Reply::Deny(junk.clone()), Reply::Answers(Some(vec![]))];
            match step {
                0 => driver.receive(&junk, &mut out),
                1 => driver.receive(&line[..cut], &mut out),
                2 => driver.receive(&format!("{}{junk}{}", &line[..cut], &line[cut..]), &mut out),
                3 => driver.reply(u64::from(number % 4), reply[usize::from(number % 3)].clone(), &mut out),
                4 if number < 32 => driver.interrupt(&mut out),
                _ => driver.receive(line, &mut out),
            }
        }
        let end = out.updates.iter().position(|update| matches!(update, Update::End(_)));
        prop_assert!(end.is_none_or(|end| end + 1 == out.updates.len()), "updates follow the end: {out:?}");
    }
}
