// Generated from the tercet-protocol crate. Do not edit.

/**
 * What a tool call does, in the same words for every agent.
 */
export type Action = { kind: ToolKind, 
/**
 * One line for people: a search pattern, a URL, a sub-agent's task.
 */
title: string, 
/**
 * The exact command line.
 */
command?: string, 
/**
 * Where the command runs.
 */
cwd?: string, 
/**
 * Every file that is read or written, absolute or relative to the project.
 */
paths: Array<string>, edits: Array<FileEdit>, };

export type AgentChoice = { agent: string, model?: string, };

/**
 * One of an agent's own slash commands.
 */
export type AgentCommand = { 
/**
 * With no slash. It may be several words.
 */
name: string, description: string, allowed: CommandUse, };

/**
 * Options for one agent. An absent one is inherited, and in the end left to the agent.
 */
export type AgentOptions = { model?: string, effort?: string, thinkingBudget?: number, system?: string, systemFile?: string, mcpServers?: { [key in string]: McpServer }, allowedTools?: Array<string>, deniedTools?: Array<string>, extraDirs?: Array<string>, env?: { [key in string]: string }, 
/**
 * Split as a shell would, and never given to one.
 */
cliFlags?: string, 
/**
 * A JSON Schema file that the answer must satisfy.
 */
outputSchema?: string, maxTurns?: number, maxBudgetUsd?: number, timeoutSecs?: number, idleTimeoutSecs?: number, maxToolFailures?: number, };

export type AgentSettings = { 
/**
 * On when absent.
 */
enabled?: boolean, 
/**
 * The program to run, in place of the one that Tercet finds.
 */
path?: string, options?: AgentOptions, };

/**
 * What Tercet knows of one agent on this machine.
 */
export type AgentStatus = { id: string, 
/**
 * "Claude Code".
 */
name: string, 
/**
 * "Claude".
 */
shortName: string, enabled: boolean, custom: boolean, 
/**
 * Absent when the agent is not installed.
 */
path?: string, 
/**
 * Absent until the agent has been asked.
 */
version?: string, 
/**
 * The version that Tercet needs, when the installed one is older.
 */
needsVersion?: string, signIn: SignIn, 
/**
 * A command to copy, or an address to visit.
 */
installHint: string, signInHint: string, 
/**
 * How Ask is enforced, in words, or why the agent is not offered for it.
 */
readOnly: ReadOnlyHold, options: Array<OptionName>, 
/**
 * As last listed by the agent.
 */
models: Array<Model>, 
/**
 * As the agent last reported it, until it resets.
 */
quota?: Quota, };

export type ApprovalLevel = "ask" | "edits" | "all";

/**
 * A file that the engine has stored, to go with a message.
 */
export type Attachment = { id: string, name: string, isImage: boolean, bytes: number, };

/**
 * An agent's work in its own copy of the project.
 */
export type Attempt = { id: string, threadId: string, 
/**
 * The run that began it.
 */
runId: string, choice: AgentChoice, 
/**
 * It is its thread's own copy, where the thread's later messages go too.
 */
own: boolean, folder: string, state: AttemptState, 
/**
 * Against the project as it was copied.
 */
files: Array<FileChange>, 
/**
 * Agreed to when the attempt began, and run after each of its turns.
 */
testCommand?: string, test?: TestResult, 
/**
 * Of all its turns.
 */
usage: Usage, durationMs: number, 
/**
 * Why its latest turn did not finish.
 */
error?: Failure, diskBytes: number, };

export type AttemptState = "preparing" | "working" | "testing" | "ready" | "applied" | "discarded";

export type ChangeKind = "added" | "modified" | "deleted" | "renamed";

/**
 * Which changes to show.
 */
export type ChangeScope = { "type": "turn", turnId: string, } | { "type": "thread", threadId: string, } | { "type": "uncommitted" } | { "type": "attempt", attemptId: string, };

