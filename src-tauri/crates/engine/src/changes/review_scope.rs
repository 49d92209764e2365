//! The changes that reviewers are given.

use tercet_checkpoints::{Change, Contents, Folder, RelPath, Store, Text, path_from_bytes};
use tercet_protocol::{ChangeScope, Failure, FailureCode, FileChange, ReviewScope};

use super::git::{Git, user_ignore_file};
use super::items::Item;
use super::{Result, Worktree};
use crate::text::count;

const MAX_NAMED_FILES: usize = 10_000;
const USUAL_BASES: [&str; 4] = ["main", "master", "trunk", "develop"];

#[derive(Debug)]
pub struct ScopePatch {
    /// Such as "retry-backoff against main".
    pub label: String,
    /// The working tree holds what is under review, so an author can work on it.
    pub checked_out: bool,
    /// Each with its patch.
    pub files: Vec<(FileChange, String)>,
    pub ignored: Vec<String>,
}

impl Worktree {
    pub fn review_patch(&self, scope: &ReviewScope) -> Result<ScopePatch> {
        let contents = Contents::new(&self.folder.root, None);
        match scope {
            ReviewScope::Uncommitted => {
                let git = Git::open(self)?;
                let items = git.changes_since(&contents, git.head()?.as_deref())?;
                scope_patch(&contents, "uncommitted changes".into(), true, &items)
            }
            ReviewScope::Branch { base } => {
                let git = Git::open(self)?;
                let items = git.changes_since(&contents, Some(&merge_base(&git, base)?))?;
                scope_patch(
                    &contents,
                    format!("{} against {base}", git.branch()?.as_deref().unwrap_or("HEAD")),
                    true,
                    &items,
                )
            }
            ReviewScope::Commit { commit } => {
                let git = Git::open(self)?;
                let id = known_commit(&git, commit)?;
                let label = format!("commit {}", id.get(..7).unwrap_or(&id));
                scope_patch(&contents, label, git.head()?.as_ref() == Some(&id), &git.changes_in(&contents, &id)?)
            }
            ReviewScope::Turn { turn_id } => self.with_store(|store| {
                let view = self.view(store, &ChangeScope::Turn { turn_id: turn_id.clone() })?.readable()?;
                let turn = &view.turns[0];
                scope_patch(&view.contents, format!("{}'s turn", turn.reference.agent), !turn.undone, &view.items)
            }),
            ReviewScope::Attempt { attempt_id } => self.with_store(|store| {
                let label = format!("the attempt by {}", self.look_at_copy(store, attempt_id)?.attempt.choice);
                let view = self.view(store, &ChangeScope::Attempt { attempt_id: attempt_id.clone() })?;
                scope_patch(&view.contents, label, false, &view.items)
            }),
            ReviewScope::Paths { paths } => {
                let label = if let [only] = &paths[..] { only.clone() } else { count(paths.len(), "path") };
                scope_patch(&contents, label, true, &self.whole_files(&contents, paths)?)
            }
        }
    }

    /// Local branches other than the one checked out, the likeliest base first.
    pub fn bases(&self) -> Result<Vec<String>> {
        if !self.is_git() {
            return Ok(Vec::new());
        }
        let git = Git::open(self)?;
        let names =
            git.run(["for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", "refs/heads"], b"")?;
        let current = git.branch()?;
        let mut names: Vec<_> = String::from_utf8_lossy(&names).lines().map(str::to_owned).collect();
        names.retain(|name| Some(name) != current.as_ref());
        names.sort_by_key(|name| USUAL_BASES.iter().position(|usual| usual == name).unwrap_or(USUAL_BASES.len()));
        Ok(names)
    }

    /// How many lines a file has as reviewed, or had, if the scope deletes it. `None` if there is no such file.
    pub fn scope_lines(&self, scope: &ReviewScope, path: &str) -> Option<u32> {
        let contents = Contents::new(&self.folder.root, None);
        let in_commit = |name: &str| {
            let git = Git::open(self).ok()?;
            let tree = git.tree(Some(&git.commit_id(name).ok()??)).ok()?;
            contents.bytes(Some(git.entries(&contents, &tree, &[path.into()]).ok()?.pop()??)).ok()
        };
        let in_turn = |store: &Store, turn_id: &str| {
            let view = self.view(store, &ChangeScope::Turn { turn_id: turn_id.into() })?;
            Ok(view.find(path).and_then(|item| view.contents.bytes(item.change.after.or(item.change.before)).ok()))
        };
        let present = || self.read_present(path).ok();
        let bytes = match scope {
            ReviewScope::Uncommitted => present().or_else(|| in_commit("HEAD")),
            ReviewScope::Branch { base } => {
                present().or_else(|| in_commit(&merge_base(&Git::open(self).ok()?, base).ok()?))
            }
            ReviewScope::Commit { commit } => in_commit(commit).or_else(|| in_commit(&format!("{commit}^"))),
            ReviewScope::Turn { turn_id } => self.if_stored(|store| in_turn(store, turn_id)).ok()?.or_else(present),
            ReviewScope::Attempt { attempt_id } => {
                self.if_stored(|store| self.read_in_attempt(store, attempt_id, path)).ok()?
            }
            ReviewScope::Paths { .. } => present(),
        }?;
        Some(Text::new(&bytes).map_or(0, |text| text.lines.len() as u32))
    }

    /// Each file as if it had just been added.
    fn whole_files(&self, contents: &Contents, named: &[String]) -> Result<Vec<Item>> {
        let named: Vec<RelPath> = named.iter().map(|path| self.inside(&self.resolve(path)?)).collect::<Result<_>>()?;
        let user_rules = user_ignore_file(self).map(|file| path_from_bytes(file.as_bytes()));
        let files = Folder { user_rules, ..self.folder.clone() }.files_at(&named, MAX_NAMED_FILES)?;
        if files.len() > MAX_NAMED_FILES {
            return Err(Failure::bad_input(
                format!("Those paths hold over {MAX_NAMED_FILES} files."),
                "Name a smaller part.",
            ));
        }
        let item = |(path, ignored): (RelPath, bool)| {
            let entry = if ignored { None } else { contents.present(&path)? };
            Ok(Item { ignored, ..Change::new(path, None, entry).into() })
        };
        files.into_iter().map(item).collect()
    }
}

fn scope_patch(contents: &Contents, label: String, checked_out: bool, items: &[Item]) -> Result<ScopePatch> {
    let mut patch = ScopePatch { label, checked_out, files: Vec::new(), ignored: Vec::new() };
    for item in items.iter().filter(|item| !item.change.is_folder()) {
        if item.ignored {
            patch.ignored.push(item.change.path.to_string());
            continue;
        }
        let mut text = item.readable_patch(contents)?;
        if text.is_empty() {
            text = format!("{:?} changed in a way that a patch cannot show.\n", item.change.path);
        }
        patch.files.push((item.describe(contents)?, text));
    }
    Ok(patch)
}

fn known_commit(git: &Git, name: &str) -> Result<String> {
    git.commit_id(name)?.ok_or_else(|| {
        let hint = "Name a branch, tag or commit of this repository, or review the uncommitted changes.";
        Failure::bad_input(format!("Git knows no commit called {name:?}."), hint)
    })
}

fn merge_base(git: &Git, base: &str) -> Result<String> {
    let id = known_commit(git, base)?;
    let shared = git.head()?.map(|head| git.ask(&["merge-base", &id, &head])).transpose()?.flatten();
    shared.ok_or_else(|| {
        let message = format!("What is checked out shares no history with {base}.");
        Failure::new(FailureCode::Git, message, "Choose another base, or review the uncommitted changes.")
    })
}
