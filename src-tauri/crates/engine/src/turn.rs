//! Running a turn: the one operation that every mode is built from.

mod approvals;
mod exchange;
mod guard;
mod limits;
mod output;
mod tally;

use tercet_agents::{Access, Greeting, Session, TurnEnd};
use tercet_history::SessionRecord;
use tercet_protocol::{ApprovalLevel, Event, Failure, FailureCode, Outcome, Role, SignIn, TurnId, Update, Usage};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use self::exchange::Exchange;
use self::guard::Guard;
use self::output::OutputSchema;
use self::tally::Tally;
pub(crate) use self::tally::unfinished_tool;
use crate::run::Run;
use crate::setup::{Seat, Setup};
use crate::{new_id, prompts, transcript};

pub(crate) struct TurnSpec {
    role: Role,
    group: u32,
    seat: Seat,
    prompt: String,
    context: Context,
    expected: Option<Check>,
}

/// Says what is wrong with a reply, if anything.
type Check = Box<dyn Fn(&str) -> Result<(), String> + Send + Sync>;

/// What a session is told besides the prompt.
enum Context {
    /// Whatever it has missed of the thread.
    Thread,
    /// This, and only if the session is new.
    Briefing(Option<String>),
}

impl TurnSpec {
    /// A turn that answers the user, in the light of the whole thread.
    pub fn conversing(role: Role, group: u32, seat: Seat, prompt: String) -> Self {
        Self { role, group, seat, prompt, context: Context::Thread, expected: None }
    }

    /// A turn that knows only what Tercet tells it. A new session hears `briefing` first.
    pub fn briefed(role: Role, group: u32, seat: Seat, prompt: String, briefing: Option<String>) -> Self {
        Self { role, group, seat, prompt, context: Context::Briefing(briefing), expected: None }
    }

    /// A reply that fails `check` gets one request to repair it, and then the turn fails.
    pub fn expecting(self, check: impl Fn(&str) -> Result<(), String> + Send + Sync + 'static) -> Self {
        Self { expected: Some(Box::new(check)), ..self }
    }
}

pub(crate) fn unreadable(problem: String) -> Failure {
    let message = format!("The reply could not be read, even when asked again: {problem}");
    Failure::new(FailureCode::Agent, message, "Retry, or choose another agent or model.")
}

pub(crate) struct TurnReport {
    pub id: TurnId,
    pub has_checkpoints: bool,
    pub outcome: Outcome,
    pub error: Option<Failure>,
    /// What the agent said after its last tool call, or else all that it said.
    pub answer: String,
    pub text: String,
    pub structured_output: Option<serde_json::Value>,
    pub session_id: Option<String>,
    pub usage: Usage,
    pub duration_ms: u64,
    /// The prompt reached the model.
    pub heard: bool,
}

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
    id: TurnId,
    spec: TurnSpec,
    stop: CancellationToken,
}

pub(crate) fn access(role: Role, level: ApprovalLevel) -> Access {
    if role.writes() { Access::Write(level) } else { Access::ReadOnly }
}

