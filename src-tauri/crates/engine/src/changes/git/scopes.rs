//! Changes as git sees them: since a commit, or in one.

use std::collections::BTreeSet;

use tercet_checkpoints::{Change, Contents, Entry, Kind, RelPath};

use super::{Git, Tree, records};
use crate::changes::Result;
use crate::changes::items::{Item, with_renames};

const STATUS: [&str; 6] =
    ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"];

impl Git<'_> {
    /// The project's paths that are staged, modified or untracked.
    pub fn dirty(&self) -> Result<BTreeSet<RelPath>> {
        Ok(status_paths(&self.list(&STATUS)?).filter_map(|path| self.inner(path)).collect())
    }

    /// The same for the whole repository, from its top.
    pub fn dirty_anywhere(&self) -> Result<BTreeSet<RelPath>> {
        Ok(status_paths(&self.run(STATUS, b"")?).map(RelPath::from_bytes).collect())
    }

    /// From a commit to the files as they are now, untracked ones included.
    pub fn changes_since(&self, contents: &Contents, commit: Option<&str>) -> Result<Vec<Item>> {
        let (tree, head) = (self.tree(commit)?, self.head()?);
        let mut paths = self.dirty()?;
        if commit != head.as_deref() {
            paths.extend(differing(&tree, &self.tree(head.as_deref())?));
        }
        let private = self.worktree.folder.private.as_ref().filter(|private| !private.is_root());
        let paths: Vec<_> =
            paths.into_iter().filter(|path| !private.is_some_and(|private| path.starts_with(private))).collect();
        let mut items = Vec::new();
        for (path, version) in paths.iter().zip(self.versions(contents, &tree, &paths)?) {
            let present = contents.present(path)?.filter(|entry| !entry.is_folder());
            let sides = [version.like(contents, present)?, present];
            // What a filter keeps out of the repository, such as a secret in the clear, is not shown either.
            let hidden = |entry: Entry| if version.opaque { Entry { kind: Kind::Unreadable, ..entry } } else { entry };
            let [before, after] = sides.map(|side| side.map(hidden));
            items.extend((before != after).then(|| Change::new(path.clone(), before, after).into()));
        }
        with_renames(contents, items)
    }

    /// From a commit's first parent to the commit.
    pub fn changes_in(&self, contents: &Contents, commit: &str) -> Result<Vec<Item>> {
        let (old, new) = (self.tree(self.commit_id(&format!("{commit}^"))?.as_deref())?, self.tree(Some(commit))?);
        let paths: Vec<_> = differing(&old, &new).into_iter().collect();
        let sides = self.entries(contents, &old, &paths)?.into_iter().zip(self.entries(contents, &new, &paths)?);
        let changes =
            paths.into_iter().zip(sides).map(|(path, (before, after))| Change::new(path, before, after).into());
        with_renames(contents, changes.collect())
    }
}

/// A repository inside the working tree is listed as a folder, and left out.
fn status_paths(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    records(output).filter_map(|row| row.get(3..)).filter(|path| !path.ends_with(b"/"))
}

fn differing(old: &Tree, new: &Tree) -> BTreeSet<RelPath> {
    old.keys().chain(new.keys()).filter(|path| old.get(path) != new.get(path)).cloned().collect()
}
