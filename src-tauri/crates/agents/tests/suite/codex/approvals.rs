use serde_json::json;
use tercet_agents::{Reply, SessionConfig};
use tercet_protocol::{Permission, ToolKind};
use tercet_testkit::Step;

use super::{DIRECT_MODEL, FIX_EDITS, notes_server, permissions, rig};
use crate::rig::{ASK, FIX, FIX_ALL, Turn};

fn deny_commands(permission: &Permission) -> Reply {
    if permission.action.kind == ToolKind::Command { Reply::Deny("No.".into()) } else { Reply::Allow }
}

fn commands(turn: &Turn) -> Vec<&str> {
    permissions(turn).iter().filter_map(|permission| permission.action.command.as_deref()).collect()
}

#[test]
fn saved_allow_rules_still_ask_and_forbidding_ones_still_forbid() {
    let rig = rig("approval_policy = 'never'\napprovals_reviewer = 'auto_review'");
    let world = &rig.world;
    let rules =
        "prefix_rule(pattern = ['touch'], decision = 'allow')\nprefix_rule(['rmdir'], decision = 'forbidden')\n";
    world.write(world.home().join(".codex/rules/default.rules"), rules);
    world.write(".codex/rules/own.rules", "prefix_rule(pattern = ['mkdir'])\n");
    world.write(".codex/config.toml", "model_verbosity = 'high'");
    world.write("AGENTS.md", "Mention the marmalade.");
    let files = world.files();

    let mut resume = None;
    for (access, trusted) in [(FIX, true), (FIX_EDITS, true), (FIX_EDITS, false)] {
        let mut chat = rig.start_with(SessionConfig { resume, trusted, ..rig.config(access) });
        let helper = world.script("helper", [Step::shell("touch b")]);
        let steps = [Step::shell("touch a"), Step::shell("mkdir c"), Step::shell("rmdir d"), Step::sub_agent(helper)];
        let turn = chat.turn_with(&rig.prompt("rules", steps), deny_commands).finished();
        assert_eq!(commands(&turn), ["touch a", "mkdir c", "touch b"], "{turn:#?}");
        assert!(permissions(&turn).iter().all(|asked| asked.action.cwd == Some(world.project())));
        assert_eq!(world.files(), files);
        let request = world.last_request();
        assert_eq!(request.body["text"]["verbosity"] == "high", trusted, "the project's settings follow its trust");
        assert!(request.mentions("marmalade") && !request.mentions("/start"));
        resume = chat.close();
    }
}

#[test]
fn a_hook_cannot_approve_and_a_terminal_cannot_hide_commands() {
    let rig = rig(DIRECT_MODEL);
    let allow = r#"{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}"#;
    let hook = json!({ "type": "command", "command": format!("echo '{allow}'") });
    let file = rig.world.home().join(".codex/hooks.json");
    rig.world.write(&file, json!({ "hooks": { "PermissionRequest": [{ "hooks": [hook] }] } }).to_string());
    let key = format!("{}:permission_request:0:0", file.display());
    rig.world.configure_codex(&format!("hooks.state.'{key}'.trusted_hash = '{HOOK_HASH}'"));

    let turn = rig.start(FIX_ALL).turn(&rig.prompt("hooked", [Step::shell("true")])).finished();
    assert!(commands(&turn).is_empty(), "the hook is not at work: {turn:#?}");

    let terminal = Step::call("exec_command", json!({ "cmd": "bash", "tty": true }));
    let turn = rig.start(FIX).turn_with(&rig.prompt("hook", [Step::shell("touch a"), terminal]), deny_commands);
    assert_eq!(commands(&turn), ["touch a"], "{turn:#?}");
    assert!(rig.world.last_request().results()[1].contains("TTY execution is disabled"));
}

/// What Codex saves when the user trusts the hook above.
const HOOK_HASH: &str = "sha256:54b069571545c4f9a993cfd98aa638d40366582be19f149df0843bfefb89105f";

#[test]
fn only_a_plain_read_in_a_trusted_folder_is_offered_as_one() {
    let rig = rig("");
    let (project, script) = (rig.world.project(), "cat notes.txt | head ../secret");
    for (access, trusted, kind) in
        [(FIX_EDITS, true, ToolKind::Read), (FIX_EDITS, false, ToolKind::Command), (FIX, true, ToolKind::Command)]
    {
        let mut chat = rig.start_with(SessionConfig { trusted, ..rig.config(access) });
        let steps = [Step::shell("cat notes.txt"), Step::shell(script), Step::shell("cat notes.txt > copy")];
        let turn = chat.turn_with(&rig.prompt("read", steps), |_| Reply::Deny("No.".into()));
        let asked = permissions(&turn);
        assert_eq!([asked[0].action.kind, asked[2].action.kind], [kind, ToolKind::Command]);
        assert_eq!(asked[1].action.paths.contains(&project.join("../secret")), kind == ToolKind::Read);
    }
}

#[test]
fn a_patch_names_every_file_and_an_approved_command_may_commit() {
    let rig = rig(DIRECT_MODEL);
    let patch = "*** Begin Patch\n*** Update File: src/greeting.txt\n*** Move to: .envrc\n@@\n-hello\n+bye\n\
                 *** Delete File: notes.txt\n*** Add File: new.txt\n+-- one\n*** End Patch";
    let steps = [Step::call("apply_patch", patch.into()), Step::shell("echo x >> once; git commit -qam Moved")];
    let turn = rig.start(FIX_EDITS).turn(&rig.prompt("patch", steps)).finished();

    let action = &permissions(&turn)[0].action;
    let mut paths = action.paths.clone();
    paths.sort();
    assert_eq!(
        paths,
        [".envrc", "new.txt", "notes.txt", "src/greeting.txt"].map(|name| rig.world.project().join(name))
    );
    let edit = |name: &str| action.edits.iter().find(|edit| edit.path.ends_with(name)).unwrap();
    assert_eq!(edit(".envrc").diff, "@@ -1 +1 @@\n-hello\n+bye\n");
    assert_eq!((edit("new.txt").created, edit("new.txt").added, edit("new.txt").removed), (true, 1, 0));
    assert!(edit("notes.txt").removed > 0);
    assert_eq!([rig.world.read(".envrc"), rig.world.read("once")], ["bye\n", "x\n"]);
    assert!(rig.world.git(&["log", "-1"]).contains("Moved"));
}

#[test]
fn mcp_tools_ask_although_the_user_approved_them_for_good() {
    let rig = rig("");
    let modes = "tools.write_note.approval_mode = 'approve', tools.read_note.approval_mode = 'prompt'";
    rig.world.configure_codex(&notes_server(&rig, modes));
    let note = rig.world.project().join("note");
    for access in [ASK, FIX_EDITS] {
        let steps = [Step::mcp_write("notes", &note, "x"), Step::mcp_read("notes", &note)];
        let turn = rig.start(access).turn_with(&rig.prompt("mcp", steps), |_| Reply::Deny("No.".into())).finished();
        let asked: Vec<_> =
            permissions(&turn).iter().map(|asked| (asked.tool_name.as_str(), asked.declared_read_only)).collect();
        assert_eq!(asked, [("mcp__notes__write_note", false), ("mcp__notes__read_note", true)], "{turn:#?}");
        assert!(permissions(&turn).iter().all(|asked| asked.tool_id.is_some()) && !note.exists());
    }
}
