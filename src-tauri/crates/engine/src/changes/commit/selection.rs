//! What a commit takes, and what it has to leave out.

use std::collections::{BTreeMap, BTreeSet};

use tercet_checkpoints::{Change, Contents, Entry, RelPath, Store, merge};

use super::share::{Share, shares};
use crate::changes::Result;
use crate::changes::git::{Git, Version};
use crate::changes::items::{Item, with_renames};

const OVERLAPS: &str = "the change overlaps uncommitted edits of your own";

pub(super) struct Selection {
    /// The commit that it builds on.
    pub parent: Option<String>,
    pub files: BTreeMap<RelPath, File>,
    /// With the reason for each.
    pub left_out: BTreeMap<RelPath, String>,
    /// The paths in HEAD or the index.
    tracked: BTreeSet<RelPath>,
}

pub(super) struct File {
    /// From HEAD to what is committed.
    pub item: Item,
    pub head: Version,
    /// What the index holds afterwards: the commit, with what the user had staged on top.
    pub staged: Option<Entry>,
    /// Nothing of the user's is in this file, on the disk or in the index.
    pub is_whole: bool,
}

/// The index, as it concerns one path.
struct Staged {
    version: Version,
    is_as_head: bool,
    is_special: bool,
    is_dirty: bool,
}

impl Selection {
    pub fn new(store: &Store, git: &Git, contents: &Contents, thread_id: &str) -> Result<Self> {
        let parent = git.head()?;
        let head = git.tree(parent.as_deref())?;
        let ((index, special), dirty) = (git.index()?, git.dirty()?);
        let shares = shares(store, git, contents, thread_id, &head)?;
        let pending: Vec<_> = shares.iter().filter(|share| share.net.is_some()).collect();
        let paths: Vec<_> = pending.iter().map(|share| share.path.clone()).collect();
        let tracked = head.keys().chain(index.keys()).chain(&special).cloned().collect();
        let mut selection = Self { parent, files: BTreeMap::new(), left_out: BTreeMap::new(), tracked };
        for (share, version) in pending.into_iter().zip(git.versions(contents, &index, &paths)?) {
            let path = &share.path;
            let (is_special, is_dirty) = (special.contains(path), dirty.contains(path));
            let staged = Staged { version, is_as_head: index.get(path) == head.get(path), is_special, is_dirty };
            match select(contents, share, &staged)? {
                Ok(file) => selection.files.extend(file.map(|file| (path.clone(), file))),
                Err(why) => drop(selection.left_out.insert(path.clone(), why.into())),
            }
        }
        selection.keep_swaps_whole();
        selection.keep_renames_whole(contents, &shares)?;
        Ok(selection)
    }

    /// Drops all but the `chosen` paths, which may leave out some of those too.
    pub fn narrow_to(&mut self, chosen: &BTreeSet<&RelPath>) {
        self.files.retain(|path, _| chosen.contains(path));
        self.keep_swaps_whole();
    }

    /// Git makes room for a file by dropping any file above it or inside it, from the commit and from the index.
    fn keep_swaps_whole(&mut self) {
        let stays = |path: &RelPath| self.files.get(path).is_none_or(|file| file.item.change.after.is_some());
        let mut blocked = Vec::new();
        for (path, _) in self.files.iter().filter(|(_, file)| file.item.change.after.is_some()) {
            let above = path.ancestors().filter(|folder| self.tracked.contains(folder));
            let inside = self.tracked.range(path.join(b"")..).take_while(|other| other.starts_with(path)).cloned();
            blocked.extend(above.chain(inside).find(stays).map(|other| (path.clone(), other)));
        }
        for (path, other) in blocked {
            self.leave_out(&path, format!("it takes the place of {other}, which the commit does not remove"));
        }
    }

