//! What the real server cannot be made to say.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use tercet_damage::{damage, seeded};
use tercet_protocol::FailureCode;

use crate::robustness::{FIX, Played, play, script};
use crate::{Access, TurnEnd, Update};

fn notice(method: &str, mut params: Value) -> Value {
    params["turnId"] = "u".into();
    params.as_object_mut().map(|params| params.entry("threadId").or_insert("t".into()));
    json!({ "method": method, "params": params })
}

/// The handshake, a prompt, and the start of its thread and turn.
fn opening(access: Access) -> Vec<Value> {
    let response = |result: Value| json!({ "id": "$id", "result": result });
    let account = json!({ "type": "chatgpt", "planType": "plus" });
    let greeting = response(json!({ "config": {}, "data": [], "account": account, "requiresOpenaiAuth": true }));
    let mut lines = vec![greeting; if access == Access::ReadOnly { 4 } else { 5 }];
    let mut opened = json!({
        "thread": { "id": "t" }, "approvalPolicy": "untrusted", "approvalsReviewer": "user",
        "sandbox": { "type": "readOnly" }, "activePermissionProfile": { "id": "tercet_read_only" },
    });
    if access == Access::ReadOnly {
        opened["approvalPolicy"] = json!({ "granular": {
            "sandbox_approval": true, "rules": false, "skill_approval": false, "request_permissions": false,
            "mcp_elicitations": true,
        } });
    }
    let turn = json!({ "turn": { "id": "u", "status": "inProgress" } });
    lines.extend([json!("prompt"), response(opened), response(turn)]);
    lines
}

/// One line of each kind that the driver knows.
fn conversation(access: Access) -> Vec<Value> {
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
    let command = json!({ "itemId": "x", "command": "rm é" });
    let mcp = json!({ "codex_approval_kind": "mcp_tool_call", "tool_name": "b", "tool_params": { "a": 1 } });
    let mcp = json!({ "threadId": "t", "serverName": "a", "_meta": mcp });
    let mut lines = opening(access);
    for item in items {
        lines.extend(["item/started", "item/completed"].map(|method| notice(method, json!({ "item": item }))));
    }
    lines.extend([
        json!("deny"),
        json!({ "id": 1, "method": "item/commandExecution/requestApproval", "params": command }),
        json!("deny"),
        json!({ "id": 2, "method": "mcpServer/elicitation/request", "params": mcp }),
        json!("allow"),
        notice(
            "account/rateLimits/updated",
            json!({ "rateLimits": { "primary": { "usedPercent": 1, "resetsAt": 1 } } }),
        ),
        json!({ "id": 0, "method": "item/fileChange/requestApproval", "params": { "itemId": "f" } }),
        notice("serverRequest/resolved", json!({ "requestId": 0 })),
        notice("item/agentMessage/delta", json!({ "itemId": "m", "delta": "é" })),
        notice("error", json!({ "error": limit, "willRetry": true })),
        notice("thread/tokenUsage/updated", json!({ "tokenUsage": { "total": counts, "last": counts } })),
        notice("thread/tokenUsage/updated", json!({ "tokenUsage": { "total": {}, "last": counts } })),
        notice("thread/closed", json!({ "threadId": "k" })),
        notice("turn/completed", json!({ "turn": { "id": "u", "status": "failed", "error": limit } })),
    ]);
    lines.extend(["steer", "answer", "stop", "sweep"].map(Value::from));
    lines
}

fn hear(access: Access, lines: &[Value]) -> Played {
    play(&super::agent(), access, script(lines).as_bytes())
}

fn failure_code(played: &Played) -> Option<FailureCode> {
    played.updates.iter().find_map(|update| match update {
        Update::End(TurnEnd::Failed(failure)) => Some(failure.code),
        _ => None,
    })
}

#[test]
fn warming_opens_no_thread_where_that_would_reach_the_model() {
    let custom = |provider| json!({ "model_provider": "own", "model_providers": { "own": provider } });
    let configs = [json!({}), custom(json!({ "supports_websockets": true })), custom(json!({}))];
    let opens = configs.map(|config| {
        let mut handshake = opening(Access::ReadOnly)[..4].to_vec();
        handshake.iter_mut().for_each(|line| line["result"]["config"] = config.clone());
        hear(Access::ReadOnly, &handshake).sent.iter().any(|line| line["method"] == "thread/start")
    });
    assert_eq!(opens, [false, false, true]);
}

#[test]
fn a_thread_that_is_not_read_only_gets_no_prompt_in_ask() {
    let mut lines = opening(Access::ReadOnly);
    lines[5]["result"]["sandbox"]["type"] = "dangerFullAccess".into();
    let played = hear(Access::ReadOnly, &lines);
    assert_eq!(failure_code(&played), Some(FailureCode::Unsupported));
    assert!(played.sent.iter().all(|line| line["method"] != "turn/start"));
}

#[test]
fn a_server_that_is_no_table_is_passed_over() {
    let mut lines = opening(FIX);
    lines[1]["result"]["config"] = json!({ "mcp_servers": { "approval_mode": "auto" } });
    assert!(hear(FIX, &lines).sent.iter().any(|line| line["method"] == "turn/start"));
}

#[test]
fn a_refused_subscription_means_signed_out() {
    let turn = json!({ "id": "u", "status": "failed", "error": { "codexErrorInfo": "unauthorized" } });
    let played = hear(FIX, &[opening(FIX), vec![notice("turn/completed", json!({ "turn": turn }))]].concat());
    assert_eq!(failure_code(&played), Some(FailureCode::SignedOut));
}

#[test]
fn only_unknown_lines_are_raw_and_an_unknown_request_is_refused() {
    let unknown = [json!({ "method": "new/thing" }), json!({ "id": 7, "method": "new/request" })];
    for access in [FIX, Access::ReadOnly] {
        let played = hear(access, &[conversation(access), unknown.to_vec()].concat());
        // The patch's approval comes after its call has ended, so nothing is known of what it would do.
        assert_eq!(played.raw_lines().len(), unknown.len() + 1, "{played:#?}");
        let refused = played.sent.iter().filter(|line| line["error"].is_object()).map(|line| &line["id"]);
        assert_eq!(refused.collect::<Vec<_>>(), [0, 7]);
        assert_eq!((played.grants(), failure_code(&played)), (1, Some(FailureCode::RateLimited)));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_conversation_breaks_no_promise(damage in damage(), access in select(&[FIX, Access::ReadOnly])) {
        play(&super::agent(), access, &damage.to(script(&conversation(access))));
    }
}
