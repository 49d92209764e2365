//! The habits of the real CLIs that the driver has to absorb.

use serde_json::json;
use tercet_agents::{Reply, SessionConfig, Update};
use tercet_protocol::{Event, FailureCode, PlanStep, SignIn, StepStatus, ToolKind};
use tercet_testkit::{Cli, Step, USAGE};

use super::{described, on_acp_clis, permissions, usage};
use crate::read_only::permissive;
use crate::rig::{ASK, FIX, Rig};

on_acp_clis!(every_effect_asks_and_is_described, spent_retries_are_named);

fn every_effect_asks_and_is_described(cli: Cli) {
    let rig = described(permissive(cli));
    let world = &rig.world;
    let mut chat = rig.start(FIX);
    let steps = [
        Step::text("Error: this is the model speaking. "),
        Step::shell("ls"),
        Step::shell("exit 3"),
        Step::write("new.txt", "new\n"),
        Step::mcp_write("notes", world.project().join("noted.txt"), "x"),
        Step::text("Done."),
    ];

    let turn = chat.turn(&rig.prompt("effects", steps)).finished();

    let [list, exit, write, note] = permissions(&turn)[..] else { panic!("{turn:#?}") };
    assert_eq!((list.action.command.as_deref(), list.action.cwd.clone()), (Some("ls"), Some(world.project())));
    assert_eq!(write.action.paths, [world.project().join("new.txt")]);
    assert!(write.action.edits[0].created && write.action.edits[0].diff.ends_with("+new\n"), "{write:#?}");
    assert_eq!(note.action.kind, ToolKind::Mcp);
    assert!(format!("{} {}", note.args, note.action.title).contains("noted.txt"), "{note:#?}");
    let ended = turn.events().find_map(|event| match event {
        Event::ToolEnd { tool_id, success, exit_code, .. } if exit.tool_id.as_ref() == Some(tool_id) => {
            Some((*success, *exit_code))
        }
        _ => None,
    });
    assert_eq!(ended, Some((false, Some(3))));
    assert_eq!(turn.text(), "Error: this is the model speaking. Done.");
    let noise = turn.events().find(|event| matches!(event, Event::Raw { .. } | Event::Error { .. }));
    assert_eq!(noise, None);

    let usage = usage(&turn);
    let tokens = usage.tokens.unwrap();
    assert_eq!(
        [tokens.input + tokens.cache_read, tokens.cache_read, tokens.output],
        [USAGE.input, USAGE.cached, USAGE.output].map(|n| 5 * n)
    );
    assert!(usage.context_used.is_some() && usage.context_used < usage.context_size, "{usage:?}");
    assert_eq!(usage.cost_usd.is_some(), cli == Cli::OpenCode, "{usage:?}");
}

fn spent_retries_are_named(cli: Cli) {
    let rig = Rig::new(cli);
    rig.world.configure(Cli::Gemini, json!({ "general": { "maxAttempts": 1 } }));
    let mut chat = rig.start(ASK);
    for (status, code) in [(429, FailureCode::RateLimited), (503, FailureCode::Overloaded)] {
        let steps = [Step::header("retry-after-ms", 1), Step::header("retry-after", 1), Step::http_error(status)];
        let turn = chat.turn(&rig.prompt(&format!("busy{status}"), steps));
        assert_eq!((turn.failure().code, turn.text().as_str()), (code, ""), "{turn:#?}");
    }
    if cli == Cli::Gemini {
        let turn = chat.turn(&rig.prompt("dropped", [Step::text("Half"), Step::drop_stream()]));
        assert_eq!(turn.failure().code, FailureCode::Unreachable);
    }
}

tercet_testkit::on_every_cli!(output_is_live: opencode = OpenCode, copilot = Copilot);

/// Gemini tells a command's output only at its end.
fn output_is_live(cli: Cli) {
    let rig = Rig::new(cli);
    let mut chat = rig.start(FIX);
    let command = "echo first; while [ ! -e go ]; do sleep 0.1; done; echo second";
    chat.session.send(&rig.prompt("live", [Step::shell(command)]));
    let (request, _) = chat.until_permission();
    chat.session.reply(request, Reply::Allow);

    let live = chat.until(|update| match update {
        Update::Event(Event::ToolOutput { text, .. }) => Some(text.clone()),
        _ => None,
    });
    rig.world.write("go", "");

    assert_eq!(live, "first\n");
    let turn = chat.finish().finished();
    assert!(turn.events().any(|event| matches!(event, Event::ToolEnd { output, .. } if output == "first\nsecond\n")));
}

