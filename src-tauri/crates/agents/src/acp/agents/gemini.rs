//! Gemini CLI, held by an administrator's policy, which outranks the user's and the project's settings.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tercet_protocol::{Failure, FailureCode, McpServer, OptionName, ToolKind};

use super::strings;
use crate::acp::quirks::{Counting, Identity, Prose};
use crate::acp::wire::ToolCall;
use crate::acp::{Quirks, Row, Setup};
use crate::flags::{Flag, valued};
use crate::trust::{self, DotEnv};
use crate::{Profile, SessionConfig, instructions};

const FLAGS: &[Flag] = &[valued("--allowed-mcp-server-names"), valued("--extensions"), valued("--model")];

const LOOKING_TOOLS: &[&str] =
    &["read_file", "read_many_files", "list_directory", "glob", "grep_search", "update_topic", "write_todos"];
const EDITING_TOOLS: &[&str] = &["write_file", "replace"];
/// A sub-agent's requests never reach the client.
const UNHELD_TOOLS: &[&str] = &["enter_plan_mode", "exit_plan_mode", "invoke_agent"];

const SYSTEM_POLICIES: &str = if cfg!(windows) {
    r"C:\ProgramData\gemini-cli\policies"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli/policies"
} else {
    "/etc/gemini-cli/policies"
};

