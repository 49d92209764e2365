//! One agent process, and the turns that it takes.

mod credential;
mod launch;
mod pipes;
mod screen;
mod turn;
mod worker;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use tercet_protocol::{AgentCommand, Failure, FailureCode, SignIn};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;

use crate::adapter::Purpose;
use crate::failures::signed_out;
use crate::process::Tree;
use crate::{Access, Agent, Greeting, Prompt, Reply, RequestId, SessionConfig, TurnEnd, Update, commands};
pub(crate) use credential::names_key;
pub(crate) use launch::{read_only_hold, scratch_folder};
pub use pipes::MAX_LINE_BYTES;
#[cfg(test)]
pub(crate) use pipes::text as line_text;
pub(crate) use screen::{Screen, limit_depth};

/// A batch of updates can be as large as a line, so few may wait for a slow reader.
const WAITING_BATCHES: usize = 2;
/// Some agents list their commands only after they have greeted.
const COMMANDS_WAIT: Duration = Duration::from_secs(10);

enum Order {
    Prompt(Prompt),
    Steer(String),
    Reply(RequestId, Reply),
    Interrupt,
    Close,
}

/// A running agent. Dropping it ends all its processes at once.
pub struct Session {
    name: String,
    access: Access,
    greeting: Greeting,
    commands: watch::Receiver<Option<Vec<AgentCommand>>>,
    orders: mpsc::UnboundedSender<Order>,
    updates: mpsc::Receiver<VecDeque<Update>>,
    batch: VecDeque<Update>,
    alive: Arc<AtomicBool>,
    in_turn: bool,
    screen: Screen,
    tree: Weak<Tree>,
    worker: JoinHandle<()>,
}

impl Session {
    /// Starts the agent and waits for its greeting. It makes no model request.
    pub async fn start(agent: &Agent, config: SessionConfig) -> Result<Self, Failure> {
        let session = credential::open(agent, config, Purpose::Turns).await?;
        if session.greeting.sign_in == SignIn::SignedOut {
            session.leave();
            return Err(signed_out(agent.profile()));
        }
        Ok(session)
    }

    /// Starts the agent only to hear its greeting and its commands.
    pub(crate) async fn probe(
        agent: &Agent,
        config: SessionConfig,
    ) -> Result<(Greeting, Option<Vec<AgentCommand>>), Failure> {
        let mut session = credential::open(agent, config, Purpose::Probe).await?;
        let greeting = session.greeting.clone();
        if greeting.sign_in != SignIn::SignedOut {
            session.await_commands().await;
        }
        let commands = session.commands();
        session.close().await;
        Ok((greeting, commands))
    }

    async fn open(agent: &Agent, config: &SessionConfig, purpose: Purpose) -> Result<Self, Failure> {
        let (mut worker, screen) = launch::start(agent, config, purpose)?;
        let greeting = worker.greet().await.map_err(|mut failure| {
            screen.failure(&mut failure);
            failure
        })?;
        let (orders, orders_out) = mpsc::unbounded_channel();
        let (updates_in, updates) = mpsc::channel(WAITING_BATCHES);
        let (alive, tree) = (worker.alive(), worker.tree());
        let commands = worker.commands(commands::are_listed_by(&agent.profile().id));
        let (name, access) = (agent.profile().name.clone(), config.access);
        let worker = tokio::spawn(worker.run(orders_out, updates_in));
        Ok(Self {
            name,
            access,
            greeting,
            commands,
            orders,
            updates,
            batch: VecDeque::new(),
            alive,
            in_turn: false,
            screen,
            tree,
            worker,
        })
    }

    /// Gives the greeting now, and lets the agent close in its own time.
    fn leave(self) -> Greeting {
        let greeting = self.greeting.clone();
        tokio::spawn(self.close());
        greeting
    }

    /// What the agent told when it started.
    pub fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    /// Whether the agent is alive and free for another turn.
    pub fn is_usable(&self) -> bool {
        !self.in_turn && self.alive.load(Ordering::Acquire)
    }

    /// Begins a turn. The turn before it must have reached its [`Update::End`].
    pub fn send(&mut self, text: &str) {
        self.send_prompt(text.into());
    }

    /// Like [`send`](Self::send), with images or for a [`command`](Self::command).
    pub fn send_prompt(&mut self, prompt: Prompt) {
        debug_assert!(!self.in_turn, "a turn is already under way");
        self.in_turn = true;
        self.order(Order::Prompt(prompt));
    }

    /// Offers text to the running turn. If the turn ends with no [`Update::Steered`] for it, the model has not had it.
    pub fn steer(&mut self, text: &str) {
        self.order(Order::Steer(text.to_owned()));
    }

    /// Its own slash commands, once it has listed them.
    pub fn commands(&self) -> Option<Vec<AgentCommand>> {
        self.commands.borrow().clone()
    }

    /// The prompt that runs one of those, such as `/compact keep the plan`, if that is allowed in this session.
    pub async fn command(&mut self, text: &str) -> Result<Prompt, Failure> {
        self.await_commands().await;
        let listed = self.commands().unwrap_or_default();
        let command = commands::command_in(&listed, text).ok_or_else(|| {
            let word = text.split_whitespace().next().unwrap_or_default();
            Failure::bad_input(format!("{} has no command {word}.", self.name), "Type / in the window to list them.")
        })?;
        commands::check_command(&self.name, command, self.access != Access::ReadOnly)?;
        Ok(Prompt { is_command: true, ..text.trim().into() })
    }

    async fn await_commands(&mut self) {
        let _ = tokio::time::timeout(COMMANDS_WAIT, self.commands.wait_for(Option::is_some)).await;
    }

    /// The turn's next update. Cancel-safe.
    ///
    /// Every turn reaches one [`Update::End`]. By then each of its requests is answered or withdrawn, and none of its
    /// commands is alive.
    pub async fn next(&mut self) -> Update {
        if self.in_turn && self.batch.is_empty() {
            self.batch = self.updates.recv().await.unwrap_or_default();
        }
        let mut update = self.batch.pop_front().unwrap_or_else(|| {
            let failure = Failure::new(FailureCode::Crashed, "The agent has stopped.", "Send the message again.");
            Update::End(TurnEnd::Failed(failure))
        });
        self.screen.update(&mut update);
        self.in_turn &= !matches!(update, Update::End(_));
        update
    }

    /// A reply to a request that is no longer open is ignored.
    pub fn reply(&mut self, request: RequestId, reply: Reply) {
        self.order(Order::Reply(request, reply));
    }

    /// Stops the turn, politely at first. Its commands are gone within two seconds.
    pub fn interrupt(&mut self) {
        self.order(Order::Interrupt);
    }

    /// Lets the agent save its state, and returns when all its processes are gone.
    pub async fn close(mut self) {
        self.order(Order::Close);
        if let Err(error) = (&mut self.worker).await {
            tracing::warn!(%error, "a session ended abnormally");
        }
    }

    fn order(&self, order: Order) {
        // A worker that has gone left its last word among the updates.
        let _ = self.orders.send(order);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.worker.abort();
        if let Some(tree) = self.tree.upgrade() {
            tree.kill();
        }
    }
}