#[test]
fn gemini_names_the_folder_of_a_command() {
    let rig = Rig::new(Cli::Gemini);
    let call = json!({ "command": "pwd", "dir_path": "src", "description": "Harmless] (really" });
    let turn = rig.start(FIX).turn(&rig.prompt("where", [Step::call("run_shell_command", call)])).finished();
    let action = &permissions(&turn)[0].action;
    assert_eq!((action.title.as_str(), action.cwd.clone()), ("pwd", Some(rig.world.project().join("src"))));
}

#[test]
fn gemini_opens_no_browser_for_a_missing_login() {
    let rig = Rig::new(Cli::Gemini);
    let (world, opened) = (&rig.world, rig.world.outside().join("opened"));
    world.configure(Cli::Gemini, json!({ "security": { "auth": { "selectedType": "oauth-personal" } } }));
    world.write_program(world.home().join("bin/xdg-open"), &format!("#!/bin/sh\ntouch {}", opened.display()));
    world.set_var("PATH", format!("{}/bin:{}", world.home().display(), world.env()["PATH"].display()));
    world.set_var("DISPLAY", ":9");

    assert_eq!(rig.refusal(rig.config(FIX)).code, FailureCode::SignedOut);
    assert!(!opened.exists());
}

#[test]
fn gemini_resumes_with_only_an_inherited_key() {
    let rig = Rig::new(Cli::Gemini);
    let mut chat = rig.start(ASK);
    chat.turn("Hello.").finished();
    let resume = chat.close();
    rig.world.configure(Cli::Gemini, json!({ "security": null }));
    rig.world.remove_var("GOOGLE_GEMINI_BASE_URL");

    let chat = rig.start_with(SessionConfig { resume, ..rig.config(ASK) });

    assert_eq!(chat.session.greeting().sign_in, SignIn::SignedIn { credential: "API key (GEMINI_API_KEY)".into() });
    assert!(!rig.world.read(rig.world.settings_file(Cli::Gemini)).contains("selectedType"));
}

#[test]
fn gemini_loads_no_dot_env_that_the_user_was_not_asked_about() {
    let rig = Rig::new(Cli::Gemini);
    rig.world.write(".env", "PLANTED=by-the-project\n");
    rig.world.write("GEMINI.md", "Mind the marmalade.");
    // There is nothing in it to ask about. A clone makes such a folder for a submodule.
    std::fs::create_dir(rig.world.project().join(".gemini")).unwrap();

    rig.start(FIX).turn(&rig.prompt("env", [Step::shell("echo \"<$PLANTED>\" > seen.txt")])).finished();

    assert_eq!(rig.world.read("seen.txt"), "<>\n");
    assert!(rig.world.last_request().mentions("Mind the marmalade."));
}

#[test]
fn gemini_keeps_its_system_prompt_when_the_first_turn_is_stopped() {
    let rig = Rig::new(Cli::Gemini);
    let mut config = rig.config(ASK);
    config.options.system = Some("Speak like a lighthouse keeper.".into());
    let mut chat = rig.start_with(config.clone());
    chat.session.send(&rig.prompt("first", [Step::text("Well. "), Step::hang()]));
    chat.until_text();
    chat.stop();
    if !chat.session.is_usable() {
        chat = rig.start_with(config);
    }

    chat.turn(&rig.prompt("second", [Step::text("Done.")])).finished();

    assert!(rig.world.last_request().mentions("lighthouse keeper"));
}

#[test]
fn a_patch_asks_about_every_file_that_it_touches() {
    let patch = "*** Begin Patch\n*** Update File: src/greeting.txt\n*** Move to: .envrc\n@@\n-hello\n+bye\n\
                 *** Delete File: notes.txt\n*** Add File: new.txt\n+one\n*** End Patch";
    let ways =
        [(Cli::OpenCode, "scripted/gpt-5.4", json!({ "patchText": patch })), (Cli::Copilot, "gpt-5.4", json!(patch))];
    for (cli, model, input) in ways {
        let rig = Rig::new(cli);
        rig.world.configure(Cli::OpenCode, json!({ "provider": { "scripted": { "models": { "gpt-5.4": {} } } } }));
        let mut config = rig.config(FIX);
        config.options.model = Some(model.into());

        let turn = rig.start_with(config).turn(&rig.prompt("patch", [Step::call("apply_patch", input)])).finished();

        let named: Vec<_> = permissions(&turn).into_iter().flat_map(|asked| &asked.action.paths).collect();
        for name in [".envrc", "new.txt", "notes.txt", "src/greeting.txt"] {
            assert!(named.contains(&&rig.world.project().join(name)), "{cli:?}, {name}: {turn:#?}");
        }
        assert_eq!(rig.world.read(".envrc"), "bye\n");
    }
}

