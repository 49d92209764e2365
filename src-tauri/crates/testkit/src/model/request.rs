use std::collections::BTreeMap;

use serde_json::Value;

use crate::Cli;

/// What a CLI sent to the model.
#[derive(Debug, Clone)]
pub struct Request {
    pub cli: Cli,
    pub model: String,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
    /// The names of the tools on offer.
    pub tools: Vec<String>,
    pub history: Vec<Entry>,
}

/// One part of the conversation in a request.
#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    /// A message from the user, without what the CLI added to it.
    User(String),
    Assistant(String),
    /// By the tool's name.
    Call(String),
    Result(String),
}

impl Request {
    /// The newest message from the user.
    pub fn prompt(&self) -> &str {
        match self.turn().first() {
            Some(Entry::User(text)) => text,
            _ => "",
        }
    }

    /// What the tools have returned since the newest message from the user.
    pub fn results(&self) -> Vec<&str> {
        let texts = self.turn().iter().filter_map(|entry| match entry {
            Entry::Result(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    /// Whether any string in the body holds `text`: instructions, history or tool descriptions.
    pub fn mentions(&self, text: &str) -> bool {
        let quoted = Value::from(text).to_string();
        self.body.to_string().contains(&quoted[1..quoted.len() - 1])
    }

    pub(super) fn calls_made(&self) -> usize {
        self.turn().iter().filter(|entry| matches!(entry, Entry::Call(_))).count()
    }

    fn turn(&self) -> &[Entry] {
        &self.history[self.history.iter().rposition(|entry| matches!(entry, Entry::User(_))).unwrap_or(0)..]
    }
}

/// How the texts begin that CLIs send in the user's name.
const ADDED_BY_CLI: [&str; 9] = [
    "<system-reminder>",
    "<system_notification>",
    "<environment_context>",
    "<session_context>",
    "<subagent_notification>",
    "<turn_aborted>",
    "# AGENTS.md instructions",
    "Message Type: FINAL_ANSWER",
    "System: Please continue",
];

/// Adds the text blocks of one user message.
pub(super) fn push_user<'a>(history: &mut Vec<Entry>, texts: impl IntoIterator<Item = &'a str>) {
    let mut own = Vec::new();
    for text in texts {
        // Claude Code joins a stopped prompt and the next one into one message.
        if text.starts_with("[Request interrupted") {
            push_user(history, std::mem::take(&mut own));
        } else if !ADDED_BY_CLI.iter().any(|start| text.trim_start().starts_with(start)) {
            own.push(text);
        }
    }
    if !own.is_empty() {
        history.push(Entry::User(own.join("\n")));
    }
}
