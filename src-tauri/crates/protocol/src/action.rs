use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "snake_case")]
pub enum ToolKind {
    Read,
    Search,
    /// Creates, changes, moves or deletes files.
    Edit,
    Command,
    Fetch,
    Mcp,
    SubAgent,
    /// Bookkeeping inside the agent, such as its task list.
    Think,
    /// Changes the agent's own mode or rights.
    SwitchMode,
    #[default]
    Other,
}

impl ToolKind {
    /// Whether a read-only turn may ask for it. Any other kind is refused there.
    pub fn may_only_look(self) -> bool {
        matches!(self, Self::Read | Self::Search | Self::Fetch | Self::Think | Self::Mcp)
    }
}

/// What a tool call does, in the same words for every agent.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Action {
    pub kind: ToolKind,
    /// One line for people: a search pattern, a URL, a sub-agent's task.
    pub title: String,
    /// The exact command line.
    pub command: Option<String>,
    /// Where the command runs.
    pub cwd: Option<PathBuf>,
    /// Every file that is read or written, absolute or relative to the project.
    pub paths: Vec<PathBuf>,
    pub edits: Vec<FileEdit>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileEdit {
    pub path: PathBuf,
    /// Hunks in unified format, with no file header.
    pub diff: String,
    pub created: bool,
    pub added: u32,
    pub removed: u32,
}

/// An agent's request to use a tool.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Permission {
    pub tool_id: Option<String>,
    pub tool_name: String,
    #[ts(type = "unknown")]
    pub args: serde_json::Value,
    pub action: Action,
    /// An MCP tool whose server declares it read-only.
    pub declared_read_only: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Decision {
    Allow,
    /// Also allows the same action for the rest of the thread.
    AllowInThread,
    Deny {
        #[ts(optional)]
        reason: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub text: String,
    pub multiple: bool,
    pub options: Vec<QuestionOption>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct QuestionOption {
    pub label: String,
    pub description: Option<String>,
}

/// For each question in order, the chosen labels or the user's own words.
pub type Answers = Vec<Vec<String>>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlanStep {
    pub text: String,
    pub status: StepStatus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    Pending,
    InProgress,
    Completed,
}
