//! The server's notifications. Sub-agents send theirs down the same pipe, under their own thread ids.

use serde::Deserialize;
use serde_json::json;
use tercet_protocol::{Event, Failure, FailureCode, PlanStep, StepStatus};

use super::driver::{Call, CodexDriver};
use super::failures::{self, Circumstances};
use super::prose::Prose;
use super::tools::Outcome;
use super::usage::{LimitsNotice, UsageNotice};
use super::wire::{Body, Delta, ErrorNotice, InThread, ItemNotice, PlanNotice, TurnError, TurnNotice};
use crate::TurnEnd;
use crate::driver::Outbox;
use crate::rpc::Payload;

/// The beginnings of the methods that say nothing to the user, or nothing that another message does not.
const QUIET: &[&str] = &[
    "account/",
    "app/",
    "deprecationNotice",
    "hook/",
    "item/commandExecution/terminalInteraction",
    "item/fileChange/",
    "item/mcpToolCall/progress",
    "mcpServer/",
    "model/",
    "modelProvider/",
    "project/",
    "remoteControl/",
    "skills/",
    "thread/",
    "turn/diff/",
    "turn/moderationMetadata",
];

#[derive(Deserialize)]
struct Warning {
    #[serde(alias = "summary")]
    message: String,
}

#[derive(Deserialize)]
struct McpStatus {
    name: String,
    error: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reroute {
    to_model: String,
}

impl CodexDriver {
    /// `None` for a notification that is not understood.
    pub(super) fn notice(&mut self, method: &str, params: Payload, out: &mut Outbox) -> Option<()> {
        match method {
            "item/agentMessage/delta" | "item/plan/delta" => {
                let Delta { thread_id, delta, .. } = params.parse().ok()?;
                self.with_prose(&thread_id, |prose| prose.text(delta, out));
            }
            "item/reasoning/summaryTextDelta" | "item/reasoning/textDelta" => {
                let Delta { thread_id, delta, .. } = params.parse().ok()?;
                self.with_prose(&thread_id, |prose| prose.thinking(delta, out));
            }
            "item/reasoning/summaryPartAdded" => {
                self.with_prose(&params.parse::<InThread>().ok()?.thread_id, Prose::break_thinking);
            }
            "item/commandExecution/outputDelta" => {
                let Delta { item_id, delta, .. } = params.parse().ok()?;
                if self.calls.get(&item_id).is_some() {
                    out.event(Event::ToolOutput { tool_id: item_id.into(), text: delta });
                }
            }
            "item/started" => self.item(params.parse().ok()?, false, out),
            "item/completed" => self.item(params.parse().ok()?, true, out),
            "turn/started" => self.turn_started(params.parse().ok()?, out),
            "turn/completed" => self.turn_completed(params.parse().ok()?, out),
            "turn/plan/updated" => self.plan(params.parse().ok()?, out),
            "thread/tokenUsage/updated" => self.usage(params.parse().ok()?, out),
            "thread/closed" => {
                let InThread { thread_id } = params.parse().ok()?;
                self.turn.iter_mut().for_each(|turn| turn.ended(&thread_id, &mut self.calls, out));
            }
            "account/rateLimits/updated" => {
                self.quota = params.parse::<LimitsNotice>().ok()?.quota();
                self.quota.iter().for_each(|quota| out.event(Event::Quota { quota: quota.clone() }));
            }
            "serverRequest/resolved" => self.requests.resolved(params.parse().ok()?, &mut self.calls, out),
            "error" => self.error(params.parse().ok()?, out),
            "warning" | "configWarning" => {
                let Warning { message } = params.parse().ok()?;
                // That one tells the user to edit Codex's trust, which Tercet overrides.
                if !message.starts_with("Project-local config") {
                    out.event(Event::warning(message));
                }
            }
            "mcpServer/startupStatus/updated" => {
                if let McpStatus { name, error: Some(error) } = params.parse().ok()? {
                    out.event(Event::warning(format!("The MCP server {name} did not start: {error}")));
                }
            }
            "model/rerouted" => {
                out.event(Event::info(format!("Codex switched to {}.", params.parse::<Reroute>().ok()?.to_model)));
            }
            _ => return QUIET.iter().any(|start| method.starts_with(start)).then_some(()),
        }
        Some(())
    }

    fn is_main(&self, thread: &str) -> bool {
        self.thread.as_deref() == Some(thread)
    }

    /// A sub-agent's prose is not the answer.
    fn with_prose(&mut self, thread: &str, write: impl FnOnce(&mut Prose)) {
        if let (true, Some(turn)) = (self.is_main(thread), &mut self.turn) {
            write(&mut turn.prose);
        }
    }

