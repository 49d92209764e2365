use std::collections::{BTreeMap, BTreeSet};

use super::merge;
use crate::{Change, Contents, Entry, RelPath, Result};

/// What has to be written so that some changes take effect.
#[derive(Debug, Default)]
pub struct Plan {
    /// From what is there now to what should be, each folder before what it holds.
    pub writes: Vec<Change>,
    /// The writes that keep later edits.
    pub merged: BTreeSet<RelPath>,
    /// Paths that are left alone, and why.
    pub conflicts: BTreeMap<RelPath, String>,
}

/// Works out how to make `changes`, in their order, to the files as they are now. To undo changes, pass them reversed
/// and newest first. A path takes all of its changes or none.
pub fn plan(contents: &Contents, changes: impl IntoIterator<Item = Change>) -> Result<Plan> {
    let mut by_path = BTreeMap::<RelPath, Vec<Change>>::new();
    for change in changes.into_iter().flat_map(|change| change.split()) {
        by_path.entry(change.path.clone()).or_default().push(change);
    }
    let mut planner = Planner { contents, targets: BTreeMap::new(), plan: Plan::default() };
    for (path, changes) in by_path {
        planner.aim(path, &changes)?;
    }
    planner.keep_full_folders()?;
    planner.provide_parents()?;
    let Planner { targets, mut plan, .. } = planner;
    for (path, target) in targets {
        plan.writes.push(Change::new(path.clone(), contents.present(&path)?, target));
    }
    Ok(plan)
}

struct Planner<'a> {
    contents: &'a Contents<'a>,
    /// Only those that differ from what is there.
    targets: BTreeMap<RelPath, Option<Entry>>,
    plan: Plan,
}

impl Planner<'_> {
    fn aim(&mut self, path: RelPath, changes: &[Change]) -> Result<()> {
        let present = self.contents.present(&path)?;
        let mut outcome = self.carry(present, changes)?;
        // Changes that follow each other without a gap may fit as one where they do not fit one by one.
        if outcome.is_err()
            && let [first, .., last] = changes
            && changes.windows(2).all(|pair| pair[0].after == pair[1].before)
        {
            outcome = self.carry(present, &[Change::new(path.clone(), first.before, last.after)])?.or(outcome);
        }
        match outcome {
            Ok(target) if target == present => {}
            Ok(target) => {
                if changes.last().is_some_and(|last| last.after != target) {
                    self.plan.merged.insert(path.clone());
                }
                self.targets.insert(path, target);
            }
            Err(why) => drop(self.plan.conflicts.insert(path, why)),
        }
        Ok(())
    }

    fn carry(&self, mut entry: Option<Entry>, changes: &[Change]) -> Result<Result<Option<Entry>, String>> {
        for change in changes {
            let merged = merge(self.contents, change.before, entry, change.after)?;
            if let Some(why) = merged.conflict {
                return Ok(Err(why));
            }
            entry = merged.entry;
        }
        Ok(Ok(entry))
    }

    /// A folder goes only if all that it holds goes too.
    fn keep_full_folders(&mut self) -> Result<()> {
        for (path, target) in self.targets.clone().into_iter().rev() {
            if is_folder(target) || !is_folder(self.contents.present(&path)?) {
                continue;
            }
            let goes = |name: &Vec<u8>| self.targets.get(&path.join(name)) == Some(&None);
            if !self.contents.names(&path).is_ok_and(|names| names.iter().all(goes)) {
                self.targets.remove(&path);
                if target.is_some() {
                    self.plan.conflicts.insert(path, "A folder that holds other files is there now.".into());
                }
            }
        }
        Ok(())
    }

    /// Nothing is written through a link, and a missing folder is made.
    fn provide_parents(&mut self) -> Result<()> {
        for (path, _) in self.targets.clone().into_iter().filter(|(_, target)| target.is_some()) {
            let mut missing = Vec::new();
            for folder in path.ancestors() {
                match self.targets.get(&folder).copied().map_or_else(|| self.contents.present(&folder), Ok)? {
                    None => missing.push((folder, Some(Entry::folder(0o755)))),
                    Some(entry) if entry.is_folder() => {}
                    Some(_) => {
                        missing.clear();
                        self.targets.remove(&path);
                        self.plan.conflicts.insert(path, format!("{folder} is no longer a folder."));
                        break;
                    }
                }
            }
            self.targets.extend(missing);
        }
        Ok(())
    }
}

pub(super) fn is_folder(entry: Option<Entry>) -> bool {
    entry.is_some_and(|entry| entry.is_folder())
}
