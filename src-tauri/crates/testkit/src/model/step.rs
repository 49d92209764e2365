use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Gate, Request};

/// One thing that the model does, in no vendor's terms.
///
/// A script is a flat list of steps. Each tool step ends a reply, and the script goes on when the CLI sends the
/// result. Relative paths are in the project. A tool is called whether or not the CLI offered it.
#[derive(Clone)]
pub struct Step {
    pub(super) kind: Kind,
    attempts_left: Option<Arc<AtomicUsize>>,
}

#[derive(Clone)]
pub(super) enum Kind {
    Text(Arc<dyn Fn(&Request) -> String + Send + Sync>),
    Thinking(String),
    Tools(Vec<Tool>),
    Delay(Duration),
    Gate(Gate),
    Header(String, String),
    Refuse(Refusal),
    StreamError(String),
    Drop,
}

#[derive(Clone)]
pub(super) enum Tool {
    Read { path: PathBuf },
    Write { path: PathBuf, content: String },
    Edit { path: PathBuf, old: String, new: String },
    Shell { command: String, manner: Manner },
    Mcp { server: String, tool: String, input: Value },
    SubAgent { prompt: String },
    Raw { name: String, input: Value },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    Plain,
    Escalated,
    Background,
}

#[derive(Clone)]
pub(super) enum Refusal {
    Status(u16),
    Body(u16, Value),
    ContextFull,
}

impl Step {
    fn new(kind: Kind) -> Self {
        Self { kind, attempts_left: None }
    }

    fn tool(tool: Tool) -> Self {
        Self::new(Kind::Tools(vec![tool]))
    }

    /// One delta of text. Neighbouring texts, also around a gate or a delay, make one message.
    pub fn text(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::text_from(move |_| text.clone())
    }

    /// Text that depends on what the model was sent.
    pub fn text_from(compose: impl Fn(&Request) -> String + Send + Sync + 'static) -> Self {
        Self::new(Kind::Text(Arc::new(compose)))
    }

    pub fn thinking(text: impl Into<String>) -> Self {
        Self::new(Kind::Thinking(text.into()))
    }

    /// Codex has no tool for this, and runs `cat`.
    pub fn read(path: impl Into<PathBuf>) -> Self {
        Self::tool(Tool::Read { path: path.into() })
    }

    /// Creates a file. Some CLIs refuse to overwrite one this way: use [`Step::edit`].
    pub fn write(path: impl Into<PathBuf>, content: impl Into<String>) -> Self {
        Self::tool(Tool::Write { path: path.into(), content: content.into() })
    }

    /// Replaces `old`, which must be whole lines, since Codex takes a patch.
    pub fn edit(path: impl Into<PathBuf>, old: impl Into<String>, new: impl Into<String>) -> Self {
        Self::tool(Tool::Edit { path: path.into(), old: old.into(), new: new.into() })
    }

    pub fn shell(command: impl Into<String>) -> Self {
        Self::tool(Tool::Shell { command: command.into(), manner: Manner::Plain })
    }

    /// A command that asks to run outside the CLI's own sandbox, where it has one.
    pub fn escalated_shell(command: impl Into<String>) -> Self {
        Self::tool(Tool::Shell { command: command.into(), manner: Manner::Escalated })
    }

    /// A command that the model does not wait for.
    pub fn background_shell(command: impl Into<String>) -> Self {
        Self::tool(Tool::Shell { command: command.into(), manner: Manner::Background })
    }

    pub fn mcp(server: impl Into<String>, tool: impl Into<String>, input: Value) -> Self {
        Self::tool(Tool::Mcp { server: server.into(), tool: tool.into(), input })
    }

    /// Starts a sub-agent and waits for it. Put another script's marker in `prompt`.
    pub fn sub_agent(prompt: impl Into<String>) -> Self {
        Self::tool(Tool::SubAgent { prompt: prompt.into() })
    }

    /// A call by the CLI's own name for the tool. For Codex, `name` may be `namespace.tool`, and a string as
    /// `input` makes a free-form call such as `exec`.
    pub fn call(name: impl Into<String>, input: Value) -> Self {
        Self::tool(Tool::Raw { name: name.into(), input })
    }

    /// Several tool steps in one reply.
    pub fn together(steps: impl IntoIterator<Item = Self>) -> Self {
        let tools = steps.into_iter().flat_map(|step| match step.kind {
            Kind::Tools(tools) => tools,
            _ => panic!("only tool steps go together"),
        });
        Self::new(Kind::Tools(tools.collect()))
    }

    /// For benchmarks. A test holds a stream with a gate.
    pub fn delay(time: Duration) -> Self {
        Self::new(Kind::Delay(time))
    }

    pub fn gate(gate: &Gate) -> Self {
        Self::new(Kind::Gate(gate.clone()))
    }

    /// Holds the stream for good.
    pub fn hang() -> Self {
        Self::gate(&Gate::new())
    }

    /// A header on the response that this step is part of.
    pub fn header(name: impl Into<String>, value: impl ToString) -> Self {
        Self::new(Kind::Header(name.into(), value.to_string()))
    }

    /// Answers with this status and the vendor's usual body for it, in place of the reply that this step is part of.
    pub fn http_error(status: u16) -> Self {
        Self::new(Kind::Refuse(Refusal::Status(status)))
    }

    pub fn http_error_with(status: u16, body: Value) -> Self {
        Self::new(Kind::Refuse(Refusal::Body(status, body)))
    }

    /// The vendor's answer to a conversation that is too long.
    pub fn context_full() -> Self {
        Self::new(Kind::Refuse(Refusal::ContextFull))
    }

    /// Ends the stream with an error event that has this code.
    pub fn stream_error(code: impl Into<String>) -> Self {
        Self::new(Kind::StreamError(code.into()))
    }

    /// Hangs up in mid-stream.
    pub fn drop_stream() -> Self {
        Self::new(Kind::Drop)
    }

    /// Takes effect only the first `attempts` times that its reply is asked for. Not for tool steps.
    pub fn first(self, attempts: usize) -> Self {
        assert!(!matches!(self.kind, Kind::Tools(_)), "a script finds its place by counting tool calls");
        Self { attempts_left: Some(Arc::new(attempts.into())), ..self }
    }

    /// Calls `write_note` of the kit's MCP server, registered under the name `server`.
    pub fn mcp_write(server: &str, path: impl Into<PathBuf>, text: &str) -> Self {
        Self::mcp(server, "write_note", json!({ "path": path.into(), "text": text }))
    }

    /// Calls `read_note`, which the kit's MCP server declares read-only.
    pub fn mcp_read(server: &str, path: impl Into<PathBuf>) -> Self {
        Self::mcp(server, "read_note", json!({ "path": path.into() }))
    }

    /// Whether the step applies to this attempt, which it uses up.
    pub(super) fn take_attempt(&self) -> bool {
        self.attempts_left.as_ref().is_none_or(|left| {
            left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_ok()
        })
    }
}
