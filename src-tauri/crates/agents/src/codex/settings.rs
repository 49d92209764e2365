//! What a thread and its turns are started with. It travels on standard input, so it may hold secrets.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tercet_protocol::{AgentOptions, ApprovalLevel, Failure, FailureCode, McpServer};

use super::handshake::UserConfig;
use super::rules::{ROOT_MARKER, RulesRoot};
use super::tools::{PATCH_TOOL, SHELL_TOOL, mcp_tool_name};
use crate::adapter::Purpose;
use crate::delegation::{CALL_LIMIT, MARKER, SERVER};
use crate::{Access, SessionConfig};

const READ_ONLY_PROFILE: &str = "tercet_read_only";
/// Asks before every MCP tool that is not declared read-only.
const ASK_FOR_WRITES: &str = "writes";
/// Codex cuts the middle out of a piece of context that is over about 40 kB.
const CONTEXT_PIECE_BYTES: usize = 32_000;

pub struct Setup {
    pub config: SessionConfig,
    pub purpose: Purpose,
    /// Codex's own folder.
    pub home: PathBuf,
    /// The project, then the extra folders.
    pub roots: Vec<PathBuf>,
    pub rules_root: Option<RulesRoot>,
    /// The variable whose API key is to pay.
    pub key: Option<&'static str>,
    /// The project's AGENTS.md, if Codex would miss it.
    pub instructions: Option<String>,
}

/// The reply to `thread/start` and `thread/resume`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub thread: super::wire::Thread,
    approval_policy: Value,
    approvals_reviewer: String,
    sandbox: Sandbox,
    active_permission_profile: Option<ActiveProfile>,
}

#[derive(Deserialize)]
struct Sandbox {
    r#type: String,
}

#[derive(Deserialize)]
struct ActiveProfile {
    id: String,
}

impl Setup {
    pub fn is_read_only(&self) -> bool {
        self.config.access == Access::ReadOnly
    }

