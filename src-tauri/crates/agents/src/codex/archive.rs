//! Codex's rollouts. Going back or forking starts a new file, which names the part of an older one that it continues.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use tercet_protocol::{Event, Timestamp};

use super::tools::{Outcome, Tool};
use super::wire::{Body, Change, ChangeKind, Command, CommandPart, Content, McpResult, TurnError, joined};
use crate::Environment;
use crate::archive::{
    Archive, Bookmark, Entry, Past, SessionFile, children, lines, lines_in, modified, parse_time, state_folder,
};

pub struct Rollouts;

#[derive(Deserialize)]
struct Line<'a, T> {
    #[serde(default)]
    timestamp: &'a str,
    payload: T,
}

/// A rollout's first line.
#[derive(Deserialize)]
struct Meta {
    cwd: PathBuf,
    /// A name, or for a session that Codex started itself an object.
    #[serde(default)]
    source: Value,
    originator: Option<String>,
    history_base: Option<Base>,
}

#[derive(Deserialize)]
struct Base {
    /// The last id in the older file's name.
    thread_id: String,
    end_byte_offset: u64,
}

/// The three kinds of bare text are those of older rollouts, which record no items.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Payload {
    ItemCompleted { item: Box<Item> },
    ThreadSettingsApplied { thread_settings: Settings },
    TaskComplete { error: Option<TurnError> },
    TurnAborted {},
    ThreadRolledBack { num_turns: usize },
    UserMessage { message: String },
    AgentMessage { message: String },
    AgentReasoning { text: String },
}

#[derive(Deserialize)]
struct Settings {
    model: String,
}

#[derive(Deserialize)]
struct Item {
    id: String,
    status: Option<String>,
    #[serde(flatten)]
    stored: Stored,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Stored {
    UserMessage { content: Vec<Content> },
    AgentMessage { content: Vec<Content> },
    Plan { text: String },
    Reasoning { summary_text: Vec<String> },
    CommandExecution(Execution),
    FileChange { changes: BTreeMap<PathBuf, StoredChange> },
    McpToolCall { server: String, tool: String, arguments: Value, result: Option<McpResult>, error: Option<TurnError> },
    WebSearch { query: String },
}

#[derive(Deserialize)]
struct Execution {
    command: Vec<String>,
    parsed_cmd: Option<Vec<CommandPart>>,
    aggregated_output: Option<String>,
    exit_code: Option<i32>,
}

#[derive(Deserialize)]
struct StoredChange {
    #[serde(flatten)]
    kind: ChangeKind,
    #[serde(alias = "content")]
    unified_diff: String,
}

impl Archive for Rollouts {
    fn files(&self, environment: &Environment) -> Vec<SessionFile> {
        let rollouts = state_folder(environment, "CODEX_HOME", ".codex").map(|home| rollouts(&home));
        // Ids grow with time, so a session's last file stays.
        let latest: HashMap<String, SessionFile> =
            rollouts.into_iter().flatten().map(|(_, file)| (file.id.clone(), file)).collect();
        latest.into_values().collect()
    }

    /// A file that came after `earlier` has changed the time of its folder.
    fn find(&self, environment: &Environment, id: &str, earlier: Option<&Bookmark>) -> Option<SessionFile> {
        let home = state_folder(environment, "CODEX_HOME", ".codex")?;
        let earlier = earlier.filter(|earlier| earlier.path.starts_with(&home) && earlier.path.is_file());
        let is_changed = |day: &PathBuf| earlier.is_none_or(|earlier| modified(day) >= Some(earlier.modified));
        let paths =
            days(&home).filter(is_changed).flat_map(children).chain(earlier.map(|earlier| earlier.path.clone()));
        let own = paths.filter(|path| path.to_string_lossy().contains(id)).filter_map(rollout);
        own.filter(|(_, file)| file.id == id).max_by(|(left, _), (right, _)| left.cmp(right)).map(|(_, file)| file)
    }

    fn may_be_later(&self, line: &str, time: Timestamp) -> bool {
        let Some(Line { timestamp, payload }) = event(line) else { return false };
        let mut past = Past::default();
        take(&mut past, timestamp, payload);
        !past.entries.is_empty() && parse_time(timestamp).is_none_or(|at| at > time)
    }

    fn folder(&self, file: &SessionFile) -> Option<PathBuf> {
        let Meta { cwd, source, originator, .. } = meta(&file.path)?;
        let is_machine_made = ["subagent", "internal"].iter().any(|kind| source.get(kind).is_some());
        (!is_machine_made && originator.as_deref() != Some("tercet")).then_some(cwd)
    }

