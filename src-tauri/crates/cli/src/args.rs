//! The commands and their flags.

mod examples;
mod history;
mod order;
mod review;
mod run;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

pub use history::{DocumentFormat, ExportArgs, ThreadAction, ThreadsArgs};
pub use order::parse;
pub use review::{ReviewArgs, StepArgs};
pub use run::RunArgs;

const HELP: &str = "\
Examples:
  tercet agents
  tercet ask \"Where is the retry logic?\"
  tercet ask -a claude:opus,codex \"Is this cache safe to share between threads?\"
  tercet fix \"Handle an empty list in median()\" && tercet diff
  tercet undo
  tercet review --base main -a codex,gemini --author claude
  tercet compare -a claude,codex \"Make the parser streaming\"

Exit codes:
  0 done   1 failed   2 wrong usage   3 findings or conflicts remain   4 review incomplete   130 cancelled";

/// Makes the coding agents you already have work as a team.
#[derive(Parser)]
#[command(name = "tercet", version, after_help = HELP, arg_required_else_help = true, mut_subcommands = examples::add)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "For every command")]
pub struct Common {
    /// The project's folder
    #[arg(short = 'C', value_name = "DIR", default_value = ".", global = true)]
    pub folder: PathBuf,
    /// Work on the demo's project, with its scripted agents
    #[arg(long, global = true, conflicts_with = "folder")]
    pub demo: bool,
    /// Print JSON; for a run, one event a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Show more: thinking, tool output, and why an agent does not work
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show which agents are installed, enabled and signed in
    Agents {
        /// Look for the agents again, and ask each for its sign-in and models
        #[arg(long)]
        refresh: bool,
    },
    /// Ask one or several agents, which can read but change nothing
    Ask {
        #[command(flatten)]
        attempt: AttemptArg,
        #[command(flatten)]
        args: PromptArgs,
    },
    /// Have one agent change the project, between two checkpoints
    Fix {
        /// From now on the thread works in its own copy of the project, until you apply it
        #[arg(long, conflicts_with = "attempt")]
        copy: bool,
        /// Run this in the copy after each turn
        #[arg(long, value_name = "COMMAND", requires = "copy")]
        test: Option<String>,
        #[command(flatten)]
        attempt: AttemptArg,
        #[command(flatten)]
        args: PromptArgs,
    },
    /// Have agents review changes, and optionally debate them with an author
    Review(Box<ReviewArgs>),
    /// Have two to four agents attempt one task, each in its own copy of the project
    Compare {
        /// Run this in each copy after each turn
        #[arg(long, value_name = "COMMAND")]
        test: Option<String>,
        #[command(flatten)]
        args: PromptArgs,
    },
    /// List the attempts that wait to be applied or discarded
    Attempts,
    /// Merge an attempt into the project, as a turn that can be undone
    Apply {
        /// An attempt's id, or an agent of the latest comparison
        attempt: String,
        #[command(flatten)]
        args: MergeArgs,
    },
    /// Delete an attempt and its copy
    Discard {
        /// An attempt's id, or an agent of the latest comparison
        attempt: String,
    },
    /// Have a manager, named by -a, plan a task and hand parts of it to the other agents
    Delegate {
        /// Let the workers edit the project
        #[arg(long)]
        fix: bool,
        #[command(flatten)]
        args: PromptArgs,
    },
    /// Print the latest writing turn as a patch for `git apply`
    Diff {
        #[command(flatten)]
        turn: TurnArgs,
        /// Print this attempt instead: its id, or an agent of the latest comparison
        #[arg(long, conflicts_with_all = ["thread", "all"])]
        attempt: Option<String>,
    },
    /// Take back the latest writing turn, and keep your later edits
    Undo {
        #[command(flatten)]
        turn: TurnArgs,
        #[command(flatten)]
        args: MergeArgs,
    },
    /// Reverse the latest undo
    Redo(MergeArgs),
    /// Record the state of the project's files now
    Checkpoint(Confirm),
    /// List the project's threads, newest first; or rename, pin, archive or delete one
    Threads(ThreadsArgs),
    /// Find the titles, messages and findings that hold all these words
    Search {
        /// Punctuation is text, and letter case does not matter
        #[arg(allow_hyphen_values = true)]
        text: String,
        #[arg(hide = true)]
        more: Vec<String>,
    },
    /// Print a thread as Markdown or JSON
    Export(ExportArgs),
    /// Make threads of the Claude Code and Codex sessions that you ran in this folder
    Import {
        /// Only these sessions [default: all]
        #[arg(value_name = "SESSION")]
        ids: Vec<String>,
        /// Show what there is to import, and import nothing
        #[arg(long, conflicts_with = "ids")]
        list: bool,
    },
    /// Show tokens and cost by day, agent and project, and each agent's quota
    Usage {
        /// How many days back, with today
        #[arg(long, value_name = "N", default_value_t = 30)]
        days: u32,
    },
    /// Start a new thread from a thread's messages, and print its id
    Fork {
        /// The thread [default: the latest]
        #[arg(long, value_name = "ID")]
        thread: Option<String>,
        /// Keep this many of your messages, with their answers [default: all]
        #[arg(long, value_name = "N")]
        at: Option<NonZeroUsize>,
    },
    /// Show what the folder's agent configuration would run, and allow it
    Trust {
        #[command(flatten)]
        confirm: Confirm,
        /// Withdraw trust
        #[arg(long, conflicts_with = "yes")]
        revoke: bool,
    },
    /// Offer the enabled agents as a tool to an MCP client, over standard input and output
    Mcp {
        /// Let the agents edit the project
        #[arg(long)]
        fix: bool,
    },
    /// Try Tercet on a sample project with scripted agents; it needs no agent or account
    Demo,
    /// Open the project's window
    Open {
        /// The project's folder
        dir: Option<PathBuf>,
    },
    /// Print the script that completes commands, flags, agents and models in a shell
    Completions {
        shell: Shell,
        /// What the script itself asks about
        #[arg(last = true, hide = true)]
        words: Vec<OsString>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

#[derive(Args)]
pub struct PromptArgs {
    /// The message, or - to read it from standard input
    pub prompt: String,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct AttemptArg {
    /// Follow up this attempt, in its copy: its id, or an agent of the latest comparison
    #[arg(long, conflicts_with_all = ["resume", "thread"])]
    pub attempt: Option<String>,
}

#[derive(Args)]
pub struct TurnArgs {
    /// Look in this thread only
    #[arg(long, value_name = "ID")]
    pub thread: Option<String>,
    /// Take all the writing turns of that turn's thread, such as a whole debate
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct MergeArgs {
    /// Leave this file alone; repeat for more
    #[arg(long, value_name = "PATH")]
    pub skip: Vec<String>,
    #[command(flatten)]
    pub confirm: Confirm,
}

#[derive(Args)]
pub struct Confirm {
    /// Go ahead without asking
    #[arg(short, long)]
    pub yes: bool,
}
