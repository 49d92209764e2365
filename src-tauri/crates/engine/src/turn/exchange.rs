//! One prompt and all that the agent sends back, until it ends, is stopped or reaches a limit.

use std::collections::HashMap;
use std::time::Duration;

use tercet_agents::{Prompt, Session, TurnEnd, Update, catalog};
use tercet_protocol::{Event, Failure};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::Instant;

use super::approvals::{Card, Denial};
use super::limits::{self, Deadline};
use super::steering::Steering;
use super::tally::Tally;
use super::{Halt, Turn};
use crate::inbox::{Responder, Response};
use crate::policy::Policy;
use crate::prompts;
use crate::setup::Setup;

/// A long build is silent too, so silence earns a notice and no more.
const SILENCE_NOTICE: Duration = Duration::from_secs(120);

pub(super) struct Exchange<'a> {
    pub turn: &'a Turn<'a>,
    pub session: &'a mut Session,
    pub setup: &'a Setup,
    pub tally: &'a mut Tally,
    pub policy: Policy,
    /// The requests that wait for the user, by their id in the inbox.
    pub cards: HashMap<String, Card>,
    pub denials: Vec<Denial>,
    pub steering: Steering,
    pub responder: Responder,
    responses: UnboundedReceiver<(String, Response)>,
    /// Why the agent was interrupted.
    pub halt: Option<Halt>,
}

impl<'a> Exchange<'a> {
    pub fn new(
        turn: &'a Turn<'a>,
        session: &'a mut Session,
        setup: &'a Setup,
        tally: &'a mut Tally,
    ) -> Result<Self, Failure> {
        let policy = Policy::new(&setup.config, &catalog(&turn.run.project.engine.settings()?.custom_agents));
        let (responder, responses) = unbounded_channel();
        let (cards, denials) = Default::default();
        let steering = Steering::new(turn);
        Ok(Self { turn, session, setup, tally, policy, cards, denials, steering, responder, responses, halt: None })
    }

    pub async fn send(&mut self, text: &str) -> Result<(), Halt> {
        self.send_prompt(text.into()).await
    }

    /// Also sends what the user said meanwhile, if the agent could not take it in.
    pub async fn send_prompt(&mut self, prompt: Prompt) -> Result<(), Halt> {
        self.send_once(prompt).await?;
        while let Some(steers) = self.unheard_steers()? {
            self.send_once(steers.as_str().into()).await?;
        }
        Ok(())
    }

    async fn send_once(&mut self, prompt: Prompt) -> Result<(), Halt> {
        if self.turn.stop.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        if let Some(gap) = self.tally.begin_prompt() {
            self.turn.emit(gap);
        }
        self.session.send_prompt(prompt);
        let end = self.listen().await;
        self.withdraw_cards(|_| true);
        match self.halt.take() {
            Some(halt) => Err(halt),
            None => Halt::unless_finished(end),
        }
    }

    /// Checks the reply. If it fails, sends `repair` once, and checks the new reply alone.
    pub async fn insist<T>(
        &mut self,
        check: impl Fn(&Tally) -> Result<T, String>,
        repair: &str,
    ) -> Result<Result<T, String>, Halt> {
        let problem = match check(self.tally) {
            Ok(value) => return Ok(Ok(value)),
            Err(problem) => problem,
        };
        self.turn.emit(Event::info(format!(
            "The reply is not in the form that was asked for, so Tercet asks once more: {problem}"
        )));
        self.tally.forget_text();
        self.send(&prompts::fill(repair, &[("problem", &problem)])).await?;
        Ok(check(self.tally))
    }

    async fn listen(&mut self) -> TurnEnd {
        let (turn, options) = (self.turn, &self.setup.config.options);
        let mut last_heard = Instant::now();
        let mut stopped = std::pin::pin!(turn.stop.cancelled());
        let mut out_of_time = std::pin::pin!(Deadline::reached(Deadline::total(turn, options)));
        // One slow tick checks for silence, so that a fast stream sets no timer for each event.
        let mut ticks = tokio::time::interval(Duration::from_millis(250));
        let mut noticed = None;
        loop {
            let going = self.halt.is_none();
            tokio::select! {
                biased;
                () = &mut stopped, if going => self.interrupt(Halt::Cancelled),
                halt = &mut out_of_time, if going => self.interrupt(halt),
                Some((id, response)) = self.responses.recv(), if !self.cards.is_empty() => {
                    self.respond(&id, response);
                    last_heard = Instant::now();
                }
                Some(text) = self.steering.next(), if going => self.session.steer(&text),
                update = self.session.next() => {
                    if let Some(end) = self.take(update) {
                        return end;
                    }
                    last_heard = Instant::now();
                }
                _ = ticks.tick(), if going && self.cards.is_empty() => {
                    if turn.spec.rank.awaits_jobs() {
                        last_heard = Instant::now();
                    } else if let Some(idle) = Deadline::idle(last_heard, options).filter(|idle| idle.at <= Instant::now()) {
                        self.interrupt(Deadline::reached(Some(idle)).await);
                    } else if last_heard.elapsed() >= SILENCE_NOTICE && noticed.replace(last_heard) != Some(last_heard) {
                        turn.emit(Event::info("The agent has been silent for two minutes. It may still be working."));
                    }
                }
            }
        }
    }

    fn take(&mut self, update: Update) -> Option<TurnEnd> {
        let was_resumable = self.tally.heard && self.tally.session_id.is_some();
        match update {
            Update::Event(event) => self.show(event),
            Update::SessionId(id) => {
                let claimed = self.turn.run.project.history().claim_session(&id);
                self.tally.session_id = Some(id);
                claimed.unwrap_or_else(|failure| self.interrupt(failure.into()));
            }
            Update::Permission(request, permission) => self.consider(request, *permission),
            Update::Question(request, questions) => self.put_question(request, questions),
            Update::Withdrawn(request) => self.withdraw_cards(|card| card.request == request),
            Update::Steered(text) => self.steer_heard(&text).unwrap_or_else(|halt| self.interrupt(halt)),
            Update::End(end) => return Some(end),
        }
        // Stored now, so that the thread continues in this session even after a crash. The agent may not have
        // saved this turn by then, so it would be told again.
        let unsaved = self.tally.session_id.as_deref().filter(|_| self.tally.heard && !was_resumable);
        let halt = unsaved.and_then(|id| self.turn.remember_session(self.setup, id, true).err()).map(Halt::Failed);
        if let Some(halt) = halt.or_else(|| limits::exceeded(self.tally, &self.setup.config.options)) {
            self.interrupt(halt);
        }
        None
    }

    pub fn show(&mut self, event: Event) {
        if let Some(event) = self.tally.count(event) {
            self.turn.emit(event);
        }
    }

    fn interrupt(&mut self, halt: Halt) {
        if self.halt.is_none() {
            self.halt = Some(halt);
            self.session.interrupt();
            self.withdraw_cards(|_| true);
            self.turn.emit(Event::Status { text: "Stopping…".into() });
        }
    }
}