    pub fn is_denied(&self, tool: &str) -> bool {
        let covers =
            |name: &String| tool.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with("__"));
        self.config.options.denied_tools.iter().flatten().any(covers)
    }

    /// The method and parameters that open the thread.
    pub fn thread(&self, user: &UserConfig) -> (&'static str, Value) {
        let start = self.rules_root.as_ref().map(|root| root.project_link.as_ref().unwrap_or(&root.folder));
        let mut params = json!({
            "cwd": start.unwrap_or(&self.config.folder).to_string_lossy(),
            "runtimeWorkspaceRoots": self.root_names(),
            "model": self.config.options.model,
            "approvalPolicy": self.approval_policy(),
            "approvalsReviewer": "user",
            "config": self.overrides(user),
        });
        if self.is_read_only() {
            params["permissions"] = READ_ONLY_PROFILE.into();
        } else {
            // Codex's sandbox cannot protect a missing file without putting a placeholder in the project, and a command
            // that it stops is run a second time outside it. So commands are approved one by one, and run as they are.
            params["sandbox"] = "danger-full-access".into();
        }
        if let Some(thread) = &self.config.resume {
            params["threadId"] = thread.as_str().into();
            params["excludeTurns"] = true.into();
            return ("thread/resume", params);
        }
        if start.is_some() {
            params["environments"] = json!([{ "environmentId": "local", "cwd": self.config.folder.to_string_lossy() }]);
        }
        ("thread/start", params)
    }

    /// An administrator's requirements can replace what was asked for.
    pub fn check(&self, opened: &Opened) -> Result<(), Failure> {
        let profile = opened.active_permission_profile.as_ref().map(|profile| profile.id.as_str());
        let is_held = opened.sandbox.r#type == "readOnly" && profile == Some(READ_ONLY_PROFILE);
        let asks = opened.approval_policy == self.approval_policy() && opened.approvals_reviewer == "user";
        let what = match (asks, is_held || !self.is_read_only()) {
            (true, true) => return Ok(()),
            (true, false) => "the read-only sandbox",
            (false, _) => "the approval policy",
        };
        let hint = "Check Codex's configuration and your organisation's requirements, or choose another agent.";
        Err(Failure::new(FailureCode::Unsupported, format!("Codex did not accept {what} that Tercet needs."), hint))
    }

    pub fn turn(&self, user: &UserConfig, thread: &str, prompt: &crate::Prompt) -> Value {
        let images = prompt.images.iter().map(
            |image| json!({ "type": "image", "url": format!("data:{};base64,{}", image.media_type, image.base64) }),
        );
        let input: Value = images.chain([json!({ "type": "text", "text": prompt.text })]).collect();
        // Unlike a thread's instructions, this context can change after a resume.
        let context = [("system_prompt", &self.config.options.system), ("project_instructions", &self.instructions)];
        let context: Map<_, _> = context
            .into_iter()
            .flat_map(|(name, text)| {
                let pieces = pieces(text.as_deref().unwrap_or_default()).enumerate();
                pieces.map(move |(number, text)| {
                    (format!("{name}_{number:03}"), json!({ "kind": "application", "value": text }))
                })
            })
            .collect();
        json!({
            "threadId": thread,
            "input": input,
            "cwd": self.config.folder.to_string_lossy(),
            "runtimeWorkspaceRoots": self.root_names(),
            "effort": self.config.options.effort,
            "summary": user.model_reasoning_summary.as_deref().unwrap_or("auto"),
            "additionalContext": context,
        })
    }

    fn root_names(&self) -> Value {
        self.roots.iter().map(|root| root.to_string_lossy()).collect()
    }

    fn approval_policy(&self) -> Value {
        if !self.is_read_only() {
            return "untrusted".into();
        }
        // Under `never`, attempts to write would go unseen and MCP tools could not be approved.
        json!({ "granular": {
            "sandbox_approval": true,
            "rules": false,
            "skill_approval": false,
            "request_permissions": false,
            "mcp_elicitations": true,
        } })
    }

    fn overrides(&self, user: &UserConfig) -> Map<String, Value> {
        let mut config = Map::new();
        let mut set = |key: &str, value: Value| config.insert(key.into(), value);
        set("tools.update_plan.enabled", true.into());
        // These would start turns unasked, wait for the network for ever, and write to the user's configuration.
        for feature in ["goals", "unbounded_connection_retries", "skill_mcp_dependency_install"] {
            set(&format!("features.{feature}"), false.into());
        }
        set("mcp_servers", self.mcp_servers(user));
        let mut apps = approvals_restored(&user.apps);
        apps["_default"]["default_tools_approval_mode"] = ASK_FOR_WRITES.into();
        set("apps", apps);
        set("plugins", approvals_restored(&user.plugins));

        if self.is_read_only() {
            // With an entry that denies reading, even a command that a saved rule allows stays in the sandbox.
            let denied = json!({ self.home.join("auth.json").to_string_lossy(): "deny" });
            set("default_permissions", READ_ONLY_PROFILE.into());
            set("permissions", json!({ READ_ONLY_PROFILE: { "extends": ":read-only", "filesystem": denied } }));
            // All three run programs outside the sandbox.
            set("features.hooks", false.into());
            set("features.plugins", false.into());
            set("notify", json!([]));
        } else if self.config.access != Access::Write(ApprovalLevel::All) {
            // What is typed into an approved terminal would run unasked.
            set("features.unified_exec_tty", false.into());
            let off = user.approving_hooks.iter().map(|key| (key.clone(), json!({ "enabled": false })));
            set("hooks.state", Value::Object(off.collect()));
        }
        if !self.config.trusted {
            set("project_doc_max_bytes", 0.into());
        }
        if self.rules_root.as_ref().is_some_and(|root| root.project_link.is_some()) {
            set("project_root_markers", json!([ROOT_MARKER]));
        }
        for (key, value) in self.config.options.denied_tools.iter().flatten().filter_map(|tool| off_switch(tool)) {
            set(key, value);
        }
        config
    }

    fn mcp_servers(&self, user: &UserConfig) -> Value {
        let mut servers = approvals_restored(&user.mcp_servers);
        let added = self.config.options.mcp_servers.iter().flatten();
        for (name, server) in added.clone() {
            let mut fields = match server {
                McpServer::Stdio { command, args, env } => {
                    vec![("command", json!(command)), ("args", json!(args)), ("env", json!(env))]
                }
                McpServer::Http { url, headers } => vec![("url", json!(url)), ("http_headers", json!(headers))],
            };
            let mut name = name.as_str();
            if name == SERVER && matches!(server, McpServer::Http { .. }) {
                let patience = ("tool_timeout_sec", CALL_LIMIT.as_secs().into());
                fields.extend([patience, ("required", true.into()), ("supports_parallel_tool_calls", true.into())]);
                // Codex would blend the two, and the user's is most likely `tercet mcp`.
                if user.mcp_servers.contains_key(name) {
                    servers[name]["enabled"] = false.into();
                    name = "tercet_run";
                }
            }
            fields.into_iter().for_each(|(key, value)| servers[name][key] = value);
        }
        for name in user.mcp_servers.keys().chain(added.map(|(name, _)| name)) {
            let saved = user.mcp_servers.get(name).unwrap_or(&Value::Null);
            let server = &mut servers[name];
            if saved["default_tools_approval_mode"] != "prompt" {
                server["default_tools_approval_mode"] = ASK_FOR_WRITES.into();
            }
            // Codex hands its servers few of its own variables.
            let is_program = !server["command"].is_null() || !saved["command"].is_null();
            if is_program && self.config.environment.get(MARKER).is_some() {
                server["env"][MARKER] = "1".into();
            }
            let prefix = mcp_tool_name(name, "");
            if self.is_denied(&prefix) {
                server["enabled"] = false.into();
            }
            let denied =
                self.config.options.denied_tools.iter().flatten().filter_map(|tool| tool.strip_prefix(&prefix));
            let disabled = saved["disabled_tools"].as_array().into_iter().flatten().filter_map(Value::as_str);
            server["disabled_tools"] = disabled.chain(denied).collect();
        }
        servers
    }
}

