//! Follows tool calls, which agents describe piece by piece, from their first mention to their result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use tercet_protocol::{Action, Event, ToolKind};

use super::quirks::{Identity, Quirks};
use super::wire::{Plan, ToolCall, plan_steps};
use crate::driver::Outbox;
use crate::edits;

/// Far more than any model starts at once. Further calls are not followed.
const MAX_OPEN_CALLS: usize = 1024;
const MAX_TITLE_CHARS: usize = 200;

pub struct Call {
    pub name: String,
    pub args: Value,
    pub action: Action,
    /// What it did when the caller allowed it.
    pub allowed: Option<Action>,
    pub blocked: bool,
    parent_id: Option<String>,
    /// Agents repeat all of the output so far in each update.
    output: String,
    /// OpenCode passes a call to a missing tool on to one named "invalid", which succeeds.
    invalid: bool,
}

pub struct Ended {
    pub id: String,
    pub call: Call,
    /// The agent carried it out, whatever its exit code.
    pub ran: bool,
}

pub struct Tools {
    quirks: Quirks,
    folder: PathBuf,
    open: BTreeMap<String, Call>,
}

impl Tools {
    pub fn new(quirks: Quirks, folder: PathBuf) -> Self {
        Self { quirks, folder, open: BTreeMap::new() }
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Call> {
        self.open.get_mut(id)
    }

    pub fn sub_agent(&self) -> Option<&String> {
        self.open.iter().find(|(_, call)| call.action.kind == ToolKind::SubAgent).map(|(id, _)| id)
    }

    /// Lays what the agent now says over what it said before, and tells the caller if that is news.
    pub fn describe(&mut self, said: &ToolCall, asks: bool, out: &mut Outbox) -> Option<&mut Call> {
        let id = &said.tool_call_id;
        let is_new = !self.open.contains_key(id);
        if is_new {
            if self.open.len() == MAX_OPEN_CALLS {
                return None;
            }
            let Identity { name, kind } = (self.quirks.identify)(said, None);
            let from_sub_agent = said.meta["github.com/copilot"].get("agentId").is_some();
            let call = Call {
                name,
                args: Value::Null,
                action: Action { kind, ..Action::default() },
                allowed: None,
                blocked: false,
                parent_id: self.sub_agent().filter(|_| from_sub_agent).cloned(),
                output: String::new(),
                invalid: false,
            };
            self.open.insert(id.clone(), call);
        }
        let call = self.open.get_mut(id)?;
        call.invalid |= said.title.as_deref() == Some("invalid") && said.input("tool") == Some(&call.name);
        // Once it has been asked about or has ended, what follows says less: fragments for whole diffs, and results.
        if !is_new && (call.invalid || !asks && (call.allowed.is_some() || has_ended(said) && !has_diff(said))) {
            return Some(call);
        }
        let before = call.action.clone();
        if asks {
            let identity = (self.quirks.identify)(said, Some(&Identity::new(&call.name, call.action.kind)));
            (call.name, call.action.kind) = (identity.name, identity.kind);
        }
        lay_over(&mut call.action, said, &self.quirks, &self.folder, is_new || !asks);

        let has_args = |args: &Value| !args.is_null() && args.as_object().is_none_or(|args| !args.is_empty());
        let new_args = has_args(&said.raw_input) && said.raw_input != call.args && !(asks && has_args(&call.args));
        if new_args {
            call.args = said.raw_input.clone();
        }
        if is_new || new_args || call.action != before {
            out.event(Event::ToolStart {
                tool_id: id.clone(),
                tool_name: call.name.clone(),
                args: call.args.clone(),
                action: call.action.clone(),
                parent_id: call.parent_id.clone(),
            });
        }
        Some(call)
    }

    pub fn update(&mut self, said: ToolCall, announces: bool, out: &mut Outbox) -> Option<Ended> {
        let id = said.tool_call_id.clone();
        if !announces && !has_ended(&said) && said.title.is_none() && !self.open.contains_key(&id) {
            return None;
        }
        let call = self.describe(&said, false, out)?;
        if !has_ended(&said) {
            if let Some(output) = said.text().filter(|_| !announces && call.action.kind == ToolKind::Command) {
                if let Some(more) = output.strip_prefix(&call.output).filter(|more| !more.is_empty()) {
                    out.event(Event::ToolOutput { tool_id: id, text: more.to_owned() });
                }
                call.output = output;
            }
            return None;
        }
        let mut call = self.open.remove(&id)?;
        let ran = said.status.as_deref() == Some("completed") && !call.invalid;
        let result = RawOutput::deserialize(&said.raw_output).unwrap_or_default();
        let text = said.text().or_else(|| result.text()).unwrap_or_else(|| std::mem::take(&mut call.output));
        let (text, exit_code) = if call.action.kind == ToolKind::Command { result.exit(text) } else { (text, None) };
        let (output, error) = if ran { (text, None) } else { (String::new(), Some(text)) };
        let success = ran && exit_code.is_none_or(|code| code == 0);
        out.event(Event::ToolEnd { tool_id: id.clone(), success, output, error, exit_code });
        if ran
            && call.action.kind == ToolKind::Think
            && let Ok(plan) = Plan::deserialize(&call.args)
        {
            out.event(Event::Plan { steps: plan_steps(&plan.entries) });
        }
        Some(Ended { id, call, ran })
    }

    /// Some agents say no more of a call that was cancelled.
    pub fn abandon(&mut self, out: &mut Outbox) {
        for (tool_id, call) in std::mem::take(&mut self.open) {
            let error = Some("The turn ended first.".to_owned());
            out.event(Event::ToolEnd { tool_id, success: false, output: call.output, error, exit_code: None });
        }
    }
}

impl Call {
    pub fn summary(&self) -> String {
        match (&self.action.command, self.action.paths.first()) {
            (Some(command), _) => command.clone(),
            (None, Some(path)) => format!("{} {}", self.name, path.display()),
            (None, None) => self.action.title.clone(),
        }
    }
}

fn has_ended(said: &ToolCall) -> bool {
    matches!(said.status.as_deref(), Some("completed" | "failed"))
}

fn has_diff(said: &ToolCall) -> bool {
    said.content.iter().flatten().any(|part| part.new_text.is_some())
}

fn lay_over(action: &mut Action, said: &ToolCall, quirks: &Quirks, folder: &Path, retitle: bool) {
    if action.kind == ToolKind::Command {
        let title = said.title.as_deref().filter(|_| quirks.command_in_title);
        action.command = said.input("command").or(title).map(str::to_owned).or(action.command.take());
        let note = said.text().filter(|_| quirks.command_in_title && !has_ended(said));
        let cwd = said.input("workdir").or(said.input("cwd")).or(note.as_deref().and_then(folder_in_note));
        action.cwd = cwd.map(|cwd| folder.join(cwd)).or(action.cwd.take()).or_else(|| Some(folder.to_owned()));
    } else {
        let edits = edits_of(said);
        let located = said.locations.iter().flatten().map(|location| &location.path);
        for path in located.chain(edits.iter().map(|edit| &edit.path)) {
            // OpenCode also names the folder around a file that lies outside the project.
            if !action.paths.iter().any(|known| known.starts_with(path) || folder.join(known) == *path) {
                action.paths.push(path.clone());
            }
        }
        if !edits.is_empty() {
            action.edits = edits;
        }
    }
    let subject = ["pattern", "url", "query"].iter().find_map(|name| said.input(name));
    let subject = subject.filter(|_| matches!(action.kind, ToolKind::Search | ToolKind::Fetch));
    let title = said.title.as_deref().filter(|_| retitle || action.title.is_empty());
    if let Some(title) = action.command.as_deref().or(subject).or(title) {
        action.title = title.lines().next().unwrap_or_default().chars().take(MAX_TITLE_CHARS).collect();
    } else if action.title.is_empty() {
        action.title = said.tool_call_id.split("__").next().unwrap_or_default().to_owned();
    }
}

fn folder_in_note(note: &str) -> Option<&str> {
    let rest = note.strip_prefix("[in ")?;
    rest.split_once("] ").map(|(folder, _)| folder).or(rest.strip_suffix(']'))
}

fn edits_of(said: &ToolCall) -> Vec<tercet_protocol::FileEdit> {
    // Copilot asks with a patch, which has the true line numbers.
    if let (Some(path), Some(patch)) = (said.input("fileName"), said.input("diff")) {
        let (header, hunks) = patch.split_at(patch.find("\n@@").map_or(patch.len(), |newline| newline + 1));
        let created = header.contains("\ncreate file mode");
        return vec![tercet_protocol::FileEdit { created, ..edits::from_hunks(path.into(), hunks.to_owned()) }];
    }
    let diffs = said.content.iter().flatten().filter_map(|part| {
        let old = part.old_text.as_deref().filter(|old| !old.is_empty());
        Some(edits::from_texts(part.path.clone()?, old, part.new_text.as_deref()?))
    });
    diffs.collect()
}

/// The places where agents put a result that is not in the content.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct RawOutput {
    #[serde(alias = "stdout", alias = "output")]
    content: Option<String>,
    #[serde(alias = "stderr", alias = "error")]
    message: Option<String>,
    #[serde(alias = "exit")]
    exit_code: Option<i32>,
    metadata: Option<Exit>,
    contents: Vec<Exit>,
}

#[derive(Deserialize)]
struct Exit {
    #[serde(alias = "exitCode")]
    exit: Option<i32>,
}

impl RawOutput {
    fn text(&self) -> Option<String> {
        [&self.content, &self.message].into_iter().flatten().cloned().reduce(|output, errors| output + &errors)
    }

    /// The output without Copilot's closing line, and the exit code. Gemini tells that only of a silent command.
    fn exit(&self, mut text: String) -> (String, Option<i32>) {
        if let Some(start) = text.rfind("<shellId: ").filter(|&start| !text[start..].contains('\n')) {
            text.truncate(start);
        }
        let told = self.metadata.iter().chain(&self.contents).find_map(|exit| exit.exit);
        let code = self.exit_code.or(told).or_else(|| text.strip_prefix("Command exited with code: ")?.parse().ok());
        (text, code)
    }
}