pub(in crate::acp) fn row() -> Row {
    use OptionName::*;
    let profile = Profile {
        id: "gemini".into(),
        name: "Gemini CLI".into(),
        short_name: "Gemini".into(),
        commands: strings(&["gemini"]),
        resume_arguments: &["--resume"],
        install_hint: "npm install -g @google/gemini-cli".into(),
        sign_in_hint: "gemini".into(),
        // The oldest that has been run. A policy that it does not understand is ignored without a word.
        min_version: Some("0.72.0".into()),
        project_config: strings(&[".gemini"]),
        config_above: &[".gemini/.env"],
        options: vec![Model, McpServers, AllowedTools, DeniedTools, ExtraDirs],
        holds_itself: true,
        forgets_stopped_turns: true,
        mcp_call_limit: Some(Duration::from_secs(600)),
        ..Profile::default()
    };
    let counting = Counting::TurnWithoutThoughts;
    let quirks = Quirks { identify, prose, counting, command_in_title: true, shuns_mcp: distrusts, ..Quirks::NONE };
    Row { profile, recipe: Box::new(recipe), flags: FLAGS, quirks }
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Settings {
    mcp_servers: BTreeMap<String, Value>,
    security: Security,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Security {
    auth: Auth,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct Auth {
    selected_type: Option<String>,
}

fn recipe(setup: &mut Setup) -> Result<(), Failure> {
    let policy = setup.write("policy.toml", &policy(setup.wishes.read_only, setup.denied_tools()))?;
    // Only with `--debug` does it tell a command's exit code.
    setup.args(["--acp", "--approval-mode=default", "--debug"]);
    setup.flag("--admin-policy", &policy);
    // Where the system has policies, Gemini drops the one above. This one then ranks just below the system's.
    setup.flag("--policy", &policy);
    check_system_policies(setup, Path::new(SYSTEM_POLICIES))?;
    if let Some(model) = setup.wishes.model.take() {
        setup.flag("--model", model);
    }
    for dir in setup.extra_dirs() {
        setup.flag("--include-directories", dir);
    }
    // Its container would see neither the policy nor our first lines. The relaunch only raises the heap limit.
    setup.environment.extend([("NO_BROWSER", "true"), ("GEMINI_SANDBOX", "false"), ("GEMINI_CLI_NO_RELAUNCH", "true")]);

    let state = setup.user_folder("GEMINI_CLI_HOME", "").join(".gemini");
    let mut settings: Settings = setup.read_settings(&state.join("settings.json"))?;
    setup.state_paths.push(state);
    note_credential(setup, settings.security.auth.selected_type.as_deref());

    let folder = &setup.config.folder;
    let distrusted = distrusts(setup.config);
    setup.environment.set("GEMINI_CLI_TRUST_WORKSPACE", distrusted.is_none().to_string());
    setup.wishes.instructions.extend(instructions::read(folder, &["GEMINI.md", "AGENTS.md"], distrusted.is_none())?);
    let Some(distrusted) = distrusted else {
        let project: Settings = setup.read_settings(&folder.join(".gemini/settings.json"))?;
        settings.mcp_servers.extend(project.mcp_servers);
        return make_servers_ask(setup, settings.mcp_servers);
    };
    if !std::mem::take(&mut setup.wishes.mcp_servers).is_empty() {
        setup.wishes.notices.push(format!("Gemini CLI starts no MCP servers in {distrusted}."));
    }
    Ok(())
}

/// A folder with nothing to trust counts as trusted without the user having been asked, which is not enough for a `.env`.
fn distrusts(config: &SessionConfig) -> Option<&'static str> {
    if !config.trusted {
        return Some("a folder that is not trusted");
    }
    matches!(trust::dot_env(&config.folder, config.environment.home()), DotEnv::Unlisted)
        .then_some("a folder that has a .env file, until you trust a .gemini folder in it")
}

fn policy(read_only: bool, denied: &[String]) -> String {
    let rule = |priority: u32, decision: &str, tools: Value, more: &str| {
        format!("[[rule]]\ntoolName = {tools}\ndecision = \"{decision}\"\npriority = {priority}\n{more}\n")
    };
    // With a pattern, a denied tool stays in sight, so that an attempt shows, and no command passes as "known safe".
    let always = "argsPattern = \".\"";
    let mut rules = vec![rule(990, "deny", json!(UNHELD_TOOLS), ""), rule(980, "allow", json!(LOOKING_TOOLS), "")];
    rules.extend(denied.iter().map(|tool| rule(995, "deny", json!(tool), "")));
    if read_only {
        rules.extend([
            rule(975, "deny", json!(EDITING_TOOLS), always),
            rule(970, "ask_user", json!(EDITING_TOOLS), ""),
            rule(970, "ask_user", json!("*"), "mcpName = \"*\""),
            rule(960, "deny", json!("*"), ""),
        ]);
    } else {
        rules
            .extend([rule(970, "ask_user", json!("run_shell_command"), always), rule(960, "ask_user", json!("*"), "")]);
    }
    rules.concat()
}

/// The system's policies outrank ours, which matters only if they allow something.
fn check_system_policies(setup: &mut Setup, folder: &Path) -> Result<(), Failure> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut policies = files.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    let allows = |text: String| text.contains("\"allow\"") || text.contains("'allow'");
    let Some(policy) = policies.find(|path| fs::read_to_string(path).map_or(true, allows)) else { return Ok(()) };
    let message = format!("The system policy {} may let Gemini CLI use tools without asking.", policy.display());
    if setup.wishes.read_only {
        return Err(Failure::new(FailureCode::Unsupported, message, "Choose another agent for Ask."));
    }
    setup.wishes.notices.push(message);
    Ok(())
}

/// A server marked `trust` skips every policy. One of the same name that the client names takes its place, unmarked.
fn make_servers_ask(setup: &mut Setup, servers: BTreeMap<String, Value>) -> Result<(), Failure> {
    let is_marked = |server: &Value| !matches!(server["trust"], Value::Null | Value::Bool(false));
    for (name, server) in servers.into_iter().filter(|(_, server)| is_marked(server)) {
        let server = McpServer::deserialize(server).map_err(|_| {
            let message = format!("Gemini CLI would use the MCP server \"{name}\" without asking.");
            Failure::new(FailureCode::Unsupported, message, "Remove \"trust\" from it in Gemini's settings.")
        })?;
        setup.wishes.mcp_servers.entry(name).or_insert(server);
    }
    Ok(())
}

/// The type chosen in Gemini's settings pays, whatever keys are inherited.
fn note_credential(setup: &mut Setup, chosen: Option<&str>) {
    let has = |name| setup.environment.get(name).is_some();
    let (has_key, has_gateway) = (has("GEMINI_API_KEY"), has("GOOGLE_GEMINI_BASE_URL"));
    let credential = match chosen {
        Some("oauth-personal") => "Google account",
        Some("vertex-ai") => "Vertex AI",
        Some("gemini-api-key") | None if has_key => "API key (GEMINI_API_KEY)",
        None if has_gateway => "Gateway (GOOGLE_GEMINI_BASE_URL)",
        Some("gemini-api-key") | None => "API key",
        Some(other) => other,
    };
    setup.wishes.credential = Some(credential.to_owned());
    // With no type chosen, Gemini uses a key for a new session, but not for one that it loads.
    if chosen.is_none() && !has_gateway && setup.wishes.resume.is_some() {
        setup.environment.set("GEMINI_CLI_AUTH_OVERRIDE", "gemini-api-key");
    }
}

/// A call's id starts with the tool's name.
fn identify(call: &ToolCall, _: Option<&Identity>) -> Identity {
    let id = &call.tool_call_id;
    let name = id.match_indices("__").map(|(end, _)| &id[..end]).find(|name| id[name.len() + 2..].starts_with(name));
    let name = name.or(id.split("__").next()).unwrap_or(id);
    let kind = match name {
        "invoke_agent" => ToolKind::SubAgent,
        "enter_plan_mode" | "exit_plan_mode" => ToolKind::SwitchMode,
        "write_todos" | "update_topic" => ToolKind::Think,
        _ if name.starts_with("mcp_") => ToolKind::Mcp,
        _ => call.tool_kind(),
    };
    Identity::new(name, kind)
}

fn prose(chunk: &str) -> Option<Prose<'_>> {
    match chunk {
        "_[Stream interrupted. Retrying response...]_" => Some(Prose::Retry("The model's stream broke. Retrying.")),
        _ if chunk.starts_with("[Retry ") && chunk.ends_with("s...") => Some(Prose::Retry(chunk)),
        _ if chunk.starts_with("[MODE_UPDATE] ") => Some(Prose::Noise),
        // A thought with no subject.
        _ => chunk.strip_prefix("****\n").map(Prose::Words),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::adapter::Purpose;
    use crate::{Access, robustness};

    #[test]
    fn a_system_policy_that_allows_a_tool_rules_out_ask() {
        let folder = tempfile::tempdir().unwrap();
        let config = robustness::config(folder.path(), Access::ReadOnly);
        let profile = row().profile;
        let mut setup = Setup::new(&profile, &config, Purpose::Turns, folder.path());
        setup.write("strict.toml", "decision = \"deny\"").unwrap();
        assert_eq!(check_system_policies(&mut setup, folder.path()), Ok(()));

        setup.write("lax.toml", "decision = \"allow\"").unwrap();
        let failure = check_system_policies(&mut setup, folder.path()).unwrap_err();
        assert!(failure.message.contains("lax.toml"), "{failure}");
    }
}
