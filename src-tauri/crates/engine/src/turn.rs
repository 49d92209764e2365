//! Running a turn: the one operation that every mode is built from.

mod approvals;
mod crew;
mod exchange;
mod guard;
mod limits;
mod output;
mod session;
mod spec;
mod steering;
mod tally;

use std::path::PathBuf;

use tercet_agents::{Access, TurnEnd};
use tercet_protocol::{ApprovalLevel, Event, Failure, FailureCode, Outcome, Role};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

pub(crate) use self::approvals::describe as describe_request;
use self::crew::Rank;
pub(crate) use self::crew::{Crew, marked};
use self::guard::Guard;
pub(crate) use self::guard::{stoppable, wait_for_folder};
use self::output::OutputSchema;
use self::spec::Context;
pub(crate) use self::spec::{TurnReport, TurnSpec, unreadable};
pub(crate) use self::tally::{Tally, unfinished_tool};
use crate::blocking;
use crate::changes::{Explained, Worktree, WritingGuard};
use crate::run::Run;
use crate::setup::{Seat, Setup};

/// Why a turn did not finish.
enum Halt {
    Cancelled,
    TimedOut(Failure),
    Failed(Failure),
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl Halt {
    fn unless_finished(end: TurnEnd) -> Result<(), Self> {
        match end {
            TurnEnd::Finished => Ok(()),
            TurnEnd::Cancelled => Err(Self::Cancelled),
            TurnEnd::Failed(failure) => Err(Self::Failed(failure)),
        }
    }

    fn lost_session(&self) -> bool {
        matches!(self, Self::Failed(failure) if failure.code == FailureCode::SessionLost)
    }
}

struct Turn<'a> {
    run: &'a Run,
    spec: TurnSpec,
    stop: CancellationToken,
    started: Instant,
}

pub(crate) fn access(role: Role, level: ApprovalLevel) -> Access {
    if role.writes() { Access::Write(level) } else { Access::ReadOnly }
}

impl Run {
    /// Has an agent take a turn.
    pub async fn turn(&self, spec: TurnSpec) -> TurnReport {
        let (turn, mut tally) = (self.open_turn(spec), Tally::default());
        let ended = turn.perform(&mut tally).await;
        turn.close(tally, ended)
    }

    /// A writing turn in which Tercet itself makes the edits. `work` gives what to say, and the paths that it wrote.
    pub async fn edit(
        &self,
        seat: Seat,
        work: impl FnOnce(&Worktree, &WritingGuard) -> Result<(String, Vec<PathBuf>), Failure> + Send + 'static,
    ) -> TurnReport {
        let turn = self.open_turn(TurnSpec::briefed(Role::Fix, self.next_group(), seat, String::new(), None));
        let mut tally = Tally::default();
        turn.announce(None);
        let editing = async {
            let guard = guard::checkpoint(&turn, &Default::default()).await?;
            let worktree = self.project.worktree.clone();
            let (done, guard) = blocking(move || (work(&worktree, &guard), guard)).await;
            let (text, paths) = done.clone().unwrap_or_default();
            tally.count(Event::TextDelta { text }).into_iter().for_each(|event| turn.emit(event));
            Guard::Writing(guard).lower(&turn, Explained { paths, commands: Vec::new() }).await?;
            Ok(done.map(drop)?)
        };
        let ended = editing.await;
        turn.close(tally, ended)
    }

    fn open_turn(&self, spec: TurnSpec) -> Turn<'_> {
        let stop = match &spec.rank {
            Rank::Alone => self.stop.child_token(),
            Rank::Manager { crew, .. } => crew.stop.clone(),
            Rank::Worker { stop, .. } => stop.clone(),
        };
        self.turn_stops.lock().insert(spec.id.clone(), stop.clone());
        Turn { run: self, spec, stop, started: Instant::now() }
    }
}