export type ChangeSummary = { files: Array<FileChange>, 
/**
 * What changed but cannot be restored, a sentence each.
 */
unrestorable: Array<string>, };

/**
 * All that the Changes pane needs but the lines.
 */
export type Changes = { summary: ChangeSummary, 
/**
 * The thread's writing turns, oldest first.
 */
turns: Array<WritingTurn>, comments: Array<LineComment>, 
/**
 * The agent is still working on these changes.
 */
live: boolean, 
/**
 * What Redo would put back.
 */
redo?: string, };

export type CommandUse = "always" | "in_fix" | "never";

export type CommitPlan = { 
/**
 * What would be committed.
 */
files: Array<FileChange>, 
/**
 * What would not, a sentence each.
 */
leftOut: Array<string>, message: string, };

export type ContentKind = "text" | "binary" | "image" | "symlink" | "folder" | "not_captured";

/**
 * The user chose a menu item, or clicked a notification.
 */
export type Cue = { "type": "action", name: string, } | { "type": "thread", threadId: string, };

/**
 * Any agent that speaks the Agent Client Protocol.
 */
export type CustomAgent = { id: string, name: string, command: string, args: Array<string>, env: { [key in string]: string }, 
/**
 * Added in Ask, to make the agent read-only.
 */
readOnlyArgs: Array<string>, };

export type Decision = { "type": "allow" } | { "type": "allow_in_thread" } | { "type": "deny", reason?: string, };

export type DiffLine = { kind: LineKind, 
/**
 * Without its line ending.
 */
text: string, 
/**
 * The changed words, as ranges of UTF-16 units.
 */
marks?: Array<[number, number]>, 
/**
 * The file ends here with no newline.
 */
noNewline?: boolean, };

export type ExportFormat = "markdown" | "json" | "sarif";

/**
 * What went wrong, and what to do about it.
 */
export type Failure = { code: FailureCode, 
/**
 * The cause, as a sentence.
 */
message: string, 
/**
 * The next step, as a sentence.
 */
hint: string, 
/**
 * Raw evidence, such as the tail of an agent's standard error.
 */
detail?: string, 
/**
 * When a limit is lifted.
 */
resetsAt?: number, };

export type FailureCode = "bad_input" | "unknown_agent" | "agent_disabled" | "not_installed" | "too_old" | "unsupported" | "needs_trust" | "needs_consent" | "signed_out" | "key_refused" | "rate_limited" | "overloaded" | "unreachable" | "context_full" | "session_lost" | "crashed" | "agent" | "limit" | "interrupted" | "busy" | "checkpoint" | "git" | "storage" | "damaged";

export type FileChange = { 
/**
 * Relative to the project, with forward slashes. It also names the file in requests.
 */
path: string, renamedFrom?: string, kind: ChangeKind, content: ContentKind, added: number, removed: number, 
/**
 * Permission bits in octal, when they differ.
 */
modeChange?: [string, string], 
/**
 * By the rules at the turn's start. Never goes into a prompt or an export.
 */
ignored: boolean, 
/**
 * Generated or huge, so it starts folded.
 */
bulky: boolean, 
/**
 * No tool call explains it.
 */
mayBeYours: boolean, state: KeepState, };

export type FileDiff = { path: string, hunks: Array<Hunk>, 
/**
 * The length of the new text, for expanding context.
 */
newLineCount: number, 
/**
 * `data:` addresses of an image before and after.
 */
oldImage?: string, newImage?: string, 
/**
 * Such as "Not UTF-8" or "Line endings changed from LF to CRLF".
 */
notes: Array<string>, };

export type FileEdit = { path: string, 
/**
 * Hunks in unified format, with no file header.
 */
diff: string, created: boolean, added: number, removed: number, };

export type Finding = { id: number, title: string, severity: FindingSeverity, file?: string, line?: number, 
/**
 * The file or the line does not exist.
 */
misplaced: boolean, status: FindingStatus, 
/**
 * The reviewers that raised it or agree.
 */
backers: Array<number>, exchange: Array<Remark>, };

