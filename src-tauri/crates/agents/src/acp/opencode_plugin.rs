//! OpenCode's protocol hides retries and HTTP statuses, passes a summary off as the answer, and counts only a turn's
//! last request. A plugin that Tercet gives it writes those events among its other lines.

use serde::Deserialize;
use tercet_protocol::{Event, Tokens};

use super::driver::AcpDriver;
use crate::driver::Outbox;
use crate::rpc::Payload;

pub const SOURCE: &str = include_str!("opencode_plugin.mjs");

/// Any plugin makes OpenCode wait for an npm install, which takes minutes to give up offline. The plugin keeps these
/// from the agent's commands.
pub const IMPATIENT_NPM: [(&str, &str); 2] = [("NPM_CONFIG_FETCH_RETRIES", "0"), ("NPM_CONFIG_FETCH_TIMEOUT", "10000")];

#[derive(Deserialize)]
struct Forwarded {
    /// A sub-agent has a session of its own.
    #[serde(rename = "sessionID")]
    session_id: Option<String>,
    status: Option<Status>,
    part: Option<FinishedStep>,
    error: Option<ApiError>,
    /// The id of the message in which OpenCode compacts the conversation.
    summary: Option<String>,
}

#[derive(Deserialize)]
struct Status {
    r#type: String,
    #[serde(default)]
    attempt: u32,
    #[serde(default)]
    message: String,
}

#[derive(Deserialize)]
struct FinishedStep {
    tokens: StepTokens,
    cost: f64,
}

#[derive(Deserialize)]
struct StepTokens {
    input: u64,
    output: u64,
    reasoning: u64,
    cache: CacheTokens,
}

#[derive(Deserialize)]
struct CacheTokens {
    read: u64,
    write: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ApiError {
    #[serde(default)]
    name: String,
    status_code: Option<u16>,
}

impl AcpDriver {
    pub(super) fn opencode_event(&mut self, params: Payload, out: &mut Outbox) -> Option<()> {
        let event: Forwarded = params.parse().ok()?;
        let Some(turn) = &mut self.turn else { return Some(()) };
        let is_ours = event.session_id.as_ref() == Some(&self.session_id);
        if let Some(FinishedStep { tokens, cost }) = event.part {
            turn.compacting &= !is_ours;
            let StepTokens { input, output, reasoning, cache } = tokens;
            let output = output.saturating_add(reasoning);
            self.meter.spend(Some(Tokens { input, cache_read: cache.read, cache_write: cache.write, output }), cost);
            out.event(Event::Usage { usage: self.meter.turn });
        }
        if let Some(error) = event.error.filter(|_| is_ours) {
            turn.http_status = error.status_code;
            turn.compacting |= error.name == "ContextOverflowError";
        }
        if is_ours && event.summary.is_some_and(|id| turn.summaries.insert(id)) {
            out.event(Event::info("OpenCode is compacting the conversation."));
        }
        match event.status {
            Some(status) if status.r#type == "retry" => {
                turn.retrying |= is_ours;
                out.event(Event::warning(format!(
                    "{}. Retry {}.",
                    status.message.trim_end_matches('.'),
                    status.attempt
                )));
            }
            // These lines overtake the text, so the broken draft is whole only when the wait is over.
            Some(status) if status.r#type == "busy" && is_ours && std::mem::take(&mut turn.retrying) => {
                turn.retract(out)
            }
            _ => {}
        }
        Some(())
    }
}
