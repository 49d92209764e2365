//! OpenCode, held by an agent of Tercet's own, whose rules outrank the user's and the project's.

mod project;

use serde_json::{Map, Value, json};
use tercet_protocol::{Failure, OptionName, ToolKind};

use super::strings;
use crate::Profile;
use crate::acp::quirks::{Counting, Identity};
use crate::acp::wire::ToolCall;
use crate::acp::{Quirks, Row, Setup, opencode_plugin};
use crate::flags::{Flag, switch, valued};

const FLAGS: &[Flag] = &[valued("--log-level"), switch("--print-logs")];

const AGENT: &str = "tercet";
/// A sub-agent's requests never reach the client, so the only one is this, which needs none.
const SUB_AGENT: &str = "tercet-explore";
const HOSTED: &str = "opencode/";

pub(in crate::acp) fn row() -> Row {
    use OptionName::*;
    let profile = Profile {
        id: "opencode".into(),
        name: "OpenCode".into(),
        short_name: "OpenCode".into(),
        commands: strings(&["opencode"]),
        resume_arguments: &["--session"],
        install_hint: "npm install -g opencode-ai".into(),
        sign_in_hint: "opencode auth login".into(),
        // The oldest that has been run.
        min_version: Some("1.19.5".into()),
        project_config: strings(&[".opencode", "opencode.json", "opencode.jsonc"]),
        options: vec![Model, Effort, McpServers, AllowedTools, DeniedTools, ExtraDirs],
        holds_itself: true,
        ..Profile::default()
    };
    let quirks = Quirks {
        identify,
        counting: Counting::LastRequest,
        anonymous_models,
        asks_early: true,
        keeps_cancelled_work: true,
        ..Quirks::NONE
    };
    Row { profile, recipe: Box::new(recipe), flags: FLAGS, quirks }
}

fn recipe(setup: &mut Setup) -> Result<(), Failure> {
    setup.args.insert(0, "acp".into());
    setup.wishes.mode = Some(AGENT);
    setup.hide_untrusted_config();
    let places = [("CONFIG", ".config"), ("DATA", ".local/share"), ("STATE", ".local/state"), ("CACHE", ".cache")];
    let state = places.map(|(kind, default)| setup.user_folder(&format!("XDG_{kind}_HOME"), default).join("opencode"));
    setup.state_paths.extend(state.iter().cloned());

    let mut config = project::config(setup)?;
    if let Some(inherited) = setup.environment.get("OPENCODE_CONFIG_CONTENT") {
        let inherited = inherited.to_string_lossy().into_owned();
        project::merge(&mut config, setup.parse_settings("OPENCODE_CONFIG_CONTENT", inherited)?);
    }
    let mut all = config.clone();
    let users = ["config.json", "opencode.json", "opencode.jsonc"].map(|name| state[0].join(name));
    for file in users.into_iter().chain(setup.environment.get("OPENCODE_CONFIG").map(Into::into)) {
        project::merge(&mut all, setup.read_settings(&file)?);
    }
    let servers = all["mcp"].as_object().into_iter().flat_map(Map::keys).chain(setup.wishes.mcp_servers.keys());
    let (permission, looking) = (permission(setup, servers.collect()), looking(setup, "deny"));

    setup.mention_extra_dirs();
    let system = std::mem::take(&mut setup.wishes.instructions).join("\n\n");
    let system = (!system.is_empty()).then(|| setup.write("system.md", &system)).transpose()?;
    let description = "Reads and searches the project, and reports what it found. It cannot change anything.";
    let ours = json!({
        "default_agent": AGENT,
        "plugin": [setup.write("plugin.mjs", opencode_plugin::SOURCE)?.to_string_lossy()],
        "instructions": Vec::from_iter(system.iter().map(|path| path.to_string_lossy())),
        "share": "disabled",
        "snapshot": false,
        "agent": {
            AGENT: { "mode": "primary", "permission": permission },
            SUB_AGENT: { "mode": "subagent", "description": description, "permission": looking },
            "title": { "disable": true },
        },
    });
    project::merge(&mut config, ours);
    if setup.wishes.read_only || !setup.config.trusted {
        // Both run programs from the project's own packages.
        project::merge(&mut config, json!({ "lsp": false, "formatter": false }));
    }
    setup.environment.set("OPENCODE_CONFIG_CONTENT", config.to_string());
    // It also listens on a port, where anyone on the machine could drive it.
    setup.environment.set("OPENCODE_SERVER_PASSWORD", uuid::Uuid::new_v4().to_string());
    setup.environment.extend(opencode_plugin::IMPATIENT_NPM);
    Ok(())
}

