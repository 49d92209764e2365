//! Which changes an undo asks for.

use std::collections::{BTreeMap, BTreeSet};

use tercet_checkpoints::{Change, Contents, Entry, RelPath, Store};
use tercet_protocol::{ChangeScope, Failure, TurnId};

use super::items::Item;
use super::records::{Operation, QuotedHunk, Turn};
use super::view::{gone, swept, unrestorable_of};
use super::{Result, Rewound, Undo, Worktree};

const MAX_QUOTED_LINES: usize = 60;
const MAX_QUOTED_WIDTH: usize = 300;

pub(super) struct Intent<'a> {
    pub contents: Contents<'a>,
    /// In the order and direction in which they are to be made.
    pub changes: Vec<Change>,
    pub may_be_yours: BTreeSet<RelPath>,
    /// Paths that must stay as they are, and why.
    pub held: BTreeMap<RelPath, String>,
    pub unrestorable: Vec<String>,
    /// All but its order and its writes.
    pub operation: Operation,
    /// The undo that this redoes.
    pub redoes: Option<Operation>,
}

impl<'a> Intent<'a> {
    pub fn new(contents: Contents<'a>, operation: Operation) -> Self {
        let (changes, may_be_yours, held, unrestorable) = Default::default();
        Self { contents, changes, may_be_yours, held, unrestorable, operation, redoes: None }
    }

    /// `change` is the item's own, or a part of it.
    pub fn add(&mut self, item: &Item, change: &Change) {
        self.operation.ignored.extend(item.paths().filter(|_| item.ignored).cloned());
        self.may_be_yours.extend(item.paths().filter(|_| item.may_be_yours).cloned());
        if !change.is_captured() {
            let why = "It is too large, cannot be read, or is not captured as it stands on the disk.";
            self.held.insert(change.path.clone(), why.into());
        } else if item.moved_in && !self.operation.restores {
            let why = "It was moved here from a place that is not captured, so this may be its only copy.";
            self.held.insert(change.path.clone(), why.into());
        } else {
            self.changes.push(if self.operation.restores { change.clone() } else { change.reversed() });
        }
    }
}

impl Worktree {
    pub(super) fn intent<'a>(&'a self, store: &'a Store, undo: &Undo) -> Result<Intent<'a>> {
        match undo {
            Undo::Revert { scope, path, hunk } => self.in_scope(store, scope, (path.as_deref(), *hunk), false),
            Undo::Restore { scope, path, hunk } => self.in_scope(store, scope, (path.as_deref(), *hunk), true),
            Undo::Turns { turn_ids, rewound } => self.of_turns(store, turn_ids, rewound.clone()),
            Undo::Redo => self.redo(store),
        }
    }

