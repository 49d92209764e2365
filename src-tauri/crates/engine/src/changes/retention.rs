//! Keeps the store within its budget, and purges what the user deletes.

use std::cmp::Reverse;

use tercet_checkpoints::{Change, Record, Roots, ScanOptions, Store};

use super::attempts::Work;
use super::records::{Ledger, Operation, Turn};
use super::{Result, Worktree};

/// Within the budget, bytes that nothing refers to are swept once the store has doubled and grown by this much.
const GROWTH_BEFORE_SWEEP: u64 = 64 << 20;

enum Holder {
    Turn(Box<Turn>),
    Operation(Box<Operation>),
}

impl Worktree {
    pub fn forget_thread(&self, thread_id: &str) -> Result<()> {
        self.if_stored(|store| {
            self.discard_empty_attempts(store, Some(thread_id))?;
            store.write(|| {
                if store.delete_owned_by(thread_id)? == 0 {
                    return Ok(());
                }
                // The latest snapshot may hold files that only this thread ever saw.
                let options = ScanOptions { budget: Some(self.budget()), ..Default::default() };
                if store.newest::<Turn>()?.is_none() || store.snapshot(&self.covered(store)?, options).is_err() {
                    store.forget_latest_snapshot("")?;
                }
                self.sweep(store)
            })?;
            Ok(store.erase_journal()?)
        })
    }

    pub fn forget_all(&self) -> Result<()> {
        self.if_stored(|store| {
            let _lock = self.try_lock_or_fail("its checkpoints are being deleted")?;
            self.discard_empty_attempts(store, None)?;
            self.clean_up_copies(store);
            store.write(|| store.clear())?;
            Ok(store.erase_journal()?)
        })
    }

    /// A failure here costs disk space and nothing else, so it fails no turn.
    pub(super) fn sweep_if_due(&self, store: &Store) {
        self.clean_up_copies(store);
        let swept = Ledger::read(store).and_then(|ledger| {
            let (size, last) = (store.size()?, ledger.size_after_sweep);
            let is_due = size > self.budget().min(2 * last + GROWTH_BEFORE_SWEEP) && size != last;
            if is_due { store.write(|| self.sweep(store)) } else { Ok(()) }
        });
        if let Err(failure) = swept {
            tracing::warn!(%failure, "the checkpoint store was not swept");
        }
    }

    fn sweep(&self, store: &Store) -> Result<()> {
        let turns = store.all::<Turn>()?;
        let operations = store.all::<Operation>()?;
        let latest = turns.last().map_or(0, |turn| turn.order);
        let latest_with_files = turns.iter().rfind(|turn| turn.files > 0).map(|turn| turn.order);
        let next_redo = operations.iter().rfind(|operation| operation.redoable).map(|operation| operation.order);

        let mut holders = Vec::new();
        for turn in turns.into_iter().filter(|turn| !turn.swept) {
            let mut roots = roots_of(turn.outcome(store)?.items.iter().map(|item| &item.change));
            roots.snapshots.extend(turn.open.as_ref().map(|opening| opening.snapshot));
            holders.push((turn.order, roots, Holder::Turn(turn.into())));
        }
        for operation in operations {
            holders.push((operation.order, roots_of(operation.writes.iter()), Holder::Operation(operation.into())));
        }
        holders.sort_by_key(|&(order, ..)| Reverse(order));
        let is_required = |order| order >= latest || [latest_with_files, next_redo].contains(&Some(order));
        let (required, optional): (Vec<_>, Vec<_>) = holders.into_iter().partition(|&(order, ..)| is_required(order));
        let mut required: Vec<_> = required.into_iter().map(|(_, roots, _)| roots).collect();
        for Work { base, items, .. } in store.all()? {
            required.push(Roots { snapshots: Vec::from_iter(base), ..roots_of(items.iter().map(|item| &item.change)) });
        }
        let (roots, optional): (Vec<_>, Vec<_>) =
            optional.into_iter().map(|(_, roots, holder)| (roots, holder)).unzip();

        // The rest of the budget is for SQLite's own pages, and for the turns before the next sweep.
        let kept = store.sweep(&required, &roots, self.budget() / 4 * 3)?;
        for holder in optional.into_iter().skip(kept) {
            match holder {
                Holder::Turn(turn) => store.save(&Turn { swept: turn.files > 0, ..*turn })?,
                Holder::Operation(operation) => store.delete::<Operation>(&operation.key())?,
            }
        }
        let size = store.size()?;
        Ledger::update(store, |ledger| ledger.size_after_sweep = size).map(drop)
    }
}

fn roots_of<'a>(changes: impl Iterator<Item = &'a Change>) -> Roots {
    Roots { snapshots: Vec::new(), entries: changes.flat_map(Change::entries).collect() }
}
