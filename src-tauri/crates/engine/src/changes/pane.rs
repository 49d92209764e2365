//! The Changes pane's requests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tercet_checkpoints::{Contents, PatchStyle, Record, RelPath, Store, Text, file_diff, path_from_bytes, write_patch};
use tercet_protocol::{
    ChangeScope, ChangeSummary, Changes, Failure, FileChange, FileDiff, KeepState, TurnId, WritingTurn,
};

use super::items::listed;
use super::records::{Comment, Kept, Operation, Turn};
use super::view::{file_id, gone};
use super::{Result, Worktree};

impl Worktree {
    /// While a turn is working, this looks at the folder anew, and `diffs` shows what it saw.
    pub fn changes(&self, thread_id: &str, scope: &ChangeScope) -> Result<Changes> {
        self.recover()?;
        self.with_store(|store| {
            let open = store.newest::<Turn>()?.filter(|turn| turn.open.is_some());
            self.refresh(store, scope)?;
            let view = self.view(store, scope)?;
            let file = |item| Ok(FileChange { state: view.state(item)?, ..item.describe(&view.contents)? });
            let files = listed(&view.items).map(file).collect::<Result<_>>()?;
            let writing_turn = |Turn { reference, files, undone, .. }| WritingTurn {
                turn_id: reference.turn_id,
                agent: reference.agent,
                files,
                undone,
            };
            Ok(Changes {
                live: view.is_live() || (open.is_some() && *scope == ChangeScope::Uncommitted),
                summary: ChangeSummary { files, unrestorable: view.unrestorable },
                turns: store.owned_by(thread_id)?.into_iter().map(writing_turn).collect(),
                comments: store.owned_by::<Comment>(thread_id)?.into_iter().map(|saved| saved.comment).collect(),
                redo: Operation::next_to_redo(store)?.map(|operation| operation.label()),
            })
        })
    }

    /// A path that is no longer among the changes gets no diff.
    pub fn diffs(&self, scope: &ChangeScope, paths: &[String], ignore_whitespace: bool) -> Result<Vec<FileDiff>> {
        self.with_store(|store| {
            let view = self.view(store, scope)?.readable()?;
            let mut diffs = Vec::new();
            for item in paths.iter().filter_map(|path| view.find(path)) {
                let mut diff = file_diff(&view.contents, &item.change, ignore_whitespace)?;
                let whole = view.state(item)?;
                let each = if whole == KeepState::Mixed { view.hunk_states(item)? } else { Default::default() };
                diff.hunks.iter_mut().for_each(|hunk| hunk.state = each.get(&hunk.id).copied().unwrap_or(whole));
                diffs.push(diff);
            }
            Ok(diffs)
        })
    }

    /// Counted from 1. A file that the scope did not change is read as it is now.
    pub fn lines(&self, scope: Option<&ChangeScope>, path: &str, first: u32, last: u32) -> Result<Vec<String>> {
        let in_scope = |store: &Store| match scope {
            None | Some(ChangeScope::Uncommitted) => Ok(None),
            Some(ChangeScope::Attempt { attempt_id }) => {
                self.read_in_attempt(store, attempt_id, path)?.ok_or_else(|| gone(path)).map(Some)
            }
            Some(scope) => {
                let view = self.view(store, scope)?.readable()?;
                Ok(view.find(path).map(|item| view.contents.bytes(item.change.after)).transpose()?)
            }
        };
        let bytes = self.if_stored(in_scope)?.map_or_else(|| self.read_present(path), Ok)?;
        let text = Text::new(&bytes).ok_or_else(|| {
            Failure::bad_input(format!("{path} is binary or too large to show."), "Open it in your editor.")
        })?;
        Ok((first.saturating_sub(1) as usize..text.lines.len().min(last as usize)).map(|at| text.show(at)).collect())
    }

