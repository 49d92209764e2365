//! The protocol cannot add to a prompt. So when the user has more to say, the prompt is cut short for the next.

use serde_json::{Value, json};

use super::driver::AcpDriver;
use crate::driver::Outbox;
use crate::rpc;

#[derive(Default)]
pub struct Pause {
    pub is_wanted: bool,
    pub has_cancelled: bool,
    /// The prompt's content blocks.
    pub prompt: Vec<Value>,
    /// The calls that were carried out.
    pub calls: Vec<String>,
}

impl Pause {
    /// What to put ahead of the next prompt, for an agent that forgets a cancelled one and all that came of it.
    pub fn retelling(self) -> Vec<Value> {
        let calls = json!(self.calls);
        let note =
            format!("You were interrupted in the work on that message. You had made these tool calls: {calls}\n\n");
        self.prompt.into_iter().chain([json!({ "type": "text", "text": note })]).collect()
    }
}

impl AcpDriver {
    /// Only while the model is speaking: it then has the prompt and every result, and no tool is cut off.
    pub(super) fn pause_if_safe(&mut self, out: &mut Outbox) {
        let Some(turn) = self.turn.as_mut().filter(|turn| turn.pause.is_wanted && turn.verdict.is_none()) else {
            return;
        };
        let is_safe = turn.is_speaking() && !self.tools.has_open_calls();
        if is_safe && !std::mem::replace(&mut turn.pause.has_cancelled, true) {
            out.send(rpc::notification("session/cancel", json!({ "sessionId": self.session_id })));
        }
    }
}
