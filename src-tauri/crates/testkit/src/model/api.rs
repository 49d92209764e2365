//! What differs between the vendors' APIs.

mod anthropic;
mod chat;
mod gemini;
mod responses;

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde_json::Value;

use super::Entry;
use super::http::{Connection, Incoming};
use super::tools::Call;
use crate::Cli;

pub struct Usage {
    /// Includes `cached`.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

/// The tokens that every finished reply reports.
pub const USAGE: Usage = Usage { input: 1000, cached: 400, output: 50 };

pub(super) enum Route {
    Turn(Conversation),
    Canned(Value),
    Unknown,
}

pub(super) struct Conversation {
    pub model: String,
    pub tools: Vec<String>,
    pub history: Vec<Entry>,
    pub streamed: bool,
    /// The CLI's own housekeeping, which follows no script and is not logged.
    pub aside: bool,
}

pub(super) enum Piece<'a> {
    Text(&'a str),
    Thinking(&'a str),
    Call(&'a Call),
}

/// One exchange. The methods that return a string return server-sent events.
pub(super) trait Api {
    fn route(&self, incoming: &Incoming) -> Route;
    fn begin(&mut self, model: &str) -> String;
    fn piece(&mut self, piece: Piece) -> String;
    fn finish(&mut self) -> String;
    fn stream_error(&self, code: &str) -> String;
    fn error(&self, status: u16, message: &str) -> Value;
    fn context_full(&self, connection: &mut Connection) -> io::Result<()>;

    /// The finished reply as one body, for a CLI that stops streaming after a broken stream.
    fn whole(&self) -> Value {
        self.error(400, "only streaming is scripted")
    }
}

pub(super) fn spoken_by(cli: Cli) -> Box<dyn Api> {
    match cli {
        Cli::Claude => Box::<anthropic::Messages>::default(),
        Cli::Codex => Box::<responses::Responses>::default(),
        Cli::Gemini => Box::<gemini::Gemini>::default(),
        Cli::OpenCode | Cli::Copilot => Box::<chat::Completions>::default(),
    }
}

pub(super) fn usual_message(status: u16) -> &'static str {
    match status {
        401 => "Invalid API key",
        429 => "Rate limit reached",
        503 | 529 => "Overloaded",
        _ => "Scripted failure",
    }
}

fn fresh_id(prefix: &str) -> String {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    format!("{prefix}_{:08}", NEXT.fetch_add(1, Ordering::Relaxed))
}

fn data(event: &Value) -> String {
    format!("data: {event}\n\n")
}

/// An event that is named after its `type`.
fn named(event: Value) -> String {
    format!("event: {}\n{}", event["type"].as_str().unwrap_or_default(), data(&event))
}

fn parse<'a, T: Deserialize<'a>>(incoming: &'a Incoming) -> T {
    T::deserialize(&incoming.body).unwrap_or_else(|error| panic!("unexpected request to {}: {error}", incoming.path))
}

/// A message's content, which the APIs allow as a string or as a list of blocks.
#[derive(Deserialize)]
#[serde(untagged)]
enum Content<Block = TextBlock> {
    Text(String),
    Blocks(Vec<Block>),
}

#[derive(Deserialize)]
struct TextBlock {
    #[serde(alias = "encrypted_content")]
    text: Option<String>,
}

fn texts(content: &Option<Content>) -> Vec<&str> {
    match content {
        None => Vec::new(),
        Some(Content::Text(text)) => vec![text],
        Some(Content::Blocks(blocks)) => blocks.iter().filter_map(|block| block.text.as_deref()).collect(),
    }
}

#[derive(Deserialize)]
struct Named {
    #[serde(default)]
    name: String,
}
