//! What several changes to one path come to, without whatever someone else did between them.

use std::collections::BTreeMap;

use tercet_checkpoints::{Change, Contents, Entry, RelPath, Store, merge};

use super::Result;
use super::items::{Item, with_renames};
use super::records::Turn;

#[derive(Clone, Copy)]
pub(super) struct Net {
    /// What `after` would be, had these changes not been made.
    pub before: Option<Entry>,
    pub after: Option<Entry>,
    /// Someone else changed the same lines in between. Those lines now count as theirs.
    pub overlapped: bool,
}

impl Net {
    pub fn of(change: &Change) -> Self {
        Self { before: change.before, after: change.after, overlapped: false }
    }

    /// Takes in that someone else has turned `after` into `now`.
    pub fn onto(self, contents: &Contents, now: Option<Entry>) -> Result<Self> {
        if now == self.after {
            return Ok(self);
        }
        let merged = merge(contents, self.after, now, self.before)?;
        Ok(Self { before: merged.entry, after: now, overlapped: self.overlapped || merged.conflict.is_some() })
    }

    pub fn then(self, contents: &Contents, next: &Change) -> Result<Self> {
        Ok(Self { after: next.after, ..self.onto(contents, next.before)? })
    }
}

/// What one turn did to one path.
struct Step {
    item: Item,
    undone: bool,
}

/// The changes of a thread's turns as one list, and the paths where the user's edits hide some of them.
pub(super) fn of_thread(store: &Store, contents: &Contents, turns: &[Turn]) -> Result<(Vec<Item>, Vec<RelPath>)> {
    if let [only] = turns {
        return Ok((only.outcome(store)?.items, Vec::new()));
    }
    let mut by_path = BTreeMap::<RelPath, Vec<Step>>::new();
    for turn in turns {
        for item in turn.outcome(store)?.items.iter().flat_map(Item::split) {
            by_path.entry(item.change.path.clone()).or_default().push(Step { item, undone: turn.undone });
        }
    }
    let (mut items, mut overlapped) = (Vec::new(), Vec::new());
    for (path, steps) in by_path {
        let [.., last] = &steps[..] else { continue };
        let mut net = add_up(contents, &steps, last.item.change.after)?;
        if steps.len() > 1 {
            // If the last steps were taken back and had rewritten earlier ones, only the earlier ones fit the file.
            let present = contents.present(&path)?;
            if net.onto(contents, present)?.overlapped {
                net = add_up(contents, &steps, present)?;
            }
        }
        overlapped.extend(net.overlapped.then(|| path.clone()));
        let any = |flag: fn(&Item) -> bool| steps.iter().any(|step| flag(&step.item));
        items.extend((net.before != net.after).then(|| Item {
            change: Change::new(path, net.before, net.after),
            stats: last.item.stats.filter(|_| steps.len() == 1),
            ignored: any(|item| item.ignored),
            may_be_yours: any(|item| item.may_be_yours),
            moved_in: any(|item| item.moved_in),
            committed: !any(|item| !item.committed),
        }));
    }
    Ok((with_renames(contents, items)?, overlapped))
}

/// Leaves out the steps that were taken back before the next one, or before `end`, unless that is all of them.
fn add_up(contents: &Contents, steps: &[Step], mut end: Option<Entry>) -> Result<Net> {
    let mut standing = Vec::new();
    for Step { item: Item { change, .. }, undone } in steps.iter().rev() {
        let stands =
            end == change.after || (end != change.before && (!undone || can_be_taken_back(contents, change, end)?));
        if stands {
            standing.push(change);
            end = change.before;
        }
    }
    let first = standing.pop().unwrap_or(&steps[steps.len() - 1].item.change);
    standing.into_iter().rev().try_fold(Net::of(first), |net, change| net.then(contents, change))
}

fn can_be_taken_back(contents: &Contents, change: &Change, from: Option<Entry>) -> Result<bool> {
    let without = Net::of(change).onto(contents, from)?;
    Ok(!without.overlapped && without.before != from)
}
