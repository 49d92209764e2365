//! Codex's tool calls in Tercet's words.

use std::path::PathBuf;

use serde_json::{Value, json};
use tercet_protocol::{Action, FileEdit, ToolKind};

use super::shell;
use super::wire::{Body, Change, ChangeKind, Command, joined};
use crate::edits;

pub const SHELL_TOOL: &str = "exec_command";
pub const PATCH_TOOL: &str = "apply_patch";

#[derive(Clone, PartialEq)]
pub struct Tool {
    pub name: String,
    pub args: Value,
    pub action: Action,
}

#[derive(Default)]
pub struct Outcome {
    pub output: String,
    pub error: Option<String>,
    pub exit_code: Option<i32>,
}

pub fn mcp_tool_name(server: &str, tool: &str) -> String {
    format!("mcp__{server}__{tool}")
}

impl Tool {
    fn new(name: &str, args: Value, kind: ToolKind, title: impl Into<String>) -> Self {
        Self { name: name.into(), args, action: Action { kind, title: title.into(), ..Action::default() } }
    }

    /// `None` for an item that is no tool call.
    pub fn of(body: &Body) -> Option<Self> {
        Some(match body {
            Body::CommandExecution { command, .. } => Self::command(command),
            Body::FileChange { changes } => Self::patch(changes),
            Body::McpToolCall { server, tool, arguments, .. } => Self::mcp(server, tool, arguments.clone()),
            Body::CollabAgentToolCall { tool, prompt, .. } if tool == "spawnAgent" => {
                Self::sub_agent(prompt.as_deref().unwrap_or_default())
            }
            Body::CollabAgentToolCall { tool, prompt, .. } => {
                Self::new(tool, json!({ "message": prompt }), ToolKind::Think, "Sub-agents")
            }
            Body::WebSearch { query } => Self::new("web_search", json!({ "query": query }), ToolKind::Fetch, query),
            Body::ImageView { path } => {
                let name = path.to_string_lossy();
                let mut tool = Self::new("view_image", json!({ "path": name }), ToolKind::Read, name);
                tool.action.paths.push(path.clone());
                tool
            }
            Body::ImageGeneration {} => Self::new("image_generation", json!({}), ToolKind::Other, "Generate an image"),
            _ => return None,
        })
    }

    pub fn command(command: &Command) -> Self {
        let script = shell::script(&command.command);
        let only_reads = script.as_deref().and_then(shell::read_operands).is_some();
        let mut tool = Self::script(script.unwrap_or_else(|| command.command.clone()), command.cwd.clone());
        if only_reads {
            let parts = command.command_actions.as_deref().unwrap_or_default();
            let files = parts.iter().filter(|part| part.r#type == "read").filter_map(|part| part.path.clone());
            tool.action.paths = files.collect();
            tool.action.kind = if tool.action.paths.is_empty() { ToolKind::Search } else { ToolKind::Read };
        }
        tool
    }

    /// For an approval, a read names all that it could touch. Otherwise it counts as the command that it is.
    pub fn for_approval(mut self, may_read_unasked: bool) -> Self {
        let Action { kind, command: Some(script), cwd, paths, .. } = &mut self.action else { return self };
        let operands = shell::read_operands(script).filter(|_| may_read_unasked && *kind != ToolKind::Command);
        (*kind, *paths) = match operands.zip(cwd.as_ref()) {
            Some((operands, cwd)) => (*kind, operands.iter().map(|name| cwd.join(name)).chain([cwd.clone()]).collect()),
            None => (ToolKind::Command, Vec::new()),
        };
        self
    }

    pub fn script(script: String, cwd: Option<PathBuf>) -> Self {
        let mut tool = Self::new(SHELL_TOOL, json!({ "cmd": script }), ToolKind::Command, first_line(&script));
        (tool.action.command, tool.action.cwd) = (Some(script), cwd);
        tool
    }

    pub fn mcp(server: &str, tool: &str, arguments: Value) -> Self {
        Self::new(&mcp_tool_name(server, tool), arguments, ToolKind::Mcp, format!("{server}: {tool}"))
    }

    pub fn sub_agent(task: &str) -> Self {
        Self::new("spawn_agent", json!({ "task": task }), ToolKind::SubAgent, first_line(task))
    }

    fn patch(changes: &[Change]) -> Self {
        let paths: Vec<PathBuf> =
            changes.iter().flat_map(|change| [Some(&change.path), move_target(change)]).flatten().cloned().collect();
        let names: Vec<_> = paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
        let args = json!({ "paths": paths.iter().map(|path| path.to_string_lossy()).collect::<Value>() });
        let mut tool = Self::new(PATCH_TOOL, args, ToolKind::Edit, names.join(", "));
        (tool.action.edits, tool.action.paths) = (changes.iter().map(edit).collect(), paths);
        tool
    }
}

impl Outcome {
    pub fn error(error: impl Into<String>) -> Self {
        Self { error: Some(error.into()), ..Self::default() }
    }

    pub fn exited(output: String, exit_code: Option<i32>) -> Self {
        Self { output, error: exit_code.filter(|code| *code != 0).map(|code| format!("Exit code {code}")), exit_code }
    }

    pub fn of(body: Body, status: Option<&str>) -> Self {
        let mut outcome = match body {
            Body::CommandExecution { aggregated_output, exit_code, .. } => {
                Self::exited(aggregated_output.unwrap_or_default(), exit_code)
            }
            Body::McpToolCall { result, error, .. } => Self {
                output: result.map(|result| joined(result.content)).unwrap_or_default(),
                error: error.map(|error| error.message),
                exit_code: None,
            },
            _ => Self::default(),
        };
        outcome.error = outcome.error.or_else(|| match status? {
            "declined" => Some("Denied".into()),
            "failed" => Some("Failed".into()),
            _ => None,
        });
        outcome
    }
}

fn move_target(change: &Change) -> Option<&PathBuf> {
    match &change.kind {
        ChangeKind::Update { move_path } => move_path.as_ref(),
        ChangeKind::Add | ChangeKind::Delete => None,
    }
}

fn edit(change: &Change) -> FileEdit {
    let (path, diff) = (change.path.clone(), change.diff.as_str());
    match &change.kind {
        ChangeKind::Add => edits::from_texts(path, None, diff),
        ChangeKind::Delete => edits::from_texts(path, Some(diff), ""),
        ChangeKind::Update { move_path: None } => edits::from_hunks(path, diff.into()),
        ChangeKind::Update { move_path: Some(target) } => {
            let hunks = diff.rsplit_once("\n\nMoved to: ").map_or(diff, |(hunks, _)| hunks);
            edits::from_hunks(target.clone(), hunks.into())
        }
    }
}

fn first_line(text: &str) -> &str {
    text.trim_start().lines().next().unwrap_or_default()
}
