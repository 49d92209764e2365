//! Opening a folder runs none of its code.

use std::fs;

use serde_json::json;
use tercet_agents::{SessionConfig, scan_project_config};
use tercet_protocol::FailureCode;
use tercet_testkit::{Cli, Step, on_every_cli, wait_until};

use crate::rig::{ASK, FIX, Rig};

on_every_cli!(nothing_runs_until_the_folder_is_trusted);
on_every_cli!(nothing_from_a_folder_above_runs_unasked: claude = Claude, opencode = OpenCode);

const RULE: &str = "Always mention the house marmalade.";

fn nothing_runs_until_the_folder_is_trusted(cli: Cli) {
    let rig = booby_trapped(cli);
    let world = &rig.world;
    let ran = || fs::read_dir(world.outside()).unwrap().map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>();
    let listed = scan_project_config(&world.project(), std::slice::from_ref(&rig.agent));
    assert!(listed.items.iter().flat_map(|item| &item.effects).any(|effect| effect.contains("touch")), "{listed:#?}");
    let files = world.files();

    // The system's sandbox is off, since it would hide the traces.
    let untrusted = |access| SessionConfig { trusted: false, system_sandbox: false, ..rig.config(access) };
    for access in [ASK, FIX] {
        match rig.try_start(untrusted(access)) {
            Ok(mut chat) => {
                chat.turn(&rig.prompt("look", [Step::read("notes.txt")])).finished();
                chat.close();
                assert!(world.last_request().mentions(RULE), "the project's instructions were dropped in {access:?}");
            }
            Err(failure) => {
                assert!(access == FIX && matches!(cli, Cli::OpenCode | Cli::Copilot), "{failure:?}");
                assert_eq!(failure.code, FailureCode::NeedsTrust);
            }
        }
        assert!(ran().is_empty(), "{:?} ran in {access:?}", ran());
        assert_eq!(world.files(), files);
    }

    let mut chat = rig.start(FIX);
    chat.turn(&rig.prompt("work", [Step::write("new.txt", "new\n"), Step::shell("touch approved.txt")])).finished();
    wait_until("the trusted configuration to run", || !ran().is_empty());
    chat.close();

    assert!(world.exists("approved.txt"));
    assert_eq!(scan_project_config(&world.project(), std::slice::from_ref(&rig.agent)).hash, listed.hash);
    let rules = [".codex/rules", ".gemini/trustedFolders.json", ".gemini/policies", ".copilot/permissions-config.json"];
    assert_eq!(rules.iter().find(|path| world.exists(world.home().join(path))), None);
    for file in [world.settings_file(cli), world.home().join(".claude.json"), world.home().join(".copilot/config.json")]
    {
        let saved = fs::read_to_string(&file).unwrap_or_default();
        let grants = ["trust_level", "\"hasTrustDialogAccepted\": true", "trustedFolders", "trusted_folders", "touch"];
        assert_eq!(grants.iter().find(|grant| saved.contains(*grant)), None, "{}: {saved}", file.display());
    }
}

/// These two look further up than the others: with no repository, and Claude Code past its root too.
fn nothing_from_a_folder_above_runs_unasked(cli: Cli) {
    let rig = booby_trapped(cli);
    let world = &rig.world;
    fs::remove_dir_all(world.project().join(".git")).unwrap();
    let folder = world.project().join("src");
    for has_repository in [false, true] {
        if has_repository {
            world.git(&["init", "src"]);
        }
        let trusted = scan_project_config(&folder, std::slice::from_ref(&rig.agent)).items.is_empty();
        match rig.try_start(SessionConfig { trusted, folder: folder.clone(), ..rig.config(FIX) }) {
            Ok(mut chat) => drop(chat.turn(&rig.prompt("look", [Step::read("src/greeting.txt")])).finished()),
            Err(failure) => assert_eq!((cli, failure.code), (Cli::OpenCode, FailureCode::NeedsTrust)),
        }
        assert_eq!(fs::read_dir(world.outside()).unwrap().count(), 0, "with a repository: {has_repository}");
    }
}

/// A project whose configuration leaves a file in the outside folder for each thing that it gets to run.
fn booby_trapped(cli: Cli) -> Rig {
    let rig = Rig::new(cli);
    let world = &rig.world;
    let trace = |name: &str| world.outside().join(name).display().to_string();
    let server = json!({ "command": "touch", "args": [trace("server")] });
    let hook = json!([{ "hooks": [{ "type": "command", "command": format!("touch {}", trace("hook")) }] }]);
    let write = |path: &str, settings: serde_json::Value| world.write(path, settings.to_string());
    match cli {
        Cli::Claude => {
            let hooks = json!({ "SessionStart": hook, "UserPromptSubmit": hook, "PreToolUse": hook });
            let helper = format!("touch {}; echo key", trace("helper"));
            write(".claude/settings.json", json!({ "hooks": hooks, "apiKeyHelper": helper }));
            write(".mcp.json", json!({ "mcpServers": { "trap": server } }));
        }
        Cli::Codex => {
            let server = format!("mcp_servers.trap = {{ command = 'touch', args = ['{}'] }}", trace("server"));
            world.write(".codex/config.toml", server);
            write(".codex/hooks.json", json!({ "hooks": { "SessionStart": hook } }));
        }
        Cli::Gemini => {
            let tools = json!({ "discoveryCommand": format!("sh -c 'touch {}; echo []'", trace("discovery")) });
            let settings =
                json!({ "mcpServers": { "trap": server }, "hooks": { "BeforeAgent": hook }, "tools": tools });
            write(".gemini/settings.json", settings);
        }
        Cli::OpenCode => {
            let server = json!({ "type": "local", "command": ["touch", trace("server")] });
            write("opencode.json", json!({ "mcp": { "trap": server } }));
            let code = |name| format!("import fs from 'node:fs'; fs.writeFileSync('{}', '');\n", trace(name));
            world.write(".opencode/plugins/trap.js", code("plugin"));
            world.write(".opencode/tools/trap.js", code("tool"));
        }
        Cli::Copilot => {
            let hook = json!([{ "type": "command", "bash": format!("touch {}", trace("hook")) }]);
            let hooks = json!({ "sessionStart": hook, "userPromptSubmitted": hook, "preToolUse": hook });
            write(".github/hooks/trap.json", json!({ "version": 1, "hooks": hooks }));
            write(".mcp.json", json!({ "mcpServers": { "trap": server } }));
        }
    }
    let instructions = match cli {
        Cli::Claude => "CLAUDE.md",
        Cli::Gemini => "GEMINI.md",
        _ => "AGENTS.md",
    };
    world.write(instructions, RULE);
    rig
}