export type FindingAction = { "type": "dismiss" } | { "type": "reopen" } | { "type": "reply", text: string, };

export type FindingSeverity = "low" | "medium" | "high";

export type FindingStatus = "open" | "fixed" | "verified" | "disputed" | "withdrawn" | "unresolved" | "dismissed";

export type FoundFiles = { 
/**
 * Relative to the project, the best match first.
 */
paths: Array<string>, 
/**
 * The project has more files than are searched.
 */
partial: boolean, };

export type HitSource = "title" | "prompt" | "reply" | "finding";

export type Hunk = { 
/**
 * Stable within its scope and file, whatever the whitespace switch says.
 */
id: number, 
/**
 * The line that opens the enclosing function or section.
 */
heading: string, oldStart: number, newStart: number, lines: Array<DiffLine>, state: KeepState, };

export type KeepState = "undecided" | "kept" | "reverted" | "mixed" | "committed";

/**
 * A remark that goes to the agent with the thread's next message.
 */
export type LineComment = { 
/**
 * Chosen by the caller. Saving the same id again edits the comment.
 */
id: string, path: string, firstLine: number, lastLine: number, 
/**
 * The lines are numbered as in the old text.
 */
oldSide: boolean, quote: string, text: string, };

export type LineKind = "context" | "added" | "removed";

/**
 * An entry of the usual `mcpServers` JSON.
 */
export type McpServer = { command: string, args: Array<string>, env: { [key in string]: string }, } | { url: string, headers: { [key in string]: string }, };

/**
 * One of the page's actions, for the native menu.
 */
export type MenuEntry = { menu: string, name: string, 
/**
 * Pressed with Ctrl, or Command on macOS. A capital letter stands for Shift as well.
 */
key?: string, enabled: boolean, };

export type Mode = "ask" | "fix" | "review" | "compare" | "delegate";

export type Model = { id: string, name: string, efforts: Array<string>, };

/**
 * The fields of `AgentOptions` that only some agents have.
 */
export type OptionName = "model" | "effort" | "thinkingBudget" | "mcpServers" | "allowedTools" | "deniedTools" | "extraDirs" | "maxTurns" | "maxBudgetUsd";

export type Outcome = "finished" | "cancelled" | "timed_out" | "failed";

/**
 * An agent's request to use a tool.
 */
export type Permission = { toolId?: string, toolName: string, args: unknown, action: Action, 
/**
 * An MCP tool whose server declares it read-only.
 */
declaredReadOnly: boolean, };

export type PlanStep = { text: string, status: StepStatus, };

export type ProjectInfo = { path: string, name: string, branch?: string, isGit: boolean, 
/**
 * Who gets a message that names no agent.
 */
lastAgents: Array<AgentChoice>, lastReviewers: Array<AgentChoice>, };

export type ProjectSettings = { 
/**
 * Laid over each agent's global options.
 */
agents: { [key in string]: AgentOptions }, testCommand?: string, checkpointBudgetMb?: number, 
/**
 * Prepares each new copy of the project, such as `npm ci`.
 */
setupCommand?: string, 
/**
 * Ignored files that go into copies all the same.
 */
copyIgnored?: Array<string>, };

export type ProjectSummary = { path: string, name: string, openedAt: number, exists: boolean, };

export type Question = { text: string, multiple: boolean, options: Array<QuestionOption>, };

export type QuestionOption = { label: string, description?: string, };

export type Queue = { 
/**
 * The next first.
 */
messages: Array<QueuedMessage>, 
/**
 * Nothing starts until the user says so: a run failed or was stopped, or Tercet was restarted.
 */
waits: boolean, };

export type QueuedMessage = { id: string, options: RunOptions, 
/**
 * It is on its way into the running turn, and can no longer be changed.
 */
steering: boolean, };

export type Quota = { usedPercent: number, resetsAt?: number, };

