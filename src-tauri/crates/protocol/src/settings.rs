use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::AgentId;

/// The settings file. Each field is one key of the store. A mistyped key is an error, since it may be one that was
/// meant to switch an agent off.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Settings {
    pub agents: BTreeMap<AgentId, AgentSettings>,
    pub custom_agents: Vec<CustomAgent>,
    /// By the project's full path.
    pub projects: BTreeMap<String, ProjectSettings>,
    /// A command line in which `{file}` and `{line}` are filled in.
    pub editor: Option<String>,
}

impl Settings {
    pub fn is_enabled(&self, agent: &str) -> bool {
        self.agents.get(agent).and_then(|agent| agent.enabled).unwrap_or(true)
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AgentSettings {
    /// On when absent.
    pub enabled: Option<bool>,
    /// The program to run, in place of the one that Tercet finds.
    pub path: Option<PathBuf>,
    pub options: Option<AgentOptions>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProjectSettings {
    /// Laid over each agent's global options.
    pub agents: BTreeMap<AgentId, AgentOptions>,
    pub test_command: Option<String>,
    pub checkpoint_budget_mb: Option<u64>,
    /// Prepares each new copy of the project, such as `npm ci`.
    pub setup_command: Option<String>,
    /// Ignored files that go into copies all the same.
    pub copy_ignored: Option<Vec<String>>,
}

/// Any agent that speaks the Agent Client Protocol.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct CustomAgent {
    pub id: AgentId,
    pub name: String,
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Added in Ask, to make the agent read-only.
    pub read_only_args: Vec<String>,
}

/// Options for one agent. An absent one is inherited, and in the end left to the agent.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AgentOptions {
    pub model: Option<String>,
    pub effort: Option<String>,
    pub thinking_budget: Option<u32>,
    pub system: Option<String>,
    pub system_file: Option<PathBuf>,
    pub mcp_servers: Option<BTreeMap<String, McpServer>>,
    pub allowed_tools: Option<Vec<String>>,
    pub denied_tools: Option<Vec<String>>,
    pub extra_dirs: Option<Vec<PathBuf>>,
    pub env: Option<BTreeMap<String, String>>,
    /// Split as a shell would, and never given to one.
    pub cli_flags: Option<String>,
    /// A JSON Schema file that the answer must satisfy.
    pub output_schema: Option<PathBuf>,
    pub max_turns: Option<u32>,
    pub max_budget_usd: Option<f64>,
    pub timeout_secs: Option<u64>,
    pub idle_timeout_secs: Option<u64>,
    pub max_tool_failures: Option<u32>,
}

impl AgentOptions {
    /// These options, with `base` filling the gaps. MCP servers and variables merge by name.
    pub fn over(self, base: Self) -> Self {
        let system_from = if self.system.is_some() || self.system_file.is_some() { &self } else { &base };
        Self {
            system: system_from.system.clone(),
            system_file: system_from.system_file.clone(),
            model: self.model.or(base.model),
            effort: self.effort.or(base.effort),
            thinking_budget: self.thinking_budget.or(base.thinking_budget),
            mcp_servers: merged(base.mcp_servers, self.mcp_servers),
            allowed_tools: self.allowed_tools.or(base.allowed_tools),
            denied_tools: self.denied_tools.or(base.denied_tools),
            extra_dirs: self.extra_dirs.or(base.extra_dirs),
            env: merged(base.env, self.env),
            cli_flags: self.cli_flags.or(base.cli_flags),
            output_schema: self.output_schema.or(base.output_schema),
            max_turns: self.max_turns.or(base.max_turns),
            max_budget_usd: self.max_budget_usd.or(base.max_budget_usd),
            timeout_secs: self.timeout_secs.or(base.timeout_secs),
            idle_timeout_secs: self.idle_timeout_secs.or(base.idle_timeout_secs),
            max_tool_failures: self.max_tool_failures.or(base.max_tool_failures),
        }
    }
}

fn merged<T>(base: Option<BTreeMap<String, T>>, top: Option<BTreeMap<String, T>>) -> Option<BTreeMap<String, T>> {
    base.into_iter().chain(top).reduce(|base, top| base.into_iter().chain(top).collect())
}

/// An entry of the usual `mcpServers` JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged, expecting = "an MCP server needs a \"command\" or a \"url\"")]
pub enum McpServer {
    Stdio {
        command: String,
        #[serde(default)]
        args: Vec<String>,
        #[serde(default)]
        env: BTreeMap<String, String>,
    },
    Http {
        #[serde(alias = "httpUrl", alias = "serverUrl")]
        url: String,
        #[serde(default)]
        headers: BTreeMap<String, String>,
    },
}