    fn read(&self, file: &SessionFile) -> Past {
        let mut parts = vec![(file.path.clone(), u64::MAX)];
        let mut older = None;
        while let Some(base) = parts.last().and_then(|(path, _)| meta(path)?.history_base) {
            let older = older.get_or_insert_with(|| file.path.ancestors().nth(5).map(rollouts).unwrap_or_default());
            // Each is taken out, so that a loop ends.
            let Some(file) = older.remove(&base.thread_id) else { break };
            parts.push((file.path, base.end_byte_offset));
        }
        let mut past = Past::default();
        for line in parts.iter().rev().flat_map(|(path, bytes)| lines_in(path, 0..*bytes)) {
            if let Some(Line { timestamp, payload }) = event(&line) {
                take(&mut past, timestamp, payload);
            }
        }
        past
    }
}

/// By the last id in their names.
fn rollouts(home: &Path) -> BTreeMap<String, SessionFile> {
    days(home).flat_map(children).filter_map(rollout).collect()
}

/// The folders `sessions/YEAR/MONTH/DAY`.
fn days(home: &Path) -> impl Iterator<Item = PathBuf> {
    children(home.join("sessions")).flat_map(children).flat_map(children)
}

/// A file `rollout-TIME-SESSION[_PART].jsonl`, with the last id in its name.
fn rollout(path: PathBuf) -> Option<(String, SessionFile)> {
    let ids = path.file_name()?.to_str()?.strip_suffix(".jsonl")?.get("rollout-2000-01-01T00-00-00-".len()..)?;
    let (session, part) = ids.split_once('_').unwrap_or((ids, ids));
    Some((part.to_owned(), SessionFile::new(session, &path)?))
}

fn event(line: &str) -> Option<Line<'_, Payload>> {
    line.contains("\"event_msg\"").then(|| serde_json::from_str(line).ok())?
}

fn meta(path: &Path) -> Option<Meta> {
    serde_json::from_str::<Line<Meta>>(&lines(path).next()?).ok().map(|line| line.payload)
}

fn take(past: &mut Past, time: &str, payload: Payload) {
    let entries = match payload {
        Payload::ItemCompleted { item } => entries_of(*item),
        Payload::ThreadSettingsApplied { thread_settings } => vec![Entry::Model(thread_settings.model)],
        Payload::TaskComplete { error } => error.map(|error| Entry::Failed(error.message)).into_iter().collect(),
        Payload::TurnAborted {} => vec![Entry::Stopped],
        Payload::UserMessage { message } => vec![Entry::Prompt(message)],
        Payload::AgentMessage { message: text } => vec![Entry::Event(Event::TextDelta { text })],
        Payload::AgentReasoning { text } => vec![Entry::Event(Event::ThinkingDelta { text })],
        Payload::ThreadRolledBack { num_turns } => {
            let prompts = past.entries.iter().enumerate().filter(|(_, (_, entry))| matches!(entry, Entry::Prompt(_)));
            let first = prompts.rev().take(num_turns).last().map(|(index, _)| index);
            return past.entries.truncate(first.unwrap_or(usize::MAX));
        }
    };
    entries.into_iter().for_each(|entry| past.add(time, entry));
}

fn entries_of(Item { id, status, stored }: Item) -> Vec<Entry> {
    let body = match stored {
        Stored::UserMessage { content } => return vec![Entry::Prompt(joined(content))],
        Stored::AgentMessage { content } => return vec![Entry::Event(Event::TextDelta { text: joined(content) })],
        Stored::Plan { text } => return vec![Entry::Event(Event::TextDelta { text })],
        Stored::Reasoning { summary_text } if summary_text.is_empty() => return Vec::new(),
        Stored::Reasoning { summary_text } => {
            return vec![Entry::Event(Event::ThinkingDelta { text: summary_text.join("\n\n") })];
        }
        Stored::CommandExecution(Execution { command, parsed_cmd, aggregated_output, exit_code }) => {
            let line = shlex::try_join(command.iter().map(String::as_str)).unwrap_or_default();
            let command = Command { command: line, cwd: None, command_actions: parsed_cmd };
            Body::CommandExecution { command, aggregated_output, exit_code }
        }
        Stored::FileChange { changes } => {
            let change = |(path, StoredChange { kind, unified_diff })| Change { path, kind, diff: unified_diff };
            Body::FileChange { changes: changes.into_iter().map(change).collect() }
        }
        Stored::McpToolCall { server, tool, arguments, result, error } => {
            Body::McpToolCall { server, tool, arguments, result, error }
        }
        Stored::WebSearch { query } => Body::WebSearch { query },
    };
    let Some(Tool { name, args, action }) = Tool::of(&body) else { return Vec::new() };
    let Outcome { output, error, exit_code } = Outcome::of(body, status.as_deref());
    let start = Event::ToolStart { tool_id: id.clone(), tool_name: name, args, action, parent_id: None };
    let end = Event::ToolEnd { tool_id: id, success: error.is_none(), output, error, exit_code };
    [start, end].map(Entry::Event).into()
}
