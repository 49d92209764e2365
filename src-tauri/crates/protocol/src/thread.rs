use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{AgentChoice, ApprovalLevel, Mode, StreamEvent, ThreadId, Timestamp, TurnId, Usage};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProjectSummary {
    pub path: PathBuf,
    pub name: String,
    pub opened_at: Timestamp,
    pub exists: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ProjectInfo {
    pub path: PathBuf,
    pub name: String,
    pub branch: Option<String>,
    pub is_git: bool,
    /// Who gets a message that names no agent.
    pub last_agents: Vec<AgentChoice>,
    pub last_reviewers: Vec<AgentChoice>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ThreadSummary {
    pub id: ThreadId,
    pub title: String,
    pub updated_at: Timestamp,
    pub state: ThreadState,
    /// Of the latest run.
    pub mode: Mode,
    pub agents: Vec<AgentChoice>,
    pub approve: ApprovalLevel,
    pub usage: Usage,
    pub pinned: bool,
    pub archived: bool,
    /// A run has ended since the user last looked.
    pub unread: bool,
}

/// What is absent stays as it is.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ThreadChange {
    pub title: Option<String>,
    pub pinned: Option<bool>,
    pub archived: Option<bool>,
    pub unread: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ThreadState {
    Idle,
    Working,
    NeedsYou,
    /// A run in another process, such as the command line, holds the thread.
    WorkingElsewhere,
}

/// Whole runs of a thread, oldest first.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ThreadPage {
    pub thread: ThreadSummary,
    pub events: Vec<StreamEvent>,
    /// Pass this as `before` to get earlier runs. Absent at the start of the thread.
    pub earlier: Option<u64>,
    /// Turns whose changes are all undone.
    pub undone_turns: Vec<TurnId>,
}

/// What a window is told, in batches. All but `event` name something to fetch again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[expect(clippy::large_enum_variant, reason = "nearly every update is an event")]
pub enum Update {
    Event {
        event: StreamEvent,
    },
    Threads,
    Agents,
    Settings,
    Changes {
        thread_id: ThreadId,
    },
    Review {
        thread_id: ThreadId,
    },
    Attempts {
        thread_id: ThreadId,
    },
    Queue {
        thread_id: ThreadId,
    },
    /// Files were dropped on the window. `attach_dropped` takes them.
    Dropped,
    /// More output of the project's test command.
    TestOutput {
        text: String,
    },
    /// How far the project's first snapshot is.
    Snapshot {
        files: u64,
        bytes: u64,
        done: bool,
    },
    /// Something that the user should know and that belongs to no thread.
    Notice {
        message: String,
    },
}
