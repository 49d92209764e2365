//! A thread's share of the uncommitted changes to each file that it touched.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::Vacant;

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

#[derive(Clone)]
enum Source {
    /// With the commit that it began on.
    Turn(Option<String>),
    Undo,
}

/// Work that HEAD has, and where its first step came from.
type Settled<'a> = (Net, &'a Source);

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
        history.push((turn.order, Source::Turn(turn.head.clone()), turn.outcome(store)?.items));
    }
    for Operation { order, writes, ignored, .. } in store.owned_by(thread_id)? {
        history.push((
            order,
            Source::Undo,
            writes.into_iter().map(|write| Item { ignored: ignored.contains(&write.path), ..write.into() }).collect(),
        ));
    }
    history.sort_by_key(|&(order, ..)| order);

    let mut by_path = BTreeMap::<RelPath, (Vec<(Item, &Source)>, Vec<RelPath>)>::new();
    let items = history.iter().flat_map(|(_, source, items)| items.iter().map(move |item| (item, source)));
    for (item, source) in items.filter(|(item, _)| !item.change.is_folder()) {
        by_path.entry(item.change.path.clone()).or_default().1.extend(item.change.renamed_from.clone());
        for mut step in item.split() {
            (step.change.before, step.change.after) = (as_file(step.change.before), as_file(step.change.after));
            by_path.entry(step.change.path.clone()).or_default().0.push((step, source));
        }
    }
    let paths: Vec<_> = by_path.keys().cloned().collect();
    let (mut shares, mut past) = (Vec::new(), BTreeMap::new());
    let versions = git.versions(contents, head, &paths)?.into_iter().enumerate();
    for ((path, (mut steps, sources)), (place, mut head)) in by_path.into_iter().zip(versions) {
        let mut version_in = |commit: &Option<String>| {
            if let Vacant(slot) = past.entry(commit.clone()) {
                // Git may have collected the commit since.
                let known = commit.as_ref().map_or(Ok(None), |id| git.commit_id(id))?;
                slot.insert(git.versions(contents, &git.tree(known.as_deref())?, &paths)?);
            }
            Ok(past[commit][place])
        };
        if head.opaque {
            steps.drain(..steps.iter().rposition(|(step, _)| step.committed).map_or(0, |last| last + 1));
            head = head.assuming(steps.first().map_or(file_at(contents, &path)?, |(step, _)| step.change.before));
        }
        let net = uncommitted(contents, &head, &steps, file_at(contents, &path)?, &mut version_in)?;
        shares.push(Share { path, head, steps: steps.into_iter().map(|(step, _)| step).collect(), sources, net });
    }
    Ok(shares)
}

/// Adds up the steps since the last point at which HEAD had all of them, whoever committed them.
fn uncommitted(
    contents: &Contents,
    head: &Version,
    steps: &[(Item, &Source)],
    present: Option<Entry>,
    version_in: &mut impl FnMut(&Option<String>) -> Result<Version>,
) -> Result<Option<Net>> {
    let is_head = |entry| Ok::<_, tercet_protocol::Failure>(head.like(contents, entry)? == entry);
    let (mut so_far, mut in_head) = (None::<Settled>, Vec::<Settled>::new());
    for (step, source) in steps {
        let mut step = step.change.clone();
        if is_head(step.before)? {
            in_head.extend(so_far.take());
        }
        if let Source::Undo = source {
            if in_head.iter().any(|(earlier, _)| earlier.before.is_some() && earlier.before == step.after) {
                so_far = None;
                continue;
            }
            for (work, _) in &in_head {
                step.after = keeping(contents, work, &step)?;
            }
        } else {
            for (work, source) in &in_head {
                if let Source::Turn(commit) = source
                    && keeping(contents, work, &step)? != step.after
                {
                    step.after = keeping(contents, &removal_in(contents, work, &version_in(commit)?)?, &step)?;
                }
            }
        }
        let (net, source) = match so_far.take() {
            Some((net, first)) => (followed_by(contents, net, &step)?, first),
            None => (Net::of(&step), *source),
        };
        let committed = head.like(contents, net.after)?;
        let merged = merge(contents, net.before, committed, net.after)?;
        let is_in_head = merged.conflict.is_none() && merged.entry == committed && !net.overlapped;
        if is_in_head || is_head(step.after)? {
            in_head.push((net, source));
        } else {
            so_far = Some((net, source));
        }
    }
    let Some((net, _)) = so_far else { return Ok(None) };
    let net = net.onto(contents, present)?;
    Ok((!is_head(present)? && (net.overlapped || net.before != net.after)).then_some(net))
}

/// What a step would have left had it spared `work`, which HEAD has. Such work may have removed the user's uncommitted
/// lines, and what brings those back is never the thread's.
fn keeping(contents: &Contents, work: &Net, step: &Change) -> Result<Option<Entry>> {
    let with_work = |file| merge(contents, work.before, file, work.after);
    let (earlier, later) = (with_work(step.before)?, with_work(step.after)?);
    Ok(match (earlier.conflict.is_none() && earlier.entry == step.before, later.conflict) {
        (false, _) => step.after,
        (true, None) => later.entry,
        (true, Some(_)) => step.before,
    })
}

/// The part of `work` that only took away what was uncommitted on top of `start`, as `git stash` does.
fn removal_in(contents: &Contents, work: &Net, start: &Version) -> Result<Net> {
    let spared = merge(contents, start.like(contents, work.before)?, work.after, work.before)?;
    Ok(Net { before: if start.opaque { work.after } else { spared.entry }, ..*work })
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
