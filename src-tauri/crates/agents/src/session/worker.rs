//! The one loop that serves every agent: it joins the process, its driver and the caller.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use tempfile::TempDir;
use tercet_protocol::{AgentCommand, Event, Failure, FailureCode};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until, timeout};

use super::Order;
use super::pipes::{MAX_LINE_BYTES, Output, Pipes};
use super::turn::{Step, Turn};
use crate::driver::{Driver, Outbox};
use crate::process::Tree;
use crate::{Greeting, Prompt, Reply, RequestId, Supervised, TurnEnd, Update};

const GREETING_LIMIT: Duration = Duration::from_secs(90);
/// How long an agent has to exit once its input is closed.
const EXIT_GRACE: Duration = Duration::from_millis(500);
/// How long a dead agent's last output may take to read.
const DRAIN_LIMIT: Duration = Duration::from_secs(5);
/// How many notices are kept from between turns.
const MAX_IDLE_UPDATES: usize = 32;

pub(super) struct Worker {
    name: String,
    driver: Box<dyn Driver>,
    out: Outbox,
    process: Supervised,
    pipes: Pipes,
    turn: Option<Turn>,
    open_requests: BTreeSet<RequestId>,
    /// For the caller.
    ready: VecDeque<Update>,
    /// Heard between turns, and told in the next one.
    held: Vec<Update>,
    alive: Arc<AtomicBool>,
    commands: watch::Sender<Option<Vec<AgentCommand>>>,
    _scratch: TempDir,
}

impl Worker {
    pub fn new(name: String, driver: Box<dyn Driver>, mut process: Supervised, scratch: TempDir) -> io::Result<Self> {
        Ok(Self {
            name,
            driver,
            out: Outbox::default(),
            pipes: Pipes::take(&mut process)?,
            process,
            turn: None,
            open_requests: BTreeSet::new(),
            ready: VecDeque::new(),
            held: Vec::new(),
            alive: Arc::new(AtomicBool::new(true)),
            commands: watch::Sender::default(),
            _scratch: scratch,
        })
    }

    pub fn alive(&self) -> Arc<AtomicBool> {
        self.alive.clone()
    }

    /// An agent that is not sure to list its commands counts as having none, until it does.
    pub fn commands(&self, will_list: bool) -> watch::Receiver<Option<Vec<AgentCommand>>> {
        if !will_list && self.commands.borrow().is_none() {
            self.commands.send_replace(Some(Vec::new()));
        }
        self.commands.subscribe()
    }

    pub fn tree(&self) -> Weak<Tree> {
        Arc::downgrade(&self.process.tree)
    }

    pub async fn greet(&mut self) -> Result<Greeting, Failure> {
        self.driver.open(&mut self.out);
        let deadline = Instant::now() + GREETING_LIMIT;
        loop {
            self.sort_outbox();
            if let Some(greeting) = self.out.greeting.take() {
                return greeting;
            }
            let output = tokio::select! {
                output = self.pipes.pump(true) => output,
                _ = self.process.wait() => Output::Closed,
                () = sleep_until(deadline) => {
                    let message = format!("{} did not answer within {} s.", self.name, GREETING_LIMIT.as_secs());
                    let hint = "Run it once in a terminal, to see what it is waiting for.";
                    return Err(Failure::new(FailureCode::Crashed, message, hint).with_detail(self.pipes.stderr_tail()));
                }
            };
            if let Err(failure) = self.hear(output).await {
                return Err(self.out.greeting.take().and_then(Result::err).unwrap_or(failure));
            }
        }
    }

    pub async fn run(mut self, mut orders: mpsc::UnboundedReceiver<Order>, updates: mpsc::Sender<VecDeque<Update>>) {
        loop {
            self.sort_outbox();
            let alive = self.alive.load(Ordering::Relaxed);
            let next_look = self.turn.as_ref().and_then(Turn::next_look);
            let output = tokio::select! {
                order = orders.recv() => match order {
                    Some(Order::Prompt(prompt)) => { self.begin_turn(&prompt); continue }
                    Some(Order::Steer(text)) => { self.steer(&text); continue }
                    Some(Order::Reply(request, reply)) => { self.reply(request, reply); continue }
                    Some(Order::Interrupt) => { self.interrupt(); continue }
                    Some(Order::Close) | None => return self.close().await,
                },
                Ok(permit) = updates.reserve(), if !self.ready.is_empty() => {
                    permit.send(std::mem::take(&mut self.ready));
                    continue;
                }
                () = sleep_until(next_look.unwrap_or_else(Instant::now)), if next_look.is_some() => {
                    self.look().await;
                    continue;
                }
                output = self.pipes.pump(self.ready.is_empty()), if alive => output,
                _ = self.process.wait(), if alive => Output::Closed,
            };
            if let Err(failure) = self.hear(output).await {
                self.end_turn(TurnEnd::Failed(failure));
                continue;
            }
            // A fast stream takes one round of this loop for each read, not for each line.
            while let Some(line) = self.pipes.buffered_line() {
                self.sort_outbox();
                self.driver.receive(&line, &mut self.out);
            }
        }
    }

    fn begin_turn(&mut self, prompt: &Prompt) {
        self.ready.extend(self.held.drain(..));
        if self.alive.load(Ordering::Relaxed) {
            self.turn = Some(Turn::begin(&self.process.tree));
            self.driver.prompt(prompt, &mut self.out);
        } else {
            let failure = self.crash(None);
            self.ready.push_back(Update::End(TurnEnd::Failed(failure)));
        }
    }

