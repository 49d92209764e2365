//! Changes as git sees them: since a commit, or in one.

use std::collections::{BTreeMap, BTreeSet};

use tercet_checkpoints::{Change, Contents, Entry, Kind, RelPath};

use super::{Git, Tree, records};
use crate::changes::Result;
use crate::changes::items::{Item, with_renames};

const STATUS: [&str; 6] =
    ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"];

impl Git<'_> {
    /// The project's paths that are staged, modified or untracked.
    pub fn dirty(&self) -> Result<BTreeSet<RelPath>> {
        Ok(status_rows(&self.list(&STATUS)?).filter_map(|(_, path)| self.inner(path)).collect())
    }

    /// All that `git add` could take, from the top of the repository. That includes where its submodules stand.
    pub fn dirty_anywhere(&self) -> Result<BTreeSet<RelPath>> {
        let status = self.run(STATUS.into_iter().chain(["--ignore-submodules=dirty"]), b"")?;
        let paths = records(&status).filter_map(|row| row.get(3..));
        Ok(paths.map(|path| RelPath::from_bytes(path.strip_suffix(b"/").unwrap_or(path))).collect())
    }

    /// From a commit to the files as they are now, untracked ones included. Only what git sees on the disk is read
    /// from there: a file that was removed from the index and is ignored now counts as deleted.
    pub fn changes_since(&self, contents: &Contents, commit: Option<&str>) -> Result<Vec<Item>> {
        let (tree, head, status) = (self.tree(commit)?, self.head()?, self.list(&STATUS)?);
        let mut on_disk = BTreeMap::<RelPath, bool>::new();
        for (code, path) in status_rows(&status).filter_map(|(code, path)| Some((code, self.inner(path)?))) {
            *on_disk.entry(path).or_default() |= code != b"D ";
        }
        let private = self.worktree.folder.private.as_ref().filter(|private| !private.is_root());
        on_disk.retain(|path, _| !private.is_some_and(|private| path.starts_with(private)));
        let paths: Vec<_> = on_disk.keys().cloned().collect();
        let exposed = self.worktree.exposed_paths()?;
        let mut items = Vec::new();
        for (path, version) in paths.iter().zip(self.versions(contents, &tree, &paths)?) {
            let present = if on_disk[path] { contents.present(path)?.filter(|entry| !entry.is_folder()) } else { None };
            let sides = [version.like(contents, present)?, present];
            // What a filter keeps out of the repository, such as a secret in the clear, is not shown either.
            let hidden = |entry: Entry| if version.opaque { Entry { kind: Kind::Unreadable, ..entry } } else { entry };
            let [before, after] = sides.map(|side| side.map(hidden));
            let was_ignored = exposed.contains(path) || path.ancestors().any(|folder| exposed.contains(&folder));
            let item =
                Item { ignored: before.is_none() && was_ignored, ..Change::new(path.clone(), before, after).into() };
            items.extend((before != after).then_some(item));
        }
        if commit != head.as_deref() {
            items.extend(
                self.between(contents, &tree, &self.tree(head.as_deref())?, |path| !on_disk.contains_key(path))?,
            );
        }
        with_renames(contents, items)
    }

    /// From a commit's first parent to the commit.
    pub fn changes_in(&self, contents: &Contents, commit: &str) -> Result<Vec<Item>> {
        let (old, new) = (self.tree(self.commit_id(&format!("{commit}^"))?.as_deref())?, self.tree(Some(commit))?);
        with_renames(contents, self.between(contents, &old, &new, |_| true)?)
    }

    fn between(
        &self,
        contents: &Contents,
        old: &Tree,
        new: &Tree,
        is_wanted: impl Fn(&RelPath) -> bool,
    ) -> Result<Vec<Item>> {
        let differing = old.keys().chain(new.keys()).filter(|path| old.get(path) != new.get(path) && is_wanted(path));
        let paths: Vec<_> = differing.collect::<BTreeSet<_>>().into_iter().cloned().collect();
        let sides = self.entries(contents, old, &paths)?.into_iter().zip(self.entries(contents, new, &paths)?);
        Ok(paths
            .into_iter()
            .zip(sides)
            .map(|(path, (before, after))| Change::new(path, before, after).into())
            .collect())
    }
}

/// Each path with its two letters. A repository inside the working tree is listed as a folder, and left out.
fn status_rows(output: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    records(output).filter_map(|row| row.get(..2).zip(row.get(3..))).filter(|(_, path)| !path.ends_with(b"/"))
}
