use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::*;

/// Declares each request beside its reply, so that the page's `request` function can be typed.
macro_rules! requests {
    ($($(#[$doc:meta])* $name:ident { $($field:tt)* } -> $reply:ty;)*) => {
        /// What a project's window may ask of the engine, besides starting and cancelling runs.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
        #[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
        pub enum Request {
            $($(#[$doc])* $name { $($field)* },)*
        }

        /// The reply to each request, by the request's `type`.
        #[derive(TS)]
        #[ts(rename_all = "snake_case")]
        pub enum Replies {
            $($name($reply),)*
        }
    };
}

requests! {
    Project {} -> ProjectInfo;
    /// Newest first.
    Threads {} -> Vec<ThreadSummary>;
    /// The latest runs, or those before a page's `earlier`.
    Thread { thread_id: ThreadId, #[ts(optional)] before: Option<u64> } -> ThreadPage;
    ChangeThread { thread_id: ThreadId, change: ThreadChange } -> ();
    /// For half a minute it can be restored. Then it is purged, with its checkpoints.
    DeleteThread { thread_id: ThreadId } -> ();
    RestoreThread { thread_id: ThreadId } -> ();
    ExportThread { thread_id: ThreadId, format: ExportFormat } -> String;
    Search { text: String } -> Vec<SearchHit>;
    Usage { days: u32 } -> UsageReport;
    /// Those with something to import, the latest first.
    TerminalSessions {} -> Vec<TerminalSession>;
    /// With no ids, all. Replies with those that added something.
    Import { ids: Vec<String> } -> Vec<TerminalSession>;
    /// Imports what the thread's own sessions have gained in a terminal.
    CatchUp { thread_id: ThreadId } -> ();
    ContinueInTerminal { thread_id: ThreadId } -> Vec<TerminalCommand>;
    /// A new thread with the messages up to and including this run's.
    Fork { run_id: RunId } -> ThreadSummary;
    /// With no thread, the draft of a new one.
    Draft { #[ts(optional)] thread_id: Option<ThreadId> } -> String;
    SaveDraft { #[ts(optional)] thread_id: Option<ThreadId>, text: String } -> ();
    /// Starts agents ahead of a run with these options. It makes no model request.
    Warm { options: Box<RunOptions> } -> ();
    Decide { request_id: String, decision: Decision } -> ();
    /// With no answers, skips the questions.
    Answer { request_id: String, #[ts(optional)] answers: Option<Answers> } -> ();
    /// Stops one turn of a run, and lets the others go on.
    StopTurn { turn_id: TurnId } -> ();

    /// Answers from a list in memory, which `rescan` reads afresh first.
    FindFiles { query: String, rescan: bool } -> FoundFiles;
    /// Those that may run, as the agent last listed them.
    AgentCommands { agent: AgentId } -> Vec<AgentCommand>;
    /// The newest first, and the thread's own before the rest of the project's.
    EarlierPrompts { #[ts(optional)] thread_id: Option<ThreadId> } -> Vec<String>;
    /// Here and below, no thread means the draft of a new one.
    DraftAttachments { #[ts(optional)] thread_id: Option<ThreadId> } -> Vec<Attachment>;
    Attach { #[ts(optional)] thread_id: Option<ThreadId>, name: String, base64: String } -> Attachment;
    /// Replies with why some were refused.
    AttachDropped { #[ts(optional)] thread_id: Option<ThreadId> } -> Vec<Failure>;
    Detach { id: String } -> ();
    Queue { thread_id: ThreadId } -> Queue;
    /// With `steer`, the running turns hear it if they still can. Otherwise it starts when the run has finished.
    Enqueue { options: Box<RunOptions>, steer: bool } -> ();
    /// With no prompt, removes the message.
    ChangeQueued { thread_id: ThreadId, id: String, #[ts(optional)] prompt: Option<String> } -> ();
    /// While it is held, no message of the queue starts by itself.
    HoldQueue { thread_id: ThreadId, held: bool } -> ();
    /// Steers with the message if the thread works, or else starts it.
    SendQueued { thread_id: ThreadId, id: String } -> ();

    /// Asks the agent again.
    RefreshModels { agent: AgentId } -> Vec<Model>;
    /// Reads pasted `mcpServers` JSON.
    ParseMcpServers { text: String } -> BTreeMap<String, McpServer>;
    Trust {} -> Trust;
    /// Trusts the configuration that has this hash. With none, withdraws trust.
    SetTrust { #[ts(optional)] hash: Option<String> } -> Trust;

    /// Starts the first snapshot in the background. Fails with `needs_consent` for a home folder.
    PrepareCheckpoints { consent: bool } -> ();
    Changes { thread_id: ThreadId, scope: ChangeScope } -> Changes;
    /// How many files hold uncommitted edits of the user's own. It needs git, and is too slow to hold up `changes`.
    OwnEdits { thread_id: ThreadId } -> u32;
    Diffs { scope: ChangeScope, paths: Vec<String>, ignore_whitespace: bool } -> Vec<FileDiff>;
    /// Lines of a file's new text, counted from 1. With no scope, of the file as it is now.
    Lines { #[ts(optional)] scope: Option<ChangeScope>, path: String, first: u32, last: u32 } -> Vec<String>;
    Keep { scope: ChangeScope, path: String, #[ts(optional)] hunk: Option<u32>, kept: bool } -> ();
    PreviewUndo { target: UndoTarget } -> UndoPlan;
    /// Leaves the paths in `skip` alone.
    Undo { target: UndoTarget, skip: Vec<String> } -> UndoPlan;
    SaveComment { thread_id: ThreadId, comment: LineComment } -> ();
    DeleteComment { thread_id: ThreadId, id: String } -> ();
    PreviewCommit { thread_id: ThreadId } -> CommitPlan;
    /// Has the thread's agent write a commit message.
    DraftCommitMessage { thread_id: ThreadId } -> String;
    /// Replies with the new commit's short id.
    Commit { thread_id: ThreadId, message: String, skip: Vec<String> } -> String;
    /// Ends the hooks of the commit that is being made.
    StopCommit {} -> ();
    RunTests {} -> TestResult;
    StopTests {} -> ();
    OpenInEditor { path: String, #[ts(optional)] line: Option<u32> } -> ();

    /// Oldest first.
    Attempts { thread_id: ThreadId } -> Vec<Attempt>;
    PreviewApply { attempt_id: AttemptId } -> UndoPlan;
    /// Merges the attempt into the project, as a turn of its thread. Leaves the paths in `skip` alone.
    Apply { attempt_id: AttemptId, skip: Vec<String> } -> UndoPlan;
    Discard { attempt_id: AttemptId } -> ();

    /// Local branches that a review can take as its base, the likeliest first.
    Bases {} -> Vec<String>;
    PreviewScope { scope: ReviewScope } -> ScopePreview;
    /// The thread's latest review.
    Review { thread_id: ThreadId } -> Option<Review>;
    ActOnFinding { thread_id: ThreadId, finding: u32, action: FindingAction } -> ();
    /// A word from the user that the next turns of a running review hear.
    Interject { thread_id: ThreadId, text: String } -> ();
    ExportReview { thread_id: ThreadId, format: ExportFormat } -> String;
}
