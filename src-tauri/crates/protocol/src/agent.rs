use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{AgentId, Timestamp};

/// What Tercet knows of one agent on this machine.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AgentStatus {
    pub id: AgentId,
    /// "Claude Code".
    pub name: String,
    /// "Claude".
    pub short_name: String,
    pub enabled: bool,
    pub custom: bool,
    /// Absent when the agent is not installed.
    pub path: Option<PathBuf>,
    /// Absent until the agent has been asked.
    pub version: Option<String>,
    /// The version that Tercet needs, when the installed one is older.
    pub needs_version: Option<String>,
    pub sign_in: SignIn,
    /// A command to copy, or an address to visit.
    pub install_hint: String,
    pub sign_in_hint: String,
    /// How Ask is enforced, in words, or why the agent is not offered for it.
    pub read_only: ReadOnlyHold,
    pub options: Vec<OptionName>,
    /// As last listed by the agent.
    pub models: Vec<Model>,
    /// As the agent last reported it, until it resets.
    pub quota: Option<Quota>,
}

impl AgentStatus {
    /// Installed and switched on.
    pub fn is_offered(&self) -> bool {
        self.enabled && self.path.is_some()
    }

    /// Whether it can take a turn, once it is signed in.
    pub fn can_take(&self, read_only: bool) -> bool {
        let is_held = matches!(self.read_only, ReadOnlyHold::Held { .. });
        self.is_offered() && self.needs_version.is_none() && (is_held || !read_only)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum SignIn {
    #[default]
    Unknown,
    SignedOut,
    SignedIn {
        /// Which credential pays, such as "Subscription" or "API key (ANTHROPIC_API_KEY)".
        credential: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ReadOnlyHold {
    Held { by_agent: bool, by_system: bool },
    NotHeld { reason: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    pub id: String,
    pub name: String,
    pub efforts: Vec<String>,
}

/// The fields of `AgentOptions` that only some agents have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum OptionName {
    Model,
    Effort,
    ThinkingBudget,
    McpServers,
    AllowedTools,
    DeniedTools,
    ExtraDirs,
    MaxTurns,
    MaxBudgetUsd,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Quota {
    pub used_percent: f64,
    pub resets_at: Option<Timestamp>,
}

/// The agent configuration in a folder, which stays off until the user trusts it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Trust {
    pub state: TrustState,
    /// Identifies exactly this configuration.
    pub hash: String,
    pub items: Vec<TrustItem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TrustState {
    NothingToTrust,
    Untrusted,
    /// It was trusted, and has changed since.
    Changed,
    Trusted,
}

impl TrustState {
    pub fn is_trusted(self) -> bool {
        matches!(self, Self::NothingToTrust | Self::Trusted)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TrustItem {
    /// Relative to the project.
    pub path: String,
    pub agents: Vec<AgentId>,
    /// What it would start or change, such as "Hook: ./check.sh".
    pub effects: Vec<String>,
}
