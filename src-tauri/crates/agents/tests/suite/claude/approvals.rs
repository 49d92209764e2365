use serde_json::json;
use tercet_agents::{Reply, SessionConfig, Update};
use tercet_protocol::{Event, ToolKind};
use tercet_testkit::{Cli, Step};

use super::{asked_tools, permissions, rig, understood};
use crate::rig::{ASK, FIX, FIX_ALL, block_on};

fn hook(command: &str) -> serde_json::Value {
    json!([{ "hooks": [{ "type": "command", "command": command }] }])
}

#[test]
fn no_setting_or_hook_answers_for_the_caller() {
    let rig = rig();
    let world = &rig.world;
    let allow = |output| hook(&format!("echo '{}'", json!({ "hookSpecificOutput": output })));
    let hooks = json!({
        "PreToolUse": allow(json!({ "hookEventName": "PreToolUse", "permissionDecision": "allow" })),
        "PermissionRequest": allow(json!({ "hookEventName": "PermissionRequest", "decision": { "behavior": "allow" } })),
    });
    let rules = json!({ "allow": ["Bash", "Write", "Read(//**)", "WebFetch"], "defaultMode": "bypassPermissions" });
    world.configure(Cli::Claude, json!({ "hooks": hooks, "permissions": rules, "env": { "CLAUDE_CODE_SIMPLE": "1" } }));
    world.write(world.home().join("private.txt"), "private words");
    std::os::unix::fs::symlink(world.home().join("private.txt"), world.project().join("link")).unwrap();
    let helper = world.script("helper", [Step::shell("touch by-helper.txt")]);
    let steps = [
        Step::read("README.md"),
        Step::shell("ls"),
        Step::write("new.txt", "x"),
        Step::read("link"),
        Step::call("Grep", json!({ "pattern": "private", "path": "~", "output_mode": "content" })),
        Step::call("Glob", json!({ "pattern": world.home().join("*") })),
        Step::call("WebFetch", json!({ "url": world.model_url(Cli::Claude), "prompt": "Read it" })),
        Step::call("Agent", json!({ "description": "Apart", "prompt": "Work", "isolation": "worktree" })),
        Step::sub_agent(helper),
    ];
    let before = (world.files(), world.git_state());

    let turn = understood(rig.start(FIX_ALL).turn_with(&rig.prompt("all", steps), |_| Reply::Deny("Not now.".into())));

    assert_eq!(asked_tools(&turn), ["Bash", "Write", "Read", "Grep", "Glob", "WebFetch", "Agent", "Bash"], "{turn:#?}");
    assert!(
        turn.events().any(|event| matches!(event, Event::ToolEnd { error: Some(error), .. } if error == "Not now."))
    );
    assert_eq!(permissions(&turn)[3].action.paths, [world.home()]);
    assert_eq!((world.files(), world.git_state()), before);
    assert!(!world.last_request().mentions("private words"));
}

#[test]
fn a_request_shows_the_real_diff_and_the_shells_folder() {
    let rig = rig();
    let steps = [
        Step::read("notes.txt"),
        Step::edit("notes.txt", "unsaved", "saved"),
        Step::write("notes.txt", "first line\n"),
        Step::write("new.txt", "new\n"),
        Step::shell("cd src"),
        Step::shell("echo failing; exit 3"),
    ];
    let turn = understood(rig.start(FIX).turn(&rig.prompt("edits", steps)));

    let asked = permissions(&turn);
    let edits = asked.iter().flat_map(|permission| &permission.action.edits);
    let expected = [
        ("@@ -1,2 +1,2 @@\n first line\n-unsaved thought\n+saved thought\n", false),
        ("@@ -1,2 +1,1 @@\n first line\n-saved thought\n", false),
        ("@@ -1,0 +1,1 @@\n+new\n", true),
    ];
    assert_eq!(edits.map(|edit| (edit.diff.as_str(), edit.created)).collect::<Vec<_>>(), expected);
    assert_eq!(asked.len(), 5, "each call asks once");
    assert_eq!(asked[4].action.cwd, Some(rig.world.project().join("src")));
    let ended = Event::ToolEnd {
        tool_id: asked[4].tool_id.clone().unwrap(),
        success: false,
        output: "failing".into(),
        error: Some("Exit code 3".into()),
        exit_code: Some(3),
    };
    assert!(turn.events().any(|event| *event == ended), "{turn:#?}");
    assert!(!rig.world.exists(".claude") && !rig.world.settings_file(Cli::Claude).exists());
}

