//! Copilot CLI, held by a list of the tools that it may see.

mod home;

use std::path::Path;

use serde_json::{Value, json};
use tercet_protocol::{Failure, McpServer, OptionName, ToolKind};

use super::strings;
use crate::acp::quirks::{Counting, Identity, Prose};
use crate::acp::wire::ToolCall;
use crate::acp::{Quirks, Row, Setup};
use crate::flags::{Flag, switch, valued};
use crate::{Profile, delegation, instructions};

const FLAGS: &[Flag] = &[
    valued("--auto-tier"),
    valued("--context"),
    valued("--deny-tool"),
    valued("--deny-url"),
    switch("--disable-builtin-mcps"),
    switch("--disable-client-telemetry"),
    valued("--disable-mcp-server"),
    switch("--disallow-temp-dir"),
    valued("--log-level"),
    valued("--max-ai-credits"),
    switch("--no-auto-update"),
    switch("--no-custom-instructions"),
    valued("--secret-env-vars"),
];

const MCP_FILES: [&str; 2] = [".mcp.json", ".github/mcp.json"];

pub(in crate::acp) fn row() -> Row {
    use OptionName::*;
    let hooks_and_settings =
        [".github/hooks", ".github/copilot", ".claude/settings.json", ".claude/settings.local.json"];
    let programs = [".github/agents", ".github/extensions", ".github/lsp.json"];
    let profile = Profile {
        id: "copilot".into(),
        name: "Copilot CLI".into(),
        short_name: "Copilot".into(),
        commands: strings(&["copilot"]),
        resume_arguments: &["--resume"],
        install_hint: "npm install -g @github/copilot".into(),
        sign_in_hint: "copilot login".into(),
        // The oldest that has been run.
        min_version: Some("1.0.102".into()),
        key_variables: strings(&["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"]),
        project_config: strings(&[&hooks_and_settings[..], &programs, &MCP_FILES].concat()),
        options: vec![Model, Effort, McpServers, AllowedTools, DeniedTools, ExtraDirs],
        holds_itself: true,
        ..Profile::default()
    };
    let quirks = Quirks { identify, prose, counting: Counting::Process, keeps_cancelled_work: true, ..Quirks::NONE };
    Row { profile, recipe: Box::new(recipe), flags: FLAGS, quirks }
}

fn recipe(setup: &mut Setup) -> Result<(), Failure> {
    setup.args(["--acp"]);
    setup.wishes.mode = Some("https://agentclientprotocol.com/protocol/session-modes#agent");
    setup.environment.remove("COPILOT_ALLOW_ALL");
    setup.environment.remove("COPILOT_ASSISTED_APPROVAL");
    setup.hide_untrusted_config();
    let denied = setup.denied_tools();
    if setup.wishes.read_only {
        // Beside this list, `--excluded-tools` has no effect.
        let tools = ["view", "grep", "rg", "glob", "mcp:*"].into_iter();
        let tools: Vec<_> = tools.filter(|&tool| !denied.iter().any(|denied| denied == tool)).collect();
        setup.flag("--available-tools", tools.join(","));
        setup.args(["--deny-tool=write", "--deny-tool=shell"]);
    }
    for tool in denied {
        setup.flag("--excluded-tools", tool);
        // An MCP tool is "server-tool", and either part may have dashes.
        for (dash, _) in tool.match_indices('-') {
            setup.flag("--deny-tool", format!("{}({})", &tool[..dash], &tool[dash + 1..]));
        }
    }
    for (flag, wish) in [("--model", setup.wishes.model.take()), ("--reasoning-effort", setup.wishes.effort.take())] {
        wish.into_iter().for_each(|value| setup.flag(flag, value));
    }
    // Here it ignores `--add-dir`. It asks before it reads in those folders, and the caller allows that.
    setup.mention_extra_dirs();
    let own_provider = setup.environment.get("COPILOT_PROVIDER_BASE_URL").is_some();
    let credential = if own_provider { "Own provider (COPILOT_PROVIDER_BASE_URL)" } else { "GitHub account" };
    setup.wishes.credential = Some(credential.into());
    pass_mcp_servers(setup)?;
    pass_instructions(setup)?;
    home::prepare(setup)
}