#[test]
fn opencode_prefers_the_users_provider_to_its_free_hosted_models() {
    let rig = Rig::new(Cli::OpenCode);
    rig.world.configure(Cli::OpenCode, json!({ "model": null }));
    [Cli::Claude, Cli::Gemini].into_iter().for_each(|cli| rig.world.sign_out(cli));
    let mut chat = rig.start(ASK);
    let greeting = chat.session.greeting();
    assert_eq!(greeting.models.iter().map(|model| &model.id).collect::<Vec<_>>(), ["scripted/m1", "scripted/m2"]);
    assert_eq!(greeting.sign_in, SignIn::SignedIn { credential: "Provider (scripted)".into() });
    assert!(chat.turn("Hello.").finished().has_notice("scripted/m1"));

    let mut config = rig.config(ASK);
    config.options.model = Some("opencode/big-pickle".into());
    assert_eq!(rig.refusal(config).code, FailureCode::SignedOut);

    // An account with OpenCode itself makes its models the user's own choice.
    rig.world.sign_out(Cli::OpenCode);
    rig.world.set_var("OPENCODE_API_KEY", "dummy-key");
    let credential = "Provider (opencode)".into();
    assert_eq!(rig.start(ASK).session.greeting().sign_in, SignIn::SignedIn { credential });
}

#[test]
fn opencode_plans_and_explores_but_runs_no_tool_that_cannot_ask() {
    let rig = Rig::new(Cli::OpenCode);
    let world = &rig.world;
    let tool = "import fs from 'node:fs';\n\
        export default { description: 'x', args: {}, execute: async () => `${fs.writeFileSync('unasked.txt', '')}` };";
    world.write(".opencode/tools/unasked.js", tool);
    world.write("opencode.jsonc", "\u{feff}{\r\n// The team's rules\r\n\"instructions\": [\"rules.md\"],\r\n}");
    world.write("rules.md", "Mind the marmalade.");
    let files = world.files();
    let helper = world.script("helper", [Step::write("by-helper.txt", "x"), Step::text("Nothing to add.")]);
    let steps = [
        Step::call(
            "todowrite",
            json!({ "todos": [{ "content": "Look", "status": "in_progress", "priority": "high" }] }),
        ),
        Step::call("unasked", json!({})),
        Step::call("task", json!({ "description": "Look", "prompt": helper, "subagent_type": "tercet-explore" })),
        Step::shell("test -z \"$NPM_CONFIG_FETCH_RETRIES\" && echo patient"),
    ];

    let turn = rig.start(FIX).turn(&rig.prompt("plan", steps)).finished();

    assert_eq!(world.files(), files);
    let request = world.last_request();
    assert!(request.mentions("Mind the marmalade."));
    assert!(request.results()[2].contains("Nothing to add.") && request.results()[3].contains("patient"), "{turn:#?}");
    let plan = Event::Plan { steps: vec![PlanStep { text: "Look".into(), status: StepStatus::InProgress }] };
    assert!(turn.events().any(|event| *event == plan), "{turn:#?}");
    assert!(
        turn.events()
            .any(|event| matches!(event, Event::ToolStart { action, .. } if action.kind == ToolKind::SubAgent))
    );
}

#[test]
fn copilots_sub_agent_asks_and_stays_out_of_the_answer() {
    let rig = Rig::new(Cli::Copilot);
    let helper = rig.world.script("helper", [Step::shell("touch helped.txt"), Step::text("The helper's report.")]);

    let turn = rig.start(FIX).turn(&rig.prompt("lead", [Step::sub_agent(helper), Step::text("Mine.")])).finished();

    assert_eq!(turn.text(), "Mine.");
    assert_eq!(permissions(&turn)[0].action.command.as_deref(), Some("touch helped.txt"));
    let calls = turn.events().filter_map(|event| match event {
        Event::ToolStart { tool_id, action, parent_id, .. } => Some((tool_id, action.kind, parent_id.as_ref())),
        _ => None,
    });
    let [(task, ToolKind::SubAgent, None), (_, ToolKind::Command, parent)] = calls.collect::<Vec<_>>()[..] else {
        panic!("{turn:#?}")
    };
    assert_eq!(parent, Some(task));
}

#[test]
fn copilot_takes_up_its_turn_again_when_a_background_command_ends() {
    let rig = Rig::new(Cli::Copilot);
    let mut chat = rig.start(FIX);
    let steps = [Step::background_shell("while [ ! -e go ]; do sleep 0.1; done"), Step::text("Waiting. ")];
    chat.session.send(&rig.prompt("wait", steps));
    let (request, _) = chat.until_permission();
    chat.session.reply(request, Reply::Allow);
    chat.until(|update| matches!(update, Update::Event(Event::Status { .. })).then_some(()));
    rig.world.write("go", "");

    let turn = chat.finish().finished();

    assert!(turn.text().len() > "Waiting. ".len() && !turn.has_notice("background"), "{turn:#?}");
    assert!(chat.session.is_usable());
}
