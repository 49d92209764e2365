//! One prompt, from its text to the reason why it ended.

use std::collections::HashSet;

use serde_json::json;
use tercet_protocol::{Event, Failure, FailureCode, ToolKind, Usage};

use super::driver::{AcpDriver, Call};
use super::failures;
use super::pause::Pause;
use super::quirks::Prose;
use super::tools::Ended;
use super::wire::{PromptResult, ToolCall};
use crate::driver::Outbox;
use crate::failures::named;
use crate::rpc::{self, Payload};
use crate::{Prompt, TurnEnd, Update};

/// More than a model says in one reply. A longer draft cannot be retracted.
const MAX_DRAFT_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Channel {
    Text,
    Thinking,
}

#[derive(Default)]
pub struct Turn {
    /// What the current model request has streamed.
    text: String,
    thinking: String,
    overflowed: bool,
    /// The chunk in which Copilot will repeat an error, and the turn's failure unless it recovers.
    pub error: Option<(String, Failure)>,
    /// Copilot's main agent has had its say, so any text is a sub-agent's.
    pub idle: bool,
    /// The caller has heard of the end, though the prompt is still open.
    pub ended_early: bool,
    /// OpenCode found the context full, and tries to compact it.
    pub compacting: bool,
    /// The ids of messages that are no part of the answer.
    pub summaries: HashSet<String>,
    warned_of_unasked: bool,
    /// Those that went ahead of the prompt.
    instructions: Vec<String>,
    /// How the turn ends, whatever the agent says.
    pub verdict: Option<TurnEnd>,
    /// The model service's status, in the latest failed request.
    pub http_status: Option<u16>,
    /// The next request is a retry.
    pub retrying: bool,
    pub pause: Pause,
}

impl Turn {
    pub fn is_speaking(&self) -> bool {
        !(self.idle || self.text.is_empty() && self.thinking.is_empty())
    }

    pub fn retract(&mut self, out: &mut Outbox) {
        let (text, thinking) = (std::mem::take(&mut self.text), std::mem::take(&mut self.thinking));
        if !std::mem::take(&mut self.overflowed) && (!text.is_empty() || !thinking.is_empty()) {
            out.event(Event::Retract { text, thinking });
        }
    }

    fn say(&mut self, channel: Channel, text: String, out: &mut Outbox) {
        let draft = if channel == Channel::Text { &mut self.text } else { &mut self.thinking };
        self.overflowed |= draft.len() + text.len() > MAX_DRAFT_BYTES;
        if !self.overflowed {
            draft.push_str(&text);
        }
        out.event(if channel == Channel::Text { Event::TextDelta { text } } else { Event::ThinkingDelta { text } });
    }
}

impl AcpDriver {
    pub(super) fn begin_turn(&mut self, prompt: &Prompt, out: &mut Outbox) {
        if !prompt.images.is_empty() && !self.takes_images {
            let (message, hint) =
                (format!("{} takes no images.", self.profile.name), "Remove them, or choose another agent.");
            return out.update(Update::End(TurnEnd::Failed(Failure::new(FailureCode::Unsupported, message, hint))));
        }
        self.meter.turn = Usage::default();
        let instructions = if prompt.is_command { Vec::new() } else { std::mem::take(&mut self.wishes.instructions) };
        let text = if prompt.is_command { prompt.text.clone() } else { as_data(&instructions, &prompt.text) };
        let images = prompt.images.iter();
        let images = images.map(|image| json!({ "type": "image", "mimeType": image.media_type, "data": image.base64 }));
        let mut blocks = if prompt.is_command { Vec::new() } else { std::mem::take(&mut self.forgotten) };
        blocks.extend([json!({ "type": "text", "text": text })].into_iter().chain(images));
        let params = json!({ "sessionId": self.session_id, "prompt": blocks });
        let pause = Pause { prompt: blocks, ..Pause::default() };
        self.turn = Some(Turn { instructions, pause, ..Turn::default() });
        out.send(self.client.request(Call::Prompt, "session/prompt", params));
    }

    pub(super) fn chunk(&mut self, channel: Channel, chunk: String, out: &mut Outbox) {
        let Some(turn) = self.turn.as_mut().filter(|_| !chunk.is_empty()) else { return };
        if turn.error.as_ref().is_some_and(|(repeat, _)| *repeat == chunk) {
            return;
        }
        let speaker = self.tools.speaking_sub_agent(turn.idle);
        match ((self.quirks.prose)(&chunk), speaker) {
            (Some(Prose::Noise), _) => {}
            (Some(Prose::Notice(notice)), _) if turn.text.is_empty() => out.event(Event::info(notice)),
            (Some(Prose::Retry(notice)), _) => {
                if speaker.is_none() {
                    turn.retract(out);
                }
                out.event(Event::warning(notice));
            }
            (Some(Prose::Words(words)), _) => turn.say(channel, words.to_owned(), out),
            (_, Some(id)) => out.event(Event::ToolOutput { tool_id: id.clone(), text: chunk }),
            (_, None) => {
                if let Some((_, survived)) = turn.error.take() {
                    out.event(Event::warning(survived.message));
                }
                turn.say(channel, chunk, out);
            }
        }
    }

    pub(super) fn tool_update(&mut self, said: ToolCall, announces: bool, out: &mut Outbox) {
        let Some(turn) = &mut self.turn else { return };
        turn.text.clear();
        turn.thinking.clear();
        turn.overflowed = false;
        if let Some(ended) = self.tools.update(said, announces, out) {
            turn.pause.calls.extend(ended.ran.then(|| ended.call.summary()));
            self.check_effects(ended, out);
        }
        self.retry_early_requests(out);
    }

