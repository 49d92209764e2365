//! Commits what a thread changed and the user kept, and nothing else.

mod hooks;
mod record;
mod selection;
mod share;

use std::collections::BTreeSet;

use selection::Selection;
use tercet_checkpoints::{RelPath, Store};
use tercet_protocol::{ChangeKind, CommitPlan, Failure, FailureCode, FileChange};
use tokio_util::sync::CancellationToken;

use super::git::Git;
use super::items::Item;
use super::records::{Outcome, Turn};
use super::view::swept_turns;
use super::{Result, Worktree};
use crate::secrets::is_secret_file;
use crate::text::count;

impl Worktree {
    pub fn preview_commit(&self, thread_id: &str) -> Result<CommitPlan> {
        self.recover()?;
        self.with_store(|store| {
            let (git, contents) = (Git::open(self)?, self.contents(store));
            record::check_idle(&git)?;
            let selection = Selection::new(store, &git, &contents, thread_id)?;
            let files: Vec<_> =
                selection.items(&contents)?.iter().map(|item| item.describe(&contents)).collect::<Result<_>>()?;
            let mut left_out: Vec<_> = selection.left_out.iter().map(|(path, why)| format!("{path}: {why}.")).collect();
            let swept = store.owned_by::<Turn>(thread_id)?.iter().filter(|turn| turn.swept).count();
            left_out.extend((swept > 0).then(|| swept_turns(swept)));
            Ok(CommitPlan { message: plain_message(&files), files, left_out })
        })
    }

    /// What `commit` would take, for an agent to describe.
    pub fn commit_patch(&self, thread_id: &str) -> Result<String> {
        self.with_store(|store| {
            let contents = self.contents(store);
            let selection = Selection::new(store, &Git::open(self)?, &contents, thread_id)?;
            let mut items = selection.items(&contents)?;
            items.retain(|item| !item.paths().any(|path| is_secret_file(&path.to_string())));
            items.iter().map(|item| item.readable_patch(&contents)).collect()
        })
    }

    /// Uses the user's hooks, filters, identity and signing, which `stop` ends. Returns the new commit's short id.
    pub fn commit(&self, thread_id: &str, message: &str, skip: &[String], stop: &CancellationToken) -> Result<String> {
        if message.trim().is_empty() {
            return Err(Failure::bad_input("The commit message is empty.", "Say what the commit does."));
        }
        self.with_store(|store| {
            let _lock = self.lock_now(store, "a commit is being made")?;
            let (git, contents) = (Git::open(self)?, self.contents(store));
            record::check_idle(&git)?;
            let previewed = Selection::new(store, &git, &contents, thread_id)?;
            let skip: BTreeSet<RelPath> = skip.iter().map(|path| path.as_str().into()).collect();
            let mut items = previewed.items(&contents)?;
            items.retain(|item| !item.paths().any(|path| skip.contains(path)));
            let chosen: BTreeSet<_> = items.iter().flat_map(Item::paths).collect();

            // Only now may filters run, which tell whether a filtered file holds work of the user's own.
            let git = git.unbound();
            let has_filters = previewed.files.values().any(|file| file.head.opaque);
            let mut selection =
                if has_filters { Selection::new(store, &git, &contents, thread_id)? } else { previewed };
            selection.narrow_to(&chosen);
            if let Some((path, why)) = selection.left_out.iter().find(|(path, _)| chosen.contains(path)) {
                let message = format!("{path} cannot be committed: {why}.");
                return Err(Failure::new(FailureCode::Git, message, "Leave it out, and commit it with git."));
            }
            if selection.files.is_empty() {
                let hint = "This thread's changes are reverted, committed already, or left out.";
                return Err(Failure::bad_input("There is nothing to commit.", hint));
            }
            let short_id = record::commit(&git, &contents, &selection, message, &self.data_dir, stop)?;
            // The commit stands, whatever becomes of its marks in the pane.
            if let Err(failure) = mark_committed(store, thread_id, &selection) {
                tracing::warn!(%failure, "a commit was not noted");
            }
            self.changed(thread_id);
            Ok(short_id)
        })
    }
}

fn mark_committed(store: &Store, thread_id: &str, selection: &Selection) -> Result<()> {
    store.write(|| {
        for mut outcome in store.owned_by::<Outcome>(thread_id)? {
            outcome.items.iter_mut().for_each(|item| item.committed |= selection.files.contains_key(&item.change.path));
            store.save(&outcome)?;
        }
        Ok(())
    })
}

fn plain_message(files: &[FileChange]) -> String {
    match files {
        [] => String::new(),
        [FileChange { path, renamed_from: Some(old), .. }] => format!("Rename {old} to {path}"),
        [FileChange { path, kind: ChangeKind::Added, .. }] => format!("Add {path}"),
        [FileChange { path, kind: ChangeKind::Deleted, .. }] => format!("Remove {path}"),
        [FileChange { path, .. }] => format!("Update {path}"),
        _ => format!("Update {}", count(files.len(), "file")),
    }
}
