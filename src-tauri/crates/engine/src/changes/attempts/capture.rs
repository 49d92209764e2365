//! What has changed in an attempt's copy.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use tercet_checkpoints::{Change, Entry, Folder, Kind, ScanOptions, Snapshot, Store, disk_usage, path_from_bytes};
use tercet_protocol::ChangeSummary;

use super::Work;
use crate::changes::items::{Item, is_beyond_reach, listed, name_some, with_renames, with_stats};
use crate::changes::{Result, Worktree};

impl Worktree {
    /// Brings the attempt's files and its use of the disk up to date.
    pub fn capture_attempt(&self, id: &str) -> Result<ChangeSummary> {
        let work = self.revise(id, |store, work| self.compare_copy(store, work, false))?;
        Ok(ChangeSummary { files: work.attempt.files, unrestorable: work.notes })
    }

    /// Takes the copy as it is now for the attempt's start.
    pub fn reset_attempt_base(&self, id: &str) -> Result<()> {
        let reset = |store: &Store, work: &mut Work| {
            if work.base.is_some() {
                work.base = Some(self.snapshot_copy(store, work, None)?);
                (work.items, work.notes, work.attempt.files) = Default::default();
            }
            Ok(())
        };
        self.revise(id, reset).map(drop)
    }

    /// Leaves the files that appeared since the last capture out of the attempt.
    pub fn discount_new_files(&self, id: &str) -> Result<()> {
        self.revise(id, |store, work| self.compare_copy(store, work, true)).map(drop)
    }

    fn revise(&self, id: &str, change: impl FnOnce(&Store, &mut Work) -> Result<()>) -> Result<Work> {
        self.with_store(|store| {
            let disk_bytes = disk_usage(&self.place_of(&self.attempt(id)?.id));
            let work = self.update_work(store, id, |work| {
                work.attempt.disk_bytes = disk_bytes;
                change(store, work)
            })?;
            self.sweep_if_due(store);
            Ok(work)
        })
    }

    /// The agent may be at work, or the user may have edited the copy.
    pub(in crate::changes) fn look_at_copy(&self, store: &Store, id: &str) -> Result<Work> {
        self.update_work(store, id, |work| self.compare_copy(store, work, false))
    }

    /// A file's bytes as the attempt left them, or as it found them if it deleted the file.
    pub(in crate::changes) fn read_in_attempt(
        &self,
        store: &Store,
        id: &str,
        path: &str,
    ) -> Result<Option<Rc<Vec<u8>>>> {
        let ((work, base), path) = (self.open_work(store, id)?, path.into());
        let changed = work.items.iter().find(|item| item.change.path == path).and_then(|item| item.change.after);
        let file = changed.or(base.entry(store, &path)?).filter(|entry| entry.kind.has_contents());
        Ok(file.map(|file| self.contents(store).read(file.blob)).transpose()?)
    }

    fn snapshot_copy(&self, store: &Store, work: &Work, like: Option<&Snapshot>) -> Result<Snapshot> {
        let (root, name) = (work.attempt.folder.clone(), work.attempt.id.clone());
        let folder = Folder { root, name, private: None, ..self.covered(store)? };
        Ok(store.snapshot(&folder, ScanOptions { like, ..Default::default() })?.0)
    }

    /// Makes a link to a full path in the copy lead to that path in the project, which outlasts the copy.
    fn lead_home(&self, store: &Store, copy: &Path, entry: &mut Entry) -> Result<()> {
        let contents = self.contents(store);
        if entry.kind == Kind::Link
            && let Ok(inside) = path_from_bytes(&contents.read(entry.blob)?).strip_prefix(copy)
        {
            entry.blob = contents.hold(self.folder.root.join(inside).into_os_string().into_encoded_bytes());
            contents.persist(store, *entry)?;
        }
        Ok(())
    }

    /// If the copy is gone, what was last captured stands, and can still be applied.
    fn compare_copy(&self, store: &Store, work: &mut Work, new_is_litter: bool) -> Result<()> {
        let Some(base) = work.base.filter(|_| work.attempt.folder.is_dir()) else { return Ok(()) };
        let changes = base.changes(store, &self.snapshot_copy(store, work, Some(&base))?)?;
        if new_is_litter {
            let known: HashSet<_> = work.items.iter().flat_map(Item::paths).collect();
            let new = changes.iter().filter(|change| change.before.is_none() && !known.contains(&change.path));
            work.litter.extend(new.filter_map(|change| Some((change.path.clone(), change.after?))));
        }
        let is_litter =
            |change: &Change| change.after.is_some() && work.litter.get(&change.path) == change.after.as_ref();
        let (mut rules, mut items, mut new_ignored) = (base.ignore_rules(store)?, Vec::new(), Vec::new());
        for mut change in changes.into_iter().filter(|change| !is_litter(change)) {
            for entry in [&mut change.before, &mut change.after].into_iter().flatten() {
                self.lead_home(store, &work.attempt.folder, entry)?;
            }
            if !is_beyond_reach(&change) {
                items.push(Item { ignored: rules.ignore(&change.path, change.is_folder())?, ..change.into() });
            } else if change.before.is_none() {
                new_ignored.push(change.path);
            }
        }
        let contents = self.contents(store);
        work.items = with_stats(&contents, with_renames(&contents, items)?, &work.items)?;
        work.attempt.files = listed(&work.items).map(|item| item.describe(&contents)).collect::<Result<_>>()?;
        let note = || format!("New in the copy but not captured, so not applied: {}.", name_some(&new_ignored));
        work.notes = Vec::from_iter((!new_ignored.is_empty()).then(note));
        Ok(())
    }
}
