//! Undo as the user names it: files, the conversation, or both.

use std::collections::BTreeSet;

use tercet_history::RunRecord;
use tercet_protocol::{Event, Failure, TurnId, UndoPlan, UndoTarget, Update};

use crate::Project;
use crate::changes::{Rewound, Undo};

impl Project {
    pub async fn preview_undo(&self, target: UndoTarget) -> Result<UndoPlan, Failure> {
        let (left, undo) = (self.left_in_copies(&target)?, self.resolve_undo(target).await?);
        let (mut plan, _) = self.with_worktree(move |worktree| worktree.preview_undo(&undo)).await?;
        plan.unrestorable.extend(left);
        Ok(plan)
    }

    /// Leaves the paths in `skip` alone.
    pub async fn undo(&self, target: UndoTarget, skip: Vec<String>) -> Result<UndoPlan, Failure> {
        let undo = self.resolve_undo(target).await?;
        let redo = matches!(undo, Undo::Redo);
        let preview = undo.clone();
        let (_, rewound) = self.with_worktree(move |worktree| worktree.preview_undo(&preview)).await?;
        let _lock = match rewound {
            Some(rewound) => Some(self.await_thread_lock(&rewound.thread_id).await?),
            None => None,
        };
        let (plan, rewound) = self.with_worktree(move |worktree| worktree.undo(&undo, &skip)).await?;
        if let Some(Rewound { thread_id, run_id, .. }) = rewound {
            self.history().set_rewound(&self.find_run(&run_id)?, !redo)?;
            self.engine.pool.dismiss(|setup| setup.thread.as_ref() == Some(&thread_id));
            (self.listener)(Update::Threads);
            (self.listener)(Update::Review { thread_id });
        }
        Ok(plan)
    }

    async fn resolve_undo(&self, target: UndoTarget) -> Result<Undo, Failure> {
        self.close_interrupted_runs().await?;
        Ok(match target {
            UndoTarget::Revert { scope, path, hunk } => Undo::Revert { scope, path, hunk },
            UndoTarget::Restore { scope, path, hunk } => Undo::Restore { scope, path, hunk },
            UndoTarget::Redo => Undo::Redo,
            UndoTarget::Turns { turn_ids } => Undo::Turns { turn_ids, rewound: None },
            UndoTarget::Rewind { run_id, files, conversation } => {
                let first = self.find_run(&run_id)?;
                let runs = self.history().runs_from(&first.thread_id, first.first_seq)?;
                let rewound = Rewound { thread_id: first.thread_id, run_id, messages: runs.len() as u32 };
                Undo::Turns {
                    turn_ids: if files { self.writing_turns(&runs)? } else { Vec::new() },
                    rewound: conversation.then_some(rewound),
                }
            }
        })
    }

    pub(crate) fn find_run(&self, id: &str) -> Result<RunRecord, Failure> {
        let missing = || Failure::bad_input("That message is no longer in this project.", "Open the thread again.");
        self.history().run(&self.id, id)?.ok_or_else(missing)
    }

    /// Turns in a copy take no checkpoint, so going back leaves their edits there.
    fn left_in_copies(&self, target: &UndoTarget) -> Result<Option<String>, Failure> {
        let UndoTarget::Rewind { run_id, files: true, .. } = target else { return Ok(None) };
        let (first, mut copies) = (self.find_run(run_id)?, BTreeSet::new());
        for run in self.history().runs_from(&first.thread_id, first.first_seq)? {
            copies.extend(self.history().events(&run.id)?.into_iter().filter_map(|event| match event.event {
                Event::TurnStart { role, attempt, .. } if role.writes() => attempt,
                _ => None,
            }));
        }
        let names = Vec::from_iter(copies).join(", ");
        Ok((!names.is_empty()).then(|| format!("Edits in a copy ({names}) stay there until you discard it.")))
    }

    fn writing_turns(&self, runs: &[RunRecord]) -> Result<Vec<TurnId>, Failure> {
        let mut turns = Vec::new();
        for run in runs {
            let checkpoints =
                self.history().events(&run.id)?.into_iter().filter(|event| event.event == Event::Checkpoint);
            turns.extend(checkpoints.filter_map(|event| event.turn_id));
        }
        Ok(turns)
    }
}
