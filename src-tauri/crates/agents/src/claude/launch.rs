//! Claude Code's command line, settings and environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use tercet_protocol::{Failure, FailureCode, McpServer};

use super::driver::ClaudeDriver;
use super::flags::ALLOWED;
use crate::adapter::{Launch, Purpose};
use crate::{Access, Environment, SessionConfig, delegation, flags, instructions};

const PROTOCOL: &[&str] = &[
    "--print",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    "--permission-prompt-tool=stdio",
    // Without it, the user's `defaultMode` applies, which may bypass all checks.
    "--permission-mode=default",
    // Otherwise a resumed session keeps the system prompt of its first request.
    "--system-prompt-snapshot=off",
    "--thinking-display=summarized",
];

/// Always an explicit list: the default one also makes worktrees and schedules work, without asking.
const READING_TOOLS: &str =
    "Read,Grep,Glob,WebFetch,WebSearch,AskUserQuestion,TodoWrite,ToolSearch,ListMcpResourcesTool,ReadMcpResourceTool";
const WRITING_TOOLS: &str = "Edit,Write,NotebookEdit,Bash,TaskStop,Agent,Skill";

/// Should Tercet's hook ever be switched off, these still prompt: an ask rule beats every allow rule.
const ALWAYS_ASKED: &[&str] =
    &["Bash", "PowerShell", "Edit", "Write", "NotebookEdit", "Skill", "WebFetch", "WebSearch", "mcp__*"];

/// Set in the settings too, since the user's own `env` there overrides the process's.
const VARIABLES: [(&str, &str); 4] = [
    // Only these events tell when sub-agents are done.
    ("CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS", "1"),
    // Bare mode would switch off Tercet's hook.
    ("CLAUDE_CODE_SIMPLE", "0"),
    // TodoWrite carries the whole list in each call, so it is right after a resume too.
    ("CLAUDE_CODE_ENABLE_TASKS", "0"),
    ("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1"),
];

const INSTRUCTIONS: [&str; 4] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"];
const EFFORTS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];

pub fn launch(config: &SessionConfig, purpose: Purpose, scratch: &Path) -> Result<Launch, Failure> {
    let probe = purpose == Purpose::Probe;
    let read_only = probe || config.access == Access::ReadOnly;
    let extra_dirs = if probe { Vec::new() } else { config.extra_folders()? };

    let mut args = Arguments { list: PROTOCOL.iter().map(OsString::from).collect(), scratch };
    let shell = if cfg!(windows) { ",PowerShell" } else { "" };
    args.value(
        "--tools",
        Some(if read_only { READING_TOOLS.into() } else { format!("{READING_TOOLS},{WRITING_TOOLS}{shell}") }),
    );
    args.value("--setting-sources", (probe || !config.trusted).then_some("user"));
    args.file("--settings", &settings(read_only, &extra_dirs).to_string())?;
    if probe {
        args.list.extend(["--strict-mcp-config", "--no-session-persistence"].map(OsString::from));
    } else {
        add_options(&mut args, config, read_only)?;
    }

    let mut environment = config.environment.clone();
    VARIABLES.iter().for_each(|(name, value)| environment.set(name, value));
    if environment.get("CLAUDE_CODE_MAX_RETRIES").is_none() {
        // About 15 seconds. Its own ten take three minutes.
        environment.set("CLAUDE_CODE_MAX_RETRIES", "5");
    }
    if read_only {
        environment.set("CLAUDE_CODE_TMPDIR", scratch.join("tmp"));
    }
    Ok(Launch {
        args: args.list,
        state_paths: state_paths(&environment),
        environment,
        hidden_paths: Vec::new(),
        driver: Box::new(ClaudeDriver::new(config, extra_dirs)),
    })
}