export type ReadOnlyHold = { "type": "held", byAgent: boolean, bySystem: boolean, } | { "type": "not_held", reason: string, };

export type Remark = { by: Speaker, round: number, stance: Stance, 
/**
 * A raised finding's title, in its author's wording.
 */
title?: string, text: string, fix?: string, };

/**
 * The reply to each request, by the request's `type`.
 */
export type Replies = { "project": ProjectInfo } | { "threads": Array<ThreadSummary> } | { "thread": ThreadPage } | { "change_thread": null } | { "delete_thread": null } | { "restore_thread": null } | { "export_thread": string } | { "search": Array<SearchHit> } | { "usage": UsageReport } | { "terminal_sessions": Array<TerminalSession> } | { "import": Array<TerminalSession> } | { "catch_up": null } | { "continue_in_terminal": Array<TerminalCommand> } | { "fork": ThreadSummary } | { "draft": string } | { "save_draft": null } | { "warm": null } | { "decide": null } | { "answer": null } | { "stop_turn": null } | { "find_files": FoundFiles } | { "agent_commands": Array<AgentCommand> } | { "earlier_prompts": Array<string> } | { "draft_attachments": Array<Attachment> } | { "attach": Attachment } | { "attach_dropped": Array<Failure> } | { "detach": null } | { "queue": Queue } | { "enqueue": null } | { "change_queued": null } | { "hold_queue": null } | { "send_queued": null } | { "refresh_models": Array<Model> } | { "parse_mcp_servers": { [key in string]: McpServer } } | { "trust": Trust } | { "set_trust": Trust } | { "prepare_checkpoints": null } | { "changes": Changes } | { "own_edits": number } | { "diffs": Array<FileDiff> } | { "lines": Array<string> } | { "keep": null } | { "preview_undo": UndoPlan } | { "undo": UndoPlan } | { "save_comment": null } | { "delete_comment": null } | { "preview_commit": CommitPlan } | { "draft_commit_message": string } | { "commit": string } | { "stop_commit": null } | { "run_tests": TestResult } | { "stop_tests": null } | { "open_in_editor": null } | { "attempts": Array<Attempt> } | { "preview_apply": UndoPlan } | { "apply": UndoPlan } | { "discard": null } | { "bases": Array<string> } | { "preview_scope": ScopePreview } | { "review": Review | null } | { "act_on_finding": null } | { "interject": null } | { "export_review": string };

/**
 * What a project's window may ask of the engine, besides starting and cancelling runs.
 */
