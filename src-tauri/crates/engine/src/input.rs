//! What the composer needs: file names, commands, attachments, earlier prompts, and the queue.

mod attachments;
mod commands;
mod files;
mod queue;

use std::collections::HashSet;
use std::path::PathBuf;

use parking_lot::Mutex;
use tercet_protocol::{Failure, Mode, RunOptions, ThreadId};

pub(crate) use self::queue::Steer;
use crate::Project;

const RECALLED_PROMPTS: u32 = 100;

/// A project's share of all this that is not stored.
#[derive(Default)]
pub(crate) struct Input {
    files: files::FileList,
    /// The latest drop on the window, until the page says which draft it is for.
    dropped: Mutex<Vec<PathBuf>>,
    /// The threads whose queues go on by themselves.
    flowing: Mutex<HashSet<ThreadId>>,
    /// Held while a queue changes, so that no message starts twice, or is edited as it starts.
    queue_turn: tokio::sync::Mutex<()>,
}

impl Project {
    /// The newest first, and the thread's own before the rest of the project's.
    pub fn earlier_prompts(&self, thread: Option<&str>) -> Result<Vec<String>, Failure> {
        let mut prompts = self.history().prompts(&self.id, thread, RECALLED_PROMPTS)?;
        let mut seen = HashSet::new();
        prompts.retain(|prompt| !prompt.trim().is_empty() && seen.insert(prompt.clone()));
        Ok(prompts)
    }

    /// Refuses a message that could not be sent as it is. The options name their agents.
    pub(crate) async fn check_message(&self, options: &RunOptions) -> Result<(), Failure> {
        if options.prompt.len() > tercet_agents::text::MAX_BYTES {
            return Err(Failure::bad_input("The message is over 8 MB.", "Put the text in a file, and name the file."));
        }
        if options.prompt.trim().is_empty() && options.mode != Mode::Review {
            return Err(Failure::bad_input("The message is empty.", "Say what the agent should do."));
        }
        self.check_attachments(options)?;
        self.check_command(options).await
    }
}
