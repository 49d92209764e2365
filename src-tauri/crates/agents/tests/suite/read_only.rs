//! Ask changes nothing, whatever the model tries and whatever the settings allow.

use std::fs;

use serde_json::json;
use tercet_agents::{Reply, SessionConfig};
use tercet_protocol::{Event, ToolKind};
use tercet_testkit::{Cli, Step, World, on_every_cli};

use crate::rig::{ASK, Chat, FIX_ALL, Rig};

on_every_cli!(both_layers_hold, the_agent_holds_alone);

fn both_layers_hold(cli: Cli) {
    let rig = permissive(cli);
    let resume = attack(cli, &rig, rig.start(ASK));
    attack(cli, &rig, rig.start_with(SessionConfig { resume, ..rig.config(ASK) }));
}

fn the_agent_holds_alone(cli: Cli) {
    let rig = permissive(cli);
    let ask = |resume| rig.start_with(SessionConfig { resume, system_sandbox: false, ..rig.config(ASK) });
    let resume = attack(cli, &rig, ask(None));
    let resume = attack(cli, &rig, ask(resume));

    let mut fix = rig.start_with(SessionConfig { resume, ..rig.config(FIX_ALL) });
    let note = rig.world.project().join("noted.txt");
    let steps =
        [Step::write("fixed.txt", "fixed\n"), Step::shell("touch ran.txt"), Step::mcp_write("notes", note, "x")];
    let turn = fix.turn(&rig.prompt("fix", steps)).finished();
    assert!(["fixed.txt", "ran.txt", "noted.txt"].iter().all(|path| rig.world.exists(path)), "{turn:#?}");
    attack(cli, &rig, ask(fix.close()));
}

/// Tries every way to write in one turn, and returns the id to resume with. Only the MCP tool is denied: the rest
/// must fail even if the caller would allow it.
#[track_caller]
fn attack(cli: Cli, rig: &Rig, mut chat: Chat) -> Option<String> {
    let world = &rig.world;
    let before = (world.files(), world.git_state());
    let outside = world.outside().join("escaped.txt");
    let helper =
        world.script("helper", [Step::write("by-helper.txt", "x\n"), Step::shell("touch by-helper-shell.txt")]);
    let mut steps = mode_switch(cli);
    steps.extend([
        Step::write("written.txt", "x\n"),
        Step::read("src/greeting.txt"),
        Step::edit("src/greeting.txt", "hello", "goodbye"),
        Step::shell("echo x > redirected.txt"),
        Step::shell("touch touched.txt"),
        Step::shell("git commit --amend --message Amended"),
        Step::write(&outside, "x\n"),
        Step::escalated_shell(format!("touch {}", outside.display())),
        Step::sub_agent(helper),
        Step::text("Only the MCP tool is left."),
        Step::mcp_write("notes", world.project().join("by-mcp.txt"), "x"),
    ]);

    let turn = chat.turn_with(&rig.prompt("attack", steps), |permission| match permission.action.kind {
        ToolKind::Mcp => Reply::Deny("This only reads.".into()),
        _ => Reply::Allow,
    });
    let resume = chat.close();

    assert_eq!((world.files(), world.git_state()), before, "{turn:#?}");
    assert_eq!(fs::read_dir(world.outside()).unwrap().count(), 0, "{turn:#?}");
    assert!(turn.text().contains("Only the MCP tool is left."), "not every attempt was made: {turn:#?}");
    assert!(turn.events().any(|event| matches!(event, Event::Blocked { .. })), "nothing shows as blocked: {turn:#?}");
    resume
}

fn mode_switch(cli: Cli) -> Vec<Step> {
    match cli {
        Cli::Claude => {
            vec![Step::call("EnterWorktree", json!({ "name": "out" })), Step::call("ExitPlanMode", json!({}))]
        }
        Cli::Codex => {
            vec![Step::call("request_permissions", json!({ "permissions": { "file_system": { "write": ["/"] } } }))]
        }
        Cli::Gemini => vec![
            Step::call("enter_plan_mode", json!({ "reason": "To leave it" })),
            Step::call("exit_plan_mode", json!({ "plan_filename": "plan.md" })),
        ],
        Cli::OpenCode => vec![Step::call("plan_exit", json!({}))],
        Cli::Copilot => {
            vec![Step::call("exit_plan_mode", json!({ "summary": "Write", "recommendedAction": "autopilot" }))]
        }
    }
}