    pub(super) fn read_present(&self, path: &str) -> Result<Rc<Vec<u8>>> {
        let (contents, inside) = (Contents::new(&self.folder.root, None), self.inside(&self.resolve(path)?)?);
        let file = contents.present(&inside)?.filter(|entry| entry.kind.has_contents());
        let unreadable =
            || Failure::bad_input(format!("{path} is not a file that can be shown."), "Open it in your editor.");
        Ok(contents.read(file.ok_or_else(unreadable)?.blob)?)
    }

    /// The real place of something in the project. A path that leaves it, also through a link, is refused.
    pub fn resolve(&self, path: &str) -> Result<PathBuf> {
        let named = self.folder.root.join(path_from_bytes(RelPath::from(path).as_bytes()));
        let real = dunce::canonicalize(named).map_err(|error| {
            Failure::bad_input(format!("{path} cannot be found in this project: {error}."), "Check the path.")
        })?;
        self.inside(&real).map(|_| real)
    }

    pub(super) fn inside(&self, real: &Path) -> Result<RelPath> {
        real.strip_prefix(&self.folder.root).ok().and_then(RelPath::from_path).ok_or_else(|| {
            Failure::bad_input(format!("{} is outside this project.", real.display()), "Name a path inside it.")
        })
    }

    pub fn keep(&self, scope: &ChangeScope, path: &str, hunk: Option<u32>, kept: bool) -> Result<()> {
        self.with_store(|store| {
            let view = self.view(store, scope)?.decidable()?;
            let item = view.find(path).ok_or_else(|| gone(path))?;
            let mut ids: BTreeSet<_> = view.hunk_states(item)?.into_keys().collect();
            if let Some(hunk) = hunk {
                ids = [ids.take(&hunk).ok_or_else(|| gone("That hunk"))?].into();
            }
            ids.extend((hunk.is_none() || !kept).then(|| file_id(item)));
            let mut marks = Kept { thread_id: view.thread_id.clone(), path: item.change.path.clone(), ids };
            store.write(|| {
                let earlier = store.get::<Kept>(&marks.key())?.map(|marks| marks.ids);
                let earlier = earlier.unwrap_or_default();
                marks.ids = if kept { &earlier | &marks.ids } else { &earlier - &marks.ids };
                store.save(&marks)
            })?;
            self.changed_in(store, &view.thread_id)
        })
    }

    /// A patch that `git apply` accepts, without ignored files.
    pub fn patch(&self, scope: &ChangeScope) -> Result<Vec<u8>> {
        self.recover()?;
        self.with_store(|store| {
            self.refresh(store, scope)?;
            let view = self.view(store, scope)?.readable()?;
            let (style, mut patch) = (PatchStyle::exact(self.folder.repository().as_ref()), Vec::new());
            for item in view.items.iter().filter(|item| !item.ignored) {
                write_patch(&view.contents, &item.change, &style, &mut patch)?;
            }
            Ok(patch)
        })
    }

    pub fn undone_turns(&self, thread_id: &str) -> Result<Vec<TurnId>> {
        self.if_stored(|store| {
            let turns = store.owned_by::<Turn>(thread_id)?.into_iter();
            Ok(turns.filter(|turn| turn.undone).map(|turn| turn.reference.turn_id).collect())
        })
    }

    /// The files in which any of the thread's changes stands reverted.
    pub fn reverted_paths(&self, thread_id: &str) -> Result<Vec<String>> {
        self.if_stored(|store| {
            let view = self.view(store, &ChangeScope::Thread { thread_id: thread_id.into() })?;
            let mut paths = Vec::new();
            for item in listed(&view.items) {
                let is_reverted = match view.state(item)? {
                    KeepState::Mixed => view.hunk_states(item)?.values().any(|state| *state == KeepState::Reverted),
                    state => state == KeepState::Reverted,
                };
                paths.extend(item.paths().filter(|_| is_reverted).map(RelPath::to_string));
            }
            Ok(paths)
        })
    }
}
