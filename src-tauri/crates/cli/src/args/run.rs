//! The flags of every command that starts a run.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use jiff::SignedDuration;
use tercet_protocol::{AgentChoice, AgentOptions, ApprovalLevel};

#[derive(Args)]
pub struct RunArgs {
    /// Agents, each with an optional model, such as claude:opus,codex [default: the last used]
    #[arg(short, long = "agent", value_name = "AGENT[:MODEL]", value_delimiter = ',')]
    pub agents: Vec<AgentChoice>,
    /// What a writing agent may do without asking [default: edits, or the thread's level]
    #[arg(long, value_name = "LEVEL")]
    pub approve: Option<Level>,
    /// Continue the latest thread
    #[arg(long, conflicts_with = "thread")]
    pub resume: bool,
    /// Continue this thread
    #[arg(long, value_name = "ID")]
    pub thread: Option<String>,
    /// Continue a session of the agent's own
    #[arg(long, value_name = "ID")]
    pub session_id: Option<String>,
    /// An image of up to 5 MB, or a text file of up to 1 MB, to go with the message; repeat for more
    #[arg(long, value_name = "PATH")]
    pub attach: Vec<PathBuf>,
    /// The message is one of the agent's own slash commands, such as /compact
    #[arg(long)]
    pub command: bool,
    #[command(flatten)]
    pub options: OptionArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Level {
    /// Nothing
    Ask,
    /// Edits in the project
    Edits,
    /// Everything
    All,
}

#[derive(Args)]
#[command(next_help_heading = "Agent options, laid over the settings")]
pub struct OptionArgs {
    /// How hard the model thinks; `tercet agents -v` lists the levels
    #[arg(long, value_name = "LEVEL")]
    effort: Option<String>,
    /// The most tokens to think with
    #[arg(long, value_name = "TOKENS")]
    thinking_budget: Option<u32>,
    /// Add this to the system prompt
    #[arg(long, value_name = "TEXT", conflicts_with = "system_file")]
    system: Option<String>,
    /// Add this file to the system prompt
    #[arg(long, value_name = "PATH", value_parser = absolute())]
    system_file: Option<PathBuf>,
    /// A file with the usual `mcpServers` JSON
    #[arg(long, value_name = "PATH")]
    pub mcp_config: Option<PathBuf>,
    /// Tools that need no approval, by the agent's own names
    #[arg(long, value_name = "TOOLS", value_delimiter = ',')]
    allowed_tools: Option<Vec<String>>,
    /// Tools that the agent may not use
    #[arg(long, value_name = "TOOLS", value_delimiter = ',')]
    denied_tools: Option<Vec<String>>,
    /// Another folder that the agent may work in; repeat for more
    #[arg(long, value_name = "DIR", value_parser = absolute())]
    add_dir: Option<Vec<PathBuf>>,
    /// A variable for the agent; repeat for more
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    env: Option<Vec<(String, String)>>,
    /// More flags for the agent's own command line; those that loosen Ask are refused
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    cli_flags: Option<String>,
    /// A JSON Schema that the answer must satisfy; the answer is then printed as JSON
    #[arg(long, value_name = "PATH", value_parser = absolute())]
    output_schema: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits, off by default")]
pub struct LimitArgs {
    /// Total time, in seconds or as 90s, 5m or 1h
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    timeout: Option<u64>,
    /// Time without a sign of life
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    idle_timeout: Option<u64>,
    /// Failed tool calls in a row
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_tool_failures: Option<u32>,
    /// Requests to the model
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_turns: Option<u32>,
    /// Spend, in dollars
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_budget_usd: Option<f64>,
}

impl RunArgs {
    /// All but the MCP servers, which the engine reads.
    pub fn agent_options(&self) -> AgentOptions {
        let (options, limits) = (&self.options, &self.limits);
        AgentOptions {
            model: None,
            mcp_servers: None,
            effort: options.effort.clone(),
            thinking_budget: options.thinking_budget,
            system: options.system.clone(),
            system_file: options.system_file.clone(),
            allowed_tools: options.allowed_tools.clone(),
            denied_tools: options.denied_tools.clone(),
            extra_dirs: options.add_dir.clone(),
            env: options.env.clone().map(FromIterator::from_iter),
            cli_flags: options.cli_flags.clone(),
            output_schema: options.output_schema.clone(),
            max_turns: limits.max_turns,
            max_budget_usd: limits.max_budget_usd,
            timeout_secs: limits.timeout,
            idle_timeout_secs: limits.idle_timeout,
            max_tool_failures: limits.max_tool_failures,
        }
    }
}

impl From<Level> for ApprovalLevel {
    fn from(level: Level) -> Self {
        match level {
            Level::Ask => Self::Ask,
            Level::Edits => Self::Edits,
            Level::All => Self::All,
        }
    }
}

pub fn dollars(text: &str) -> Result<f64, String> {
    let amount = text.parse().ok().filter(|amount: &f64| amount.is_finite() && *amount > 0.0);
    amount.ok_or_else(|| "write an amount above zero, such as 0.50".into())
}

fn seconds(text: &str) -> Result<u64, String> {
    let with_unit = || u64::try_from(text.parse::<SignedDuration>().ok()?.as_secs()).ok();
    let seconds = text.parse().ok().or_else(with_unit).filter(|seconds| *seconds > 0);
    seconds.ok_or_else(|| "write a second or more, such as 90, 90s, 5m or 1h".into())
}

fn variable(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

/// The engine would take a relative path to be in the project, which `-C` may put elsewhere.
fn absolute() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(std::path::absolute)
}
