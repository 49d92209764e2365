//! Running a turn: the one operation that every mode is built from.

mod approvals;
mod crew;
mod exchange;
mod guard;
mod limits;
mod output;
mod spec;
mod steering;
mod tally;

use std::path::PathBuf;

use tercet_agents::{Access, Greeting, Prompt, Session, TurnEnd};
use tercet_history::SessionRecord;
use tercet_protocol::{ApprovalLevel, Event, Failure, FailureCode, Outcome, Role, SignIn, Update};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

pub(crate) use self::approvals::describe as describe_request;
use self::crew::Rank;
pub(crate) use self::crew::{Crew, marked};
use self::exchange::Exchange;
use self::guard::Guard;
pub(crate) use self::guard::{stoppable, wait_for_folder};
use self::output::OutputSchema;
use self::spec::Context;
pub(crate) use self::spec::{TurnReport, TurnSpec, unreadable};
pub(crate) use self::tally::{Tally, unfinished_tool};
use crate::changes::{Explained, Worktree, WritingGuard};
use crate::run::Run;
use crate::setup::{Seat, Setup};
use crate::{blocking, prompts, transcript};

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

    async fn try_session(
        &self,
        setup: &mut Setup,
        schema: Option<&OutputSchema>,
        tally: &mut Tally,
    ) -> Result<(), Halt> {
        let engine = &self.run.project.engine;
        let prompt = if self.run.options.is_command() { None } else { Some(self.prompt(setup, schema)?) };
        let starting = limits::within_time(self, &setup.config.options, engine.pool.take(setup));
        let mut session = starting.await?.inspect_err(|failure| {
            if failure.code == FailureCode::SignedOut {
                engine.discovery.remember(&setup.agent, &Greeting { sign_in: SignIn::SignedOut, models: Vec::new() });
                (self.run.project.listener)(Update::Agents);
            }
        })?;
        engine.discovery.remember(&setup.agent, session.greeting());
        tally.session_id.clone_from(&setup.config.resume);
        let prompt = match prompt {
            Some(prompt) => prompt,
            None => limits::within_time(self, &setup.config.options, session.command(&self.spec.prompt)).await??,
        };
        let ended = self.converse(&mut session, setup, prompt, schema, tally).await;
        if let Some(commands) = session.commands() {
            engine.history.note_agent_commands(&self.run.project.id, &setup.agent.profile().id, &commands)?;
        }
        if let Some(tokens) = tally.usage().context_size {
            engine.history.note_context_size(&self.spec.seat.choice, tokens)?;
        }

        // A session that never heard the prompt is not moved on, so that the next turn tells it what it missed.
        if let Some(id) = tally.session_id.clone().filter(|_| tally.heard || ended.is_ok()) {
            let was_stopped = matches!(ended, Err(Halt::Cancelled | Halt::TimedOut(_)));
            let is_forgotten = was_stopped && setup.agent.profile().forgets_stopped_turns;
            let (thread, seen_seq) =
                (Some(self.run.record.thread_id.clone()), self.remember_session(setup, &id, is_forgotten)?);
            let mut next = Setup { thread, seen_seq, ..setup.clone() };
            next.config.resume = Some(id);
            // A manager's server closes with the run, a job has one turn, and a spend limit counts for a process's life.
            let is_reusable = matches!(self.spec.rank, Rank::Alone) && setup.config.options.max_budget_usd.is_none();
            if is_reusable && !self.run.project.stop.is_cancelled() {
                engine.pool.keep(next, session);
                return ended;
            }
        }
        session.close().await;
        ended
    }

    /// Sends the prompt, and then each follow-up that the reply calls for.
    async fn converse(
        &self,
        session: &mut Session,
        setup: &Setup,
        prompt: Prompt,
        schema: Option<&OutputSchema>,
        tally: &mut Tally,
    ) -> Result<(), Halt> {
        let mut exchange = Exchange::new(self, session, setup, tally)?;
        exchange.send_prompt(prompt).await?;
        // Once a turn, so that a script which denies everything cannot loop.
        if let Some(denials) = exchange.unheard_denials() {
            exchange.send(&prompts::fill(prompts::DENIED, &[("denials", &denials)])).await?;
        }
        if exchange.tally.blocked && exchange.tally.is_unanswered() {
            self.emit(Event::info("The refusal ended the turn without an answer, so Tercet asks once more."));
            exchange.send(prompts::READ_ONLY).await?;
        }
        if let Some(schema) = schema {
            let value = exchange.insist(|tally| schema.check(tally.answer()), prompts::OUTPUT_REPAIR).await?;
            exchange.tally.structured_output = Some(value.map_err(output::misfit)?);
        }
        if let Some(check) = &self.spec.expected {
            exchange.insist(|tally| check(&tally.text), prompts::BLOCK_REPAIR).await?.map_err(unreadable)?;
        }
        Ok(())
    }

    fn prompt(&self, setup: &Setup, schema: Option<&OutputSchema>) -> Result<Prompt, Failure> {
        let mut text = self.opening(setup)?;
        if let Some(schema) = schema {
            text = schema.instruct(&text);
        }
        self.run.project.prompt_with(if self.spec.answers_user() { self.run.options.files() } else { &[] }, &text)
    }

    fn opening(&self, setup: &Setup) -> Result<String, Failure> {
        let prompt = &self.spec.prompt;
        match &self.spec.context {
            Context::Thread => {
                let missed = self.run.project.missed(&self.run.record, setup.seen_seq, &self.spec.seat)?;
                let Some(text) = missed else { return Ok(prompt.clone()) };
                let opening = transcript::hand_over(&text, prompt);
                self.emit(Event::Handoff { text });
                Ok(opening)
            }
            Context::Briefing(Some(briefing)) if setup.config.resume.is_none() => Ok(format!("{briefing}\n\n{prompt}")),
            Context::Briefing(_) => Ok(prompt.clone()),
        }
    }

    /// Gives how much of the thread the session knows. With a command, it is not told what it has missed.
    fn remember_session(&self, setup: &Setup, id: &str, is_forgotten: bool) -> Result<u64, Failure> {
        let Run { project, record, options, .. } = self.run;
        let is_behind = options.is_command() && project.missed(record, setup.seen_seq, &self.spec.seat)?.is_some();
        let seen_seq = if is_behind || is_forgotten { setup.seen_seq } else { record.first_seq };
        let session = SessionRecord { id: id.to_owned(), seen_seq };
        project.history().save_session(&record.thread_id, &self.spec.seat.name, &session).map(|()| seen_seq)
    }
}
