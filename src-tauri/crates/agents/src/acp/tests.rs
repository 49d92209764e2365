//! Whatever an agent prints, the driver neither panics nor ends a turn twice.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::agents::{copilot, cursor, gemini, opencode};
use super::driver::AcpDriver;
use super::setup::Wishes;
use crate::driver::{Driver, Outbox};
use crate::{Reply, Update};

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
    vec![
        json!({ "id": 1, "result": { "protocolVersion": 1 } }),
        json!({ "id": 2, "result": { "sessionId": "s", "models": { "availableModels": [{ "modelId": "é" }] } } }),
        chunk("é"),
        chunk("Info: Retrying..."),
        chunk("[Retry 1/10] in 1s..."),
        update("tool_call", call("execute", "pending")),
        update("tool_call", call("edit", "pending")),
        update("tool_call", call("other", "pending")),
        request("session/request_permission", json!({ "toolCall": call("edit", "pending"), "options": [] })),
        update("tool_call_update", call("execute", "in_progress")),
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
        json!({ "id": 3, "error": { "code": 429, "message": "Retry in 99999999999999999999999h é" } }),
        json!({ "id": 3, "result": { "stopReason": "end_turn", "usage": counts } }),
    ]
}

fn lines() -> impl Strategy<Value = Vec<String>> {
    let whole = proptest::sample::select(conversation()).prop_map(|line| line.to_string());
    let cut = (whole.clone(), any::<Index>())
        .prop_map(|(line, end)| line.chars().take(end.index(line.len())).collect::<String>());
    proptest::collection::vec(prop_oneof![8 => whole, 1 => cut, 1 => any::<String>()], 0..40)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn cut_reordered_and_junk_lines_end_a_turn_once(
        lines in lines(), agent in 0..4usize, read_only: bool, stop: Index,
    ) {
        let row = [gemini::row, cursor::row, opencode::row, copilot::row][agent]();
        let quirks = super::Quirks { authenticate: None, anonymous_models: |_| None, ..row.quirks };
        let mut driver = AcpDriver::new(row.profile, quirks, Wishes { read_only, ..Wishes::default() });
        let mut out = Outbox::default();
        let replies = [Reply::Allow, Reply::Answers(Some(vec![vec![]]))];
        let known = conversation();
        driver.open(&mut out);
        known[..2].iter().for_each(|line| driver.receive(&line.to_string(), &mut out));
        driver.prompt(&"Go.".into(), &mut out);

        for (index, line) in lines.iter().enumerate() {
            driver.receive(line, &mut out);
            driver.reply(index as u64 / 8, replies[index % 2].clone(), &mut out);
            if index == stop.index(2 * lines.len()) {
                driver.interrupt(&mut out);
            }
        }
        driver.receive(&known[known.len() - 1].to_string(), &mut out);

        prop_assert_eq!(out.updates.iter().filter(|update| matches!(update, Update::End(_))).count(), 1);
    }
}