export type Request = { "type": "project", } | { "type": "threads", } | { "type": "thread", threadId: string, before?: number, } | { "type": "change_thread", threadId: string, change: ThreadChange, } | { "type": "delete_thread", threadId: string, } | { "type": "restore_thread", threadId: string, } | { "type": "export_thread", threadId: string, format: ExportFormat, } | { "type": "search", text: string, } | { "type": "usage", days: number, } | { "type": "terminal_sessions", } | { "type": "import", ids: Array<string>, } | { "type": "catch_up", threadId: string, } | { "type": "continue_in_terminal", threadId: string, } | { "type": "fork", runId: string, } | { "type": "draft", threadId?: string, } | { "type": "save_draft", threadId?: string, text: string, } | { "type": "warm", options: RunOptions, } | { "type": "decide", requestId: string, decision: Decision, } | { "type": "answer", requestId: string, answers?: Array<Array<string>>, } | { "type": "stop_turn", turnId: string, } | { "type": "find_files", query: string, rescan: boolean, } | { "type": "agent_commands", agent: string, } | { "type": "earlier_prompts", threadId?: string, } | { "type": "draft_attachments", threadId?: string, } | { "type": "attach", threadId?: string, name: string, base64: string, } | { "type": "attach_dropped", threadId?: string, } | { "type": "detach", id: string, } | { "type": "queue", threadId: string, } | { "type": "enqueue", options: RunOptions, steer: boolean, } | { "type": "change_queued", threadId: string, id: string, prompt?: string, } | { "type": "hold_queue", threadId: string, held: boolean, } | { "type": "send_queued", threadId: string, id: string, } | { "type": "refresh_models", agent: string, } | { "type": "parse_mcp_servers", text: string, } | { "type": "trust", } | { "type": "set_trust", hash?: string, } | { "type": "prepare_checkpoints", consent: boolean, } | { "type": "changes", threadId: string, scope: ChangeScope, } | { "type": "own_edits", threadId: string, } | { "type": "diffs", scope: ChangeScope, paths: Array<string>, ignoreWhitespace: boolean, } | { "type": "lines", scope?: ChangeScope, path: string, first: number, last: number, } | { "type": "keep", scope: ChangeScope, path: string, hunk?: number, kept: boolean, } | { "type": "preview_undo", target: UndoTarget, } | { "type": "undo", target: UndoTarget, skip: Array<string>, } | { "type": "save_comment", threadId: string, comment: LineComment, } | { "type": "delete_comment", threadId: string, id: string, } | { "type": "preview_commit", threadId: string, } | { "type": "draft_commit_message", threadId: string, } | { "type": "commit", threadId: string, message: string, skip: Array<string>, } | { "type": "stop_commit", } | { "type": "run_tests", } | { "type": "stop_tests", } | { "type": "open_in_editor", path: string, line?: number, } | { "type": "attempts", threadId: string, } | { "type": "preview_apply", attemptId: string, } | { "type": "apply", attemptId: string, skip: Array<string>, } | { "type": "discard", attemptId: string, } | { "type": "bases", } | { "type": "preview_scope", scope: ReviewScope, } | { "type": "review", threadId: string, } | { "type": "act_on_finding", threadId: string, finding: number, action: FindingAction, } | { "type": "interject", threadId: string, text: string, } | { "type": "export_review", threadId: string, format: ExportFormat, };

export type Review = { scope: ReviewScope, label: string, 
/**
 * What the reviewers were not shown, a sentence each.
 */
heldBack: Array<string>, reviewers: Array<Reviewer>, author?: AgentChoice, round: number, maxRounds: number, maxTokens?: number, 
/**
 * Most severe first.
 */
findings: Array<Finding>, 
/**
 * Absent while the review is running.
 */
verdict?: ReviewVerdict, 
/**
 * Why it ended, as a sentence.
 */
ending?: string, usage: Array<RoundUsage>, 
/**
 * Takes back all that the author wrote, over every run of the debate.
 */
undo?: UndoTarget, };

export type ReviewOptions = { scope: ReviewScope, author?: AgentChoice, rounds?: number, maxTokens?: number, maxCostUsd?: number, 
/**
 * Findings below this do not force another round. Medium when absent.
 */
floor?: FindingSeverity, 
/**
 * Carries on the thread's review, in place of starting one.
 */
step?: ReviewStep, };

export type ReviewScope = { "type": "uncommitted" } | { "type": "branch", base: string, } | { "type": "commit", commit: string, } | { "type": "turn", turnId: string, } | { "type": "attempt", attemptId: string, } | { "type": "paths", paths: Array<string>, };

export type ReviewStep = { "type": "retry" } | { "type": "swap", reviewer: number, with: AgentChoice, } | { "type": "drop", reviewer: number, } | { "type": "fix", findings: Array<number>, } | { "type": "recheck" };

export type ReviewVerdict = "clean" | "findings" | "incomplete";

export type Reviewer = { choice: AgentChoice, dropped: boolean, 
/**
 * Why it gave no word in the latest round.
 */
failure?: Failure, };

export type Role = "ask" | "fix" | "reviewer" | "author" | "manager" | "terminal";

export type RoundUsage = { round: number, by: Speaker, usage: Usage, durationMs: number, };