/// It ignores the protocol's servers, and starts the project's only in a folder that its own files trust.
fn pass_mcp_servers(setup: &mut Setup) -> Result<(), Failure> {
    let projects = setup.project_folders().into_iter().flat_map(|folder| MCP_FILES.map(|name| folder.join(name)));
    let mut files: Vec<_> = projects.filter(|file| setup.config.trusted && file.is_file()).collect();
    let servers = std::mem::take(&mut setup.wishes.mcp_servers);
    if !servers.is_empty() {
        let entry = |(name, server): (String, McpServer)| {
            let mut entry = json!(server);
            entry["type"] = json!(if matches!(server, McpServer::Http { .. }) { "http" } else { "local" });
            entry["tools"] = json!(["*"]);
            if name == delegation::SERVER {
                entry["timeout"] = json!(delegation::CALL_LIMIT.as_millis());
            }
            (name, entry)
        };
        let servers: Value = servers.into_iter().map(entry).collect();
        files.push(setup.write("mcp.json", &json!({ "mcpServers": servers }).to_string())?);
    }
    for file in files {
        setup.flag("--additional-mcp-config", format!("@{}", file.display()));
    }
    Ok(())
}

fn pass_instructions(setup: &mut Setup) -> Result<(), Failure> {
    const VARIABLE: &str = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS";
    setup.wishes.instructions.extend(instructions::read(&setup.config.folder, &["AGENTS.md", "CLAUDE.md"], true)?);
    let system = std::mem::take(&mut setup.wishes.instructions).join("\n\n");
    if !system.is_empty() {
        setup.write("tercet.instructions.md", &system)?;
        let folders: Vec<_> = setup.environment.get(VARIABLE).into_iter().chain([setup.scratch.as_os_str()]).collect();
        let folders = folders.join(",".as_ref());
        setup.environment.set(VARIABLE, folders);
    }
    Ok(())
}

/// Its own tools show by their arguments. An MCP tool is titled "server-tool", and asked about as "tool".
fn identify(call: &ToolCall, known: Option<&Identity>) -> Identity {
    let has = |name| call.raw_input.get(name).is_some();
    // A title may also be the model's description, which must not pass for a name.
    let title = call.title.as_deref().filter(|&title| call.input("description") != Some(title));
    let name = title.filter(|title| !title.contains(' '));
    match (call.tool_kind(), known) {
        (ToolKind::Other, Some(known)) if known.kind != ToolKind::Mcp => {
            Identity::new(name.unwrap_or("other"), ToolKind::Other)
        }
        (_, Some(known)) => known.clone(),
        _ if name.is_some_and(|name| name.contains('-')) => Identity::new(name.unwrap_or_default(), ToolKind::Mcp),
        (ToolKind::Command, _) => Identity::new(if cfg!(windows) { "powershell" } else { "bash" }, ToolKind::Command),
        (ToolKind::Edit, _) if has("file_text") => Identity::new("create", ToolKind::Edit),
        (ToolKind::Edit, _) => Identity::new(if has("old_str") { "edit" } else { "apply_patch" }, ToolKind::Edit),
        (ToolKind::Read | ToolKind::Search, _) if has("pattern") => Identity::new("grep", ToolKind::Search),
        (ToolKind::Read, _) => Identity::new(if has("shellId") { "read_bash" } else { "view" }, ToolKind::Read),
        (ToolKind::Fetch, _) => Identity::new("web_fetch", ToolKind::Fetch),
        (ToolKind::Other, _) if has("agent_type") => Identity::new("task", ToolKind::SubAgent),
        (kind, _) => Identity::new(name.unwrap_or("other"), kind),
    }
}

fn prose(chunk: &str) -> Option<Prose<'_>> {
    let notice = chunk.strip_prefix("Info: ").or(chunk.strip_prefix("Warning: "))?;
    let routine = ["Disabled tools: ", "Unknown tool name in the tool allowlist", "Operation cancelled by user"];
    Some(match notice {
        _ if notice.ends_with("Retrying...") => Prose::Retry(notice),
        // It names each file that it creates.
        _ if Path::new(notice).is_absolute() || routine.iter().any(|start| notice.starts_with(start)) => Prose::Noise,
        _ => Prose::Notice(notice),
    })
}
