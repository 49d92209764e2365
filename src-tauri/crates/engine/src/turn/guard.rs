//! What stands around a turn: two checkpoints if it may write, and otherwise a comparison of the folder.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tercet_protocol::{ChangeSummary, Event};

use super::{Halt, Turn};
use crate::blocking;
use crate::changes::{Explained, TurnRef, Watch, WriteLock, WritingGuard};

const LOCK_POLL: Duration = Duration::from_millis(100);
/// A checkpoint that is quicker than this is not worth a word.
const SLOW_CHECKPOINT: Duration = Duration::from_millis(300);

pub(super) enum Guard {
    Writing(WritingGuard),
    Watching(Watch),
}

impl Guard {
    pub async fn raise(turn: &Turn<'_>) -> Result<Self, Halt> {
        let project = &turn.run.project;
        if !turn.spec.role.writes() {
            let (folder, home) = (project.folder.clone(), project.engine.home.clone());
            return Ok(Self::Watching(blocking(move || Watch::start(&folder, &home)).await));
        }
        let lock = wait_for_lock(turn).await?;
        let reference = TurnRef {
            thread_id: turn.run.record.thread_id.clone(),
            run_id: turn.run.record.id.clone(),
            turn_id: turn.id.clone(),
            agent: turn.spec.seat.choice.agent.clone(),
        };
        let stopped = Arc::new(AtomicBool::new(false));
        let stop = stopped.clone();
        let mut checkpoint =
            std::pin::pin!(project.with_worktree(move |worktree| worktree.begin_turn(lock, reference, &stop)));
        let mut slow = std::pin::pin!(tokio::time::sleep(SLOW_CHECKPOINT));
        let mut said_slow = false;
        let guard = loop {
            tokio::select! {
                guard = &mut checkpoint => break guard,
                () = turn.stop.cancelled(), if !stopped.load(Ordering::Relaxed) => stopped.store(true, Ordering::Relaxed),
                () = &mut slow, if !said_slow => {
                    said_slow = true;
                    turn.emit(Event::Status { text: "Taking a checkpoint".into() });
                }
            }
        };
        let guard = guard.map_err(|failure| if turn.stop.is_cancelled() { Halt::Cancelled } else { failure.into() })?;
        turn.emit(Event::Checkpoint);
        Ok(Self::Writing(guard))
    }

    pub async fn lower(self, turn: &Turn<'_>, explained: Explained) -> Result<(), Halt> {
        match self {
            Self::Writing(guard) => {
                let summary =
                    turn.run.project.with_worktree(move |worktree| worktree.finish_turn(guard, explained)).await?;
                turn.emit(Event::Changes { summary });
            }
            Self::Watching(watch) => {
                let summary = blocking(move || watch.finish()).await;
                if summary != ChangeSummary::default() {
                    turn.emit(Event::Changes { summary });
                }
            }
        }
        Ok(())
    }
}

async fn wait_for_lock(turn: &Turn<'_>) -> Result<WriteLock, Halt> {
    let project = &turn.run.project;
    let title = project.find_thread(Some(&turn.run.record.thread_id))?.title;
    let why = format!("{} is editing this folder in \"{title}\"", turn.spec.seat.choice.agent);
    let mut told = None;
    loop {
        let why = why.clone();
        match project.with_worktree(move |worktree| worktree.try_lock(&why)).await? {
            Ok(lock) => return Ok(lock),
            Err(holder) if told.as_ref() == Some(&holder) => {}
            Err(holder) => {
                turn.emit(Event::Status { text: format!("Waiting, because {holder}") });
                told = Some(holder);
            }
        }
        turn.stop.run_until_cancelled(tokio::time::sleep(LOCK_POLL)).await.ok_or(Halt::Cancelled)?;
    }
}
