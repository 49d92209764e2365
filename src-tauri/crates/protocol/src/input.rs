//! What goes into a message besides its text, and the messages that wait.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::RunOptions;

/// A file that the engine has stored, to go with a message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    pub id: String,
    pub name: String,
    pub is_image: bool,
    pub bytes: u64,
}

/// One of an agent's own slash commands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentCommand {
    /// With no slash. It may be several words.
    pub name: String,
    pub description: String,
    pub allowed: CommandUse,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CommandUse {
    Always,
    /// It may write, so it runs only between checkpoints.
    InFix,
    Never,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Queue {
    /// The next first.
    pub messages: Vec<QueuedMessage>,
    /// Nothing starts until the user says so: a run failed or was stopped, or Tercet was restarted.
    pub waits: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QueuedMessage {
    pub id: String,
    pub options: RunOptions,
    /// It is on its way into the running turn, and can no longer be changed.
    pub steering: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FoundFiles {
    /// Relative to the project, the best match first.
    pub paths: Vec<String>,
    /// The project has more files than are searched.
    pub partial: bool,
}