    /// Reports a call with effects that never came as a request: refused by the agent's own rules, or let through.
    fn check_effects(&mut self, Ended { id, call, ran }: Ended, out: &mut Outbox) {
        let kind = call.action.kind;
        if call.allowed.is_some() || call.blocked || !matches!(kind, ToolKind::Edit | ToolKind::Command) {
            return;
        }
        let name = &self.profile.name;
        match (self.wishes.read_only, ran) {
            (true, false) => out.event(Event::Blocked { tool_id: Some(id), what: call.summary() }),
            (true, true) if kind == ToolKind::Edit => {
                let message = format!("{name} was read-only, yet it made an edit: {}.", call.summary());
                let hint = "Check the project's files, and do not use this agent for Ask.";
                self.cancel(TurnEnd::Failed(Failure::new(FailureCode::Unsupported, message, hint)), out);
            }
            (false, true)
                if self.turn.as_mut().is_some_and(|turn| !std::mem::replace(&mut turn.warned_of_unasked, true)) =>
            {
                out.event(Event::warning(format!("{name} did not ask for approval of: {}", call.summary())));
            }
            _ => {}
        }
    }

    pub(super) fn mode_changed(&mut self, mode: &str, out: &mut Outbox) {
        let Some(wanted) = self.wishes.mode.filter(|&wanted| self.greeted && wanted != mode) else { return };
        if self.wishes.read_only {
            out.event(Event::Blocked { tool_id: None, what: format!("a switch to the mode \"{mode}\"") });
        }
        let (method, params) = self.set_mode(wanted);
        out.send(self.client.request(Call::RestoreMode, method, params));
    }

    pub(super) fn mode_restored(&mut self, restored: bool, out: &mut Outbox) {
        if !restored {
            let message = format!("{} left the mode that holds it.", self.profile.name);
            let failure = Failure::new(FailureCode::Unsupported, message, "Start a new thread.");
            self.cancel(TurnEnd::Failed(failure), out);
        }
    }

    pub(super) fn cancel(&mut self, verdict: TurnEnd, out: &mut Outbox) {
        let Some(turn) = &mut self.turn else { return };
        turn.verdict.get_or_insert(verdict);
        out.send(rpc::notification("session/cancel", json!({ "sessionId": self.session_id })));
        // Gemini does not end the turn while a request is open.
        self.requests.withdraw_all(out);
    }

    pub(super) fn end_turn(&mut self, result: Result<Payload, rpc::Error>, out: &mut Outbox) {
        let Some(turn) = self.turn.take() else { return };
        let end = match result {
            Ok(answer) => self.outcome(&turn, answer.parse().unwrap_or_default()),
            Err(error) if turn.compacting => {
                TurnEnd::Failed(named(&self.profile.name, FailureCode::ContextFull, &failures::error_text(&error)))
            }
            Err(error) => TurnEnd::Failed(match turn.http_status {
                Some(status) => failures::of_status(&self.profile, Some(status), &failures::error_text(&error)),
                None => failures::of_error(&self.profile, &error),
            }),
        };
        self.requests.withdraw_all(out);
        self.tools.abandon(out);
        if self.meter.turn != Usage::default() {
            out.event(Event::Usage { usage: self.meter.turn });
        }
        if turn.verdict.is_some() || end != TurnEnd::Finished {
            // The agent may have dropped the prompt, and these with it.
            self.wishes.instructions.extend(turn.instructions);
        }
        if turn.pause.has_cancelled && turn.verdict.is_none() && !self.quirks.keeps_cancelled_work {
            self.forgotten = turn.pause.retelling();
        }
        match (turn.ended_early, turn.verdict) {
            (false, verdict) => out.update(Update::End(verdict.unwrap_or(end))),
            (true, None) => out.background_commands = 0,
            (true, Some(_)) => {}
        }
    }

    fn outcome(&mut self, turn: &Turn, result: PromptResult) -> TurnEnd {
        if let Some(counts) = &result.usage {
            self.meter.finish(counts);
        }
        if let Some((_, failure)) = &turn.error {
            return TurnEnd::Failed(failure.clone());
        }
        let name = &self.profile.name;
        let stopped = |code, why: &str, hint| TurnEnd::Failed(Failure::new(code, format!("{name} {why}."), hint));
        match result.stop_reason.as_str() {
            "cancelled" if !turn.pause.has_cancelled => TurnEnd::Cancelled,
            "max_tokens" if turn.text.is_empty() => {
                TurnEnd::Failed(named(&self.profile.name, FailureCode::ContextFull, ""))
            }
            "max_tokens" => stopped(FailureCode::Limit, "reached its limit on output", "Ask it to go on."),
            "max_turn_requests" => {
                stopped(FailureCode::Limit, "reached its limit on steps, or went in circles", "Ask it to go on.")
            }
            "refusal" => stopped(FailureCode::Agent, "refused to answer", "Reword the message."),
            _ => TurnEnd::Finished,
        }
    }
}

fn as_data(instructions: &[String], text: &str) -> String {
    let mut sections = instructions.to_vec();
    // Agents take a prompt that starts with one of these for a command.
    let first = text.chars().find(|&c| !c.is_whitespace() && c != '\u{feff}');
    if !sections.is_empty() || matches!(first, Some('/' | '$' | '!')) {
        sections.push("The user's message follows.".into());
    }
    sections.push(text.to_owned());
    sections.join("\n\n")
}
