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
        history.push((turn.order, turn.outcome(store)?.items));
    }
    for Operation { order, writes, ignored, .. } in store.owned_by(thread_id)? {
        history.push((
            order,
            writes.into_iter().map(|write| Item { ignored: ignored.contains(&write.path), ..write.into() }).collect(),
        ));
    }
    history.sort_by_key(|&(order, _)| order);

    let mut by_path = BTreeMap::<RelPath, (Vec<Item>, Vec<RelPath>)>::new();
    for item in history.iter().flat_map(|(_, items)| items).filter(|item| !item.change.is_folder()) {
        by_path.entry(item.change.path.clone()).or_default().1.extend(item.change.renamed_from.clone());
        for mut step in item.split() {
            (step.change.before, step.change.after) = (as_file(step.change.before), as_file(step.change.after));
            by_path.entry(step.change.path.clone()).or_default().0.push(step);
        }
    }
    let versions = git.versions(contents, head, &by_path.keys().cloned().collect::<Vec<_>>())?;
    let mut shares = Vec::new();
    for ((path, (mut steps, sources)), mut head) in by_path.into_iter().zip(versions) {
        if head.opaque {
            steps.drain(..steps.iter().rposition(|step| step.committed).map_or(0, |last| last + 1));
            head = head.assuming(steps.first().map_or(file_at(contents, &path)?, |step| step.change.before));
        }
        let net = uncommitted(contents, &head, steps.iter().map(|step| &step.change), file_at(contents, &path)?)?;
        shares.push(Share { path, head, steps, sources, net });
    }
    Ok(shares)
}

/// Adds up the steps since the last point at which HEAD had all of them, whoever committed them.
fn uncommitted<'a>(
    contents: &Contents,
    head: &Version,
    steps: impl Iterator<Item = &'a Change>,
    present: Option<Entry>,
) -> Result<Option<Net>> {
    let is_head = |entry| Ok::<_, tercet_protocol::Failure>(head.like(contents, entry)? == entry);
    let mut so_far: Option<Net> = None;
    for step in steps {
        let net = match so_far {
            Some(net) if !is_head(step.before)? => followed_by(contents, net, step)?,
            _ => Net::of(step),
        };
        let committed = head.like(contents, net.after)?;
        let merged = merge(contents, net.before, committed, net.after)?;
        let is_in_head = merged.conflict.is_none() && merged.entry == committed && !net.overlapped;
        so_far = (!is_head(step.after)? && !is_in_head).then_some(net);
    }
    let Some(net) = so_far else { return Ok(None) };
    let net = net.onto(contents, present)?;
    Ok((!is_head(present)? && (net.overlapped || net.before != net.after)).then_some(net))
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