export type RunOptions = { mode: Mode, prompt: string, 
/**
 * In Review the reviewers, and in Delegate the manager. Empty means those last used.
 */
agents: Array<AgentChoice>, 
/**
 * The thread that `resume_run` continues. Absent means the latest.
 */
threadId?: string, 
/**
 * Absent means the thread's level.
 */
approve?: ApprovalLevel, 
/**
 * A session of the agent's own to continue.
 */
sessionId?: string, 
/**
 * Laid over the settings, for this run.
 */
options?: AgentOptions, review?: ReviewOptions, 
/**
 * In Fix: from now on the thread works in its own copy of the project.
 */
ownCopy?: boolean, 
/**
 * In Ask or Fix: the message is a follow-up to this attempt, for its agent.
 */
attempt?: string, 
/**
 * The command that the user agreed to run in each new copy, after each turn.
 */
testCommand?: string, 
/**
 * In Delegate: workers may edit the project.
 */
workersWrite?: boolean, attachments?: Array<Attachment>, 
/**
 * The prompt is one of the agent's own slash commands, which the user chose. Any other prompt is data.
 */
command?: boolean, };

export type RunResult = { success: boolean, outcome: Outcome, 
/**
 * The final answer.
 */
text: string, threadId: string, sessionId?: string, costUsd?: number, stats: Stats, changedFiles: Array<FileChange>, error?: Failure, 
/**
 * The answer, checked against the run's output schema.
 */
structuredOutput?: unknown, review?: ReviewVerdict, 
/**
 * Those that the run worked on.
 */
attempts?: Array<Attempt>, };

export type RunStarted = { threadId: string, runId: string, };

export type ScopePreview = { 
/**
 * Such as "retry-backoff against main".
 */
label: string, files: Array<FileChange>, 
/**
 * Ignored files and likely secrets, a sentence each.
 */
heldBack: Array<string>, 
/**
 * Why an author cannot work on this scope.
 */
noAuthor?: string, };

export type SearchHit = { threadId: string, title: string, 
/**
 * Absent for a hit in the title.
 */
runId?: string, source: HitSource, 
/**
 * Who wrote a reply.
 */
agent?: string, at: number, 
/**
 * One line around the first match: what comes before it, the match, and what comes after.
 */
excerpt: [string, string, string], };

/**
 * The settings file. Each field is one key of the store. A mistyped key is an error, since it may be one that was
 * meant to switch an agent off.
 */
export type Settings = { agents: { [key in string]: AgentSettings }, customAgents: Array<CustomAgent>, 
/**
 * By the project's full path.
 */
projects: { [key in string]: ProjectSettings }, 
/**
 * A command line in which `{file}` and `{line}` are filled in.
 */
editor?: string, };

export type Severity = "info" | "warning" | "error";

export type SignIn = { "type": "unknown" } | { "type": "signed_out" } | { "type": "signed_in", 
/**
 * Which credential pays, such as "Subscription" or "API key (ANTHROPIC_API_KEY)".
 */
credential: string, };

export type Speaker = { "type": "reviewer", index: number, } | { "type": "author" } | { "type": "user" };

export type Spending = { turns: number, 
/**
 * The sum of what is known.
 */
usage: Usage, 
/**
 * Turns whose agent did not say what they cost.
 */
turnsOfUnknownCost: number, };

export type Stance = "raise" | "agree" | "fix" | "rebut" | "verify" | "concede" | "hold" | "reply";

export type Stats = { tokens?: Tokens, durationMs: number, toolCalls: number, };

export type StepStatus = "pending" | "in_progress" | "completed";

/**
 * One step of a run.
 */