    fn in_scope<'a>(
        &'a self,
        store: &'a Store,
        scope: &ChangeScope,
        (path, hunk): (Option<&str>, Option<u32>),
        restores: bool,
    ) -> Result<Intent<'a>> {
        if restores && *scope == ChangeScope::Uncommitted {
            return Err(Failure::bad_input(
                "A reverted change is no longer an uncommitted one.",
                "Use Redo to put it back.",
            ));
        }
        let view = self.view(store, scope)?.readable()?.decidable()?;
        let chosen = path.map(|path| view.find(path).cloned().ok_or_else(|| gone(path))).transpose()?;
        // Putting back any part of a turn is enough for it to be no longer undone.
        let flipped = view.turns.iter().filter(|turn| turn.files > 0 && turn.undone == restores);
        let flipped = flipped.filter(|_| chosen.is_none() || (restores && view.turns.len() == 1));
        let latest_thread = store.newest::<Turn>()?.map(|turn| turn.reference.thread_id);
        let operation = Operation {
            untold: if view.thread_id.is_empty() { latest_thread } else { Some(view.thread_id.clone()) },
            thread_id: view.thread_id.clone(),
            restores,
            target: format!("{scope:?} {path:?} {hunk:?}"),
            turn_ids: flipped.map(|turn| turn.reference.turn_id.clone()).collect(),
            ..Operation::default()
        };
        let mut intent = Intent::new(view.contents, operation);
        let Some(item) = chosen else {
            view.items.iter().for_each(|item| intent.add(item, &item.change));
            intent.unrestorable = view.unrestorable;
            return Ok(intent);
        };
        if let Some(id) = hunk {
            let (without, quoted) = without_hunk(&intent.contents, &item.change, id)?;
            intent.operation.hunk = Some(quoted);
            if let Some(change) = without {
                intent.add(&item, &change);
                return Ok(intent);
            }
        }
        // The folders that came or went with the file, and what a folder in its place holds.
        let belongs = |other: &Change| {
            let is_parent = |path: &RelPath| other.entries().count() == 1 && path.starts_with(&other.path);
            other.path.starts_with(&item.change.path) || (other.is_folder() && item.paths().any(is_parent))
        };
        view.items.iter().filter(|other| belongs(&other.change)).for_each(|other| intent.add(other, &other.change));
        Ok(intent)
    }

    fn of_turns<'a>(&'a self, store: &'a Store, turn_ids: &[TurnId], rewound: Option<Rewound>) -> Result<Intent<'a>> {
        let mut turns = turn_ids.iter().map(|id| Turn::find(store, id)).collect::<Result<Vec<_>>>()?;
        turns.sort_by_key(|turn| turn.order);
        if turns.iter().any(|turn| turn.swept && !turn.undone) {
            return Err(swept());
        }
        turns.retain(|turn| !turn.swept);
        let thread_id = turns.first().map(|turn| &turn.reference.thread_id);
        let thread_id = thread_id.or(rewound.as_ref().map(|rewound| &rewound.thread_id)).cloned().unwrap_or_default();
        let flipped = turns.iter().filter(|turn| turn.files > 0 && !turn.undone);
        let operation = Operation {
            // An agent whose conversation is rewound never made these changes, for all it knows.
            untold: rewound.is_none().then(|| thread_id.clone()),
            thread_id,
            turn_ids: flipped.map(|turn| turn.reference.turn_id.clone()).collect(),
            rewound,
            ..Operation::default()
        };
        let mut intent = Intent::new(self.contents(store), operation);
        for turn in turns.iter().rev() {
            for item in turn.outcome(store)?.items {
                // Of a turn that is undone, only what was skipped then is left.
                if !turn.undone || intent.contents.present(&item.change.path)? == item.change.after {
                    intent.add(&item, &item.change);
                }
            }
        }
        intent.unrestorable = unrestorable_of(store, &turns)?;
        Ok(intent)
    }

    fn redo<'a>(&'a self, store: &'a Store) -> Result<Intent<'a>> {
        let nothing = || Failure::bad_input("There is nothing to redo.", "Redo puts back what an undo took.");
        let undone = Operation::next_to_redo(store)?.ok_or_else(nothing)?;
        let own_thread = Some(undone.thread_id.clone()).filter(|id| !id.is_empty() && undone.rewound.is_none());
        let operation = Operation { restores: true, untold: undone.untold.clone().or(own_thread), ..undone.clone() };
        let mut intent = Intent::new(self.contents(store), operation);
        intent.changes = undone.writes.iter().map(Change::reversed).collect();
        intent.redoes = Some(undone);
        Ok(intent)
    }
}

/// The part of a change that one hunk makes. There is none where the hunk is the whole of an added or deleted file.
fn without_hunk(contents: &Contents, change: &Change, id: u32) -> Result<(Option<Change>, QuotedHunk)> {
    let found = contents.compare(change, |comparison| {
        let span = comparison.spans().into_iter().find(|span| span.id == id)?;
        let lines = comparison.quote(&span).into_iter().take(MAX_QUOTED_LINES);
        let lines = lines.map(|line| line.chars().take(MAX_QUOTED_WIDTH).collect()).collect();
        Some((comparison.without(&span), QuotedHunk { id, line: span.new.start + 1, lines }))
    });
    let (text, quoted) = found?.flatten().ok_or_else(|| gone("That hunk"))?;
    let part =
        change.before.zip(change.after).filter(|(old, new)| old.kind == new.kind).map(|(_, new)| {
            Change::new(change.path.clone(), Some(Entry { blob: contents.hold(text), ..new }), Some(new))
        });
    Ok((part, quoted))
}
