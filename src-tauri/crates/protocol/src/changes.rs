use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{AgentId, AttemptId, RunId, ThreadId, TurnId};

/// Which changes to show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ChangeScope {
    Turn { turn_id: TurnId },
    Thread { thread_id: ThreadId },
    Uncommitted,
    Attempt { attempt_id: AttemptId },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase")]
pub struct ChangeSummary {
    pub files: Vec<FileChange>,
    /// What changed but cannot be restored, a sentence each.
    pub unrestorable: Vec<String>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FileChange {
    /// Relative to the project, with forward slashes. It also names the file in requests.
    pub path: String,
    pub renamed_from: Option<String>,
    pub kind: ChangeKind,
    pub content: ContentKind,
    pub added: u32,
    pub removed: u32,
    /// Permission bits in octal, when they differ.
    pub mode_change: Option<(String, String)>,
    /// By the rules at the turn's start. Never goes into a prompt or an export.
    pub ignored: bool,
    /// Generated or huge, so it starts folded.
    pub bulky: bool,
    /// No tool call explains it.
    pub may_be_yours: bool,
    pub state: KeepState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
    Renamed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ContentKind {
    Text,
    Binary,
    Image,
    Symlink,
    Folder,
    /// Too large or unreadable, so only the fact of the change is known.
    NotCaptured,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "snake_case")]
pub enum KeepState {
    #[default]
    Undecided,
    Kept,
    Reverted,
    /// A file whose hunks differ.
    Mixed,
    Committed,
}

/// All that the Changes pane needs but the lines.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Changes {
    pub summary: ChangeSummary,
    /// The thread's writing turns, oldest first.
    pub turns: Vec<WritingTurn>,
    pub comments: Vec<LineComment>,
    /// The agent is still working on these changes.
    pub live: bool,
    /// What Redo would put back.
    pub redo: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WritingTurn {
    pub turn_id: TurnId,
    pub agent: AgentId,
    pub files: u32,
    pub undone: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FileDiff {
    pub path: String,
    pub hunks: Vec<Hunk>,
    /// The length of the new text, for expanding context.
    pub new_line_count: u32,
    /// `data:` addresses of an image before and after.
    pub old_image: Option<String>,
    pub new_image: Option<String>,
    /// Such as "Not UTF-8" or "Line endings changed from LF to CRLF".
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    /// Stable within its scope and file, whatever the whitespace switch says.
    pub id: u32,
    /// The line that opens the enclosing function or section.
    pub heading: String,
    pub old_start: u32,
    pub new_start: u32,
    pub lines: Vec<DiffLine>,
    pub state: KeepState,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct DiffLine {
    pub kind: LineKind,
    /// Without its line ending.
    pub text: String,
    /// The changed words, as ranges of UTF-16 units.
    pub marks: Option<Vec<(u32, u32)>>,
    /// The file ends here with no newline.
    pub no_newline: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    Context,
    Added,
    Removed,
}

/// A remark that goes to the agent with the thread's next message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LineComment {
    /// Chosen by the caller. Saving the same id again edits the comment.
    pub id: String,
    pub path: String,
    pub first_line: u32,
    pub last_line: u32,
    /// The lines are numbered as in the old text.
    pub old_side: bool,
    pub quote: String,
    pub text: String,
}

/// What to take back, or to put back again.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum UndoTarget {
    /// With no path, the whole scope; with no hunk, the whole file.
    Revert {
        scope: ChangeScope,
        #[ts(optional)]
        path: Option<String>,
        #[ts(optional)]
        hunk: Option<u32>,
    },
    /// Puts back what `revert` took.
    Restore {
        scope: ChangeScope,
        #[ts(optional)]
        path: Option<String>,
        #[ts(optional)]
        hunk: Option<u32>,
    },
    /// Several turns at once, such as those of a whole debate.
    Turns { turn_ids: Vec<TurnId> },
    /// Back to just before a run's message.
    Rewind { run_id: RunId, files: bool, conversation: bool },
    /// Reverses the project's latest undo.
    Redo,
}

/// What an undo will do, or did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase")]
pub struct UndoPlan {
    pub steps: Vec<UndoStep>,
    pub unrestorable: Vec<String>,
    /// How many of the user's messages leave the conversation, or return to it.
    pub messages: u32,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct UndoStep {
    pub path: String,
    pub effect: UndoEffect,
    pub ignored: bool,
    pub may_be_yours: bool,
    /// For a conflict: why, and the overlapping lines between markers where there are any.
    pub conflict: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum UndoEffect {
    Restore,
    Recreate,
    Delete,
    /// Reverted around later edits, which stay.
    Merge,
    /// Left alone.
    Conflict,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CommitPlan {
    /// What would be committed.
    pub files: Vec<FileChange>,
    /// What would not, a sentence each.
    pub left_out: Vec<String>,
    pub message: String,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct TestResult {
    pub command: String,
    pub success: bool,
    pub exit_code: Option<i32>,
    pub duration_ms: u64,
    /// The end of the output.
    pub output: String,
    /// A message that hands the failure to an agent.
    pub prompt: Option<String>,
}
