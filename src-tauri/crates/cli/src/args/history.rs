//! The flags of the commands that work on stored threads.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

use super::Confirm;

#[derive(Args)]
pub struct ThreadsArgs {
    /// List the archived threads instead
    #[arg(long)]
    pub archived: bool,
    #[command(subcommand)]
    pub action: Option<ThreadAction>,
}

#[derive(Subcommand)]
pub enum ThreadAction {
    /// Give a thread another title
    Rename { thread: String, title: String },
    /// Keep a thread at the top of the list
    Pin { thread: String },
    /// Let a thread take its place by date again
    Unpin { thread: String },
    /// Take a thread off the list; search still finds it
    Archive { thread: String },
    /// Put an archived thread back on the list
    Unarchive { thread: String },
    /// Delete a thread and its checkpoints for good
    Delete {
        thread: String,
        #[command(flatten)]
        confirm: Confirm,
    },
    /// Print the command that continues a thread in its agent's own interface
    Terminal {
        /// [default: the latest]
        thread: Option<String>,
    },
    /// Take over the threads of a project that was moved to this folder
    Claim {
        /// Where the project was
        former: PathBuf,
    },
}

#[derive(Args)]
pub struct ExportArgs {
    /// The thread [default: the latest]
    #[arg(value_name = "THREAD")]
    pub id: Option<String>,
    /// The same, as other commands spell it
    #[arg(long, value_name = "ID", conflicts_with = "id")]
    pub thread: Option<String>,
    /// [default: markdown, or with --json json]
    #[arg(long)]
    pub format: Option<DocumentFormat>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum DocumentFormat {
    #[value(alias = "md")]
    Markdown,
    Json,
}