impl Turn<'_> {
    fn announce(&self, model: Option<String>) {
        let TurnSpec { role, group, seat, rank, .. } = &self.spec;
        let (parent, task) = match rank {
            Rank::Worker { crew, task, .. } => (Some(crew.manager.clone()), Some(task.clone())),
            _ => (None, None),
        };
        let attempt = seat.copy.as_ref().map(|copy| copy.attempt.clone());
        self.emit(Event::TurnStart { role: *role, group: *group, model, attempt, parent, task });
    }

    /// Every turn gets here, whatever happened in it.
    fn close(self, tally: Tally, ended: Result<(), Halt>) -> TurnReport {
        self.run.turn_stops.lock().remove(&self.spec.id);
        if matches!(self.spec.rank, Rank::Worker { .. }) {
            // Its agent is still there if it was stopped before its checkpoint.
            self.run.project.engine.pool.dismiss(|setup| setup.seat == self.spec.seat.name);
        }
        let (outcome, error) = match ended {
            Ok(()) => (Outcome::Finished, None),
            Err(Halt::Cancelled) => (Outcome::Cancelled, None),
            Err(Halt::TimedOut(failure)) => (Outcome::TimedOut, Some(failure)),
            Err(Halt::Failed(failure)) => (Outcome::Failed, Some(failure)),
        };
        let (usage, duration_ms) = (tally.usage(), self.started.elapsed().as_millis() as u64);
        self.emit(Event::TurnEnd { outcome, usage, duration_ms, error: error.clone() });
        TurnReport {
            has_checkpoints: tally.has_checkpoints,
            outcome,
            error,
            answer: tally.answer().to_owned(),
            heard: tally.heard || outcome == Outcome::Finished,
            text: tally.text,
            structured_output: tally.structured_output,
            session_id: tally.session_id,
            usage,
            duration_ms,
        }
    }

    fn emit(&self, event: Event) {
        self.run.journal.emit(Some((&self.spec.id, &self.spec.seat.choice.agent)), event);
    }

    async fn set_up(&self) -> Result<Setup, Failure> {
        let Run { project, record, options, approve, .. } = self.run;
        let TurnSpec { role, seat, rank, .. } = &self.spec;
        let options = rank.options(options.options.as_ref());
        let mut setup = project.set_up(Some(&record.thread_id), seat, access(*role, *approve), Some(&options)).await?;
        if matches!(rank, Rank::Manager { .. }) {
            crew::bypass_proxy(&mut setup.config);
        }
        Ok(setup)
    }

    async fn perform(&self, tally: &mut Tally) -> Result<(), Halt> {
        let Run { project, options, .. } = self.run;
        let TurnSpec { role, seat, .. } = &self.spec;
        let setup = self.set_up().await;
        self.announce(setup.as_ref().map_or(&seat.choice.model, |setup| &setup.config.options.model).clone());
        let mut setup = setup?;
        let (_place, has_waited) = self.take_place().await?;
        if has_waited {
            // The toggles and the folder's trust may have changed meanwhile.
            setup = self.set_up().await?;
        }
        if options.session_id.is_some() {
            setup.config.resume.clone_from(&options.session_id);
        }
        let schema = match (&self.spec.context, &setup.config.options.output_schema) {
            (Context::Thread, Some(file)) if self.spec.expected.is_none() && !options.is_command() => {
                Some(OutputSchema::read(file)?)
            }
            _ => None,
        };

        // The agent starts while the checkpoint is taken, and hears nothing until that is safe.
        if role.writes() {
            project.engine.pool.warm(setup.clone());
        }
        let guard = Guard::raise(self, &setup.config.options).await?;
        let mut ended = self.try_session(&mut setup, schema.as_ref(), tally).await;
        if ended.as_ref().is_err_and(Halt::lost_session)
            && setup.config.resume.is_some()
            && options.session_id.is_none()
        {
            let name = &setup.agent.profile().name;
            self.emit(Event::info(format!(
                "{name} no longer has this session, so a new one starts from the transcript."
            )));
            setup.forget_session();
            ended = self.try_session(&mut setup, schema.as_ref(), tally).await;
        }
        tally.close_tools().into_iter().for_each(|event| self.emit(event));
        let lowered = guard.lower(self, tally.explained()).await;
        tally.has_checkpoints = role.writes() && lowered.is_ok();
        lowered.and(ended)
    }
}
