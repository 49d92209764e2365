//! The checkpoints around a writing turn.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tercet_checkpoints::{Error, Folder, RelPath, ScanOptions, Snapshot, Store, Totals, WriteLock, path_from_bytes};
use tercet_protocol::{ChangeSummary, Failure, FailureCode, Update, now};

use super::items::{Item, listed};
use super::records::{Ledger, Opening, Operation, Turn};
use super::{CheckpointReport, Explained, Result, TurnRef, Worktree, git, outcome};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A turn between its two checkpoints. If it is dropped unfinished, the next writer closes the turn as after a crash.
pub struct WritingGuard {
    lock: WriteLock,
    turn: TurnRef,
}

impl Worktree {
    /// A quick look at whether the folder may be captured. Consent, once given, is remembered.
    pub fn check_consent(&self, consent: bool) -> Result<()> {
        self.with_store(|store| {
            if Ledger::read(store)?.consent {
                return Ok(());
            }
            if consent {
                return store.write(|| Ledger::update(store, |ledger| ledger.consent = true)).map(drop);
            }
            let home = self.environment.home().and_then(|home| dunce::canonicalize(home).ok());
            if home.is_some_and(|home| home.starts_with(&self.folder.root)) {
                let message = "This folder holds your whole home folder, and checkpoints would keep a copy of it.";
                let hint = "Open the project's own folder, or allow checkpoints of this one anyway.";
                return Err(Failure::new(FailureCode::NeedsConsent, message, hint));
            }
            if !store.has_snapshot()? && self.covered(store)?.exceeds(self.budget()) {
                return Err(Error::OverBudget(self.budget()).into());
            }
            Ok(())
        })
    }

    /// Takes a snapshot ahead of a turn, so that the turn's own is quick.
    pub fn prepare(&self, consent: bool) -> Result<()> {
        let taken = self.check_consent(consent).and_then(|()| self.checkpoint());
        let (files, bytes) = taken.as_ref().map_or((0, 0), |report| (report.files, report.bytes));
        (self.notify)(Update::Snapshot { files, bytes, done: true });
        taken.map(drop)
    }

    pub fn checkpoint(&self) -> Result<CheckpointReport> {
        self.check_consent(false)?;
        self.with_store(|store| {
            let (_, totals) = store.write(|| self.opening_snapshot(store, None))?;
            self.sweep_if_due(store);
            let Totals { files, bytes, read } = totals;
            Ok(CheckpointReport { files, bytes, read, store_bytes: store.size()? })
        })
    }

    /// The inner error is the reason that the present holder gave.
    pub fn try_lock(&self, why: &str) -> Result<Result<WriteLock, String>> {
        Ok(WriteLock::try_take(&self.locks, &self.folder.root, why)?)
    }

    /// For an undo or a commit, which do not wait.
    pub(super) fn lock_now(&self, store: &Store, why: &str) -> Result<WriteLock> {
        let lock = self.try_lock_or_fail(why)?;
        self.close_abandoned(store, &lock)?;
        Ok(lock)
    }

    pub(super) fn try_lock_or_fail(&self, why: &str) -> Result<WriteLock> {
        self.try_lock(why)?.map_err(|holder| {
            let message = format!("The folder is in use: {}.", holder.trim_end_matches('.'));
            Failure::new(FailureCode::Busy, message, "Wait for that to finish, or stop it.")
        })
    }

    pub fn begin_turn(&self, lock: WriteLock, turn: TurnRef, stop: &AtomicBool) -> Result<WritingGuard> {
        self.check_consent(false)?;
        self.with_store(|store| {
            self.close_abandoned(store, &lock)?;
            store.write_unless(stop, || {
                self.locate_user_rules(store)?;
                let at = now();
                let (snapshot, _) = self.opening_snapshot(store, Some(stop))?;
                let git = self.folder.repository().map(|git| git.state());
                let head = git.as_ref().and_then(|git| git.commit.clone());
                let open = Some(Opening { snapshot, at, git });
                let order = Ledger::next_order(store)?;
                let (files, undone, swept, exposed) = Default::default();
                Ok(store.save(&Turn { reference: turn.clone(), order, open, head, files, undone, swept, exposed })?)
            })
        })?;
        self.changed(&turn.thread_id);
        Ok(WritingGuard { lock, turn })
    }

    pub fn finish_turn(&self, guard: WritingGuard, explained: Explained) -> Result<ChangeSummary> {
        let WritingGuard { lock, turn } = guard;
        let summary = self.with_store(|store| {
            self.compare_turn(store, &turn.turn_id, Some(&explained))?;
            self.sweep_if_due(store);
            self.summary_in(store, &turn.turn_id)
        });
        drop(lock);
        self.changed(&turn.thread_id);
        summary?.ok_or_else(|| {
            let message = "The turn's first checkpoint went with a damaged store, so its changes cannot be shown.";
            Failure::new(FailureCode::Checkpoint, message, "Look at the uncommitted changes instead.")
        })
    }

    /// Closes what a crash left open, unless someone is at work in the folder.
    pub fn recover(&self) -> Result<()> {
        self.if_stored(|store| {
            let is_open = store.newest::<Turn>()?.is_some_and(|turn| turn.open.is_some());
            if !is_open && store.newest::<Operation>()?.is_none_or(|operation| operation.settled) {
                return Ok(());
            }
            let Ok(lock) = self.try_lock("an interrupted turn is being closed")? else { return Ok(()) };
            self.close_abandoned(store, &lock)
        })
    }

