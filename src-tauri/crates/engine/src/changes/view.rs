//! A scope's changes, and how each stands: kept, reverted or committed.

use std::collections::{BTreeSet, HashMap};

use tercet_checkpoints::{Contents, Hash, RelPath, Store};
use tercet_protocol::{AttemptState, ChangeScope, Failure, FailureCode, KeepState, ThreadId};

use super::git::Git;
use super::items::{Item, name_some};
use super::records::{Kept, Turn};
use super::{Result, Worktree, net};
use crate::text::count;

pub(super) struct View<'a> {
    pub contents: Contents<'a>,
    /// Empty for uncommitted changes.
    pub thread_id: ThreadId,
    pub turns: Vec<Turn>,
    pub items: Vec<Item>,
    pub unrestorable: Vec<String>,
    attempt: Option<AttemptState>,
    kept: HashMap<RelPath, BTreeSet<u32>>,
}

impl Worktree {
    pub(super) fn view<'a>(&'a self, store: &'a Store, scope: &ChangeScope) -> Result<View<'a>> {
        let contents = self.contents(store);
        let (thread_id, turns, items, unrestorable) = match scope {
            ChangeScope::Turn { turn_id } => {
                let turn = Turn::find(store, turn_id)?;
                let mut outcome = turn.outcome(store)?;
                outcome.unrestorable.extend(turn.swept.then(|| swept().message));
                (turn.reference.thread_id.clone(), vec![turn], outcome.items, outcome.unrestorable)
            }
            ChangeScope::Thread { thread_id } => {
                let (swept, turns): (Vec<Turn>, _) =
                    store.owned_by(thread_id)?.into_iter().partition(|turn: &Turn| turn.swept);
                let (items, overlapped) = net::of_thread(store, &contents, &turns)?;
                let mut sentences = unrestorable_of(store, &turns)?;
                sentences.extend((!swept.is_empty()).then(|| swept_turns(swept.len())));
                sentences.extend((!overlapped.is_empty()).then(|| {
                    let paths = name_some(&overlapped);
                    format!("Where you changed an earlier turn's work, it counts as yours and shows only in that turn: {paths}.")
                }));
                (thread_id.clone(), turns, items, sentences)
            }
            ChangeScope::Attempt { attempt_id } => {
                let (work, _) = self.open_work(store, attempt_id)?;
                let (items, unrestorable, attempt) = (work.items, work.notes, Some(work.attempt.state));
                let (thread_id, turns, kept) = Default::default();
                return Ok(View { contents, thread_id, turns, items, unrestorable, attempt, kept });
            }
            ChangeScope::Uncommitted => {
                let git = Git::open(self)?;
                (ThreadId::new(), Vec::new(), git.changes_since(&contents, git.head()?.as_deref())?, Vec::new())
            }
        };
        let kept = store.owned_by::<Kept>(&thread_id)?.into_iter().map(|kept| (kept.path, kept.ids)).collect();
        Ok(View { contents, thread_id, turns, items, unrestorable, attempt: None, kept })
    }

    /// Looks at the files anew, if the scope's changes can still grow.
    pub(super) fn refresh(&self, store: &Store, scope: &ChangeScope) -> Result<()> {
        let is_in_scope = |turn: &Turn| match scope {
            ChangeScope::Turn { turn_id } => turn.reference.turn_id == *turn_id,
            ChangeScope::Thread { thread_id } => turn.reference.thread_id == *thread_id,
            ChangeScope::Uncommitted | ChangeScope::Attempt { .. } => false,
        };
        if let ChangeScope::Attempt { attempt_id } = scope {
            self.look_at_copy(store, attempt_id)?;
        } else if let Some(turn) = store.newest::<Turn>()?.filter(|turn| turn.open.is_some() && is_in_scope(turn)) {
            self.compare_turn(store, &turn.reference.turn_id, None)?;
        } else {
            return Ok(());
        }
        self.sweep_if_due(store);
        Ok(())
    }
}

pub(super) fn unrestorable_of(store: &Store, turns: &[Turn]) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for turn in turns {
        for sentence in turn.outcome(store)?.unrestorable {
            if !all.contains(&sentence) {
                all.push(sentence);
            }
        }
    }
    Ok(all)
}

pub(super) fn swept_turns(number: usize) -> String {
    format!("The checkpoints of {} were removed to keep within the size budget.", count(number, "earlier turn"))
}

