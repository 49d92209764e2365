//! Claude Code's tools, in the words that all agents share.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use tercet_protocol::{Action, FileEdit, PlanStep, Question, QuestionOption, StepStatus, ToolKind};

use crate::edits;

pub const QUESTION: &str = "AskUserQuestion";
pub const TASK_LIST: &str = "TodoWrite";

/// An edit is not put in its context if the file, or all that it gains, is larger.
const MAX_DIFFED_BYTES: u64 = 8 << 20;

pub fn kind(name: &str) -> ToolKind {
    match name {
        "Read" => ToolKind::Read,
        "Grep" | "Glob" => ToolKind::Search,
        "Edit" | "Write" | "NotebookEdit" => ToolKind::Edit,
        "Bash" | "PowerShell" | "Monitor" => ToolKind::Command,
        "WebFetch" | "WebSearch" => ToolKind::Fetch,
        "Agent" | "Task" => ToolKind::SubAgent,
        QUESTION | TASK_LIST | "ToolSearch" | "TaskStop" => ToolKind::Think,
        "EnterPlanMode" | "ExitPlanMode" | "EnterWorktree" | "ExitWorktree" => ToolKind::SwitchMode,
        "ListMcpResourcesTool" | "ReadMcpResourceTool" => ToolKind::Mcp,
        _ if name.starts_with("mcp__") => ToolKind::Mcp,
        _ => ToolKind::Other,
    }
}

/// The name under which the model sees a server's tool.
pub fn mcp_name(server: &str, tool: &str) -> String {
    format!("mcp__{server}__{tool}").replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// A text argument. Reading each alone keeps one of the wrong type from hiding the others on an approval card.
fn argument<'a>(input: &'a Value, name: &str) -> Option<&'a str> {
    input.get(name)?.as_str()
}

/// What the paths in a call are relative to.
pub struct Place {
    /// Where the agent's shell is.
    pub cwd: PathBuf,
    pub home: PathBuf,
    /// The call was made some time ago, so today's files say nothing of it.
    pub is_past: bool,
}

impl Place {
    /// As Claude Code does, trims the path and expands `~`.
    fn resolve(&self, folder: &Path, path: &str) -> PathBuf {
        let path = Path::new(path.trim());
        path.strip_prefix("~").map_or_else(|_| folder.join(path), |rest| self.home.join(rest))
    }
}

pub fn action(name: &str, input: &Value, place: &Place) -> Action {
    let cwd = place.cwd.as_path();
    let kind = kind(name);
    let first = |names: &[&str]| names.iter().find_map(|name| argument(input, name));
    let titled = |title: Option<&str>| Action { kind, title: title.unwrap_or(name).into(), ..Action::default() };
    match kind {
        ToolKind::Read | ToolKind::Edit => {
            let Some(file) = first(&["file_path", "notebook_path"]) else { return titled(None) };
            let path = place.resolve(cwd, file);
            let edits = edit(name, input, &path, place.is_past).into_iter().collect();
            Action { edits, paths: vec![path.clone()], ..titled(path.strip_prefix(cwd).unwrap_or(&path).to_str()) }
        }
        ToolKind::Search => {
            let pattern = first(&["pattern"]);
            let mut paths = vec![first(&["path"]).map_or_else(|| cwd.into(), |path| place.resolve(cwd, path))];
            if let Some(glob) = pattern.filter(|glob| name == "Glob" && leaves_its_folder(glob)) {
                paths.push(place.resolve(&paths[0], glob));
            }
            Action { paths, ..titled(pattern) }
        }
        ToolKind::Command => Action {
            command: first(&["command"]).map(String::from),
            cwd: Some(cwd.into()),
            ..titled(first(&["description", "command"]))
        },
        ToolKind::Fetch => titled(first(&["url", "query"])),
        // Unlike other sub-agents, it changes the repository before any call of its own.
        ToolKind::SubAgent if first(&["isolation"]).is_some() => {
            Action { kind: ToolKind::Other, ..titled(Some("Start a sub-agent in a new worktree and branch")) }
        }
        ToolKind::SubAgent => titled(first(&["description"])),
        ToolKind::Mcp => titled(name.strip_prefix("mcp__").map(|name| name.replacen("__", ": ", 1)).as_deref()),
        ToolKind::Think | ToolKind::SwitchMode | ToolKind::Other => titled(first(&["skill"])),
    }
}

fn leaves_its_folder(glob: &str) -> bool {
    let first = Path::new(glob).components().next();
    glob.starts_with('~') || glob.contains("..") || matches!(first, Some(Component::RootDir | Component::Prefix(_)))
}

/// The call does not say what a write replaces or where an edit falls, so this reads the file.
fn edit(name: &str, input: &Value, path: &Path, is_past: bool) -> Option<FileEdit> {
    let text = |name| argument(input, name);
    let diff = |old: Option<&str>, new: &str| Some(edits::from_texts(path.into(), old, new));
    let current = || match path.metadata() {
        _ if is_past => Some(String::new()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Ok(file) if file.is_file() && file.len() <= MAX_DIFFED_BYTES => {
            Some(String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).replace("\r\n", "\n"))
        }
        _ => Some(String::new()),
    };
    match name {
        "Write" => diff(current().as_deref(), text("content")?),
        "NotebookEdit" => diff(Some(""), text("new_source")?),
        "Edit" => {
            let (old, new) = (text("old_string")?, text("new_string")?);
            let count = if input["replace_all"] == true { usize::MAX } else { 1 };
            let fits =
                |file: &str| file.matches(old).take(count).count().saturating_mul(new.len()) as u64 <= MAX_DIFFED_BYTES;
            match current() {
                None if old.is_empty() => diff(None, new),
                Some(file) if !old.is_empty() && file.contains(old) && fits(&file) => {
                    diff(Some(&file), &file.replacen(old, new, count))
                }
                _ => diff(Some(old), new),
            }
        }
        _ => None,
    }
}

pub fn plan(input: &Value) -> Option<Vec<PlanStep>> {
    #[derive(Deserialize)]
    struct Todo {
        content: String,
        status: StepStatus,
    }
    let todos = Vec::<Todo>::deserialize(&input["todos"]).ok()?;
    Some(todos.into_iter().map(|todo| PlanStep { text: todo.content, status: todo.status }).collect())
}

pub fn questions(input: &Value) -> Option<Vec<Question>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Asked {
        question: String,
        #[serde(default)]
        multi_select: bool,
        #[serde(default)]
        options: Vec<QuestionOption>,
    }
    let asked = Vec::<Asked>::deserialize(&input["questions"]).ok()?.into_iter();
    Some(asked.map(|one| Question { text: one.question, multiple: one.multi_select, options: one.options }).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_in_many_places_is_shown_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "a\n".repeat(10_000)).unwrap();
        let replace_all = |new: &str| {
            let input = serde_json::json!({ "old_string": "a", "new_string": new, "replace_all": true });
            edit("Edit", &input, file.path(), false).unwrap().added
        };
        assert_eq!([replace_all("b"), replace_all(&"b".repeat(1000))], [10_000, 1]);
    }
}
