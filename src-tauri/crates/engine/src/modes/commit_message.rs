//! Has an agent draft a commit message. It is a run of the thread, so that what it costs is seen and can be stopped.

use std::sync::Arc;

use tercet_protocol::{Failure, FailureCode, Role, RunOptions};

use super::Task;
use crate::run::{Conclusion, Run};
use crate::secrets::mask_secrets;
use crate::setup::Seat;
use crate::turn::TurnSpec;
use crate::{Project, prompts, text};

/// A message needs the gist of a change, not each line.
const MAX_PATCH_BYTES: usize = 100_000;

impl Project {
    pub(crate) async fn draft_commit_message(self: &Arc<Self>, thread_id: &str) -> Result<String, Failure> {
        let thread = self.find_thread(Some(thread_id))?;
        let mut options =
            RunOptions { prompt: "Draft a commit message for the kept changes.".into(), ..Default::default() };
        self.complete(&mut options, Some(thread.clone())).await?;
        options.agents.truncate(1);
        let patch = self.with_worktree(move |worktree| worktree.commit_patch(&thread.id)).await?;
        let mut patch = mask_secrets(&patch).into_owned();
        text::clip(&mut patch, MAX_PATCH_BYTES);

        let (_, result) = self.begin(options, Task::CommitMessage { patch }).await?;
        let result = result.await.ok();
        let none = || Failure::new(FailureCode::Agent, "The agent wrote no message.", "Try again, or write your own.");
        match result {
            Some(result) if result.success && !result.text.is_empty() => Ok(unfenced(&result.text).to_owned()),
            other => Err(other.and_then(|result| result.error).unwrap_or_else(none)),
        }
    }
}

pub(super) async fn perform(run: &Run, patch: String) -> Conclusion {
    let choice = &run.options.agents[0];
    let seat = Seat::named(format!("commit {}", choice.agent), choice);
    let prompt = prompts::fill(prompts::COMMIT_MESSAGE, &[("patch", &prompts::fenced(&patch))]);
    run.turn(TurnSpec::briefed(Role::Ask, run.next_group(), seat, prompt, None)).await.into()
}

fn unfenced(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
    inside.unwrap_or(text).trim()
}
