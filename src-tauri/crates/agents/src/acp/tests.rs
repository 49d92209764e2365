//! What the real agents cannot be made to say.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use tercet_damage::{damage, seeded};

use crate::robustness::{FIX, play, script};
use crate::{Access, Update};

/// One line of each kind that the driver knows.
fn conversation() -> Vec<Value> {
    let notify = |method: &str, params: Value| json!({ "method": method, "params": params });
    let request = |method: &str, params: Value| json!({ "id": 0, "method": method, "params": params });
    let update = |kind: &str, mut update: Value| {
        update["sessionUpdate"] = kind.into();
        notify("session/update", json!({ "update": update }))
    };
    let chunk = |text: &str| update("agent_message_chunk", json!({ "content": { "text": text } }));
    let copilot = |kind: &str| notify("github.com/copilot/sessionEvent", json!({ "type": kind }));
    let most = u64::MAX;
    let content = json!([{ "content": { "text": "[in é] <shellId: 1>" } }, { "path": "é", "newText": "é" }]);
    let call = |kind: &str, status: &str| {
        let input = json!({ "command": "é", "fileName": "é", "diff": "é\n@@\n+é" });
        json!({
            "toolCallId": "é__é_1", "title": "mé-é", "kind": kind, "status": status,
            "content": content, "rawInput": input,
        })
    };
    let tokens = json!({ "input": most, "output": most, "reasoning": most, "cache": { "read": most, "write": 1 } });
    let counts = json!({ "inputTokens": 1, "outputTokens": most, "cachedReadTokens": most, "totalTokens": most });
    let todos = json!([{ "id": "a", "content": "é" }]);
    let options = json!([{ "optionId": "allow", "kind": "allow_once" }, { "optionId": "no", "kind": "reject_once" }]);
    let ask = |kind: &str| {
        request("session/request_permission", json!({ "toolCall": call(kind, "pending"), "options": options }))
    };
    let session = json!({ "sessionId": "s", "models": { "availableModels": [{ "modelId": "é" }] } });
    // Each agent takes as many of these as its handshake has steps.
    let mut lines = vec![json!({ "id": "$id", "result": session }); 5];
    lines.extend([
        json!("prompt"),
        chunk("é"),
        chunk("Info: Retrying..."),
        chunk("[Retry 1/10] in 1s..."),
        update("tool_call", call("execute", "pending")),
        update("tool_call", call("edit", "pending")),
        update("tool_call", call("other", "pending")),
        ask("edit"),
        update("tool_call_update", call("execute", "in_progress")),
        json!("deny"),
        ask("execute"),
        json!("allow"),
        update("tool_call_update", call("execute", "completed")),
        update("usage_update", json!({ "used": most, "size": 0, "cost": { "amount": -1, "currency": "USD" } })),
        update("plan", json!({ "entries": todos })),
        update("current_mode_update", json!({ "currentModeId": "é" })),
        request("cursor/ask_question", json!({ "questions": [{ "id": "q", "prompt": "é", "options": [] }] })),
        request("cursor/create_plan", json!({ "plan": "é", "todos": todos })),
        notify("_tercet/opencode", json!({ "sessionID": "s", "part": { "tokens": tokens, "cost": 1 } })),
        notify("_tercet/opencode", json!({ "sessionID": "s", "status": { "type": "retry" } })),
        copilot("session.error"),
        copilot("assistant.idle"),
        json!("answer"),
        json!("steer"),
        json!({ "id": "$id", "result": { "stopReason": "end_turn", "usage": counts } }),
        json!({ "id": "$id", "error": { "code": 429, "message": "Retry in 99999999999999999999999h é" } }),
        json!("stop"),
        json!("sweep"),
    ]);
    lines
}

#[test]
fn the_undamaged_conversation_is_one_turn_for_every_agent() {
    for agent in super::builtin() {
        let played = play(&agent, FIX, script(&conversation()).as_bytes());
        let ends = played.updates.iter().filter(|update| matches!(update, Update::End(_)));
        assert!(played.raw_lines().is_empty(), "{played:#?}");
        assert_eq!((played.grants(), ends.count()), (1, 1), "{}: {played:#?}", agent.profile().id);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_damaged_conversation_breaks_no_promise(
        damage in damage(),
        agent: prop::sample::Index,
        access in select(&[FIX, Access::ReadOnly]),
    ) {
        play(agent.get(&super::builtin()), access, &damage.to(script(&conversation())));
    }
}