fn add_options(args: &mut Arguments, config: &SessionConfig, read_only: bool) -> Result<(), Failure> {
    let options = &config.options;
    if let Some(effort) = options.effort.as_deref().filter(|effort| !EFFORTS.contains(effort)) {
        let hint = format!("Use one of: {}.", EFFORTS.join(", "));
        return Err(Failure::bad_input(format!("Claude Code has no effort \"{effort}\"."), hint));
    }
    args.value("--resume", config.resume.as_ref());
    args.value("--model", options.model.as_ref());
    args.value("--effort", options.effort.as_ref());
    args.value("--max-thinking-tokens", options.thinking_budget);
    args.value("--max-turns", options.max_turns);
    args.value("--max-budget-usd", options.max_budget_usd);
    options.denied_tools.iter().flatten().for_each(|rule| args.value("--disallowedTools", Some(rule)));

    let project = instructions::read(&config.folder, &INSTRUCTIONS, config.trusted)?;
    let system: Vec<_> = project.into_iter().chain(options.system.clone()).collect();
    if !system.is_empty() {
        args.file("--append-system-prompt-file", &system.join("\n\n"))?;
    }
    if let Some(servers) = &options.mcp_servers {
        let mut servers: Map<_, _> = servers.iter().map(|(name, server)| (name.clone(), mcp_server(server))).collect();
        if let Some(own) = servers.get_mut(delegation::SERVER) {
            own["timeout"] = json!(delegation::CALL_LIMIT.as_millis());
            // Otherwise the prompt may be sent before the server is connected, or its tool be left for a search.
            own["alwaysLoad"] = true.into();
        }
        args.file("--mcp-config", &json!({ "mcpServers": servers }).to_string())?;
    }
    let extra = flags::checked("Claude Code", ALLOWED, options.cli_flags.as_deref().unwrap_or_default(), read_only)?;
    args.list.extend(extra.into_iter().map(OsString::from));
    Ok(())
}

fn settings(read_only: bool, extra_dirs: &[PathBuf]) -> Value {
    let variables: Map<_, _> = VARIABLES.iter().map(|(name, value)| (name.to_string(), json!(value))).collect();
    let mut settings = json!({
        "env": variables,
        "sandbox": { "autoAllowBashIfSandboxed": false },
        // The shell lines in a slash command or a skill pass no hook and cannot ask. The model gets a note instead.
        "disableSkillShellExecution": true,
        "permissions": {
            "ask": ALWAYS_ASKED,
            // `--add-dir` would also load those folders' skills and plugins.
            "additionalDirectories": extra_dirs.iter().map(|dir| dir.to_string_lossy()).collect::<Vec<_>>(),
        },
    });
    if read_only {
        // A hook may format or commit. Tercet's own is not affected.
        settings["disableAllHooks"] = true.into();
    }
    settings
}

fn mcp_server(server: &McpServer) -> Value {
    match server {
        McpServer::Stdio { command, args, env } => json!({ "command": command, "args": args, "env": env }),
        McpServer::Http { url, headers } => json!({ "type": "http", "url": url, "headers": headers }),
    }
}

fn state_paths(environment: &Environment) -> Vec<PathBuf> {
    match (environment.get("CLAUDE_CONFIG_DIR"), environment.home()) {
        (Some(folder), _) => vec![folder.into()],
        (None, Some(home)) => vec![home.join(".claude"), home.join(".claude.json")],
        (None, None) => Vec::new(),
    }
}

/// Each value is joined to its flag, so that it cannot be read as another flag.
struct Arguments<'a> {
    list: Vec<OsString>,
    scratch: &'a Path,
}

impl Arguments<'_> {
    fn value(&mut self, flag: &str, value: Option<impl std::fmt::Display>) {
        self.list.extend(value.map(|value| format!("{flag}={value}").into()));
    }

    /// For text that other users must not see in a list of processes.
    fn file(&mut self, flag: &str, text: &str) -> Result<(), Failure> {
        let path = self.scratch.join(flag.trim_start_matches('-'));
        std::fs::write(&path, text).map_err(|error| {
            let message = format!("Tercet cannot write {}: {error}.", path.display());
            Failure::new(FailureCode::Storage, message, "Free some disk space, then try again.")
        })?;
        let mut argument = OsString::from(format!("{flag}="));
        argument.push(path);
        self.list.push(argument);
        Ok(())
    }
}
