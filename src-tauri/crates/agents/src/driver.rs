//! A driver turns an agent's lines into updates, and the caller's wishes into lines. It does no I/O and keeps no
//! time, so one loop serves every agent.

use std::collections::VecDeque;

use serde_json::Value;
use tercet_protocol::{AgentCommand, Answers, Event, Failure, Model, Permission, Question, SignIn};

/// Names a request of the agent's within its session.
pub type RequestId = u64;

/// What a turn begins with. Its text is data: it runs no slash command and expands no `@path`. Only
/// [`Session::command`](crate::Session::command) makes one that is not.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prompt {
    pub(crate) text: String,
    pub(crate) images: Vec<Image>,
    pub(crate) is_command: bool,
}

/// A picture that goes with a prompt.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    /// Such as "image/png".
    pub media_type: &'static str,
    /// The file's bytes.
    pub base64: String,
}

impl Prompt {
    /// An agent that takes no images fails the turn if there are any.
    pub fn new(text: String, images: Vec<Image>) -> Self {
        Self { text, images, is_command: false }
    }
}

impl From<&str> for Prompt {
    fn from(text: &str) -> Self {
        Self::new(text.to_owned(), Vec::new())
    }
}

/// What happens in a turn.
#[derive(Debug, Clone, PartialEq)]
pub enum Update {
    /// Text, thinking, retractions, tool calls, blocked attempts, plans, usage, quota, notices and raw lines.
    Event(Event),
    /// The id under which the session can be resumed.
    SessionId(String),
    /// Waits for [`Reply::Allow`] or [`Reply::Deny`].
    Permission(RequestId, Box<Permission>),
    /// Waits for [`Reply::Answers`].
    Question(RequestId, Vec<Question>),
    /// The request no longer needs a reply.
    Withdrawn(RequestId),
    /// The model has this text from [`Session::steer`](crate::Session::steer).
    Steered(String),
    /// The turn and its sub-agents are over.
    End(TurnEnd),
}

/// How a turn ended.
#[derive(Debug, Clone, PartialEq)]
pub enum TurnEnd {
    /// The agent has had its say.
    Finished,
    /// It was interrupted.
    Cancelled,
    /// The agent, its model service or its process failed.
    Failed(Failure),
}

/// The caller's answer to a request.
#[derive(Debug, Clone, PartialEq)]
pub enum Reply {
    /// This once. Nothing is ever saved in the agent's own rules.
    Allow,
    /// With a reason, which reaches the model if the agent [hears it](crate::Profile::hears_denial_reason).
    Deny(String),
    /// `None` skips the questions.
    Answers(Option<Answers>),
}

/// What an agent tells before its first turn.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Greeting {
    /// Whether it is signed in, and which credential pays.
    pub sign_in: SignIn,
    /// Those that it offers.
    pub models: Vec<Model>,
}

/// Where a driver puts what it has to say, in both directions.
#[derive(Debug, Default)]
pub(crate) struct Outbox {
    /// To the agent, a line each.
    pub lines: VecDeque<Value>,
    pub updates: VecDeque<Update>,
    /// Set once, when the handshake ends. An agent that is signed out greets too.
    pub greeting: Option<Result<Greeting, Failure>>,
    /// The agent's slash commands, whenever it lists them.
    pub commands: Option<Vec<AgentCommand>>,
    /// Commands that the agent left running. The session waits a while for them, then ends them.
    pub background_commands: usize,
    /// Takes back an [`Update::End`] while the session waits for such commands: one has ended, and woken the agent.
    pub works_again: bool,
}

impl Outbox {
    pub fn send(&mut self, line: Value) {
        self.lines.push_back(line);
    }

    pub fn update(&mut self, update: Update) {
        self.updates.push_back(update);
    }

    pub fn event(&mut self, event: Event) {
        self.update(Update::Event(event));
    }
}

pub(crate) trait Driver: Send {
    /// Begins the handshake.
    fn open(&mut self, out: &mut Outbox);

    /// Begins a turn, which ends with exactly one [`Update::End`].
    fn prompt(&mut self, prompt: &Prompt, out: &mut Outbox);

    /// Adds text to the turn and reports [`Update::Steered`], or else finishes the turn as soon as that is safe.
    fn steer(&mut self, text: &str, out: &mut Outbox);

    /// Takes one line of the agent's output, which may hold anything.
    fn receive(&mut self, line: &str, out: &mut Outbox);

    fn reply(&mut self, request: RequestId, reply: Reply, out: &mut Outbox);

    /// Politely ends the turn, and withdraws its open requests.
    fn interrupt(&mut self, out: &mut Outbox);

    /// Asks the agent to end the commands that it left running.
    fn end_background(&mut self, _out: &mut Outbox) {}

    /// Names the cause when the process ends by itself, if its standard error shows one.
    fn explain_exit(&self, _stderr: &str) -> Option<Failure> {
        None
    }
}