export type StreamEvent = { 
/**
 * Counts from 1 in each thread, with no gaps. Stored deltas are joined, and keep the last one's number.
 */
seq: number, threadId: string, runId: string, 
/**
 * Absent for events of the run as a whole.
 */
turnId?: string, 
/**
 * The turn's agent, or else the run's first.
 */
agent: string, at: number, } & ({ "type": "run_start", prompt: string, 
/**
 * Line comments and notes of what was reverted, which went with the prompt.
 */
attached?: string, mode: Mode, agents: Array<AgentChoice>, 
/**
 * Tercet wrote the prompt, for an apply or a commit message, so it is not one to send again.
 */
errand?: boolean, } | { "type": "attachments", files: Array<Attachment>, } | { "type": "turn_start", role: Role, group: number, model?: string, 
/**
 * The copy that it works in, if not in the project.
 */
attempt?: string, 
/**
 * For a delegated job, the manager's turn and the task that it gave.
 */
parent?: string, task?: string, } | { "type": "handoff", text: string, } | { "type": "steer", text: string, } | { "type": "status", text: string, } | { "type": "checkpoint" } | { "type": "text_delta", text: string, } | { "type": "thinking_delta", text: string, } | { "type": "retract", text: string, thinking: string, } | { "type": "tool_start", toolId: string, toolName: string, args: unknown, action: Action, 
/**
 * The sub-agent call that this one belongs to.
 */
parentId?: string, } | { "type": "tool_output", toolId: string, text: string, } | { "type": "tool_end", toolId: string, success: boolean, output: string, error?: string, exitCode?: number, } | { "type": "blocked", toolId?: string, what: string, } | { "type": "approval", requestId: string, permission: Permission, 
/**
 * Why this asks although the level would let it through.
 */
caution?: string, } | { "type": "approval_end", requestId: string, decision?: Decision, } | { "type": "question", requestId: string, questions: Array<Question>, } | { "type": "question_end", requestId: string, answers?: Array<Array<string>>, } | { "type": "plan", steps: Array<PlanStep>, } | { "type": "usage", usage: Usage, } | { "type": "quota", quota: Quota, } | { "type": "changes", summary: ChangeSummary, } | { "type": "round", round: number, 
/**
 * Such as "7 files, +212 −31".
 */
note: string, } | { "type": "error", message: string, severity: Severity, } | { "type": "raw", line: string, } | { "type": "turn_end", outcome: Outcome, usage: Usage, durationMs: number, error?: Failure, } | { "type": "done", result: RunResult, });

/**
 * What continues a thread in the agent's own interface.
 */
export type TerminalCommand = { agent: string, 
/**
 * For a POSIX shell, or on Windows for PowerShell.
 */
command: string, };

/**
 * An agent's own session, with messages that no thread has.
 */
export type TerminalSession = { id: string, agent: string, title: string, updatedAt: number, newMessages: number, 
/**
 * The thread that has its earlier messages. After an import, the one that has them all.
 */
threadId?: string, };

export type TestResult = { command: string, success: boolean, exitCode?: number, durationMs: number, 
/**
 * The end of the output.
 */
output: string, 
/**
 * A message that hands the failure to an agent.
 */
prompt?: string, };

/**
 * What is absent stays as it is.
 */
export type ThreadChange = { title?: string, pinned?: boolean, archived?: boolean, unread?: boolean, };

/**
 * Whole runs of a thread, oldest first.
 */
export type ThreadPage = { thread: ThreadSummary, events: Array<StreamEvent>, 
/**
 * Pass this as `before` to get earlier runs. Absent at the start of the thread.
 */
earlier?: number, 
/**
 * Turns whose changes are all undone.
 */
undoneTurns: Array<string>, };

export type ThreadState = "idle" | "working" | "needs_you" | "working_elsewhere";

export type ThreadSummary = { id: string, title: string, updatedAt: number, state: ThreadState, 
/**
 * Of the latest run.
 */
mode: Mode, agents: Array<AgentChoice>, approve: ApprovalLevel, usage: Usage, pinned: boolean, archived: boolean, 
/**
 * A run has ended since the user last looked.
 */
unread: boolean, };

/**
 * Token counts that do not overlap, so that they add up.
 */