/// The last rule that matches wins, and "*" comes first both here and in the alphabet.
fn looking(setup: &Setup, doubtful: &str) -> Value {
    let mut folders = json!({ "*": doubtful });
    for dir in setup.extra_dirs() {
        folders[dir.join("*").to_string_lossy().as_ref()] = json!("allow");
    }
    let read = json!({ "*": "allow", "*.env": doubtful, "*.env.*": doubtful, "*.env.example": "allow" });
    let rules = json!({ "*": "deny", "read": read, "grep": "allow", "glob": "allow", "external_directory": folders });
    without_denied(setup, rules)
}

/// The user's and the project's own tools stay denied: they would run without asking.
fn permission(setup: &Setup, mcp_servers: Vec<&String>) -> Value {
    let mut rules = looking(setup, "ask");
    rules["task"] = json!({ "*": "deny", SUB_AGENT: "allow" });
    for tool in ["skill", "todowrite"] {
        rules[tool] = json!("allow");
    }
    rules["doom_loop"] = json!("ask");
    for server in mcp_servers {
        rules[format!("{}_*", server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"))] = json!("ask");
    }
    if !setup.wishes.read_only {
        for tool in ["bash", "edit", "webfetch", "websearch"] {
            rules[tool] = json!("ask");
        }
    }
    without_denied(setup, rules)
}

fn without_denied(setup: &Setup, mut rules: Value) -> Value {
    for tool in setup.denied_tools() {
        // One rule covers all the tools that edit.
        let tool = if matches!(tool.as_str(), "write" | "apply_patch") { "edit" } else { tool };
        if let (Some(prefix), Some(rules)) = (tool.strip_suffix('*'), rules.as_object_mut()) {
            rules.retain(|name, _| !name.starts_with(prefix));
        }
        rules[tool] = json!("deny");
    }
    rules
}

/// With no account, OpenCode offers free hosted models, and prefers them. An account adds paid ones.
fn anonymous_models(models: &[&str]) -> Option<&'static str> {
    let is_paid =
        |model: &&str| model.strip_prefix(HOSTED).is_some_and(|id| id.starts_with("claude-") && !id.ends_with("-free"));
    (!models.iter().any(is_paid)).then_some(HOSTED)
}

/// A call's first title is the tool's name. A request is about the call, though it may name another permission.
fn identify(call: &ToolCall, known: Option<&Identity>) -> Identity {
    if let Some(known) = known {
        return known.clone();
    }
    let name = call.title.as_deref().unwrap_or_default();
    match (name, call.tool_kind()) {
        (_, ToolKind::Command) => Identity::new("bash", ToolKind::Command),
        (_, ToolKind::Think) => Identity::new("task", ToolKind::SubAgent),
        ("todowrite" | "skill", _) => Identity::new(name, ToolKind::Think),
        ("websearch", _) => Identity::new(name, ToolKind::Fetch),
        ("plan_enter" | "plan_exit", _) => Identity::new(name, ToolKind::SwitchMode),
        ("doom_loop", _) => Identity::new(name, ToolKind::Other),
        (_, ToolKind::Other) if name.contains('_') => Identity::new(name, ToolKind::Mcp),
        (_, kind) => Identity::new(name, kind),
    }
}
