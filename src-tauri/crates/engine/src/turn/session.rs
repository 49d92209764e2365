//! A turn's use of an agent's session: taking it, all that is said in it, and keeping it for the next turn.

use tercet_agents::{Greeting, Prompt, Session};
use tercet_history::SessionRecord;
use tercet_protocol::{Event, Failure, FailureCode, SignIn, Update};

use super::crew::Rank;
use super::exchange::Exchange;
use super::output::{self, OutputSchema};
use super::spec::{Context, unreadable};
use super::{Halt, Tally, Turn, limits};
use crate::run::Run;
use crate::setup::Setup;
use crate::{prompts, transcript};

impl Turn<'_> {
    pub(super) async fn try_session(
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
    pub(super) fn remember_session(&self, setup: &Setup, id: &str, is_forgotten: bool) -> Result<u64, Failure> {
        let Run { project, record, options, .. } = self.run;
        let is_behind = options.is_command() && project.missed(record, setup.seen_seq, &self.spec.seat)?.is_some();
        let seen_seq = if is_behind || is_forgotten { setup.seen_seq } else { record.first_seq };
        let session = SessionRecord { id: id.to_owned(), seen_seq };
        project.history().save_session(&record.thread_id, &self.spec.seat.name, &session).map(|()| seen_seq)
    }
}
