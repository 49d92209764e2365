//! The lines that Tercet sends.

use serde_json::{Value, json};

use crate::Prompt;

pub const INITIALIZE: &str = "initialize";

/// Approvals wait inside a hook, and a hook that times out blocks its tool. This is close to the longest delay
/// that a JavaScript timer holds.
const HOOK_TIMEOUT_SECS: u32 = 2_000_000;

pub fn initialize() -> Value {
    let hook = |id: &str| json!([{ "hookCallbackIds": [id], "timeout": HOOK_TIMEOUT_SECS }]);
    let hooks = json!({ "PreToolUse": hook("tool"), "UserPromptSubmit": hook("prompt") });
    request(INITIALIZE, json!({ "subtype": INITIALIZE, "hooks": hooks }))
}

/// `client_composed` keeps slash commands and `@path` in the text from being expanded.
pub fn prompt(uuid: &str, prompt: &Prompt) -> Value {
    let images = prompt.images.iter().map(|image| {
        json!({ "type": "image", "source": { "type": "base64", "media_type": image.media_type, "data": image.base64 } })
    });
    let content: Value = if prompt.images.is_empty() {
        prompt.text.as_str().into()
    } else {
        images.chain([json!({ "type": "text", "text": prompt.text })]).collect()
    };
    json!({
        "type": "user",
        "uuid": uuid,
        "client_composed": !prompt.is_command,
        "parent_tool_use_id": null,
        "message": { "role": "user", "content": content },
    })
}

pub fn interrupt() -> Value {
    request("interrupt", json!({ "subtype": "interrupt", "cancel_queued": true }))
}

pub fn stop_task(task_id: &str) -> Value {
    request(task_id, json!({ "subtype": "stop_task", "task_id": task_id }))
}

pub fn mcp_status(id: &str) -> Value {
    request(id, json!({ "subtype": "mcp_status" }))
}

fn request(id: &str, request: Value) -> Value {
    json!({ "type": "control_request", "request_id": id, "request": request })
}

pub fn response(id: &str, response: Value) -> Value {
    json!({ "type": "control_response", "response": { "subtype": "success", "request_id": id, "response": response } })
}

/// Never for a hook: a hook that fails lets its tool run.
pub fn unsupported(id: &str) -> Value {
    let response = json!({ "subtype": "error", "request_id": id, "error": "Tercet does not support this request." });
    json!({ "type": "control_response", "response": response })
}

/// How Claude Code asks about a tool call. Each way has its own form of answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Hook,
    Prompt,
}

impl Channel {
    pub fn allow(self, id: &str) -> Value {
        self.decide(id, "allow", "Allowed in Tercet.")
    }

    pub fn deny(self, id: &str, reason: &str) -> Value {
        self.decide(id, "deny", reason)
    }

    fn decide(self, id: &str, decision: &str, reason: &str) -> Value {
        let answer = match self {
            Self::Hook => json!({ "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": decision,
                "permissionDecisionReason": reason,
            } }),
            Self::Prompt => json!({ "behavior": decision, "message": reason }),
        };
        response(id, answer)
    }
}