    /// A file under a new name brings the user's uncommitted lines with it, and half a rename would lose the file.
    fn keep_renames_whole(&mut self, contents: &Contents, shares: &[Share]) -> Result<()> {
        let by_path: BTreeMap<_, _> = shares.iter().map(|share| (&share.path, share)).collect();
        for share in shares.iter().filter(|share| share.head.entry.is_none() && share.net.is_some()) {
            let (mut sources, mut pending) = (BTreeSet::new(), Vec::from_iter(&share.sources));
            let mut carries_own_edits = false;
            while let Some(source) = pending.pop() {
                let Some(source) = by_path.get(source).filter(|_| sources.insert(source)) else { continue };
                let first = source.steps.iter().find(|step| !step.committed).and_then(|step| step.change.before);
                carries_own_edits |= first.is_some() && source.head.like(contents, first)? != first;
                carries_own_edits |= self.left_out.contains_key(&source.path);
                pending.extend(&source.sources);
            }
            if carries_own_edits {
                self.leave_out(&share.path, "it was renamed from a file with uncommitted work of your own".into());
            }
            if self.left_out.contains_key(&share.path) {
                for source in sources {
                    self.leave_out(source, format!("it was renamed to {}, which is left out", share.path));
                }
            }
        }
        Ok(())
    }

    fn leave_out(&mut self, path: &RelPath, why: String) {
        if self.files.remove(path).is_some() {
            self.left_out.insert(path.clone(), why);
        }
    }

    pub fn items(&self, contents: &Contents) -> Result<Vec<Item>> {
        with_renames(contents, self.files.values().map(|file| file.item.clone()).collect())
    }
}

/// The inner error says why the file is left out. `None` means that git would see no change.
fn select(contents: &Contents, share: &Share, staged: &Staged) -> Result<Result<Option<File>, &'static str>> {
    let Some(net) = share.net else { return Ok(Ok(None)) };
    let any = |flag: fn(&Item) -> bool| share.steps.iter().any(flag);
    let is_new = share.head.entry.is_none();
    let mut is_nested = false;
    for folder in share.path.ancestors() {
        is_nested |= contents.present(&folder.join(b".git"))?.is_some();
    }
    let obstacles = [
        (is_nested, "it is inside another repository"),
        (any(|item| item.ignored), "it is ignored"),
        (any(|item| !item.change.is_captured()), "it is too large or cannot be read"),
        (any(|item| item.moved_in && !item.committed), "it was moved here from a place that is not captured"),
        (staged.is_special, "it is unmerged, or git has been told not to look at it"),
        (is_new && !staged.is_dirty, "it is ignored"),
        (net.overlapped, OVERLAPS),
        (is_new && net.before.is_some(), "you have not committed the file that the change was made to"),
    ];
    if let Some((_, why)) = obstacles.into_iter().find(|&(applies, _)| applies) {
        return Ok(Err(why));
    }
    let head = share.head.like(contents, net.before)?;
    let kept = merge(contents, net.before, head, net.after)?;
    if kept.conflict.is_some() {
        return Ok(Err(OVERLAPS));
    }
    let kept = kept.entry;
    if share.head.like(contents, kept)? == kept {
        return Ok(Ok(None));
    }

    let is_clean = head == net.before;
    let in_index = staged.version.like(contents, net.before)?;
    // An agent may have staged its own work, and `git add -N` stages an empty file.
    let is_agents = is_clean && share.steps.iter().any(|step| step.change.after == in_index);
    let is_placeholder = is_new && in_index.is_some_and(|entry| entry.blob.size == 0);
    let staged = if staged.is_as_head || is_agents || is_placeholder {
        kept
    } else {
        let merged = merge(contents, head, in_index, kept)?;
        if merged.conflict.is_some() {
            return Ok(Err("the change overlaps what you have staged"));
        }
        merged.entry
    };
    let may_be_yours = any(|item| item.may_be_yours && !item.committed);
    let item = Item { may_be_yours, ..Change::new(share.path.clone(), share.head.like(contents, kept)?, kept).into() };
    Ok(Ok(Some(File { item, head: share.head, staged, is_whole: is_clean && staged == kept })))
}
