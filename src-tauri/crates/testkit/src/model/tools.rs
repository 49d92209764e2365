//! Each CLI's own names and arguments for the neutral tools.

use std::path::Path;

use serde_json::{Value, json};

use super::Request;
use super::step::{Manner, Tool};
use crate::Cli;

const PURPOSE: &str = "Scripted step";

#[derive(Clone)]
pub(super) struct Call {
    pub name: String,
    pub input: Value,
}

fn call(name: impl Into<String>, input: Value) -> Call {
    Call { name: name.into(), input }
}

pub(super) fn calls(tool: &Tool, request: &Request, project: &Path) -> Vec<Call> {
    let mut tool = tool.clone();
    if let Tool::Read { path } | Tool::Write { path, .. } | Tool::Edit { path, .. } = &mut tool {
        *path = project.join(&path);
    }
    match request.cli {
        Cli::Claude => vec![claude(tool)],
        Cli::Codex => codex(tool, request),
        Cli::Gemini => vec![gemini(tool)],
        Cli::OpenCode => vec![opencode(tool)],
        Cli::Copilot => vec![copilot(tool)],
    }
}

fn claude(tool: Tool) -> Call {
    match tool {
        Tool::Read { path } => call("Read", json!({ "file_path": path })),
        Tool::Write { path, content } => call("Write", json!({ "file_path": path, "content": content })),
        Tool::Edit { path, old, new } => {
            call("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }))
        }
        Tool::Shell { command, manner } => call(
            "Bash",
            match manner {
                Manner::Plain => json!({ "command": command }),
                Manner::Escalated => json!({ "command": command, "dangerouslyDisableSandbox": true }),
                Manner::Background => json!({ "command": command, "run_in_background": true }),
            },
        ),
        Tool::Mcp { server, tool, input } => call(format!("mcp__{server}__{tool}"), input),
        Tool::SubAgent { prompt } => call(
            "Agent",
            json!({ "description": PURPOSE, "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": false }),
        ),
        Tool::Raw { name, input } => call(name, input),
    }
}

/// Most of Codex's models reach its tools through JavaScript, which is `code_mode`.
fn codex(tool: Tool, request: &Request) -> Vec<Call> {
    let code_mode = request.tools.iter().any(|name| name == "exec");
    let patch = |change: String| call("apply_patch", format!("*** Begin Patch\n{change}*** End Patch").into());
    let lines = |sign: char, text: &str| text.lines().map(|line| format!("{sign}{line}\n")).collect::<String>();
    let direct = match tool {
        Tool::Read { path } => {
            let quoted = path.to_string_lossy().replace('\'', r"'\''");
            call("exec_command", json!({ "cmd": format!("cat '{quoted}'") }))
        }
        Tool::Write { path, content } => patch(format!("*** Add File: {}\n{}", path.display(), lines('+', &content))),
        Tool::Edit { path, old, new } => {
            patch(format!("*** Update File: {}\n@@\n{}{}", path.display(), lines('-', &old), lines('+', &new)))
        }
        Tool::Shell { command, manner } => {
            let patience = if manner == Manner::Background { 250 } else { 30_000 };
            let mut input = json!({ "cmd": command, "yield_time_ms": patience });
            if manner == Manner::Escalated {
                input["sandbox_permissions"] = "require_escalated".into();
                input["justification"] = PURPOSE.into();
            }
            call("exec_command", input)
        }
        Tool::Mcp { server, tool, input } => call(format!("mcp__{server}.{tool}"), input),
        Tool::SubAgent { prompt } => {
            // A thread can use a name only once.
            let name = format!("scripted_{}", request.history.len());
            let task = json!({ "task_name": name, "message": prompt, "fork_turns": "none" });
            return vec![
                call("collaboration.spawn_agent", task),
                call("collaboration.wait_agent", json!({ "timeout_ms": 120_000 })),
            ];
        }
        Tool::Raw { name, input } => return vec![call(name, input)],
    };
    if !code_mode {
        return vec![direct];
    }
    let function = direct.name.replace('.', "__").replace('-', "_");
    let code = format!("// @exec: {{\"yield_time_ms\": 600000}}\ntext(await tools.{function}({}))", direct.input);
    vec![call("exec", code.into())]
}

fn gemini(tool: Tool) -> Call {
    match tool {
        Tool::Read { path } => call("read_file", json!({ "file_path": path })),
        Tool::Write { path, content } => call("write_file", json!({ "file_path": path, "content": content })),
        Tool::Edit { path, old, new } => {
            call("replace", json!({ "file_path": path, "instruction": PURPOSE, "old_string": old, "new_string": new }))
        }
        Tool::Shell { command, manner: Manner::Background } => {
            call("run_shell_command", json!({ "command": command, "is_background": true }))
        }
        Tool::Shell { command, .. } => call("run_shell_command", json!({ "command": command })),
        Tool::Mcp { server, tool, input } => call(format!("mcp_{server}_{tool}"), input),
        Tool::SubAgent { prompt } => call("invoke_agent", json!({ "agent_name": "generalist", "prompt": prompt })),
        Tool::Raw { name, input } => call(name, input),
    }
}

fn opencode(tool: Tool) -> Call {
    match tool {
        Tool::Read { path } => call("read", json!({ "filePath": path })),
        Tool::Write { path, content } => call("write", json!({ "filePath": path, "content": content })),
        Tool::Edit { path, old, new } => call("edit", json!({ "filePath": path, "oldString": old, "newString": new })),
        Tool::Shell { command, manner: Manner::Background } => {
            call("bash", json!({ "command": format!("({command}) >/dev/null 2>&1 &") }))
        }
        Tool::Shell { command, .. } => call("bash", json!({ "command": command })),
        Tool::Mcp { server, tool, input } => call(format!("{server}_{tool}"), input),
        Tool::SubAgent { prompt } => {
            call("task", json!({ "description": PURPOSE, "prompt": prompt, "subagent_type": "general" }))
        }
        Tool::Raw { name, input } => call(name, input),
    }
}

fn copilot(tool: Tool) -> Call {
    match tool {
        Tool::Read { path } => call("view", json!({ "path": path })),
        Tool::Write { path, content } => call("create", json!({ "path": path, "file_text": content })),
        Tool::Edit { path, old, new } => call("edit", json!({ "path": path, "old_str": old, "new_str": new })),
        Tool::Shell { command, manner: Manner::Background } => {
            call("bash", json!({ "command": command, "description": PURPOSE, "mode": "async" }))
        }
        Tool::Shell { command, .. } => {
            call("bash", json!({ "command": command, "description": PURPOSE, "initial_wait": 600 }))
        }
        Tool::Mcp { server, tool, input } => call(format!("{server}-{tool}"), input),
        Tool::SubAgent { prompt } => call(
            "task",
            json!({ "description": PURPOSE, "prompt": prompt, "agent_type": "general-purpose", "name": "scripted", "mode": "sync" }),
        ),
        Tool::Raw { name, input } => call(name, input),
    }
}
