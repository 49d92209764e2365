//! What stands around a turn: two checkpoints if it may write, and otherwise a comparison of the folder.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tercet_protocol::{AgentOptions, AttemptId, ChangeSummary, Event, Failure, FailureCode};
use tokio_util::sync::CancellationToken;

use super::crew::{Crew, Rank};
use super::limits::within_time;
use super::{Halt, Turn};
use crate::changes::{Explained, TurnRef, Watch, Worktree, WriteLock, WritingGuard};
use crate::{Project, blocking};

const LOCK_POLL: Duration = Duration::from_millis(100);
/// A checkpoint that is quicker than this is not worth a word.
const SLOW_CHECKPOINT: Duration = Duration::from_millis(300);

pub(super) enum Guard {
    Writing(WritingGuard),
    /// The copy is the safeguard, so only its diff is taken.
    Copy(AttemptId),
    Watching(Watch),
    Managing(Arc<Crew>),
    /// A reading job, which its manager's watch covers.
    Covered,
}

impl Guard {
    pub async fn raise(turn: &Turn<'_>, options: &AgentOptions) -> Result<Self, Halt> {
        match (turn.spec.role.writes(), &turn.spec.seat.copy, &turn.spec.rank) {
            (true, Some(copy), _) => Ok(Self::Copy(copy.attempt.clone())),
            (true, None, rank) => {
                if let Rank::Worker { crew, .. } = rank {
                    crew.rest_watch().await;
                }
                let guard = checkpoint(turn, options).await;
                if guard.is_err() {
                    resume_watch(turn).await;
                }
                guard.map(Self::Writing)
            }
            (false, _, Rank::Alone) => Ok(Self::Watching(watch(turn).await)),
            (false, _, Rank::Manager { crew, .. }) => {
                resume_watch(turn).await;
                Ok(Self::Managing(crew.clone()))
            }
            (false, _, Rank::Worker { .. }) => Ok(Self::Covered),
        }
    }

    pub async fn lower(self, turn: &Turn<'_>, explained: Explained) -> Result<(), Halt> {
        let project = &turn.run.project;
        let summary = match self {
            Self::Writing(guard) => {
                let summary = project.with_worktree(move |worktree| worktree.finish_turn(guard, explained)).await;
                resume_watch(turn).await;
                summary?
            }
            Self::Copy(id) => project.with_worktree(move |worktree| worktree.capture_attempt(&id)).await?,
            Self::Watching(watch) => blocking(move || watch.finish()).await,
            Self::Managing(crew) => crew.dismiss().await,
            Self::Covered => ChangeSummary::default(),
        };
        if turn.spec.role.writes() || summary != ChangeSummary::default() {
            turn.emit(Event::Changes { summary });
        }
        Ok(())
    }
}

async fn watch(turn: &Turn<'_>) -> Watch {
    let project = &turn.run.project;
    let folder = turn.spec.seat.folder(project).clone();
    let home = project.engine.home.clone();
    blocking(move || Watch::start(&folder, &home)).await
}

async fn resume_watch(turn: &Turn<'_>) {
    if let Rank::Manager { crew, .. } | Rank::Worker { crew, .. } = &turn.spec.rank {
        crew.resume_watch(watch(turn).await).await;
    }
}

/// Waits for the folder, and takes the turn's first checkpoint.
pub(super) async fn checkpoint(turn: &Turn<'_>, options: &AgentOptions) -> Result<WritingGuard, Halt> {
    let (project, agent) = (&turn.run.project, &turn.spec.seat.choice.agent);
    let reference =
        TurnRef { thread_id: turn.run.record.thread_id.clone(), turn_id: turn.spec.id.clone(), agent: agent.clone() };
    let why =
        format!("{agent} is editing this folder in \"{}\"", project.find_thread(Some(&reference.thread_id))?.title);
    let halt = |failure: Failure| if turn.stop.is_cancelled() { Halt::Cancelled } else { failure.into() };
    let waiting = wait_for_folder(project, &why, &turn.stop, |text| turn.emit(Event::Status { text }));
    let lock = within_time(turn, options, waiting).await?.map_err(halt)?;

    let mut taking = std::pin::pin!(
        stoppable(project, &turn.stop, move |worktree, stop| worktree.begin_turn(lock, reference, stop))
    );
    let guard = match tokio::time::timeout(SLOW_CHECKPOINT, &mut taking).await {
        Ok(guard) => guard,
        Err(_) => {
            turn.emit(Event::Status { text: "Taking a checkpoint".into() });
            taking.await
        }
    };
    let guard = guard.map_err(halt)?;
    turn.emit(Event::Checkpoint);
    // No file changes before the thread knows of the turn, or a crash could hide its diff.
    turn.run.flush().await?;
    Ok(guard)
}

/// Waits until nobody else writes to the project, and tells who does.
pub(crate) async fn wait_for_folder(
    project: &Project,
    why: &str,
    stop: &CancellationToken,
    tell: impl Fn(String),
) -> Result<WriteLock, Failure> {
    let mut told = None;
    loop {
        let why = why.to_owned();
        match project.with_worktree(move |worktree| worktree.try_lock(&why)).await? {
            Ok(lock) => return Ok(lock),
            Err(holder) if told.as_ref() == Some(&holder) => {}
            Err(holder) => tell(format!("Waiting, because {}", told.insert(holder))),
        }
        if stop.run_until_cancelled(tokio::time::sleep(LOCK_POLL)).await.is_none() {
            return Err(Failure::new(FailureCode::Busy, "The folder was still in use.", "Try again when it is free."));
        }
    }
}

/// Runs blocking work to its end, and raises its flag when `stop` is cancelled.
pub(crate) async fn stoppable<T: Send + 'static>(
    project: &Project,
    stop: &CancellationToken,
    work: impl FnOnce(&Worktree, &AtomicBool) -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let flag = Arc::new(AtomicBool::new(false));
    let seen = flag.clone();
    let mut work = std::pin::pin!(project.with_worktree(move |worktree| work(worktree, &seen)));
    if let Some(result) = stop.run_until_cancelled(&mut work).await {
        return result;
    }
    flag.store(true, Ordering::Relaxed);
    work.await
}
