use std::fmt;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::Timestamp;

/// What went wrong, and what to do about it.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Failure {
    pub code: FailureCode,
    /// The cause, as a sentence.
    pub message: String,
    /// The next step, as a sentence.
    pub hint: String,
    /// Raw evidence, such as the tail of an agent's standard error.
    pub detail: Option<String>,
    /// When a limit is lifted.
    pub resets_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FailureCode {
    /// The request itself is wrong: an empty prompt, no such folder or thread, an impossible combination.
    BadInput,
    UnknownAgent,
    AgentDisabled,
    NotInstalled,
    TooOld,
    /// The agent lacks an option, or cannot be held to a mode.
    Unsupported,
    NeedsTrust,
    /// Checkpoints of this folder need the user's consent.
    NeedsConsent,
    SignedOut,
    KeyRefused,
    RateLimited,
    Overloaded,
    Unreachable,
    ContextFull,
    SessionLost,
    Crashed,
    /// Any other error that the agent reports.
    Agent,
    /// A limit that the user set was reached.
    Limit,
    /// Tercet ended while the run was working.
    Interrupted,
    Busy,
    Checkpoint,
    Git,
    Storage,
    /// The history or a checkpoint store is damaged.
    Damaged,
}

impl Failure {
    pub fn new(code: FailureCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into(), detail: None, resets_at: None }
    }

    pub fn bad_input(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(FailureCode::BadInput, message, hint)
    }

    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = Some(detail.into()).filter(|detail| !detail.trim().is_empty());
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.message, self.hint)
    }
}

impl std::error::Error for Failure {}