    fn item(&mut self, ItemNotice { thread_id, item }: ItemNotice, is_complete: bool, out: &mut Outbox) {
        let is_main = self.is_main(&thread_id);
        if !is_complete {
            self.catch_up(&thread_id, out);
        }
        let Some(turn) = &mut self.turn else {
            // A background command ends after Codex's turn.
            if is_complete {
                self.calls.end(&item.id, Outcome::of(item.body, item.status.as_deref()), out);
            }
            return;
        };
        match item.body {
            Body::AgentMessage { .. } | Body::Reasoning { .. } if is_main && !is_complete => turn.prose.begin_item(out),
            Body::AgentMessage { questions: Some(questions), .. } if is_main && !questions.is_empty() => {
                self.requests.async_questions(questions, out);
            }
            Body::AgentMessage { text, .. } if is_main => turn.prose.complete_text(text, out),
            Body::Reasoning { summary } if is_main => turn.prose.complete_thinking(&summary, out),
            _ => turn.item(&thread_id, item, is_complete, &mut self.calls, out),
        }
    }

    fn turn_started(&mut self, TurnNotice { thread_id, turn: started }: TurnNotice, out: &mut Outbox) {
        let Some(turn) = &mut self.turn else {
            // Nobody watches a turn that Codex starts by itself.
            let params = json!({ "threadId": thread_id, "turnId": started.id });
            return self.call(Call::Interrupt, ("turn/interrupt", params), out);
        };
        turn.began(&thread_id, started.id);
        self.interrupt_if_ending(&thread_id, out);
        if self.setup.is_read_only() && !self.rollouts.contains_key(&thread_id) {
            self.call(Call::FindRollout, ("thread/read", json!({ "threadId": thread_id })), out);
        }
    }

    fn turn_completed(&mut self, TurnNotice { thread_id, turn: ended }: TurnNotice, out: &mut Outbox) {
        self.catch_up(&thread_id, out);
        let end = match ended.status.as_str() {
            "completed" => None,
            "interrupted" => Some(TurnEnd::Cancelled),
            _ => Some(TurnEnd::Failed(self.failure(&ended.error.unwrap_or_default()))),
        };
        let is_main = self.is_main(&thread_id);
        let Some(turn) = &mut self.turn else { return };
        let Some(work) = turn.threads.get_mut(&thread_id).filter(|work| work.turn_id == Some(ended.id)) else { return };
        work.outcome.error = end.as_ref().map(|end| match end {
            TurnEnd::Failed(failure) => failure.message.clone(),
            _ => "Stopped".into(),
        });
        turn.ended(&thread_id, &mut self.calls, out);
        if let Some(end) = end.filter(|_| is_main) {
            self.end_early(end, out);
        }
    }

    /// An error that is not retried comes again with the turn's end.
    fn error(&mut self, ErrorNotice { thread_id, error, will_retry }: ErrorNotice, out: &mut Outbox) {
        if !will_retry {
            return;
        }
        self.with_prose(&thread_id, |prose| prose.retract(out));
        let failure = self.failure(&error);
        if matches!(failure.code, FailureCode::KeyRefused | FailureCode::SignedOut) {
            return self.end_early(TurnEnd::Failed(failure), out);
        }
        let cause = error.additional_details.map(|cause| format!(" ({cause})")).unwrap_or_default();
        out.event(Event::warning(format!("Codex is retrying. {}{cause}", error.message)));
    }

    fn usage(&mut self, notice: UsageNotice, out: &mut Outbox) {
        self.catch_up(&notice.thread_id, out);
        let work = self.turn.as_ref().and_then(|turn| turn.threads.get(&notice.thread_id));
        let is_current = work.is_some_and(|work| work.turn_id.as_ref() == Some(&notice.turn_id));
        let is_main = self.is_main(&notice.thread_id);
        let added = self.meter.read(notice, is_main);
        if let Some(turn) = self.turn.as_mut().filter(|_| is_current) {
            turn.usage += added;
            out.event(Event::Usage { usage: turn.usage });
        }
    }

    fn plan(&self, PlanNotice { thread_id, plan }: PlanNotice, out: &mut Outbox) {
        let steps = plan.into_iter().map(|entry| {
            let status = match entry.status.as_str() {
                "completed" => StepStatus::Completed,
                "inProgress" => StepStatus::InProgress,
                _ => StepStatus::Pending,
            };
            PlanStep { text: entry.step, status }
        });
        if self.is_main(&thread_id) {
            out.event(Event::Plan { steps: steps.collect() });
        }
    }

    fn catch_up(&mut self, thread: &str, out: &mut Outbox) {
        if let (Some(turn), Some(rollout)) = (&mut self.turn, self.rollouts.get_mut(thread)) {
            turn.catch_up(thread, rollout, &self.setup.config.folder, &mut self.calls, out);
        }
    }

    fn failure(&self, error: &TurnError) -> Failure {
        let around = Circumstances {
            uses_subscription: self.handshake.uses_subscription(),
            quota: self.quota.as_ref(),
            environment: &self.setup.config.environment,
        };
        failures::of_turn(error, &around)
    }
}