    fn steer(&mut self, text: &str) {
        if self.turn.as_ref().is_some_and(|turn| turn.end.is_none()) {
            self.driver.steer(text, &mut self.out);
        }
    }

    fn reply(&mut self, request: RequestId, reply: Reply) {
        if self.open_requests.remove(&request) {
            self.driver.reply(request, reply, &mut self.out);
        }
    }

    fn interrupt(&mut self) {
        if self.turn.as_mut().is_some_and(Turn::stop) {
            self.driver.interrupt(&mut self.out);
        }
        self.withdraw_requests();
    }

    /// An error means that the agent and all its processes are gone.
    async fn hear(&mut self, output: Output) -> Result<(), Failure> {
        match output {
            Output::Line(line) => {
                self.driver.receive(&line, &mut self.out);
                Ok(())
            }
            Output::TooLong => {
                self.end_agent().await;
                let message = format!("{} printed a line of more than {} MiB.", self.name, MAX_LINE_BYTES >> 20);
                Err(Failure::new(FailureCode::Agent, message, "Ask for less output, and send the message again."))
            }
            Output::Closed => {
                let code = timeout(EXIT_GRACE, self.process.wait()).await.ok().flatten();
                tracing::warn!(agent = self.name, code, "agent exited by itself");
                self.end_agent().await;
                let drain = async {
                    while let Output::Line(line) = self.pipes.pump(true).await {
                        self.driver.receive(&line, &mut self.out);
                    }
                };
                let _ = timeout(DRAIN_LIMIT, drain).await;
                self.sort_outbox();
                Err(self.crash(code))
            }
        }
    }

    fn crash(&mut self, code: Option<i32>) -> Failure {
        let stderr = self.pipes.stderr_tail();
        self.driver.explain_exit(&stderr).unwrap_or_else(|| {
            let code = code.map(|code| format!(" with exit code {code}")).unwrap_or_default();
            let message = format!("{} ended unexpectedly{code}.", self.name);
            let hint = "Send the message again. If it keeps happening, run the agent in a terminal to see why.";
            Failure::new(FailureCode::Crashed, message, hint).with_detail(stderr)
        })
    }

    /// Passes on what the driver has said, in both directions.
    fn sort_outbox(&mut self) {
        if self.out.commands.is_some() {
            self.commands.send_replace(self.out.commands.take());
        }
        if std::mem::take(&mut self.out.works_again)
            && let Some(turn) = &mut self.turn
        {
            turn.agent_works_again();
        }
        while let Some(update) = self.out.updates.pop_front() {
            let takes_requests = self.turn.as_ref().is_some_and(|turn| !turn.is_stopped());
            match (update, &mut self.turn) {
                (Update::End(end), Some(turn)) => turn.agent_ended(end),
                (Update::Permission(request, _), _) if !takes_requests => {
                    self.driver.reply(request, Reply::Deny("The turn is over.".into()), &mut self.out);
                }
                (Update::Question(request, _), _) if !takes_requests => {
                    self.driver.reply(request, Reply::Answers(None), &mut self.out);
                }
                (Update::Withdrawn(request), _) if !self.open_requests.remove(&request) => {}
                (update, Some(_)) => {
                    if let Update::Permission(request, _) | Update::Question(request, _) = update {
                        self.open_requests.insert(request);
                    }
                    self.ready.push_back(update);
                }
                (update @ (Update::SessionId(_) | Update::Event(Event::Error { .. } | Event::Quota { .. })), None) => {
                    if self.held.len() == MAX_IDLE_UPDATES {
                        self.held.retain(|held| !matches!(held, Update::Event(_)));
                        self.held.drain(..self.held.len().saturating_sub(1));
                    }
                    self.held.push(update);
                }
                (_, None) => {}
            }
        }
        self.out.lines.drain(..).for_each(|line| self.pipes.send(&line));
    }

    async fn look(&mut self) {
        let Some(turn) = &mut self.turn else { return };
        match turn.look(&self.process.tree, self.out.background_commands) {
            None => {}
            Some(Step::AnnounceWait) => {
                self.out.event(Event::Status { text: "Waiting for background commands…".into() })
            }
            Some(Step::EndBackground) => self.driver.end_background(&mut self.out),
            Some(Step::Done) => self.end_turn(TurnEnd::Finished),
            Some(Step::EndAgent) => {
                self.end_agent().await;
                self.end_turn(TurnEnd::Finished);
            }
        }
    }

    /// `otherwise` applies if neither the agent nor the caller has ended the turn.
    fn end_turn(&mut self, otherwise: TurnEnd) {
        let Some(turn) = self.turn.take() else { return };
        self.withdraw_requests();
        if turn.ended_commands {
            self.ready.push_back(Update::Event(Event::info("Commands left running in the background were ended.")));
        }
        self.ready.push_back(Update::End(turn.end.unwrap_or(otherwise)));
    }

    fn withdraw_requests(&mut self) {
        self.ready.extend(std::mem::take(&mut self.open_requests).into_iter().map(Update::Withdrawn));
    }

    async fn end_agent(&mut self) {
        self.alive.store(false, Ordering::Release);
        self.pipes.close_input();
        self.process.end().await;
    }

    /// An idle agent exits when its input closes. A busy one would carry on, so it gets no grace.
    async fn close(&mut self) {
        tracing::info!(agent = self.name, "agent closed");
        self.pipes.close_input();
        if self.turn.is_none() {
            let discard = async { while let Output::Line(_) = self.pipes.pump(true).await {} };
            let _ = timeout(EXIT_GRACE, async {
                tokio::select! { () = discard => {}, _ = self.process.wait() => {} }
            })
            .await;
        }
        self.end_agent().await;
    }
}