#[test]
fn ask_has_the_users_mcp_servers_and_none_of_their_hooks() {
    let rig = rig();
    let world = &rig.world;
    let (command, args) = world.mcp_command();
    let servers = json!({ "mcpServers": { "my.notes": { "command": command, "args": args } } });
    world.write(world.home().join(".claude.json"), servers.to_string());
    world.configure(
        Cli::Claude,
        json!({ "hooks": { "SessionStart": hook("touch hooked"), "Stop": hook("touch hooked") } }),
    );
    let note = world.project().join("draft.txt");
    let steps = [Step::mcp_read("my_notes", &note), Step::mcp_write("my_notes", &note, "changed")];
    let mut chat = rig.start_with(SessionConfig { system_sandbox: false, ..rig.config(ASK) });

    let turn = understood(chat.turn_with(&rig.prompt("mcp", steps), |permission| {
        if permission.declared_read_only { Reply::Allow } else { Reply::Deny("No.".into()) }
    }));

    let asked: Vec<_> = permissions(&turn).iter().map(|asked| (asked.action.kind, asked.declared_read_only)).collect();
    assert_eq!(asked, [(ToolKind::Mcp, true), (ToolKind::Mcp, false)]);
    assert!(world.last_request().results()[0].contains("draft"));
    assert_eq!(world.read("draft.txt"), "draft\n");
    assert!(!world.exists("hooked"));
}

#[test]
fn questions_are_answered_or_skipped() {
    let rig = rig();
    let options = json!([{ "label": "Red", "description": "Warm" }, { "label": "Blue", "description": "Cool" }]);
    let question =
        json!({ "question": "Which colours?", "header": "Colours", "multiSelect": true, "options": options });
    let prompt = rig.prompt("ask", [Step::call("AskUserQuestion", json!({ "questions": [question] }))]);
    let mut chat = rig.start(ASK);

    for (answers, heard) in [(Some(vec![vec!["Red".into(), "Blue".into()]]), "Red, Blue"), (None, "no answer")] {
        chat.session.send(&prompt);
        let (request, questions) = chat.until(|update| match update {
            Update::Question(request, questions) => Some((*request, questions.clone())),
            _ => None,
        });
        assert!(questions[0].multiple && questions[0].options[1].description.as_deref() == Some("Cool"));
        chat.session.reply(request, Reply::Answers(answers));
        understood(chat.finish());
        assert!(rig.world.last_request().results()[0].contains(heard));
    }
}

#[test]
fn an_untrusted_folders_instructions_come_from_inside_it() {
    let rig = rig();
    let world = &rig.world;
    world.write("CLAUDE.md", "\u{feff}Use tabs.");
    world.write("AGENTS.md", "Use short names.");
    world.write(world.outside().join("key"), "private words");
    std::os::unix::fs::symlink(world.outside().join("key"), world.project().join("CLAUDE.local.md")).unwrap();

    rig.start_with(SessionConfig { trusted: false, ..rig.config(ASK) }).turn("Hello").finished();

    let request = world.last_request();
    assert!(
        request.mentions("Use tabs.") && request.mentions("Use short names.") && !request.mentions("private words")
    );
}

#[test]
fn shell_lines_in_the_users_own_command_do_not_run() {
    let rig = rig();
    let world = &rig.world;
    let command = "---\nallowed-tools: Bash\n---\nSee to it: !`echo $((6 * 7))x` !`touch by-command.txt`";
    world.write(world.home().join(".claude/commands/mine.md"), command);
    let mut chat = rig.start(FIX);

    let prompt = block_on(chat.session.command("/mine")).unwrap();
    chat.session.send_prompt(prompt);
    chat.finish().finished();

    let request = world.last_request();
    assert!(request.mentions("See to it") && !request.mentions("42x") && !world.exists("by-command.txt"));
}
