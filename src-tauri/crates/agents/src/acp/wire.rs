//! The parts of the protocol that Tercet reads. Unknown fields are ignored.

use std::borrow::Cow;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;
use tercet_protocol::{PlanStep, StepStatus, ToolKind};

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct Initialized {
    pub protocol_version: Option<u64>,
    pub agent_capabilities: Capabilities,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct Capabilities {
    pub load_session: bool,
    pub mcp_capabilities: McpCapabilities,
    pub prompt_capabilities: PromptCapabilities,
    pub session_capabilities: SessionCapabilities,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct McpCapabilities {
    pub http: bool,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct PromptCapabilities {
    pub image: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Commands {
    pub available_commands: Vec<Command>,
}

#[derive(Deserialize)]
pub struct Command {
    pub name: String,
    #[serde(default)]
    pub description: String,
}

#[derive(Deserialize, Default)]
pub struct SessionCapabilities {
    pub resume: Option<IgnoredAny>,
}

/// The answer to a request that opens or configures a session.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct SessionState {
    pub session_id: Option<String>,
    pub modes: Option<Modes>,
    pub models: Option<Models>,
    pub config_options: Option<Vec<ConfigOption>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Modes {
    pub current_mode_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Models {
    pub available_models: Vec<Choice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConfigOption {
    pub id: String,
    pub category: Option<String>,
    #[serde(default)]
    pub current_value: Value,
    #[serde(default)]
    options: Vec<Choice>,
}

/// A value, or a group of them.
#[derive(Deserialize)]
pub struct Choice {
    #[serde(alias = "modelId")]
    pub value: Option<String>,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    options: Vec<Choice>,
}

impl ConfigOption {
    pub fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.options.iter().flat_map(|choice| std::iter::once(choice).chain(&choice.options))
    }
}

#[derive(Deserialize)]
pub struct Notification<T> {
    pub update: T,
}

/// All that a chunk needs, and most lines are chunks. Other updates are read again by their kind.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UpdateHead<'a> {
    #[serde(borrow)]
    pub session_update: Cow<'a, str>,
    #[serde(borrow)]
    pub message_id: Option<Cow<'a, str>>,
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
}

impl UpdateHead<'_> {
    pub fn text(&self) -> Option<String> {
        serde_json::from_str::<Block>(self.content?.get()).ok()?.text
    }
}

#[derive(Deserialize)]
pub struct Block {
    /// Absent in images and links.
    pub text: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    pub tool_call_id: String,
    pub title: Option<String>,
    pub kind: Option<String>,
    pub status: Option<String>,
    pub content: Option<Vec<ToolContent>>,
    pub locations: Option<Vec<Location>>,
    #[serde(default)]
    pub raw_input: Value,
    #[serde(default)]
    pub raw_output: Value,
    #[serde(default, rename = "_meta")]
    pub meta: Value,
}

impl ToolCall {
    pub fn tool_kind(&self) -> ToolKind {
        match self.kind.as_deref() {
            Some("read") => ToolKind::Read,
            Some("search") => ToolKind::Search,
            Some("edit" | "delete" | "move") => ToolKind::Edit,
            Some("execute") => ToolKind::Command,
            Some("fetch") => ToolKind::Fetch,
            Some("think") => ToolKind::Think,
            Some("switch_mode") => ToolKind::SwitchMode,
            _ => ToolKind::Other,
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.status.as_deref(), Some("completed" | "failed"))
    }

    pub fn has_diff(&self) -> bool {
        self.content.iter().flatten().any(|part| part.new_text.is_some())
    }

    /// A text among the tool's arguments.
    pub fn input(&self, name: &str) -> Option<&str> {
        self.raw_input.get(name)?.as_str()
    }

    pub fn text(&self) -> Option<String> {
        let texts = self.content.iter().flatten().filter_map(|part| part.content.as_ref()?.text.as_deref());
        Some(texts.collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
    }
}

/// A block, or a diff.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolContent {
    pub content: Option<Block>,
    pub path: Option<PathBuf>,
    pub old_text: Option<String>,
    pub new_text: Option<String>,
}

#[derive(Deserialize)]
pub struct Location {
    pub path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PermissionRequest {
    pub tool_call: ToolCall,
    pub options: Vec<PermissionOption>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PermissionOption {
    pub option_id: String,
    pub kind: String,
}

#[derive(Deserialize)]
pub struct Plan {
    #[serde(alias = "todos")]
    pub entries: Vec<Todo>,
}

#[derive(Deserialize)]
pub struct Todo {
    pub id: Option<String>,
    pub content: String,
    #[serde(default)]
    pub status: String,
}

pub fn plan_steps(todos: &[Todo]) -> Vec<PlanStep> {
    let step = |todo: &Todo| {
        let status = match todo.status.as_str() {
            "cancelled" => return None,
            "completed" => StepStatus::Completed,
            "in_progress" => StepStatus::InProgress,
            _ => StepStatus::Pending,
        };
        Some(PlanStep { text: todo.content.clone(), status })
    };
    todos.iter().filter_map(step).collect()
}

#[derive(Deserialize)]
pub struct ContextFill {
    pub used: u64,
    pub size: u64,
    /// For the whole session.
    pub cost: Option<Cost>,
}

#[derive(Deserialize)]
pub struct Cost {
    pub amount: f64,
    pub currency: String,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct PromptResult {
    pub stop_reason: String,
    pub usage: Option<TokenCounts>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TokenCounts {
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub total_tokens: Option<u64>,
    pub thought_tokens: Option<u64>,
    pub cached_read_tokens: Option<u64>,
    pub cached_write_tokens: Option<u64>,
}
