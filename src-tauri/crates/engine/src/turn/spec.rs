//! What a mode asks of a turn, and what it gets back.

use std::sync::Arc;

use tercet_protocol::{Failure, FailureCode, McpServer, Outcome, Role, TurnId, Usage};
use tokio_util::sync::CancellationToken;

use super::crew::{Crew, Rank};
use crate::new_id;
use crate::setup::Seat;

pub(crate) struct TurnSpec {
    pub id: TurnId,
    pub(super) role: Role,
    pub(super) group: u32,
    pub(super) seat: Seat,
    pub(super) prompt: String,
    pub(super) context: Context,
    pub(super) expected: Option<Check>,
    pub(super) rank: Rank,
}

/// Says what is wrong with a reply, if anything.
type Check = Box<dyn Fn(&str) -> Result<(), String> + Send + Sync>;

/// What a session is told besides the prompt.
pub(super) enum Context {
    /// Whatever it has missed of the thread.
    Thread,
    /// This, and only if the session is new.
    Briefing(Option<String>),
}

impl TurnSpec {
    /// A turn that answers the user, in the light of the whole thread.
    pub fn conversing(role: Role, group: u32, seat: Seat, prompt: String) -> Self {
        Self { id: new_id(), role, group, seat, prompt, context: Context::Thread, expected: None, rank: Rank::Alone }
    }

    /// A turn that knows only what Tercet tells it. A new session hears `briefing` first.
    pub fn briefed(role: Role, group: u32, seat: Seat, prompt: String, briefing: Option<String>) -> Self {
        Self { context: Context::Briefing(briefing), ..Self::conversing(role, group, seat, prompt) }
    }

    /// Whether it gets the message's attachments, and what the user says while it works.
    pub(super) fn answers_user(&self) -> bool {
        matches!(self.context, Context::Thread) && self.role != Role::Author
    }

    /// A reply that fails `check` gets one request to repair it, and then the turn fails.
    pub fn expecting(self, check: impl Fn(&str) -> Result<(), String> + Send + Sync + 'static) -> Self {
        Self { expected: Some(Box::new(check)), ..self }
    }

    /// The turn may call `server`, whose jobs belong to `crew` and end with the turn.
    pub fn managing(self, crew: Arc<Crew>, server: McpServer) -> Self {
        Self { id: crew.manager.clone(), rank: Rank::Manager { crew, server }, ..self }
    }

    /// The turn is a job, nested under the crew's manager.
    pub fn working_for(self, crew: Arc<Crew>, task: String, stop: CancellationToken) -> Self {
        Self { rank: Rank::Worker { crew, task, stop }, ..self }
    }
}

pub(crate) fn unreadable(problem: String) -> Failure {
    let message = format!("The reply could not be read, even when asked again: {problem}");
    Failure::new(FailureCode::Agent, message, "Retry, or choose another agent or model.")
}

pub(crate) struct TurnReport {
    pub has_checkpoints: bool,
    pub outcome: Outcome,
    pub error: Option<Failure>,
    /// What the agent said after its last tool call, or else all that it said.
    pub answer: String,
    pub text: String,
    pub structured_output: Option<serde_json::Value>,
    pub session_id: Option<String>,
    pub usage: Usage,
    pub duration_ms: u64,
    /// The prompt reached the model.
    pub heard: bool,
}

impl TurnReport {
    /// Stands for a turn that could not begin.
    pub fn unstarted(failure: Failure) -> Self {
        Self {
            has_checkpoints: false,
            outcome: Outcome::Failed,
            error: Some(failure),
            answer: String::new(),
            text: String::new(),
            structured_output: None,
            session_id: None,
            usage: Usage::default(),
            duration_ms: 0,
            heard: false,
        }
    }
}
