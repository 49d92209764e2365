//! Copilot's own events, which it sends on request. They tell errors from answers, and when it only waits.

use serde::Deserialize;
use serde_json::{Value, json};

use super::driver::AcpDriver;
use super::failures;
use crate::driver::Outbox;
use crate::rpc::Payload;
use crate::{TurnEnd, Update};

pub const NAMESPACE: &str = "github.com/copilot";

/// Other agents ignore this among the client's capabilities.
pub fn subscription() -> Value {
    let turns = ["assistant.turn_start", "assistant.idle", "session.error"];
    let sub_agents = ["subagent.started", "subagent.completed", "subagent.failed"];
    json!({ NAMESPACE: { "events": ([turns, sub_agents].concat()) } })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SessionEvent {
    r#type: String,
    /// Present in a sub-agent's events.
    agent_id: Option<String>,
    #[serde(default)]
    data: Data,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Data {
    tool_call_id: String,
    message: String,
    status_code: Option<u16>,
    aborted: bool,
}

impl AcpDriver {
    pub(super) fn copilot_event(&mut self, params: Payload, out: &mut Outbox) -> Option<()> {
        let SessionEvent { r#type, agent_id, data } = params.parse().ok()?;
        let Some(turn) = &mut self.turn else { return Some(()) };
        match (r#type.as_str(), agent_id) {
            ("subagent.started", Some(agent)) => self.tools.sub_agent_started(agent, data.tool_call_id),
            ("subagent.completed" | "subagent.failed", Some(agent)) => self.tools.sub_agent_ended(&agent),
            ("session.error", None) => {
                let failure = failures::of_status(&self.profile, data.status_code, &data.message);
                turn.error = Some((format!("Error: {}", data.message), failure));
            }
            ("assistant.turn_start", None) => {
                turn.idle = false;
                if turn.verdict.is_none() && std::mem::take(&mut turn.ended_early) {
                    out.background_commands = 0;
                    out.works_again = true;
                }
            }
            ("assistant.idle", None) if !data.aborted => {
                turn.idle = true;
                // It keeps the prompt open for as long as a command runs in the background, which may be for good.
                let only_waits = self.tools.has_left_commands() && !self.tools.has_sub_agents();
                if only_waits && turn.verdict.is_none() && !std::mem::replace(&mut turn.ended_early, true) {
                    out.background_commands = 1;
                    let failure = turn.error.take().map(|(_, failure)| failure);
                    out.update(Update::End(failure.map_or(TurnEnd::Finished, TurnEnd::Failed)));
                }
            }
            _ => {}
        }
        Some(())
    }
}
