use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{
    Action, AgentChoice, AgentId, Answers, Attachment, AttemptId, ChangeSummary, Decision, Failure, Mode, Outcome,
    Permission, PlanStep, Question, Quota, RunId, RunResult, ThreadId, Timestamp, TurnId, Usage,
};

/// One step of a run.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct StreamEvent {
    /// Counts from 1 in each thread, with no gaps. Stored deltas are joined, and keep the last one's number.
    pub seq: u64,
    pub thread_id: ThreadId,
    pub run_id: RunId,
    /// Absent for events of the run as a whole.
    pub turn_id: Option<TurnId>,
    /// The turn's agent, or else the run's first.
    pub agent: AgentId,
    pub at: Timestamp,
    #[serde(flatten)]
    pub event: Event,
}

impl StreamEvent {
    /// Joins `next` to this event if both are deltas of the same stream, and says whether it did.
    pub fn absorb(&mut self, next: &Self) -> bool {
        if self.turn_id != next.turn_id {
            return false;
        }
        match (&mut self.event, &next.event) {
            (Event::TextDelta { text }, Event::TextDelta { text: more })
            | (Event::ThinkingDelta { text }, Event::ThinkingDelta { text: more }) => text.push_str(more),
            _ => return false,
        }
        self.seq = next.seq;
        true
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Event {
    RunStart {
        prompt: String,
        /// Line comments and notes of what was reverted, which went with the prompt.
        #[ts(optional)]
        attached: Option<String>,
        mode: Mode,
        agents: Vec<AgentChoice>,
        /// Tercet wrote the prompt, for an apply or a commit message, so it is not one to send again.
        #[ts(optional)]
        errand: Option<bool>,
    },
    /// What was attached to the run's message.
    Attachments {
        files: Vec<Attachment>,
    },
    /// Turns of one run that share a `group` work side by side.
    TurnStart {
        role: Role,
        group: u32,
        #[ts(optional)]
        model: Option<String>,
        /// The copy that it works in, if not in the project.
        #[ts(optional)]
        attempt: Option<AttemptId>,
        /// For a delegated job, the manager's turn and the task that it gave.
        #[ts(optional)]
        parent: Option<TurnId>,
        #[ts(optional)]
        task: Option<String>,
    },
    /// What the agent was told of the messages that it missed.
    Handoff {
        text: String,
    },
    /// The agent has heard what the user said during its turn.
    Steer {
        text: String,
    },
    /// What a turn is waiting for. The turn's next event replaces it.
    Status {
        text: String,
    },
    /// The turn's first checkpoint is safe, and the agent may write.
    Checkpoint,
    TextDelta {
        text: String,
    },
    ThinkingDelta {
        text: String,
    },
    /// Takes back the end of the turn's text and thinking, after a broken stream.
    Retract {
        text: String,
        thinking: String,
    },
    /// Comes again with the same id when the agent tells more about the call.
    ToolStart {
        tool_id: String,
        tool_name: String,
        #[ts(type = "unknown")]
        args: Value,
        action: Action,
        /// The sub-agent call that this one belongs to.
        #[ts(optional)]
        parent_id: Option<String>,
    },
    /// More output of a running tool. `tool_end` holds all of it.
    ToolOutput {
        tool_id: String,
        text: String,
    },
    ToolEnd {
        tool_id: String,
        success: bool,
        output: String,
        #[ts(optional)]
        error: Option<String>,
        #[ts(optional)]
        exit_code: Option<i32>,
    },
    /// Ask refused an attempt to change something.
    Blocked {
        #[ts(optional)]
        tool_id: Option<String>,
        what: String,
    },
    Approval {
        request_id: String,
        permission: Permission,
        /// Why this asks although the level would let it through.
        #[ts(optional)]
        caution: Option<String>,
    },
    /// Without a decision, the request was withdrawn.
    ApprovalEnd {
        request_id: String,
        #[ts(optional)]
        decision: Option<Decision>,
    },
    Question {
        request_id: String,
        questions: Vec<Question>,
    },
    QuestionEnd {
        request_id: String,
        #[ts(optional)]
        answers: Option<Answers>,
    },
    /// The agent's whole task list.
    Plan {
        steps: Vec<PlanStep>,
    },
    /// The turn's usage so far.
    Usage {
        usage: Usage,
    },
    Quota {
        quota: Quota,
    },
    /// What changed on disk during the turn.
    Changes {
        summary: ChangeSummary,
    },
    /// A pass by the reviewers begins.
    Round {
        round: u32,
        /// Such as "7 files, +212 −31".
        note: String,
    },
    /// A notice, a retry or an error. One that ends the turn is in `turn_end` instead.
    Error {
        message: String,
        severity: Severity,
    },
    /// A line from the agent that Tercet does not know.
    Raw {
        line: String,
    },
    TurnEnd {
        outcome: Outcome,
        usage: Usage,
        duration_ms: u64,
        #[ts(optional)]
        error: Option<Failure>,
    },
    Done {
        result: Box<RunResult>,
    },
}

impl Event {
    pub fn info(message: impl Into<String>) -> Self {
        Self::Error { message: message.into(), severity: Severity::Info }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::Error { message: message.into(), severity: Severity::Warning }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Ask,
    Fix,
    Reviewer,
    Author,
    Manager,
    /// It ran in the user's terminal, and was imported.
    Terminal,
}

impl Role {
    pub fn writes(self) -> bool {
        matches!(self, Self::Fix | Self::Author)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Info,
    Warning,
    Error,
}
