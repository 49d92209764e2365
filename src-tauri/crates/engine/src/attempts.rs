//! Listing, applying and discarding the work that agents did in copies of the project.

use std::sync::Arc;

use tercet_protocol::{Attempt, AttemptState, Failure, FailureCode, Mode, RunOptions, UndoPlan};
use tokio::sync::oneshot;

use crate::Project;
use crate::modes::Task;

impl Project {
    /// Oldest first. With no thread, all of the project's.
    pub async fn attempts(&self, thread_id: Option<&str>) -> Result<Vec<Attempt>, Failure> {
        let thread = thread_id.map(|id| self.find_thread(Some(id))).transpose()?.map(|thread| thread.id);
        let mut attempts = self.with_worktree(move |worktree| worktree.attempts(thread.as_deref())).await?;
        for attempt in attempts.iter_mut().filter(|attempt| is_busy(attempt)) {
            let Ok(_lock) = self.lock_thread(&attempt.thread_id) else { continue };
            let id = attempt.id.clone();
            let recover = move |worktree: &crate::changes::Worktree| {
                worktree.capture_attempt(&id)?;
                worktree.update_attempt(&id, |attempt| {
                    if is_busy(attempt) {
                        (attempt.state, attempt.error) = (AttemptState::Ready, Some(crate::recovery::interruption()));
                    }
                })
            };
            *attempt = self.with_worktree(recover).await?;
        }
        Ok(attempts)
    }

    pub async fn preview_apply(&self, attempt_id: &str) -> Result<UndoPlan, Failure> {
        let id = self.open_attempt(attempt_id).await?.id;
        self.with_worktree(move |worktree| worktree.preview_apply(&id)).await
    }

    /// Merges an attempt into the project, as a turn of its thread that can be undone. Leaves the paths in `skip` alone.
    pub async fn apply(self: &Arc<Self>, attempt_id: &str, skip: Vec<String>) -> Result<UndoPlan, Failure> {
        let attempt = self.open_attempt(attempt_id).await?;
        let options = RunOptions {
            mode: Mode::Fix,
            prompt: if attempt.own {
                "Apply this thread's copy.".into()
            } else {
                let agent = self.engine.agents()?.into_iter().find(|agent| agent.id == attempt.choice.agent);
                format!("Apply the attempt by {}.", agent.as_ref().map_or(&attempt.choice.agent, |agent| &agent.name))
            },
            agents: vec![attempt.choice.clone()],
            thread_id: Some(attempt.thread_id.clone()),
            ..RunOptions::default()
        };
        let (report, plan) = oneshot::channel();
        let (_, result) = self.begin(options, Task::Apply { attempt: Box::new(attempt), skip, report }).await?;
        let failure = result.await.ok().and_then(|result| result.error);
        let stopped = || Failure::new(FailureCode::Interrupted, "Nothing was applied.", "Apply the attempt again.");
        plan.await.map_err(|_| failure.unwrap_or_else(stopped))
    }

    pub async fn discard(&self, attempt_id: &str) -> Result<(), Failure> {
        let Attempt { id, thread_id, folder, .. } = self.open_attempt(attempt_id).await?;
        let _lock = self.await_thread_lock(&thread_id).await?;
        self.engine.pool.dismiss(|setup| setup.config.folder == folder);
        self.with_worktree(move |worktree| worktree.discard_attempt(&id)).await
    }

    /// An attempt whose copy still exists.
    pub(crate) async fn open_attempt(&self, id: &str) -> Result<Attempt, Failure> {
        let id = id.to_owned();
        self.with_worktree(move |worktree| worktree.open_attempt(&id)).await
    }
}

fn is_busy(attempt: &Attempt) -> bool {
    attempt.state.is_open() && attempt.state != AttemptState::Ready
}
