//! Work that agents do in copies of the project, and that is applied or discarded later.

mod capture;
mod copies;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tercet_checkpoints::{Entry, Record, RelPath, Snapshot, Store};
use tercet_protocol::{Attempt, AttemptState, Failure, FailureCode, UndoPlan, Update};

use super::intent::Intent;
use super::items::{Item, name_some};
use super::records::Operation;
use super::{Result, Worktree, WritingGuard};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Work {
    pub attempt: Attempt,
    /// The copy before the agent touched it. Absent once the attempt is applied or discarded.
    pub base: Option<Snapshot>,
    pub items: Vec<Item>,
    /// What the copy holds that applying will not bring along.
    pub notes: Vec<String>,
    /// Files that the test command left behind. One that changes again counts as work.
    litter: BTreeMap<RelPath, Entry>,
}

impl Record for Work {
    const KIND: &'static str = "attempt";

    fn key(&self) -> String {
        self.attempt.id.clone()
    }

    fn owner(&self) -> &str {
        &self.attempt.thread_id
    }
}

fn unknown(id: &str) -> Failure {
    Failure::bad_input(format!("This project has no attempt {id:?}."), "List the attempts, and choose one of them.")
}

impl Worktree {
    fn find_work(&self, store: &Store, id: &str) -> Result<Work> {
        store.get(id)?.map(|work| self.relocate(work)).ok_or_else(|| unknown(id))
    }

    /// With its base.
    pub(super) fn open_work(&self, store: &Store, id: &str) -> Result<(Work, Snapshot)> {
        let work = self.find_work(store, id)?;
        let fate = if work.attempt.state == AttemptState::Applied { "applied" } else { "discarded" };
        let closed = || Failure::bad_input(format!("Attempt {id} was {fate}."), "Carry on in the project with Fix.");
        work.base.ok_or_else(closed).map(|base| (work, base))
    }

    /// Oldest first. With no thread, all of the project's.
    pub fn attempts(&self, thread_id: Option<&str>) -> Result<Vec<Attempt>> {
        self.if_stored(|store| {
            let all: Vec<Work> = thread_id.map_or_else(|| store.all(), |thread_id| store.owned_by(thread_id))?;
            Ok(all.into_iter().map(|work| self.relocate(work).attempt).collect())
        })
    }

    pub fn attempt(&self, id: &str) -> Result<Attempt> {
        self.if_stored(|store| Ok(Some(self.find_work(store, id)?.attempt)))?.ok_or_else(|| unknown(id))
    }

    /// Fails for one that was applied or discarded.
    pub(crate) fn open_attempt(&self, id: &str) -> Result<Attempt> {
        self.if_stored(|store| Ok(Some(self.open_work(store, id)?.0.attempt)))?.ok_or_else(|| unknown(id))
    }

    pub fn update_attempt(&self, id: &str, change: impl FnOnce(&mut Attempt)) -> Result<Attempt> {
        let work = self.with_store(|store| {
            self.update_work(store, id, |work| {
                change(&mut work.attempt);
                Ok(())
            })
        });
        Ok(work?.attempt)
    }

    fn update_work(&self, store: &Store, id: &str, change: impl FnOnce(&mut Work) -> Result<()>) -> Result<Work> {
        let (before, work) = store.write(|| {
            let mut work = self.find_work(store, id)?;
            let before = work.attempt.clone();
            change(&mut work)?;
            store.save(&work)?;
            Ok::<_, Failure>((before, work))
        })?;
        if work.attempt != before {
            (self.notify)(Update::Attempts { thread_id: before.thread_id });
        }
        Ok(work)
    }

    pub fn preview_apply(&self, id: &str) -> Result<UndoPlan> {
        self.with_store(|store| {
            let intent = self.applying(store, id)?;
            Ok(intent.report(&intent.plan(&[])?).0)
        })
    }

    /// Merges an attempt into the project, inside a turn that makes it undoable. The attempt is kept unless all of it
    /// went in.
    pub fn apply_attempt(&self, _turn: &WritingGuard, id: &str, skip: &[String]) -> Result<UndoPlan> {
        self.with_store(|store| {
            let intent = self.applying(store, id)?;
            let mut plan = intent.plan(skip)?;
            self.carry_out(store, &intent, &mut plan, !skip.is_empty())?;
            if plan.conflicts.is_empty() && skip.is_empty() {
                self.close_attempt(store, id, AttemptState::Applied)?;
            }
            Ok(intent.report(&plan).0)
        })
    }

    fn applying<'a>(&'a self, store: &'a Store, id: &str) -> Result<Intent<'a>> {
        self.look_at_copy(store, id)?;
        let (work, _) = self.open_work(store, id)?;
        let mut intent = Intent::new(self.contents(store), Operation { restores: true, ..Operation::default() });
        let mut own = Vec::new();
        for item in &work.items {
            // The copy never had the project's own version, so this one was not made from it.
            if item.ignored && item.change.before.is_none() && intent.contents.present(&item.change.path)?.is_some() {
                own.extend((!item.change.is_folder()).then_some(&item.change.path));
            } else {
                intent.add(item, &item.change);
            }
        }
        intent.unrestorable = work.notes;
        let kept = (!own.is_empty()).then(|| format!("The project keeps its own ignored files: {}.", name_some(&own)));
        intent.unrestorable.extend(kept);
        Ok(intent)
    }

    pub fn discard_attempt(&self, id: &str) -> Result<()> {
        self.with_store(|store| {
            self.open_work(store, id)?;
            self.close_attempt(store, id, AttemptState::Discarded)
        })
    }

    /// Before a thread or project is forgotten. It fails, and discards nothing, if any attempt holds changes.
    pub(super) fn discard_empty_attempts(&self, store: &Store, thread_id: Option<&str>) -> Result<()> {
        let open: Vec<_> = self.attempts(thread_id)?.into_iter().filter(|attempt| attempt.state.is_open()).collect();
        let mut waiting = Vec::new();
        for Attempt { id, .. } in &open {
            waiting.extend((!self.look_at_copy(store, id)?.items.is_empty()).then_some(id));
        }
        if !waiting.is_empty() {
            let message = format!("That would lose attempts that were not applied: {}.", name_some(&waiting));
            return Err(Failure::new(FailureCode::Busy, message, "Apply or discard them first."));
        }
        open.iter().try_for_each(|attempt| self.close_attempt(store, &attempt.id, AttemptState::Discarded))
    }
}