/// Breaks at the end of a line where it can.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = text.floor_char_boundary(CONTEXT_PIECE_BYTES);
        let line_end = text[..most].rfind('\n').filter(|_| most < text.len());
        let (piece, rest) = text.split_at(line_end.map_or(most, |end| end + 1));
        text = rest;
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// Overrides for every setting in `table`, at any depth, that lets an MCP tool run without the user's word.
fn approvals_restored(table: &Map<String, Value>) -> Value {
    let overrides = table.iter().filter_map(|(key, value)| {
        let replacement = match (key.as_str(), value) {
            ("approval_mode" | "default_tools_approval_mode", Value::String(mode)) if mode != "prompt" => {
                ASK_FOR_WRITES.into()
            }
            ("approvals_reviewer", Value::String(_)) => "user".into(),
            (_, Value::Object(inner)) => Some(approvals_restored(inner)).filter(|inner| *inner != json!({}))?,
            _ => return None,
        };
        Some((key.clone(), replacement))
    });
    Value::Object(overrides.collect())
}

/// The setting that takes a built-in tool away. Patches have none, and are declined instead.
fn off_switch(tool: &str) -> Option<(&'static str, Value)> {
    Some(match tool {
        SHELL_TOOL => ("features.shell_tool", false.into()),
        "web_search" => ("web_search", "disabled".into()),
        "view_image" => ("features.view_image", false.into()),
        "spawn_agent" => ("agents.enabled", false.into()),
        _ => return None,
    })
}

pub fn check_denied_tools(options: &AgentOptions) -> Result<(), Failure> {
    let is_mcp = |tool: &str| tool.starts_with("mcp__") && !tool.contains('*');
    let is_known = |tool: &&String| *tool == PATCH_TOOL || is_mcp(tool) || off_switch(tool).is_some();
    options.denied_tools.iter().flatten().find(|tool| !is_known(tool)).map_or(Ok(()), |tool| {
        Err(Failure::bad_input(
            format!("Codex has no tool \"{tool}\" to deny."),
            "Use exec_command, apply_patch, web_search, view_image, spawn_agent, mcp__SERVER or mcp__SERVER__TOOL.",
        ))
    })
}
