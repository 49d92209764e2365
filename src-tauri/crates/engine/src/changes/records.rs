//! What the store remembers beside the bytes. A thread owns its records, so deleting it takes them all.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tercet_checkpoints::{Change, GitState, Record, RelPath, Snapshot, Store};
use tercet_protocol::{Failure, LineComment, ThreadId, Timestamp, TurnId};

use super::items::Item;
use super::{Result, Rewound, TurnRef};

/// Declares how a record is found: by its kind and key, or by its owner.
macro_rules! record {
    ($type:ty, $kind:literal, |$this:ident| $key:expr, $owner:expr) => {
        impl Record for $type {
            const KIND: &'static str = $kind;

            fn key(&self) -> String {
                let $this = self;
                $key
            }

            fn owner(&self) -> &str {
                let $this = self;
                $owner
            }
        }
    };
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Turn {
    pub reference: TurnRef,
    /// Its place among the project's turns and undos.
    pub order: u64,
    /// Until its second checkpoint.
    pub open: Option<Opening>,
    /// The commit that it began on.
    pub head: Option<String>,
    pub files: u32,
    pub undone: bool,
    /// Its bytes gave way to the budget.
    pub swept: bool,
    /// Files and folders that were ignored until this turn changed the rules.
    pub exposed: BTreeSet<RelPath>,
}

record!(Turn, "turn", |turn| turn.reference.turn_id.clone(), &turn.reference.thread_id);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Opening {
    pub snapshot: Snapshot,
    pub at: Timestamp,
    pub git: Option<GitState>,
}

/// What a turn did. Apart from `Turn` because it may be large.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub turn_id: TurnId,
    pub thread_id: ThreadId,
    pub items: Vec<Item>,
    pub unrestorable: Vec<String>,
}

record!(Outcome, "outcome", |outcome| outcome.turn_id.clone(), &outcome.thread_id);

impl Turn {
    pub fn find(store: &Store, turn_id: &str) -> Result<Self> {
        let missing = || Failure::bad_input("That turn took no checkpoint here.", "Choose a turn that ran in Fix.");
        store.get(turn_id)?.ok_or_else(missing)
    }

    pub fn outcome(&self, store: &Store) -> Result<Outcome> {
        Ok(store.get(&self.reference.turn_id)?.unwrap_or_default())
    }
}

/// One undo, restore or redo. It is saved, with the bytes of both sides, before any file is touched.
#[derive(Default, Clone, Serialize, Deserialize)]
pub(super) struct Operation {
    pub order: u64,
    /// The thread whose work it concerns. Empty when it concerns uncommitted changes, whoever made them.
    pub thread_id: ThreadId,
    /// The thread whose agent has yet to hear of it.
    pub untold: Option<ThreadId>,
    /// It puts changes back, where an undo takes them away.
    pub restores: bool,
    /// What was asked for, so that a restore finds the revert that it cancels.
    pub target: String,
    pub hunk: Option<QuotedHunk>,
    pub writes: Vec<Change>,
    pub ignored: BTreeSet<RelPath>,
    /// The turns that it marks as undone, or as no longer undone.
    pub turn_ids: Vec<TurnId>,
    pub rewound: Option<Rewound>,
    pub redoable: bool,
    /// `writes` is what happened, and no longer only what was planned.
    pub settled: bool,
}

record!(Operation, "operation", |operation| operation.order.to_string(), &operation.thread_id);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct QuotedHunk {
    pub id: u32,
    pub line: usize,
    pub lines: Vec<String>,
}

impl Operation {
    pub fn next_to_redo(store: &Store) -> Result<Option<Self>> {
        Ok(store.all::<Self>()?.into_iter().rfind(|operation| operation.redoable))
    }

    pub fn files(&self) -> impl Iterator<Item = &RelPath> {
        self.writes.iter().filter(|write| !write.is_folder()).map(|write| &write.path)
    }
}

/// The ids of the hunks that the user kept in one file.
#[derive(Serialize, Deserialize)]
pub(super) struct Kept {
    pub thread_id: ThreadId,
    pub path: RelPath,
    pub ids: BTreeSet<u32>,
}

record!(Kept, "kept", |kept| format!("{}/{}", kept.thread_id, kept.path), &kept.thread_id);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Comment {
    pub thread_id: ThreadId,
    pub comment: LineComment,
}

record!(Comment, "comment", |saved| Comment::key_of(&saved.thread_id, &saved.comment.id), &saved.thread_id);

impl Comment {
    pub fn key_of(thread_id: &str, id: &str) -> String {
        format!("{thread_id}/{id}")
    }
}

/// The project's own.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub consent: bool,
    /// Where git last said that the user's ignore file is, as text that keeps any bytes.
    pub user_rules: Option<RelPath>,
    pub last_order: u64,
    pub last_attempt: u64,
    pub size_after_sweep: u64,
}

impl Record for Ledger {
    const KIND: &'static str = "ledger";
}

impl Ledger {
    pub fn read(store: &Store) -> Result<Self> {
        Ok(store.get("")?.unwrap_or_default())
    }

    /// Call it inside `write`.
    pub fn update(store: &Store, change: impl FnOnce(&mut Self)) -> Result<Self> {
        let mut ledger = Self::read(store)?;
        change(&mut ledger);
        store.save(&ledger)?;
        Ok(ledger)
    }

    pub fn next_order(store: &Store) -> Result<u64> {
        Ok(Self::update(store, |ledger| ledger.last_order += 1)?.last_order)
    }
}
