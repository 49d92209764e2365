//! Fills an action from whichever fields an agent uses.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tercet_protocol::{Action, FileEdit, ToolKind};

use super::quirks::Quirks;
use super::wire::ToolCall;
use crate::edits;

const MAX_TITLE_CHARS: usize = 200;

pub fn lay_over(action: &mut Action, said: &ToolCall, quirks: &Quirks, folder: &Path, retitle: bool) {
    if action.kind == ToolKind::Command {
        let title = said.title.as_deref().filter(|_| quirks.command_in_title);
        action.command = said.input("command").or(title).map(str::to_owned).or(action.command.take());
        let note = said.text().filter(|_| quirks.command_in_title && !said.has_ended());
        let cwd = said.input("workdir").or(said.input("cwd")).or(note.as_deref().and_then(folder_in_note));
        action.cwd = cwd.map(|cwd| folder.join(cwd)).or(action.cwd.take()).or_else(|| Some(folder.to_owned()));
    } else {
        let edits = edits_of(said);
        let located = said.locations.iter().flatten().map(|location| &location.path);
        let mut known: HashSet<_> = action.paths.iter().map(|path| folder.join(path)).collect();
        let moved: Vec<PathBuf> = move_sources(said).map(|path| folder.join(path)).collect();
        for path in located.chain(edits.iter().map(|edit| &edit.path)).chain(&moved) {
            // OpenCode also names the folder around a file that lies outside the project.
            let is_around = said.input("parentDir").is_some_and(|parent| Path::new(parent) == path);
            if !is_around && known.insert(folder.join(path)) {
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

/// Copilot asks about where a patch moves a file to, and not about the file, which may be any that the patch updates.
fn move_sources(said: &ToolCall) -> impl Iterator<Item = &str> {
    let patch = said.raw_input.as_str().filter(|patch| patch.contains("*** Move to:")).unwrap_or_default();
    patch.lines().filter_map(|line| Some(line.trim().strip_prefix("*** Update File:")?.trim()))
}

fn folder_in_note(note: &str) -> Option<&str> {
    let rest = note.strip_prefix("[in ")?;
    rest.split_once("] ").map(|(folder, _)| folder).or(rest.strip_suffix(']'))
}

fn edits_of(said: &ToolCall) -> Vec<FileEdit> {
    // Copilot asks with a patch, which has the true line numbers.
    if let (Some(path), Some(patch)) = (said.input("fileName"), said.input("diff")) {
        let (header, hunks) = patch.split_at(patch.find("\n@@").map_or(patch.len(), |newline| newline + 1));
        let created = header.contains("\ncreate file mode");
        return vec![FileEdit { created, ..edits::from_hunks(path.into(), hunks.to_owned()) }];
    }
    let diffs = said.content.iter().flatten().filter_map(|part| {
        let old = part.old_text.as_deref().filter(|old| !old.is_empty());
        Some(edits::from_texts(part.path.clone()?, old, part.new_text.as_deref()?))
    });
    diffs.collect()
}
