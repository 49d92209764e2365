//! Sessions on their way from the user's terminal, and back to it.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{AgentId, ThreadId, Timestamp};

/// An agent's own session, with messages that no thread has.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct TerminalSession {
    pub id: String,
    pub agent: AgentId,
    pub title: String,
    pub updated_at: Timestamp,
    pub new_messages: u32,
    /// The thread that has its earlier messages. After an import, the one that has them all.
    pub thread_id: Option<ThreadId>,
}

/// What continues a thread in the agent's own interface.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TerminalCommand {
    pub agent: AgentId,
    /// For a POSIX shell, or on Windows for PowerShell.
    pub command: String,
}
