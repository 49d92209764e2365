//! Previews an undo, and carries it out so that no crash can lose a byte.

use std::collections::{HashMap, HashSet};

use tercet_checkpoints::{Change, Entry, Kind, Plan, RelPath, Store, apply, plan, remove_leftovers};
use tercet_protocol::{Failure, UndoEffect, UndoPlan, UndoStep};

use super::intent::Intent;
use super::items::worth_listing;
use super::records::{Ledger, Operation, Turn};
use super::{Result, Rewound, Undo, Worktree};
use crate::text::count;

impl Worktree {
    pub fn preview_undo(&self, undo: &Undo) -> Result<(UndoPlan, Option<Rewound>)> {
        self.recover()?;
        self.with_store(|store| {
            let intent = self.intent(store, undo)?;
            Ok(intent.report(&intent.plan(&[])?))
        })
    }

    /// Leaves the paths in `skip` alone.
    pub fn undo(&self, undo: &Undo, skip: &[String]) -> Result<(UndoPlan, Option<Rewound>)> {
        self.with_store(|store| {
            let _lock = self.lock_now(store, "an undo is in progress")?;
            let intent = self.intent(store, undo)?;
            let mut plan = intent.plan(skip)?;
            let outcome = self.carry_out(store, &intent, &mut plan, !skip.is_empty());
            self.changed_in(store, &intent.operation.thread_id)?;
            outcome.map(|()| intent.report(&plan))
        })
    }

    pub(super) fn carry_out(&self, store: &Store, intent: &Intent, plan: &mut Plan, has_skips: bool) -> Result<()> {
        let mut operation = Operation { writes: plan.writes.clone(), settled: false, ..intent.operation.clone() };
        operation.redoable = !operation.restores;
        store.write(|| {
            operation.order = Ledger::next_order(store)?;
            operation
                .writes
                .iter()
                .flat_map(Change::entries)
                .try_for_each(|entry| intent.contents.persist(store, entry))?;
            // Should this be cut short, the conversation stays as it is.
            Ok::<_, Failure>(store.save(&Operation { rewound: None, ..operation.clone() })?)
        })?;
        let left = match apply(store, &self.folder.root, &plan.writes) {
            Ok(left) => left,
            Err(error) => {
                // With no room for the record either, the next writer settles it.
                self.settle_interrupted(store, Operation { rewound: None, ..operation }).ok();
                let hint = "Nothing is lost. Free some disk space, then do this again to finish, or redo to go back.";
                return Err(Failure { hint: hint.into(), ..error.into() });
            }
        };
        if !left.is_empty() {
            operation.writes = self.as_made(store, operation.writes)?;
            plan.writes.retain(|write| !left.contains_key(&write.path));
            plan.conflicts.extend(left);
        }
        let is_complete = plan.conflicts.keys().all(|path| intent.held.contains_key(path));
        let did_nothing = operation.writes.is_empty() && (has_skips || !is_complete);
        if did_nothing || !(is_complete || operation.restores) {
            operation.turn_ids.clear();
        }
        store.write(|| {
            for id in &operation.turn_ids {
                store
                    .get::<Turn>(id)?
                    .map(|turn| store.save(&Turn { undone: !operation.restores, ..turn }))
                    .transpose()?;
            }
            match &intent.redoes {
                // What could not be put back stays on offer, until it fits or is skipped.
                Some(undone) => store.save(&Operation { redoable: !is_complete, rewound: None, ..undone.clone() })?,
                None if operation.restores && is_complete => retire_reverts(store, &operation)?,
                None => {}
            }
            save_settled(store, operation)
        })?;
        self.sweep_if_due(store);
        Ok(())
    }

    pub(super) fn settle_interrupted(&self, store: &Store, mut operation: Operation) -> Result<()> {
        remove_leftovers(&self.folder.root, &operation.writes);
        operation.writes = self.as_made(store, operation.writes)?;
        operation.turn_ids.clear();
        store.write(|| save_settled(store, operation))
    }

    /// The part of some planned writes that reached the disk.
    fn as_made(&self, store: &Store, planned: Vec<Change>) -> Result<Vec<Change>> {
        let (contents, mut made) = (self.contents(store), Vec::new());
        for write in planned {
            let present = contents.present(&write.path)?;
            made.extend((present != write.before).then(|| Change { after: present.and(write.after), ..write }));
        }
        Ok(made)
    }
}

/// An operation that did nothing is not kept, so that Redo never offers it. Nor is one that nothing will ask about.
fn save_settled(store: &Store, operation: Operation) -> Result<()> {
    let is_spent = !operation.redoable && operation.untold.is_none() && operation.thread_id.is_empty();
    if is_spent || (operation.writes.is_empty() && operation.rewound.is_none()) {
        return Ok(store.delete::<Operation>(&operation.order.to_string())?);
    }
    Ok(store.save(&Operation { settled: true, ..operation })?)
}

