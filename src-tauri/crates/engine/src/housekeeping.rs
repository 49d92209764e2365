//! Renaming, pinning, archiving and deleting threads.

use tercet_protocol::{Failure, ThreadChange, Update, now};

use crate::Project;
use crate::text::one_line;

/// How long a deleted thread can be brought back.
const UNDO_WINDOW_MS: u64 = 30_000;
const MAX_TITLE_CHARS: usize = 200;

impl Project {
    pub fn change_thread(&self, id: &str, mut change: ThreadChange) -> Result<(), Failure> {
        change.title = change.title.as_deref().map(one_line);
        if change.title.as_ref().is_some_and(|title| !(1..=MAX_TITLE_CHARS).contains(&title.chars().count())) {
            return Err(Failure::bad_input(
                format!("A title has 1 to {MAX_TITLE_CHARS} characters."),
                "Choose another.",
            ));
        }
        self.history().change_thread(&self.find_thread(Some(id))?.id, &change)?;
        (self.listener)(Update::Threads);
        Ok(())
    }

    /// Hides a thread at once. It is purged half a minute later, or when the project is next opened after that.
    pub async fn delete_thread(&self, id: &str) -> Result<(), Failure> {
        let id = self.find_thread(Some(id))?.id;
        if self.attempts(Some(&id)).await?.iter().any(|attempt| attempt.state.is_open() && !attempt.files.is_empty()) {
            return Err(Failure::bad_input(
                "This thread has work in a copy of the project.",
                "Apply or discard it first.",
            ));
        }
        let _lock = self.await_thread_lock(&id).await?;
        self.history().set_deleted(&self.id, &id, Some(now()))?;
        self.engine.pool.dismiss(|setup| setup.thread.as_ref() == Some(&id));
        (self.listener)(Update::Threads);
        Ok(())
    }

    pub fn restore_thread(&self, id: &str) -> Result<(), Failure> {
        if !self.history().set_deleted(&self.id, id, None)? {
            return Err(Failure::bad_input("That thread is gone for good.", "Start a new one."));
        }
        (self.listener)(Update::Threads);
        Ok(())
    }

    /// Deletes a hidden thread's history and checkpoints for good. If that fails, the thread comes back.
    pub async fn purge_thread(&self, id: &str) -> Result<(), Failure> {
        let thread = id.to_owned();
        let forgotten = self.with_worktree(move |worktree| worktree.forget_thread(&thread)).await;
        forgotten.and_then(|()| self.history().delete_thread(id)).inspect_err(|_| drop(self.restore_thread(id)))?;
        std::fs::remove_file(self.lock_path(id)).ok();
        Ok(())
    }

    pub(crate) async fn purge_expired_threads(&self) -> Result<(), Failure> {
        for id in self.history().threads_deleted_before(&self.id, now().saturating_sub(UNDO_WINDOW_MS))? {
            if let Err(failure) = self.purge_thread(&id).await {
                (self.listener)(Update::Notice { message: format!("A thread could not be deleted. {failure}") });
            }
        }
        Ok(())
    }
}