impl Run {
    /// Runs a turn from its `turn_start` to its `turn_end`, whatever happens between them.
    pub async fn turn(&self, spec: TurnSpec) -> TurnReport {
        let started = Instant::now();
        let turn = Turn { run: self, id: new_id(), spec, stop: self.stop.child_token() };
        self.turn_stops.lock().insert(turn.id.clone(), turn.stop.clone());
        let mut tally = Tally::default();
        let ended = turn.perform(&mut tally).await;
        self.turn_stops.lock().remove(&turn.id);

        let (outcome, error) = match ended {
            Ok(()) => (Outcome::Finished, None),
            Err(Halt::Cancelled) => (Outcome::Cancelled, None),
            Err(Halt::TimedOut(failure)) => (Outcome::TimedOut, Some(failure)),
            Err(Halt::Failed(failure)) => (Outcome::Failed, Some(failure)),
        };
        let (usage, duration_ms) = (tally.usage(), started.elapsed().as_millis() as u64);
        turn.emit(Event::TurnEnd { outcome, usage, duration_ms, error: error.clone() });
        TurnReport {
            id: turn.id,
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
}

impl Turn<'_> {
    fn emit(&self, event: Event) {
        self.run.journal.emit(Some((&self.id, &self.spec.seat.choice.agent)), event);
    }

    async fn perform(&self, tally: &mut Tally) -> Result<(), Halt> {
        let Run { project, record, options, approve, .. } = self.run;
        let TurnSpec { role, group, seat, .. } = &self.spec;
        let setup =
            project.set_up(Some(&record.thread_id), seat, access(*role, *approve), options.options.as_ref()).await;
        let model = setup.as_ref().map_or(&seat.choice.model, |setup| &setup.config.options.model).clone();
        self.emit(Event::TurnStart { role: *role, group: *group, model });
        let mut setup = setup?;
        if options.session_id.is_some() {
            setup.config.resume.clone_from(&options.session_id);
        }
        let schema = match (&self.spec.context, &setup.config.options.output_schema) {
            (Context::Thread, Some(file)) if self.spec.expected.is_none() => Some(OutputSchema::read(file)?),
            _ => None,
        };

        // The agent starts while the checkpoint is taken, and hears nothing until that is safe.
        if role.writes() {
            project.engine.pool.warm(setup.clone());
        }
        let guard = Guard::raise(self).await?;
        let mut ended = self.attempt(&mut setup, schema.as_ref(), tally).await;
        if ended.as_ref().is_err_and(Halt::lost_session)
            && setup.config.resume.is_some()
            && options.session_id.is_none()
        {
            let name = &setup.agent.profile().name;
            self.emit(Event::info(format!(
                "{name} no longer has this session, so a new one starts from the transcript."
            )));
            setup.forget_session();
            ended = self.attempt(&mut setup, schema.as_ref(), tally).await;
        }
        tally.close_tools().into_iter().for_each(|event| self.emit(event));
        let lowered = guard.lower(self, tally.explained()).await;
        tally.has_checkpoints = role.writes() && lowered.is_ok();
        lowered.and(ended)
    }

    async fn attempt(&self, setup: &mut Setup, schema: Option<&OutputSchema>, tally: &mut Tally) -> Result<(), Halt> {
        let engine = &self.run.project.engine;
        let mut prompt = self.opening(setup)?;
        if let Some(schema) = schema {
            prompt = schema.instruct(&prompt);
        }
        let starting = limits::within_time(self, &setup.config.options, engine.pool.take(setup));
        let mut session = starting.await?.inspect_err(|failure| {
            if failure.code == FailureCode::SignedOut {
                engine.discovery.remember(&setup.agent, &Greeting { sign_in: SignIn::SignedOut, models: Vec::new() });
                (self.run.project.listener)(Update::Agents);
            }
        })?;
        engine.discovery.remember(&setup.agent, session.greeting());
        tally.session_id.clone_from(&setup.config.resume);
        let ended = self.converse(&mut session, setup, &prompt, schema, tally).await;

        // A session that never heard the prompt is not moved on, so that the next turn tells it what it missed.
        if let Some(id) = tally.session_id.clone().filter(|_| tally.heard || ended.is_ok()) {
            self.remember_session(&id)?;
            let (thread, seen_seq) = (Some(self.run.record.thread_id.clone()), self.run.record.first_seq);
            let mut next = Setup { thread, seen_seq, ..setup.clone() };
            next.config.resume = Some(id);
            // An agent counts its spend limit for as long as its process lives.
            if !self.run.project.stop.is_cancelled() && setup.config.options.max_budget_usd.is_none() {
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
        prompt: &str,
        schema: Option<&OutputSchema>,
        tally: &mut Tally,
    ) -> Result<(), Halt> {
        let mut exchange = Exchange::new(self, session, setup, tally)?;
        exchange.send(prompt).await?;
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

    fn opening(&self, setup: &Setup) -> Result<String, Failure> {
        let prompt = &self.spec.prompt;
        match &self.spec.context {
            Context::Thread => {
                transcript::with_missed(self.run.project.history(), &self.run.record, setup.seen_seq, prompt)
            }
            Context::Briefing(Some(briefing)) if setup.config.resume.is_none() => Ok(format!("{briefing}\n\n{prompt}")),
            Context::Briefing(_) => Ok(prompt.clone()),
        }
    }

    fn remember_session(&self, id: &str) -> Result<(), Failure> {
        let session = SessionRecord { id: id.to_owned(), seen_seq: self.run.record.first_seq };
        self.run.project.history().save_session(&self.run.record.thread_id, &self.spec.seat.name, &session)
    }
}
