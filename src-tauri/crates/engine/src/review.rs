//! Review: reviewers report findings, and an author fixes or rebuts them, round by round.
//!
//! [`debate`] holds the rules and does no I/O. The stored debate is the only copy: the run and the user both change it
//! there, so a crash loses no finished turn.

mod block;
mod briefing;
mod debate;
#[cfg(test)]
mod debate_tests;
mod duplicates;
mod export;
mod plan;
mod point;
mod rounds;
mod scope;

use tercet_protocol::{Event, ExportFormat, Failure, FindingAction, Review, Update};

use self::debate::Debate;
pub(crate) use self::plan::{ReviewTask, plan, reviewer_seats};
use self::point::Point;
pub(crate) use self::rounds::perform;
use crate::Project;

fn no_review() -> Failure {
    Failure::bad_input("This thread has no review.", "Start one in Review mode, or with `tercet review`.")
}

impl Project {
    /// The thread's latest review.
    pub async fn review(&self, thread_id: &str) -> Result<Option<Review>, Failure> {
        Ok(self.current_debate(thread_id).await?.map(|debate| debate.view()))
    }

    pub fn act_on_finding(&self, thread_id: &str, finding: u32, action: FindingAction) -> Result<(), Failure> {
        self.change_debate(&self.find_thread(Some(thread_id))?.id, |debate| debate.act(finding, action))?
    }

    /// Leaves a word that the review's next turns hear.
    pub fn interject(&self, thread_id: &str, text: &str) -> Result<(), Failure> {
        let (thread, text) = (self.find_thread(Some(thread_id))?.id, text.trim());
        if text.is_empty() {
            return Err(Failure::bad_input("The message is empty.", "Say what the agents should know."));
        }
        self.change_debate(&thread, |debate| debate.user_notes.push(text.to_owned()))?;
        if let Some(run) = self.live_run(&thread) {
            run.emit(Event::info(format!("The next turns will hear from you: {text}")));
        }
        Ok(())
    }

    pub async fn export_review(&self, thread_id: &str, format: ExportFormat) -> Result<String, Failure> {
        let mut review = self.review(thread_id).await?.ok_or_else(no_review)?;
        export::texts(&mut review).for_each(self.engine.masker());
        Ok(export::export(&review, format))
    }

    /// What the thread's latest review left standing, as a list.
    pub(crate) fn open_findings(&self, thread: &str) -> Result<Option<String>, Failure> {
        Ok(self.history().review::<Debate>(thread)?.and_then(|debate| briefing::open_findings(&debate)))
    }

    /// For search: each finding with all that was said of it, as this run left it.
    pub(crate) fn finding_texts(&self, run: &str) -> Result<Vec<String>, Failure> {
        let points = self.history().review_after::<Debate>(run)?.map(|debate| debate.points).unwrap_or_default();
        let texts = points.iter().map(|Point { finding, .. }| {
            let said =
                finding.exchange.iter().flat_map(|remark| remark.title.iter().chain([&remark.text]).chain(&remark.fix));
            said.chain(&finding.file).map(String::as_str).collect::<Vec<_>>().join("\n")
        });
        Ok(texts.collect())
    }

    /// The stored debate, brought up to date with a crash or with the user's reverts.
    async fn current_debate(&self, thread_id: &str) -> Result<Option<Debate>, Failure> {
        let thread = self.find_thread(Some(thread_id))?.id;
        let Some(stored) = self.history().review::<Debate>(&thread)? else { return Ok(None) };
        let Ok(_lock) = self.lock_thread(&thread) else { return Ok(Some(stored)) };
        let id = thread.clone();
        let reverted = self.with_worktree(move |worktree| worktree.reverted_paths(&id)).await?.into_iter().collect();
        if stored.has_ended() && stored.reverted == reverted {
            return Ok(Some(stored));
        }
        let edits = match stored.open_turn {
            Some(turn) => self.with_worktree(move |tree| tree.summary(&turn)).await?,
            None => None,
        };
        self.change_debate(&thread, |debate| {
            debate.close_open_turn(edits.is_some());
            debate.halt("Tercet was closed during the review.");
            debate.notice_reverts(reverted);
            Some(debate.clone())
        })
    }

    fn change_debate<T>(&self, thread: &str, change: impl FnOnce(&mut Debate) -> T) -> Result<T, Failure> {
        let value = self.history().change_review(thread, change)?.ok_or_else(no_review)?;
        (self.listener)(Update::Review { thread_id: thread.to_owned() });
        Ok(value)
    }
}
