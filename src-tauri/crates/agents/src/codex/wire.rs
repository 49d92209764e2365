//! The shapes of a running turn's messages. Only the fields in use are named.

use std::borrow::Cow;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Thread {
    pub id: String,
    /// The rollout: the file in which Codex records the thread.
    pub path: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct ThreadReply {
    pub thread: Thread,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Delta<'a> {
    #[serde(borrow)]
    pub thread_id: Cow<'a, str>,
    #[serde(borrow)]
    pub item_id: Cow<'a, str>,
    pub delta: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InThread {
    pub thread_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnNotice {
    pub thread_id: String,
    pub turn: TurnState,
}

#[derive(Deserialize)]
pub struct TurnReply {
    pub turn: TurnState,
}

#[derive(Deserialize)]
pub struct TurnState {
    pub id: String,
    pub status: String,
    pub error: Option<TurnError>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct TurnError {
    pub message: String,
    /// A name, or an object with one name that holds an HTTP status.
    pub codex_error_info: Value,
    pub additional_details: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ErrorNotice {
    pub thread_id: String,
    pub error: TurnError,
    pub will_retry: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlanNotice {
    pub thread_id: String,
    pub plan: Vec<PlanEntry>,
}

#[derive(Deserialize)]
pub struct PlanEntry {
    pub step: String,
    pub status: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemNotice {
    pub thread_id: String,
    pub item: Item,
}

#[derive(Deserialize)]
pub struct Item {
    pub id: String,
    #[serde(default)]
    pub status: Option<String>,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Body {
    #[serde(alias = "plan")]
    AgentMessage {
        text: String,
        questions: Option<Vec<AsyncQuestion>>,
    },
    Reasoning {
        summary: Vec<String>,
    },
    CommandExecution {
        #[serde(flatten)]
        command: Command,
        aggregated_output: Option<String>,
        exit_code: Option<i32>,
    },
    FileChange {
        changes: Vec<Change>,
    },
    McpToolCall {
        server: String,
        tool: String,
        arguments: Value,
        result: Option<McpResult>,
        error: Option<TurnError>,
    },
    CollabAgentToolCall {
        tool: String,
        prompt: Option<String>,
        receiver_thread_ids: Vec<String>,
    },
    SubAgentActivity {
        kind: String,
        agent_thread_id: String,
        agent_path: String,
    },
    WebSearch {
        query: String,
    },
    ImageView {
        path: PathBuf,
    },
    ImageGeneration {},
    ContextCompaction {},
    #[serde(alias = "hookPrompt", alias = "functionCallOutput", alias = "sleep")]
    UserMessage {},
}

#[derive(Deserialize)]
pub struct AsyncQuestion {
    pub title: String,
    pub options: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    /// With the shell that runs it.
    pub command: String,
    pub cwd: Option<PathBuf>,
    pub command_actions: Option<Vec<CommandPart>>,
}

/// Codex's guess at what a part of a command does. It is good for display only.
#[derive(Deserialize)]
pub struct CommandPart {
    pub r#type: String,
    pub path: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct Change {
    pub path: PathBuf,
    pub kind: ChangeKind,
    /// Hunks for an update, and otherwise the file's whole text.
    pub diff: String,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ChangeKind {
    Add,
    Delete,
    Update { move_path: Option<PathBuf> },
}

#[derive(Deserialize)]
pub struct McpResult {
    pub content: Vec<Content>,
}

#[derive(Deserialize)]
pub struct Content {
    pub text: Option<String>,
}

pub fn joined(content: Vec<Content>) -> String {
    content.into_iter().filter_map(|content| content.text).collect::<Vec<_>>().join("\n")
}
