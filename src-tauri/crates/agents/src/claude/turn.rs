//! One turn: from a prompt until Claude Code is idle again, which may be several results later.

use tercet_protocol::{Event, Failure, Timestamp, Usage};

use super::approvals::Approvals;
use super::calls::Calls;
use super::failures;
use super::stream::Prose;
use super::tools::{self, Place};
use super::usage::{self, Meter};
use super::wire::{ApiEvent, AssistantLine, Block, Delta, Envelope, RateLimit, ResultLine, ToolUse, UserLine, parse};
use crate::driver::Outbox;
use crate::{TurnEnd, Update};

#[derive(Default)]
pub struct Turn {
    /// The id of the prompt.
    pub uuid: String,
    pub stage: Stage,
    /// The ids and texts of messages that were sent during the turn, and wait for a pause in it.
    pub steers: Vec<(String, String)>,
    pub calls: Calls,
    /// Tercet has sent an interrupt.
    pub stopping: bool,
    pub failure: Option<Failure>,
    prose: Prose,
    meter: Meter,
    limit_resets_at: Option<Timestamp>,
}

#[derive(Default, PartialEq)]
pub enum Stage {
    /// Claude Code may first finish something of its own, such as a report on tasks from before a resume.
    #[default]
    Queued,
    Started,
    /// Sub-agents may still work, and Claude Code answers their reports by itself.
    Answered,
}

impl Turn {
    pub fn new() -> Self {
        Self { uuid: uuid::Uuid::new_v4().to_string(), ..Self::default() }
    }

    pub fn message_moved(&mut self, uuid: &str, state: &str, out: &mut Outbox) {
        if state == "queued" {
            return;
        }
        if uuid == self.uuid {
            self.stage = if state == "started" { Stage::Started } else { Stage::Answered };
        }
        let steers = self.steers.extract_if(.., |(id, _)| id == uuid);
        out.updates.extend(steers.filter(|_| state != "cancelled").map(|(_, text)| Update::Steered(text)));
    }

    /// Claude Code may have gone idle just before a steering message reached it.
    pub fn is_over_when_idle(&self) -> bool {
        self.stage == Stage::Answered && (self.steers.is_empty() || self.stopping)
    }

    pub fn stream_event(&mut self, line: &Envelope, out: &mut Outbox) -> Option<()> {
        if line.parent_tool_use_id.is_some() {
            return Some(());
        }
        if let Some(abandoned) = &line.abandoned_blocks {
            self.prose.abandon(abandoned.from_block_index, out);
        }
        let event: ApiEvent = parse(line.event?.get())?;
        match event.kind {
            "content_block_delta" => self.prose.show(event.index, event.delta?, out),
            "message_start" => {
                let message = event.message?;
                self.prose.start_message(message.id);
                self.meter.start_request(message.usage);
            }
            "message_delta" => {
                self.meter.update_request(event.usage);
                self.report_usage(out);
            }
            _ => {}
        }
        Some(())
    }

    pub fn assistant(
        &mut self,
        line: AssistantLine,
        parent_id: Option<&str>,
        place: &Place,
        approvals: &Approvals,
        out: &mut Outbox,
    ) {
        if line.error.is_some() {
            return;
        }
        let fetched_whole = parent_id.is_none() && !self.prose.streamed(line.message.id);
        if fetched_whole {
            self.meter.update_request(line.message.usage);
        }
        for block in line.message.content {
            if block.kind == "tool_use" {
                let tool = ToolUse { id: block.id.into(), name: block.name.into(), input: block.input };
                let action = self.calls.start(&tool, parent_id, place, out);
                if parent_id.is_none() {
                    self.prose.tool_called();
                    let steps = (tool.name == tools::TASK_LIST).then(|| tools::plan(&tool.input)).flatten();
                    out.updates.extend(steps.map(|steps| Update::Event(Event::Plan { steps })));
                }
                // The tool does not exist in this process, so no hook will hear of the call.
                if approvals.blocks(action.kind) {
                    let subject = action.command.unwrap_or(action.title);
                    let what = if subject == tool.name { subject } else { format!("{}: {subject}", tool.name) };
                    out.event(Event::Blocked { tool_id: Some(tool.id), what });
                }
            } else if fetched_whole {
                let whole = Delta { text: Some(block.text.into()), thinking: Some(block.thinking.into()) };
                self.prose.show(0, whole, out);
            }
        }
    }

    pub fn user(&mut self, line: UserLine, out: &mut Outbox) {
        let blocks: Vec<Block> = parse(line.message.content.get()).unwrap_or_default();
        for result in blocks.iter().filter(|block| block.kind == "tool_result") {
            self.calls.end(result, line.tool_use_result, out);
        }
    }

    pub fn rate_limit(&mut self, limit: &RateLimit, out: &mut Outbox) {
        let Some(quota) = usage::quota(limit) else { return };
        self.limit_resets_at = quota.resets_at.filter(|_| limit.status == "rejected");
        out.event(Event::Quota { quota });
    }

    pub fn result(&mut self, result: &ResultLine, model: &str, out: &mut Outbox) {
        self.prose.end_reply();
        self.meter.settle(result, model);
        self.report_usage(out);
        if result.is_error && self.stage != Stage::Queued && !self.stopping {
            self.failure.get_or_insert_with(|| failures::of_result(result, self.limit_resets_at));
        }
    }

    fn report_usage(&self, out: &mut Outbox) {
        let usage = self.meter.usage();
        if usage != Usage::default() {
            out.event(Event::Usage { usage });
        }
    }

    pub fn end(mut self, out: &mut Outbox) {
        self.calls.abandon(out);
        out.update(Update::End(match self.failure {
            Some(failure) => TurnEnd::Failed(failure),
            None if self.stopping => TurnEnd::Cancelled,
            None => TurnEnd::Finished,
        }));
    }
}
