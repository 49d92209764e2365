//! The parts of Claude Code's output lines that Tercet reads. Other fields are skipped.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tercet_protocol::Tokens;

pub fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    serde_json::from_str(json).ok()
}

/// What tells lines apart, and all that a streamed delta needs, so that the commonest line is read once.
#[derive(Deserialize)]
pub struct Envelope<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub subtype: Option<&'a str>,
    pub parent_tool_use_id: Option<&'a str>,
    pub request_id: Option<&'a str>,
    #[serde(borrow)]
    pub event: Option<&'a RawValue>,
    #[serde(borrow)]
    pub request: Option<&'a RawValue>,
    pub abandoned_blocks: Option<Abandoned>,
}

#[derive(Deserialize)]
pub struct Abandoned {
    pub from_block_index: u32,
}

/// An event of the Messages API.
#[derive(Deserialize)]
pub struct ApiEvent<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    #[serde(default)]
    pub index: u32,
    pub delta: Option<Delta>,
    pub message: Option<MessageStart>,
    pub usage: Option<ApiUsage>,
}

#[derive(Deserialize)]
pub struct Delta {
    pub text: Option<String>,
    pub thinking: Option<String>,
}

#[derive(Deserialize)]
pub struct MessageStart {
    pub id: String,
    pub usage: Option<ApiUsage>,
}

#[derive(Deserialize, Clone, Copy)]
pub struct ApiUsage {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
}

impl ApiUsage {
    /// A later report of the same request repeats only some of the counts.
    pub fn over(self, earlier: Tokens) -> Tokens {
        Tokens {
            input: self.input_tokens.unwrap_or(earlier.input),
            cache_read: self.cache_read_input_tokens.unwrap_or(earlier.cache_read),
            cache_write: self.cache_creation_input_tokens.unwrap_or(earlier.cache_write),
            output: self.output_tokens.unwrap_or(earlier.output),
        }
    }
}

#[derive(Deserialize)]
pub struct AssistantLine<'a> {
    #[serde(borrow)]
    pub message: AssistantMessage<'a>,
    /// Set when the text is Claude Code's own report of a failed request.
    pub error: Option<String>,
}

#[derive(Deserialize)]
pub struct AssistantMessage<'a> {
    pub id: &'a str,
    #[serde(borrow)]
    pub content: Vec<Block<'a>>,
    pub usage: Option<ApiUsage>,
}

#[derive(Deserialize)]
pub struct UserLine<'a> {
    #[serde(borrow)]
    pub message: UserMessage<'a>,
    #[serde(borrow)]
    pub tool_use_result: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct UserMessage<'a> {
    /// A string, or blocks.
    #[serde(borrow)]
    pub content: &'a RawValue,
}

/// A content block of any type.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    #[serde(borrow)]
    pub text: Cow<'a, str>,
    #[serde(borrow)]
    pub thinking: Cow<'a, str>,
    pub id: &'a str,
    pub name: &'a str,
    pub input: Value,
    pub tool_use_id: &'a str,
    /// A string, or blocks.
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
    pub is_error: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct ShellResult {
    pub background_task_id: Option<String>,
    /// Set when a code other than zero counts as success, as for a `grep` with no match.
    pub return_code_interpretation: Option<String>,
}

#[derive(Deserialize)]
pub struct Init {
    pub session_id: String,
    pub model: String,
    #[serde(default)]
    pub mcp_servers: Vec<McpServer>,
}

#[derive(Deserialize)]
pub struct McpStatus {
    #[serde(rename = "mcpServers")]
    pub servers: Vec<McpServer>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct McpServer {
    pub name: String,
    pub status: String,
    pub tools: Vec<McpTool>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct McpTool {
    pub name: String,
    pub annotations: McpAnnotations,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct McpAnnotations {
    pub read_only: bool,
}

/// A `system` line of one of the subtypes that hold little.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Notice {
    pub state: String,
    pub status: Option<String>,
    pub content: String,
    pub level: String,
    pub fallback_model: String,
    pub tasks: Vec<Task>,
    pub tool_use_id: Option<String>,
    pub task_type: String,
    pub is_backgrounded: bool,
    pub summary: String,
}

#[derive(Deserialize)]
pub struct Task {
    pub task_id: String,
    pub task_type: String,
}

#[derive(Deserialize)]
pub struct Retry {
    pub attempt: u32,
    pub max_retries: u32,
    pub retry_delay_ms: f64,
    pub error_status: Option<u16>,
}

#[derive(Deserialize)]
pub struct Lifecycle<'a> {
    pub command_uuid: &'a str,
    pub state: &'a str,
}

#[derive(Deserialize)]
pub struct RateLimitLine {
    pub rate_limit_info: RateLimit,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct RateLimit {
    pub status: String,
    /// From 0 to 1.
    pub utilization: Option<f64>,
    /// Seconds since the epoch.
    pub resets_at: Option<u64>,
    pub unified_windows: BTreeMap<String, Option<RateLimit>>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct ResultLine {
    pub subtype: String,
    pub is_error: bool,
    pub terminal_reason: Option<String>,
    pub result: Option<String>,
    pub errors: Vec<String>,
    pub api_error: Option<String>,
    pub api_error_status: Option<u16>,
    /// The other usage fields leave out sub-agents, or carry over a resume.
    pub model_usage_since_last_result: BTreeMap<String, ModelUsage>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelUsage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cache_read_input_tokens: u64,
    pub cache_creation_input_tokens: u64,
    #[serde(rename = "costUSD")]
    pub cost_usd: Option<f64>,
    pub context_window: Option<u64>,
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum ControlRequest {
    HookCallback {
        input: HookInput,
    },
    CanUseTool(ToolUse),
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
pub enum HookInput {
    PreToolUse {
        #[serde(flatten)]
        tool: ToolUse,
        /// The shell's folder, which follows `cd`.
        cwd: PathBuf,
        session_id: String,
    },
    UserPromptSubmit,
}

#[derive(Deserialize, Clone, PartialEq)]
pub struct ToolUse {
    #[serde(rename = "tool_use_id")]
    pub id: String,
    #[serde(rename = "tool_name")]
    pub name: String,
    #[serde(alias = "tool_input")]
    pub input: Value,
}

#[derive(Deserialize)]
pub struct ControlResponseLine<'a> {
    #[serde(borrow)]
    pub response: ControlResponse<'a>,
}

#[derive(Deserialize)]
pub struct ControlResponse<'a> {
    pub request_id: &'a str,
    #[serde(borrow)]
    pub response: Option<&'a RawValue>,
    pub error: Option<String>,
}

impl<'a> ControlResponse<'a> {
    pub fn payload<T: Deserialize<'a>>(&self) -> Option<T> {
        parse(self.response?.get())
    }
}
