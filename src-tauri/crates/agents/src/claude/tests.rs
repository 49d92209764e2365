//! What the real program cannot be made to say.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use tercet_damage::{damage, seeded};

use crate::robustness::{FIX, play, script};
use crate::{Access, TurnEnd, Update};

/// One line of each kind that the driver knows.
fn conversation() -> Vec<Value> {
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
        json!("prompt"),
        json!({ "type": "command_lifecycle", "command_uuid": "$prompt", "state": "started" }),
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
        json!("deny"),
        hook("t2", "mcp__a__b", &json!(7)),
        response("tools-t2", json!({ "mcpServers": [{ "name": "a", "tools": [{ "name": "b" }] }] })),
        request(
            "q",
            json!({ "subtype": "can_use_tool", "tool_use_id": "t3", "tool_name": "AskUserQuestion",
            "input": questions }),
        ),
        json!("allow"),
        json!("answer"),
        json!({ "type": "control_cancel_request", "request_id": "t2" }),
        json!({ "type": "system", "subtype": "background_tasks_changed",
            "tasks": [{ "task_id": "b", "task_type": "local_bash" }] }),
        json!({ "type": "rate_limit_event", "rate_limit_info": { "status": "allowed", "utilization": -1e308 } }),
        json!({ "type": "user", "message": { "content": [
            { "type": "tool_result", "tool_use_id": "t1", "is_error": true, "content": "Exit code é" }] } }),
        json!({ "type": "rate_limit_event", "rate_limit_info": { "status": "rejected", "resetsAt": u64::MAX } }),
        json!({ "type": "result", "model_usage_since_last_result": { "m": { "inputTokens": u64::MAX } } }),
        json!({ "type": "command_lifecycle", "command_uuid": "$prompt", "state": "completed" }),
        json!({ "type": "system", "subtype": "session_state_changed", "state": "idle" }),
        json!("steer"),
        json!("stop"),
        json!("sweep"),
    ]
}

#[test]
fn the_undamaged_conversation_is_understood() {
    let played = play(&super::agent(), FIX, script(&conversation()).as_bytes());
    assert!(played.raw_lines().is_empty(), "{played:#?}");
    assert_eq!((played.grants(), played.updates.last()), (2, Some(&Update::End(TurnEnd::Finished))));
}

#[test]
fn a_hook_that_cannot_be_read_denies_its_tool() {
    let line = r#"{"type":"control_request","request_id":"r","request":{"subtype":"hook_callback","input":"\ud800"}}"#;
    let played = play(&super::agent(), FIX, (script(&conversation()[..2]) + line).as_bytes());
    assert_eq!(played.sent[2]["response"]["response"]["hookSpecificOutput"]["permissionDecision"], "deny");
}

#[test]
fn arguments_just_within_the_parsers_depth_can_still_be_stored() {
    let input = (0..122).fold(json!("deepest"), |inner, _| json!([inner]));
    let call = json!({ "subtype": "can_use_tool", "tool_use_id": "t", "tool_name": "Odd", "input": [[[input]]] });
    let request = json!({ "type": "control_request", "request_id": "r", "request": call });
    let played = play(&super::agent(), FIX, script(&[&conversation()[..2], &[request]].concat()).as_bytes());
    let Some(Update::Permission(_, permission)) = played.updates.last() else { panic!("{played:?}") };
    assert!(permission.args.to_string().contains("deepest"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_conversation_breaks_no_promise(damage in damage(), access in select(&[FIX, Access::ReadOnly])) {
        play(&super::agent(), access, &damage.to(script(&conversation())));
    }
}