export type Tokens = { 
/**
 * Input that was neither read from a cache nor written to one.
 */
input: number, cacheRead: number, cacheWrite: number, 
/**
 * With reasoning.
 */
output: number, };

export type ToolKind = "read" | "search" | "edit" | "command" | "fetch" | "mcp" | "sub_agent" | "think" | "switch_mode" | "other";

/**
 * The agent configuration in a folder, which stays off until the user trusts it.
 */
export type Trust = { state: TrustState, 
/**
 * Identifies exactly this configuration.
 */
hash: string, items: Array<TrustItem>, };

export type TrustItem = { 
/**
 * Relative to the project.
 */
path: string, agents: Array<string>, 
/**
 * What it would start or change, such as "Hook: ./check.sh".
 */
effects: Array<string>, };

export type TrustState = "nothing_to_trust" | "untrusted" | "changed" | "trusted";

export type UndoEffect = "restore" | "recreate" | "delete" | "merge" | "conflict";

/**
 * What an undo will do, or did.
 */
export type UndoPlan = { steps: Array<UndoStep>, unrestorable: Array<string>, 
/**
 * How many of the user's messages leave the conversation, or return to it.
 */
messages: number, };

export type UndoStep = { path: string, effect: UndoEffect, ignored: boolean, mayBeYours: boolean, 
/**
 * For a conflict: why, and the overlapping lines between markers where there are any.
 */
conflict?: string, };

/**
 * What to take back, or to put back again.
 */
export type UndoTarget = { "type": "revert", scope: ChangeScope, path?: string, hunk?: number, } | { "type": "restore", scope: ChangeScope, path?: string, hunk?: number, } | { "type": "turns", turnIds: Array<string>, } | { "type": "rewind", runId: string, files: boolean, conversation: boolean, } | { "type": "redo" };

/**
 * What a window is told, in batches. All but `event` name something to fetch again.
 */
export type Update = { "type": "event", event: StreamEvent, } | { "type": "threads" } | { "type": "agents" } | { "type": "settings" } | { "type": "changes", threadId: string, } | { "type": "review", threadId: string, } | { "type": "attempts", threadId: string, } | { "type": "queue", threadId: string, } | { "type": "dropped" } | { "type": "test_output", text: string, } | { "type": "snapshot", files: number, bytes: number, done: boolean, } | { "type": "notice", message: string, };

/**
 * What was spent. An absent figure is unknown, not zero.
 */
export type Usage = { tokens?: Tokens, costUsd?: number, contextUsed?: number, contextSize?: number, };

export type UsageGroup = { label: string, total: Spending, agents: { [key in string]: Spending }, };

/**
 * What was spent in all projects. Deleting a thread does not change it.
 */
export type UsageReport = { 
/**
 * Each local day of the period as YYYY-MM-DD, oldest first, also those with no turn.
 */
byDay: Array<UsageGroup>, 
/**
 * The most tokens first.
 */
byAgent: Array<UsageGroup>, 
/**
 * By the project's full path, the most tokens first.
 */
byProject: Array<UsageGroup>, total: Spending, };

export type WritingTurn = { turnId: string, agent: string, files: number, undone: boolean, };

export const SEATS: Record<Mode, [fewest: number, most: number]> = {"ask":[1,8],"compare":[2,4],"delegate":[1,1],"fix":[1,1],"review":[1,8]};
export const ONLY_READS: Record<Mode, boolean> = {"ask":true,"compare":false,"delegate":true,"fix":false,"review":true};
export const DEFAULT_ROUNDS: number = 4;
export const MAX_ROUNDS: number = 20;
export const DEFAULT_FLOOR: FindingSeverity = "medium";
export const SUMMARY_SECTIONS: [string, FindingStatus[]][] = [["Open",["open","disputed"]],["Unresolved",["unresolved"]],["Fixed, not yet verified",["fixed"]],["Fixed and verified",["verified"]],["Agreed after debate: no change needed",["withdrawn"]],["Dismissed",["dismissed"]]];
