//! The flags of `tercet review`.

use clap::{ArgGroup, Args, ValueEnum, value_parser};
use tercet_protocol::{AgentChoice, ExportFormat, FindingSeverity, ReviewScope};

use super::RunArgs;
use super::run::dollars;

#[derive(Args)]
#[command(group(ArgGroup::new("subject").args(
    ["base", "commit", "path", "attempt", "retry", "swap", "drop", "fix", "recheck", "show"]
)))]
pub struct ReviewArgs {
    /// What to look at most, or - to read it from standard input
    pub prompt: Option<String>,
    /// Review this branch since it left REF [default: the uncommitted changes]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Review one commit
    #[arg(long, value_name = "REF")]
    commit: Option<String>,
    /// Review a file or folder of the project; repeat for more
    #[arg(long, value_name = "PATH")]
    path: Vec<String>,
    /// Review an attempt: its id, or an agent of the latest comparison
    #[arg(long)]
    pub attempt: Option<String>,
    /// The agent that fixes or rebuts the findings between rounds
    #[arg(long, value_name = "AGENT[:MODEL]")]
    pub author: Option<AgentChoice>,
    /// The most passes by the reviewers [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub rounds: Option<u32>,
    /// End the debate at this many tokens in all
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub max_tokens: Option<u64>,
    /// End the debate at this spend in all
    #[arg(long, value_name = "USD", value_parser = dollars)]
    pub max_cost_usd: Option<f64>,
    /// Findings below this do not force another round [default: medium]
    #[arg(long, value_name = "SEVERITY")]
    pub floor: Option<Floor>,
    /// Print the summary as a document
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    pub export: Option<Format>,
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    pub step: StepArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Carry on the latest review, or the one in --thread")]
#[group(conflicts_with_all = ["agents", "rounds", "max_tokens", "max_cost_usd", "floor"])]
pub struct StepArgs {
    /// Ask again each reviewer that gave no word
    #[arg(long)]
    pub retry: bool,
    /// Replace a reviewer, such as gemini=claude:opus
    #[arg(long, value_name = "REVIEWER=AGENT", value_parser = swap)]
    pub swap: Option<(AgentChoice, AgentChoice)>,
    /// Go on without a reviewer
    #[arg(long, value_name = "REVIEWER")]
    pub drop: Option<AgentChoice>,
    /// Have the author fix these findings, and the reviewers verify them
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',')]
    pub fix: Option<Vec<u32>>,
    /// One more pass by the reviewers
    #[arg(long)]
    pub recheck: bool,
    /// Only print the summary again
    #[arg(long, conflicts_with_all = ["prompt", "author"])]
    pub show: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Floor {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Markdown,
    Json,
    Sarif,
}

impl ReviewArgs {
    pub fn scope(&self) -> ReviewScope {
        match (self.base.clone(), self.commit.clone()) {
            (Some(base), _) => ReviewScope::Branch { base },
            (_, Some(commit)) => ReviewScope::Commit { commit },
            _ if self.path.is_empty() => ReviewScope::Uncommitted,
            _ => ReviewScope::Paths { paths: self.path.clone() },
        }
    }
}

impl StepArgs {
    pub fn is_given(&self) -> bool {
        self.retry || self.recheck || self.show || self.swap.is_some() || self.drop.is_some() || self.fix.is_some()
    }
}

impl From<Floor> for FindingSeverity {
    fn from(floor: Floor) -> Self {
        match floor {
            Floor::Low => Self::Low,
            Floor::Medium => Self::Medium,
            Floor::High => Self::High,
        }
    }
}

impl From<Format> for ExportFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Markdown => Self::Markdown,
            Format::Json => Self::Json,
            Format::Sarif => Self::Sarif,
        }
    }
}

fn swap(text: &str) -> Result<(AgentChoice, AgentChoice), String> {
    let (reviewer, with) =
        text.split_once('=').ok_or("write the reviewer and its replacement, such as gemini=claude")?;
    Ok((reviewer.parse()?, with.parse()?))
}