pub(super) fn swept() -> Failure {
    let message = "This turn's checkpoints were removed to keep within the size budget.";
    Failure::new(FailureCode::Checkpoint, message, "Raise the budget in Settings to keep more turns from now on.")
}

pub(super) fn gone(what: &str) -> Failure {
    Failure::bad_input(
        format!("{what} is not among these changes."),
        "Look at the changes again: they may have moved on.",
    )
}

/// Stands for a whole file among the ids of its kept hunks.
pub(super) fn file_id(item: &Item) -> u32 {
    Hash::of(format!("{:?}{:?}", item.change.before, item.change.after).as_bytes()).short()
}

impl View<'_> {
    pub fn is_live(&self) -> bool {
        self.turns.iter().any(|turn| turn.open.is_some()) || self.attempt == Some(AttemptState::Working)
    }

    /// For keeping and reverting.
    pub fn decidable(self) -> Result<Self> {
        if self.attempt.is_some() {
            let hint = "Apply it, and then keep or revert its hunks.";
            return Err(Failure::bad_input("An attempt's changes are not in the project yet.", hint));
        }
        Ok(self)
    }

    /// For work that needs the bytes, and not only the list.
    pub fn readable(self) -> Result<Self> {
        if self.turns.iter().any(|turn| turn.swept) { Err(swept()) } else { Ok(self) }
    }

    pub fn find(&self, path: &str) -> Option<&Item> {
        let at = self.items.binary_search_by(|item| item.change.path.cmp(&path.into())).ok()?;
        Some(&self.items[at])
    }

    pub fn state(&self, item: &Item) -> Result<KeepState> {
        let kept = self.kept.get(&item.change.path).filter(|ids| !ids.is_empty());
        let whole = unless_reverted(item, kept.is_some_and(|ids| ids.contains(&file_id(item))));
        let hunks = match self.standing(item)? {
            Standing::Reverted => return Ok(KeepState::Reverted),
            Standing::Intact if kept.is_none() || whole != KeepState::Undecided => return Ok(whole),
            _ => self.hunk_states(item)?,
        };
        let states = hunks.into_values().reduce(|all, state| if all == state { all } else { KeepState::Mixed });
        Ok(states.unwrap_or(whole))
    }

    /// What is reverted is read from the file itself, so it is right in every scope, and after a revert by hand.
    pub fn hunk_states(&self, item: &Item) -> Result<HashMap<u32, KeepState>> {
        if self.turns.iter().any(|turn| turn.swept) {
            return Ok(HashMap::new());
        }
        let standing = self.standing(item)?;
        let present = match standing {
            Standing::Edited => self.contents.present(&item.change.path)?.filter(|entry| entry.kind.has_contents()),
            _ => None,
        };
        let present = present.map(|entry| self.contents.read(entry.blob)).transpose()?;
        let states = self.contents.compare(&item.change, |comparison| {
            let spans = comparison.spans();
            let reverted = match &present {
                Some(present) => comparison.taken_back(&spans, present),
                None => vec![standing == Standing::Reverted; spans.len()],
            };
            let is_kept = |id| self.kept.get(&item.change.path).is_some_and(|ids| ids.contains(&id));
            let state = |id, reverted| if reverted { KeepState::Reverted } else { unless_reverted(item, is_kept(id)) };
            spans.iter().zip(reverted).map(|(span, reverted)| (span.id, state(span.id, reverted))).collect()
        });
        Ok(states?.unwrap_or_default())
    }

    fn standing(&self, item: &Item) -> Result<Standing> {
        let change = &item.change;
        if self.is_live() || self.attempt.is_some() || !change.is_captured() {
            return Ok(Standing::Intact);
        }
        let present = self.contents.present(&change.path)?;
        Ok(match &change.renamed_from {
            _ if present == change.after => Standing::Intact,
            Some(old) if present.is_none() && self.contents.present(old)?.is_some() => Standing::Reverted,
            None if present == change.before => Standing::Reverted,
            _ => Standing::Edited,
        })
    }
}

fn unless_reverted(item: &Item, is_kept: bool) -> KeepState {
    match (item.committed, is_kept) {
        (true, _) => KeepState::Committed,
        (_, true) => KeepState::Kept,
        _ => KeepState::Undecided,
    }
}

/// How a file on the disk compares with a change to it.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Intact,
    Reverted,
    Edited,
}