    /// Of a turn that is over or has died: as it left the files, whatever was kept or reverted since.
    pub fn summary(&self, turn_id: &str) -> Result<Option<ChangeSummary>> {
        self.recover()?;
        self.if_stored(|store| {
            // Whoever holds the folder may not have got round to closing it.
            if store.get::<Turn>(turn_id)?.is_some_and(|turn| turn.open.is_some()) {
                self.compare_turn(store, turn_id, Some(&Explained::default()))?;
            }
            self.summary_in(store, turn_id)
        })
    }

    pub fn latest_turn(&self) -> Result<Option<TurnRef>> {
        self.if_stored(|store| Ok(store.newest::<Turn>()?.map(|turn| turn.reference)))
    }

    pub fn latest_turn_in(&self, thread_id: &str) -> Result<Option<TurnRef>> {
        self.if_stored(|store| Ok(store.owned_by::<Turn>(thread_id)?.pop().map(|turn| turn.reference)))
    }

    fn summary_in(&self, store: &Store, turn_id: &str) -> Result<Option<ChangeSummary>> {
        let Some(turn) = store.get::<Turn>(turn_id)? else { return Ok(None) };
        let (outcome, contents) = (turn.outcome(store)?, self.contents(store));
        let files = listed(&outcome.items).map(|item| item.describe(&contents)).collect::<Result<_>>()?;
        Ok(Some(ChangeSummary { files, unrestorable: outcome.unrestorable }))
    }

    /// Every writer does this first, so only the newest turn and the newest operation can be open.
    fn close_abandoned(&self, store: &Store, _lock: &WriteLock) -> Result<()> {
        if let Some(operation) = store.newest::<Operation>()?.filter(|operation| !operation.settled) {
            self.settle_interrupted(store, operation)?;
        }
        let Some(turn) = store.newest::<Turn>()?.filter(|turn| turn.open.is_some()) else { return Ok(()) };
        self.compare_turn(store, &turn.reference.turn_id, Some(&Explained::default()))?;
        self.changed(&turn.reference.thread_id);
        Ok(())
    }

    /// Records what an open turn has done so far. `explained` closes it.
    pub(super) fn compare_turn(&self, store: &Store, turn_id: &str, explained: Option<&Explained>) -> Result<()> {
        store.write(|| {
            let Some(mut turn) = store.get::<Turn>(turn_id)? else { return Ok(()) };
            let Some(opening) = turn.open.clone() else { return Ok(()) };
            let folder = self.covered(store)?;
            let (after, _) =
                store.snapshot(&folder, ScanOptions { like: Some(&opening.snapshot), ..Default::default() })?;
            let outcome = outcome::work_out(store, &folder, (&turn, &opening), &after, explained)?;
            turn.files = listed(&outcome.items).count() as u32;
            if outcome.items.iter().flat_map(Item::paths).any(|path| path.name() == b".gitignore") {
                turn.exposed = self.exposed_since(store, &opening.snapshot)?;
            }
            turn.open.take_if(|_| explained.is_some());
            store.save(&outcome)?;
            Ok(store.save(&turn)?)
        })
    }

    /// What git sees now and ignored then.
    fn exposed_since(&self, store: &Store, snapshot: &Snapshot) -> Result<BTreeSet<RelPath>> {
        let (mut rules, pruned) = (snapshot.ignore_rules(store)?, snapshot.pruned(store)?);
        let mut exposed = BTreeSet::new();
        for path in git::Git::open(self).and_then(|git| git.dirty()).unwrap_or_default() {
            if let Some(folder) = path.ancestors().find(|folder| pruned.contains(folder)) {
                exposed.insert(folder);
            } else if rules.ignore(&path, false)? {
                exposed.insert(path);
            }
        }
        Ok(exposed)
    }

    /// They count as ignored among uncommitted changes, so that no agent can put a secret before a reviewer.
    pub(super) fn exposed_paths(&self) -> Result<BTreeSet<RelPath>> {
        self.if_stored(|store| Ok(store.all::<Turn>()?.into_iter().flat_map(|turn| turn.exposed).collect()))
    }

    pub(super) fn opening_snapshot(&self, store: &Store, stop: Option<&AtomicBool>) -> Result<(Snapshot, Totals)> {
        let is_first = !store.has_snapshot()?;
        if is_first {
            self.locate_user_rules(store)?;
        }
        let last_told = Mutex::new((Instant::now(), false));
        let progress = |Totals { files, bytes, .. }| {
            if let Some(mut last) = last_told.try_lock().filter(|last| last.0.elapsed() >= PROGRESS_INTERVAL) {
                *last = (Instant::now(), true);
                (self.notify)(Update::Snapshot { files, bytes, done: false });
            }
        };
        let budget = (!Ledger::read(store)?.consent).then(|| self.budget());
        let options = ScanOptions { like: None, budget, stop, progress: is_first.then_some(&progress) };
        let taken = store.snapshot(&self.covered(store)?, options);
        if stop.is_some() && last_told.lock().1 {
            let Totals { files, bytes, .. } = taken.as_ref().map_or_else(|_| Totals::default(), |taken| taken.1);
            (self.notify)(Update::Snapshot { files, bytes, done: true });
        }
        Ok(taken?)
    }

    /// Asking git takes a process, so the answer is kept for the checkpoints until the next turn.
    pub(super) fn locate_user_rules(&self, store: &Store) -> Result<()> {
        let user_rules = git::user_ignore_file(self);
        Ledger::update(store, |ledger| ledger.user_rules = user_rules).map(drop)
    }

    pub(super) fn covered(&self, store: &Store) -> Result<Folder> {
        let user_rules = Ledger::read(store)?.user_rules.map(|file| path_from_bytes(file.as_bytes()));
        Ok(Folder { user_rules, ..self.folder.clone() })
    }
}
