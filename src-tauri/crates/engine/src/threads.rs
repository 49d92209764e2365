//! Listing, reading and forking threads.

use std::sync::Arc;
use std::time::Duration;

use tercet_protocol::{Failure, ThreadPage, ThreadState, ThreadSummary, Update};

use crate::{Project, blocking, new_id};

/// A page takes whole runs until it has this many events.
const PAGE_EVENTS: usize = 150;
const OUTSIDE_POLL: Duration = Duration::from_secs(1);

impl Project {
    /// The newest first.
    pub async fn threads(&self) -> Result<Vec<ThreadSummary>, Failure> {
        if let Some(message) = self.engine.take_damage_report() {
            (self.listener)(Update::Notice { message });
        }
        self.purge_expired_threads().await?;
        let elsewhere = self.close_interrupted_runs().await?;
        let threads = self.history().threads(&self.id)?;
        Ok(threads.into_iter().map(|thread| self.with_state(thread, &elsewhere)).collect())
    }

    /// The thread whose id is or starts with `id`. With none, the latest.
    pub fn find_thread(&self, id: Option<&str>) -> Result<ThreadSummary, Failure> {
        let mut found = self.history().threads_starting_with(&self.id, &id.unwrap_or("").to_lowercase())?.into_iter();
        let list = "`tercet threads` lists this project's threads.";
        match (id, found.next(), found.next()) {
            (None, None, _) => Err(Failure::bad_input("This project has no thread yet.", "Start one with a message.")),
            (Some(id), None, _) => Err(Failure::bad_input(format!("This project has no thread \"{id}\"."), list)),
            (Some(id), _, Some(_)) => Err(Failure::bad_input(format!("Several threads start with \"{id}\"."), list)),
            (_, Some(thread), _) => Ok(thread),
        }
    }

    /// The latest runs, or those before an earlier page.
    pub async fn thread(&self, id: &str, before: Option<u64>) -> Result<ThreadPage, Failure> {
        let elsewhere = self.close_interrupted_runs().await?;
        let thread = self.with_state(self.find_thread(Some(id))?, &elsewhere);
        if let Some(run) = self.live_run(&thread.id) {
            blocking(move || run.journal.flush()).await?;
        }
        let (mut runs, mut size) = (Vec::new(), 0);
        let mut before = before.unwrap_or(u64::MAX);
        let mut earlier = None;
        while let Some(run) = self.history().run_before(&thread.id, before)? {
            if size >= PAGE_EVENTS {
                earlier = Some(before);
                break;
            }
            let events = self.history().events(&run.id)?;
            (size, before) = (size + events.len(), run.first_seq);
            runs.push(events);
        }
        let id = thread.id.clone();
        let undone_turns = self.with_worktree(move |worktree| worktree.undone_turns(&id)).await?;
        Ok(ThreadPage { thread, events: runs.into_iter().rev().flatten().collect(), earlier, undone_turns })
    }

    /// Starts a thread with the messages up to and including this run's. Its agents begin from the transcript.
    pub fn fork(&self, run_id: &str) -> Result<ThreadSummary, Failure> {
        let run = self.find_run(run_id)?;
        if self.history().open_runs(&self.id)?.contains(&run) {
            return Err(Failure::bad_input(
                "That message is still being answered.",
                "Wait for it, or fork at an earlier one.",
            ));
        }
        let id = new_id();
        self.history().fork(&run, &id, new_id)?;
        (self.listener)(Update::Threads);
        self.find_thread(Some(&id))
    }

    /// Tells the listener when another process writes history or dies in a run, and purges deleted threads,
    /// until the project closes.
    pub async fn follow_other_processes(self: Arc<Self>) {
        let mut seen = self.history().outside_writes();
        while self.stop.run_until_cancelled(tokio::time::sleep(OUTSIDE_POLL)).await.is_some() {
            let writes = self.history().outside_writes();
            let is_news = writes != seen || self.history().has_damage_report();
            if self.close_interrupted_runs().await.and(self.purge_expired_threads().await).is_ok() && is_news {
                seen = writes;
                self.dismiss_lent_sessions();
                (self.listener)(Update::Threads);
            }
        }
    }

    fn with_state(&self, thread: ThreadSummary, elsewhere: &[String]) -> ThreadSummary {
        let state = match self.live_run(&thread.id) {
            Some(_) if self.inbox.waits_in(&thread.id) => ThreadState::NeedsYou,
            Some(_) => ThreadState::Working,
            None if elsewhere.contains(&thread.id) => ThreadState::WorkingElsewhere,
            None => ThreadState::Idle,
        };
        ThreadSummary { state, ..thread }
    }
}
