//! A thread's share of the uncommitted changes to each file that it touched.

use std::collections::BTreeMap;

use tercet_checkpoints::{Change, Contents, Entry, RelPath, Store, merge};

use crate::changes::git::{Git, Tree, Version};
use crate::changes::items::Item;
use crate::changes::net::Net;
use crate::changes::records::{Operation, Turn};
use crate::changes::{Result, Worktree};

pub(super) struct Share {
    pub path: RelPath,
    pub head: Version,
    /// What the thread's turns and the undos of them did to it, in order.
    pub steps: Vec<Item>,
    /// Where turns renamed it from.
    pub sources: Vec<RelPath>,
    /// From the file without the thread's uncommitted work to the file as it is. `None` if there is no such work.
    pub net: Option<Net>,
}

impl Share {
    /// Whether the file would differ from HEAD without the thread's work.
    pub fn has_own_edits(&self, contents: &Contents) -> Result<bool> {
        let rest = self.net.map_or_else(|| file_at(contents, &self.path), |net| Ok(net.before))?;
        Ok(self.net.is_some_and(|net| net.overlapped) || self.head.like(contents, rest)? != rest)
    }
}

/// Git knows no folders.
fn as_file(entry: Option<Entry>) -> Option<Entry> {
    entry.filter(|entry| !entry.is_folder())
}

pub(super) fn file_at(contents: &Contents, path: &RelPath) -> Result<Option<Entry>> {
    Ok(as_file(contents.present(path)?))
}

pub(super) fn shares(
    store: &Store,
    git: &Git,
    contents: &Contents,
    thread_id: &str,
    head: &Tree,
) -> Result<Vec<Share>> {
    let mut history = Vec::new();
    for turn in store.owned_by::<Turn>(thread_id)?.iter().filter(|turn| !turn.swept) {
        history.push((turn.order, false, turn.outcome(store)?.items));
    }
    for Operation { order, writes, ignored, .. } in store.owned_by(thread_id)? {
        history.push((
            order,
            true,
            writes.into_iter().map(|write| Item { ignored: ignored.contains(&write.path), ..write.into() }).collect(),
        ));
    }
    history.sort_by_key(|&(order, ..)| order);

    let mut by_path = BTreeMap::<RelPath, (Vec<(Item, bool)>, Vec<RelPath>)>::new();
    let items = history.iter().flat_map(|(_, is_undo, items)| items.iter().map(|item| (item, *is_undo)));
    for (item, is_undo) in items.filter(|(item, _)| !item.change.is_folder()) {
        by_path.entry(item.change.path.clone()).or_default().1.extend(item.change.renamed_from.clone());
        for mut step in item.split() {
            (step.change.before, step.change.after) = (as_file(step.change.before), as_file(step.change.after));
            by_path.entry(step.change.path.clone()).or_default().0.push((step, is_undo));
        }
    }
    let versions = git.versions(contents, head, &by_path.keys().cloned().collect::<Vec<_>>())?;
    let mut shares = Vec::new();
    for ((path, (mut steps, sources)), mut head) in by_path.into_iter().zip(versions) {
        if head.opaque {
            steps.drain(..steps.iter().rposition(|(step, _)| step.committed).map_or(0, |last| last + 1));
            head = head.assuming(steps.first().map_or(file_at(contents, &path)?, |(step, _)| step.change.before));
        }
        let net = uncommitted(contents, &head, &steps, file_at(contents, &path)?)?;
        shares.push(Share { path, head, steps: steps.into_iter().map(|(step, _)| step).collect(), sources, net });
    }
    Ok(shares)
}

/// Adds up the steps since the last point at which HEAD had all of them, whoever committed them. Each step comes
/// with whether it is an undo.
fn uncommitted(
    contents: &Contents,
    head: &Version,
    steps: &[(Item, bool)],
    present: Option<Entry>,
) -> Result<Option<Net>> {
    let is_head = |entry| Ok::<_, tercet_protocol::Failure>(head.like(contents, entry)? == entry);
    let (mut so_far, mut in_head) = (None::<Net>, Vec::new());
    for (step, is_undo) in steps {
        let mut step = step.change.clone();
        if is_head(step.before)? {
            in_head.extend(so_far.take());
        }
        if *is_undo {
            if in_head.iter().any(|earlier| earlier.before.is_some() && earlier.before == step.after) {
                so_far = None;
                continue;
            }
            step.after = keeping(contents, &in_head, &step)?;
        }
        let net = so_far.take().map_or(Ok(Net::of(&step)), |net| followed_by(contents, net, &step))?;
        let committed = head.like(contents, net.after)?;
        let merged = merge(contents, net.before, committed, net.after)?;
        let is_in_head = merged.conflict.is_none() && merged.entry == committed && !net.overlapped;
        if is_in_head || is_head(step.after)? {
            in_head.push(net);
        } else {
            so_far = Some(net);
        }
    }
    let Some(net) = so_far else { return Ok(None) };
    let net = net.onto(contents, present)?;
    Ok((!is_head(present)? && (net.overlapped || net.before != net.after)).then_some(net))
}

/// What an undo would have left had it spared the work that HEAD has. Such work may have removed the user's uncommitted
/// lines, so what undoing it brings back is the user's, and never the thread's.
fn keeping(contents: &Contents, in_head: &[Net], undo: &Change) -> Result<Option<Entry>> {
    let mut after = undo.after;
    for work in in_head {
        let with_work = |file| merge(contents, work.before, file, work.after);
        let (earlier, later) = (with_work(undo.before)?, with_work(after)?);
        if earlier.conflict.is_none() && earlier.entry == undo.before {
            after = if later.conflict.is_none() { later.entry } else { undo.before };
        }
    }
    Ok(after)
}

/// The user may yet take back an edit that overlaps the work so far. So a step that does not build on that edit is
/// added as if the edit had not been made, and only the file as it is now decides whether it is in the way.
fn followed_by(contents: &Contents, net: Net, step: &Change) -> Result<Net> {
    let with_edit = net.then(contents, step)?;
    if !with_edit.overlapped {
        return Ok(with_edit);
    }
    let without_edit = merge(contents, step.before, net.after, step.after)?;
    Ok(if without_edit.conflict.is_none() { Net { after: without_edit.entry, ..net } } else { with_edit })
}

impl Worktree {
    /// How many files hold uncommitted changes that are not this thread's.
    pub fn own_edits(&self, thread_id: &str) -> Result<u32> {
        self.with_store(|store| {
            let (git, contents) = (Git::open(self)?, self.contents(store));
            let mut dirty = git.dirty()?;
            for share in shares(store, &git, &contents, thread_id, &git.tree(git.head()?.as_deref())?)? {
                if !share.has_own_edits(&contents)? {
                    dirty.remove(&share.path);
                }
            }
            Ok(dirty.len() as u32)
        })
    }
}
