use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tercet_checkpoints::{Change, Contents, Kind, PatchStyle, RelPath, Stats, pair_renames, write_patch};
use tercet_protocol::FileChange;

use super::Result;

/// A change, with what Tercet knows about it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Item {
    pub change: Change,
    /// Absent until someone needs them.
    pub stats: Option<Stats>,
    pub ignored: bool,
    pub may_be_yours: bool,
    /// An old file that came from a place that is not captured, so this may be its only copy.
    pub moved_in: bool,
    pub committed: bool,
}

impl From<Change> for Item {
    fn from(change: Change) -> Self {
        Self { change, stats: None, ignored: false, may_be_yours: false, moved_in: false, committed: false }
    }
}

impl Item {
    pub fn stats(&self, contents: &Contents) -> Result<Stats> {
        Ok(self.stats.map_or_else(|| Stats::of(contents, &self.change), Ok)?)
    }

    pub fn describe(&self, contents: &Contents) -> Result<FileChange> {
        let file = self.stats(contents)?.describe(&self.change);
        Ok(FileChange { ignored: self.ignored, may_be_yours: self.may_be_yours, ..file })
    }

    pub fn readable_patch(&self, contents: &Contents) -> Result<String> {
        let mut patch = Vec::new();
        write_patch(contents, &self.change, &PatchStyle::readable(), &mut patch)?;
        Ok(String::from_utf8_lossy(&patch).into_owned())
    }

    /// Items of one path each.
    pub fn split(&self) -> impl Iterator<Item = Self> {
        let stats = self.stats.filter(|_| self.change.renamed_from.is_none());
        self.change.split().into_iter().map(move |change| Self { change, stats, ..self.clone() })
    }

    pub fn paths(&self) -> impl Iterator<Item = &RelPath> {
        std::iter::once(&self.change.path).chain(&self.change.renamed_from)
    }
}

/// Joins each deletion with the addition that it was renamed to, and sorts by path.
pub(super) fn with_renames(contents: &Contents, items: Vec<Item>) -> Result<Vec<Item>> {
    let (ignored, shown): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| item.ignored);
    let mut all = Vec::new();
    // Apart, so that no diff of a shown file holds the lines of an ignored one.
    for mut items in [ignored, shown] {
        let pairs = pair_renames(contents, &items.iter().map(|item| &item.change).collect::<Vec<_>>())?;
        for &(old, new) in &pairs {
            let (source, target) = (items[old].clone(), &mut items[new]);
            (target.change.before, target.change.renamed_from) = (source.change.before, Some(source.change.path));
            target.stats = None;
        }
        let sources: HashSet<_> = pairs.iter().map(|&(old, _)| old).collect();
        all.extend(items.into_iter().enumerate().filter(|(at, _)| !sources.contains(at)).map(|(_, item)| item));
    }
    all.sort_by(|left, right| left.change.path.cmp(&right.change.path));
    Ok(all)
}

/// Works out only those stats that `earlier` does not have already.
pub(super) fn with_stats(contents: &Contents, mut items: Vec<Item>, earlier: &[Item]) -> Result<Vec<Item>> {
    let earlier: HashMap<_, _> = earlier.iter().map(|item| (&item.change.path, item)).collect();
    for item in &mut items {
        let same = earlier.get(&item.change.path).filter(|earlier| earlier.change == item.change);
        item.stats = Some(same.map_or(&*item, |same| same).stats(contents)?);
    }
    Ok(items)
}

/// An ignored folder, a repository or a special file, which gets a sentence at most and is never undone or applied.
pub(super) fn is_beyond_reach(change: &Change) -> bool {
    change.entries().all(|entry| matches!(entry.kind, Kind::IgnoredFolder | Kind::Repository | Kind::Special))
}

/// Tells the changes worth a row from the folders that only came or went with the files in them.
pub(super) fn worth_listing<'a>(all: impl Iterator<Item = &'a Change>) -> impl Fn(&Change) -> bool {
    let paths = all.flat_map(|change| std::iter::once(&change.path).chain(&change.renamed_from));
    let parents: HashSet<_> = paths.filter_map(RelPath::parent).collect();
    move |change| !(change.is_folder() && change.entries().count() == 1 && parents.contains(&change.path))
}

pub(super) fn listed(items: &[Item]) -> impl Iterator<Item = &Item> {
    let is_listed = worth_listing(items.iter().map(|item| &item.change));
    items.iter().filter(move |item| is_listed(&item.change))
}

/// "a, b and 3 more".
pub(super) fn name_some(paths: &[impl ToString]) -> String {
    const MAX_NAMED: usize = 20;
    let names = paths.iter().take(MAX_NAMED).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if paths.len() > MAX_NAMED { format!("{names} and {} more", paths.len() - MAX_NAMED) } else { names }
}
