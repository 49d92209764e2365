use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{AgentChoice, AttemptId, Failure, FileChange, RunId, TestResult, ThreadId, Usage};

/// An agent's work in its own copy of the project.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Attempt {
    pub id: AttemptId,
    pub thread_id: ThreadId,
    /// The run that began it.
    pub run_id: RunId,
    pub choice: AgentChoice,
    /// It is its thread's own copy, where the thread's later messages go too.
    pub own: bool,
    pub folder: PathBuf,
    pub state: AttemptState,
    /// Against the project as it was copied.
    pub files: Vec<FileChange>,
    /// Agreed to when the attempt began, and run after each of its turns.
    pub test_command: Option<String>,
    pub test: Option<TestResult>,
    /// Of all its turns.
    pub usage: Usage,
    pub duration_ms: u64,
    /// Why its latest turn did not finish.
    pub error: Option<Failure>,
    pub disk_bytes: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AttemptState {
    #[default]
    Preparing,
    Working,
    Testing,
    /// It waits to be applied or discarded, whether or not its turn finished.
    Ready,
    Applied,
    Discarded,
}

impl AttemptState {
    /// Its copy still exists.
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Applied | Self::Discarded)
    }
}