/// A revert that has been restored has nothing left to redo.
fn retire_reverts(store: &Store, restore: &Operation) -> Result<()> {
    let reverts = store.owned_by::<Operation>(&restore.thread_id)?.into_iter().filter(|revert| revert.redoable);
    for revert in reverts.filter(|revert| revert.rewound.is_none()) {
        let is_reversed = revert.writes.iter().map(Change::reversed).eq(restore.writes.iter().cloned());
        if is_reversed || revert.target == restore.target {
            store.save(&Operation { redoable: false, ..revert })?;
        }
    }
    Ok(())
}

impl Operation {
    /// What redoing it would put back.
    pub(super) fn label(&self) -> String {
        let files = match (&self.files().collect::<Vec<_>>()[..], &self.hunk) {
            ([], _) if self.writes.is_empty() => None,
            ([], _) => Some(count(self.writes.len(), "folder")),
            ([path], Some(_)) => Some(format!("a hunk of {path}")),
            ([path], None) => Some(path.to_string()),
            (paths, _) => Some(count(paths.len(), "file")),
        };
        let messages = self.rewound.as_ref().map(|rewound| count(rewound.messages as usize, "message"));
        files.into_iter().chain(messages).collect::<Vec<_>>().join(" and ")
    }
}

impl Intent<'_> {
    pub fn plan(&self, skip: &[String]) -> Result<Plan> {
        let skip: HashSet<RelPath> = skip.iter().map(|path| path.as_str().into()).collect();
        let (moves, mut held) = (self.moves(), self.held.clone());
        loop {
            let is_wanted = |change: &Change| !skip.contains(&change.path) && !held.contains_key(&change.path);
            let mut plan = plan(&self.contents, self.changes.iter().flat_map(Change::split).filter(is_wanted))?;
            plan.conflicts.extend(held.clone().into_iter().filter(|(path, _)| !skip.contains(path)));
            // Half a move would leave the file's bytes nowhere.
            let stays = |path| skip.contains(path) || plan.conflicts.contains_key(path);
            let stuck: Vec<_> = moves.iter().filter(|(from, to)| stays(to) && !stays(from)).collect();
            if stuck.is_empty() {
                return Ok(plan);
            }
            held.extend(stuck.into_iter().map(|(from, to)| (from.clone(), format!("It cannot move to {to}."))));
        }
    }

    /// Renames, and deletions whose bytes turn up in another file.
    fn moves(&self) -> Vec<(RelPath, RelPath)> {
        let file = |entry: Option<Entry>| entry.filter(|entry| entry.kind == Kind::File && entry.blob.size > 0);
        let arrivals = self.changes.iter().filter(|change| change.renamed_from.is_none());
        let arrivals: HashMap<_, _> =
            arrivals.filter_map(|change| Some((file(change.after)?.blob, &change.path))).collect();
        let ends = |change: &Change| match &change.renamed_from {
            Some(from) => Some((from.clone(), change.path.clone())),
            None if change.after.is_none() => {
                Some((change.path.clone(), (*arrivals.get(&file(change.before)?.blob)?).clone()))
            }
            None => None,
        };
        self.changes.iter().filter_map(ends).collect()
    }

    pub fn report(&self, plan: &Plan) -> (UndoPlan, Option<Rewound>) {
        let step = |path: &RelPath, effect, conflict| UndoStep {
            path: path.to_string(),
            effect,
            ignored: self.operation.ignored.contains(path),
            may_be_yours: self.may_be_yours.contains(path),
            conflict,
        };
        let effect = |write: &Change| match (write.before, write.after) {
            (None, _) => UndoEffect::Recreate,
            (_, None) => UndoEffect::Delete,
            _ if plan.merged.contains(&write.path) => UndoEffect::Merge,
            _ => UndoEffect::Restore,
        };
        let is_listed = worth_listing(plan.writes.iter());
        let writes =
            plan.writes.iter().filter(|write| is_listed(write)).map(|write| step(&write.path, effect(write), None));
        let conflicts = plan.conflicts.iter().map(|(path, why)| step(path, UndoEffect::Conflict, Some(why.clone())));
        let mut steps: Vec<_> = writes.chain(conflicts).collect();
        steps.sort_by(|left, right| left.path.cmp(&right.path));
        let rewound = self.operation.rewound.clone();
        let messages = rewound.as_ref().map_or(0, |rewound| rewound.messages);
        (UndoPlan { steps, unrestorable: self.unrestorable.clone(), messages }, rewound)
    }
}
