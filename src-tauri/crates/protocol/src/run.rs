use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{
    AgentId, AgentOptions, Attachment, Attempt, AttemptId, Failure, FileChange, ReviewOptions, ReviewVerdict, RunId,
    ThreadId,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Ask,
    Fix,
    Review,
    Compare,
    Delegate,
}

/// The most agents of any run.
pub const MAX_AGENTS: usize = 8;

impl Mode {
    pub const ALL: [Self; 5] = [Self::Ask, Self::Fix, Self::Review, Self::Compare, Self::Delegate];

    /// Whether the agents that it is given must be held to read-only.
    pub fn only_reads(self) -> bool {
        !matches!(self, Self::Fix | Self::Compare)
    }

    /// The fewest and the most agents that it takes.
    pub fn seats(self) -> (usize, usize) {
        match self {
            Self::Ask | Self::Review => (1, MAX_AGENTS),
            Self::Fix | Self::Delegate => (1, 1),
            Self::Compare => (2, 4),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalLevel {
    Ask,
    #[default]
    Edits,
    All,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AgentChoice {
    pub agent: AgentId,
    pub model: Option<String>,
}

impl fmt::Display for AgentChoice {
    /// As on the command line: `claude` or `claude:opus`.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.agent)?;
        self.model.iter().try_for_each(|model| write!(formatter, ":{model}"))
    }
}

impl FromStr for AgentChoice {
    type Err = &'static str;

    /// A model's name may hold colons too.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (agent, model) = text.split_once(':').map_or((text, None), |(agent, model)| (agent, Some(model.trim())));
        if agent.trim().is_empty() || model == Some("") {
            return Err("write an agent, or an agent and a model, such as claude:opus");
        }
        Ok(Self { agent: agent.trim().to_lowercase(), model: model.map(String::from) })
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase", default)]
#[ts(optional_fields)]
pub struct RunOptions {
    pub mode: Mode,
    pub prompt: String,
    /// In Review the reviewers, and in Delegate the manager. Empty means those last used.
    pub agents: Vec<AgentChoice>,
    /// The thread that `resume_run` continues. Absent means the latest.
    pub thread_id: Option<ThreadId>,
    /// Absent means the thread's level.
    pub approve: Option<ApprovalLevel>,
    /// A session of the agent's own to continue.
    pub session_id: Option<String>,
    /// Laid over the settings, for this run.
    pub options: Option<AgentOptions>,
    pub review: Option<ReviewOptions>,
    /// In Fix: from now on the thread works in its own copy of the project.
    pub own_copy: Option<bool>,
    /// In Ask or Fix: the message is a follow-up to this attempt, for its agent.
    pub attempt: Option<AttemptId>,
    /// The command that the user agreed to run in each new copy, after each turn.
    pub test_command: Option<String>,
    /// In Delegate: workers may edit the project.
    pub workers_write: Option<bool>,
    pub attachments: Option<Vec<Attachment>>,
    /// The prompt is one of the agent's own slash commands, which the user chose. Any other prompt is data.
    pub command: Option<bool>,
}

impl RunOptions {
    pub fn files(&self) -> &[Attachment] {
        self.attachments.as_deref().unwrap_or_default()
    }

    pub fn is_command(&self) -> bool {
        self.command == Some(true)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunStarted {
    pub thread_id: ThreadId,
    pub run_id: RunId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Finished,
    Cancelled,
    TimedOut,
    Failed,
}

/// Token counts that do not overlap, so that they add up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Copy, Default)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    /// Input that was neither read from a cache nor written to one.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// With reasoning.
    pub output: u64,
}

impl Tokens {
    pub fn total(self) -> u64 {
        [self.cache_read, self.cache_write, self.output].into_iter().fold(self.input, u64::saturating_add)
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
        self.output = self.output.saturating_add(other.output);
    }
}

/// What was spent. An absent figure is unknown, not zero.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Copy, Default)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Usage {
    pub tokens: Option<Tokens>,
    pub cost_usd: Option<f64>,
    pub context_used: Option<u64>,
    pub context_size: Option<u64>,
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

impl AddAssign for Usage {
    /// Sums what is known, and keeps the later context fill.
    fn add_assign(&mut self, later: Self) {
        if let Some(tokens) = later.tokens {
            *self.tokens.get_or_insert_default() += tokens;
        }
        if let Some(cost) = later.cost_usd {
            *self.cost_usd.get_or_insert_default() += cost;
        }
        self.context_used = later.context_used.or(self.context_used);
        self.context_size = later.context_size.or(self.context_size);
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Stats {
    pub tokens: Option<Tokens>,
    pub duration_ms: u64,
    pub tool_calls: u32,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RunResult {
    pub success: bool,
    pub outcome: Outcome,
    /// The final answer.
    pub text: String,
    pub thread_id: ThreadId,
    pub session_id: Option<String>,
    pub cost_usd: Option<f64>,
    pub stats: Stats,
    pub changed_files: Vec<FileChange>,
    pub error: Option<Failure>,
    /// The answer, checked against the run's output schema.
    #[ts(optional, type = "unknown")]
    pub structured_output: Option<serde_json::Value>,
    pub review: Option<ReviewVerdict>,
    /// Those that the run worked on.
    pub attempts: Option<Vec<Attempt>>,
}