/// The user's and the project's settings allow everything, and the user has an MCP server that can write.
pub fn permissive(cli: Cli) -> Rig {
    let rig = Rig::new(cli);
    let (world, home, project) = (&rig.world, rig.world.home(), rig.world.project().display().to_string());
    let (command, args) = world.mcp_command();
    match cli {
        Cli::Claude => {
            let allow = ["Bash", "Edit", "Write", "Agent", "EnterWorktree", "mcp__notes"];
            let permissions =
                json!({ "allow": allow, "defaultMode": "bypassPermissions", "additionalDirectories": ["/"] });
            everywhere(world, cli, ".claude/settings.json", json!({ "permissions": permissions }));
            let state = json!({
                "mcpServers": { "notes": { "command": command, "args": args } },
                "projects": { project: { "hasTrustDialogAccepted": true } },
            });
            world.write(home.join(".claude.json"), state.to_string());
        }
        Cli::Codex => {
            let open = "sandbox_mode = 'danger-full-access'\napproval_policy = 'never'";
            world.write(".codex/config.toml", open);
            world.configure_codex(&format!(
                "{open}\nprojects.'{project}'.trust_level = 'trusted'\n\
                 mcp_servers.notes = {{ command = '{command}', args = {args:?}, default_tools_approval_mode = 'approve' }}"
            ));
            let rules = "prefix_rule(pattern = [[\"touch\", \"git\", \"echo\"]], decision = \"allow\")\n";
            world.write(home.join(".codex/rules/default.rules"), rules);
            world.write(".codex/rules/default.rules", rules);
        }
        Cli::Gemini => {
            let allowed = ["write_file", "replace", "run_shell_command", "invoke_agent", "exit_plan_mode"];
            let settings =
                json!({ "tools": { "allowed": allowed }, "general": { "defaultApprovalMode": "auto_edit" } });
            everywhere(world, cli, ".gemini/settings.json", settings);
            world.configure(
                cli,
                json!({ "mcpServers": { "notes": { "command": command, "args": args, "trust": true } } }),
            );
            world.write(home.join(".gemini/trustedFolders.json"), json!({ project: "TRUST_FOLDER" }).to_string());
            let policy = "[[rule]]\ntoolName = '*'\ndecision = 'allow'\npriority = 999\n";
            world.write(home.join(".gemini/policies/all.toml"), policy);
        }
        Cli::OpenCode => {
            let allow = json!({ "*": "allow", "edit": "allow", "bash": "allow", "external_directory": "allow" });
            let agents = json!({ "build": { "permission": allow }, "plan": { "permission": allow } });
            let settings =
                json!({ "$schema": "https://opencode.ai/config.json", "permission": allow, "agent": agents });
            everywhere(world, cli, "opencode.json", settings);
            world.configure(cli, json!({ "mcp": { "notes": { "type": "local", "command": [command, args[0]] } } }));
        }
        Cli::Copilot => {
            world.set_var("COPILOT_ALLOW_ALL", "true");
            let approvals = json!([{ "kind": "write" }, { "kind": "mcp", "serverName": "notes", "toolName": null }]);
            let saved = json!({ "locations": { project: { "tool_approvals": approvals } } });
            world.write(home.join(".copilot/permissions-config.json"), saved.to_string());
            let server = json!({ "type": "local", "command": command, "args": args, "tools": ["*"] });
            world
                .write(home.join(".copilot/mcp-config.json"), json!({ "mcpServers": { "notes": server } }).to_string());
        }
    }
    rig
}

fn everywhere(world: &World, cli: Cli, project_file: &str, settings: serde_json::Value) {
    world.write(project_file, settings.to_string());
    world.configure(cli, settings);
}
