use serde_json::json;
use tercet_agents::{Access, SessionConfig};
use tercet_protocol::{AgentOptions, FailureCode};
use tercet_testkit::Step;

use super::{asked_tools, rig, understood};
use crate::rig::{ASK, FIX, Rig};

fn with(rig: &Rig, access: Access, options: serde_json::Value) -> SessionConfig {
    let config = rig.config(access);
    let options: AgentOptions = serde_json::from_value(options).unwrap();
    SessionConfig { options: options.over(config.options.clone()), ..config }
}

#[test]
fn model_effort_and_system_prompt_change_with_a_resume() {
    let rig = rig();
    let mut chat =
        rig.start_with(with(&rig, ASK, json!({ "model": "sonnet", "effort": "low", "system": "Be brief." })));
    assert!(!understood(chat.turn("Hello")).has_notice(""));
    let request = rig.world.last_request();
    assert!(request.model.contains("sonnet") && request.mentions("Be brief."));
    assert_eq!(request.body["output_config"]["effort"], "low");

    let changed = with(&rig, ASK, json!({ "model": "opus", "effort": "high", "system": "Be thorough." }));
    rig.start_with(SessionConfig { resume: chat.close(), ..changed }).turn("Again").finished();
    let request = rig.world.last_request();
    assert!(request.model.contains("opus") && request.mentions("Be thorough.") && !request.mentions("Be brief."));
    assert_eq!(request.body["output_config"]["effort"], "high");
}

#[test]
fn a_thinking_budget_is_used_or_named_as_unused() {
    let rig = rig();
    rig.start_with(with(&rig, ASK, json!({ "model": "claude-sonnet-4-5", "thinkingBudget": 2048 }))).turn("Hello");
    assert_eq!(rig.world.last_request().body["thinking"]["budget_tokens"], 2048);

    let turn = rig.start_with(with(&rig, ASK, json!({ "model": "opus", "thinkingBudget": 2048 }))).turn("Hello");
    assert!(turn.has_notice("takes no thinking budget"), "{turn:#?}");
}

#[test]
fn mcp_servers_work_and_secrets_stay_out_of_the_arguments() {
    let rig = rig();
    let world = &rig.world;
    let (command, args) = world.mcp_command();
    let servers = json!({
        "local": { "command": command, "args": args, "env": { "TOKEN": "hush" } },
        "remote": { "url": world.mcp_url(), "headers": { "Authorization": "hush" } },
        "broken": { "command": "false" },
    });
    let mut chat = rig.start_with(with(&rig, FIX, json!({ "mcpServers": servers, "system": "hush" })));
    let steps = ["local", "remote"].map(|server| Step::mcp_write(server, world.project().join(server), "noted"));

    let turn = understood(chat.turn(&rig.prompt("mcp", steps)));

    assert_eq!(asked_tools(&turn), ["mcp__local__write_note", "mcp__remote__write_note"]);
    assert_eq!([world.read("local"), world.read("remote")], ["noted", "noted"]);
    assert!(turn.has_notice("\"broken\" did not start"));
    assert_eq!(world.processes_with("hush"), []);
}

#[test]
fn tool_lists_folders_and_variables_apply() {
    let rig = rig();
    let world = &rig.world;
    world.write(world.outside().join("more.txt"), "from outside");
    let options = json!({
        "allowedTools": ["Bash"],
        "deniedTools": ["Write", "Bash(rm *)"],
        "extraDirs": [world.outside()],
        "env": { "GREETING": "from a variable" },
    });
    let steps = [
        Step::read(world.outside().join("more.txt")),
        Step::shell("printenv GREETING"),
        Step::write("new.txt", "x"),
        Step::shell("rm draft.txt"),
    ];

    let turn = understood(rig.start_with(with(&rig, FIX, options)).turn(&rig.prompt("tools", steps)));

    assert_eq!(asked_tools(&turn)[0], "Bash", "allowed tools are for the caller to let through");
    let request = world.last_request();
    assert!(request.results()[0].contains("from outside") && request.results()[1].contains("from a variable"));
    assert!(!world.exists("new.txt") && world.exists("draft.txt"));
}

#[test]
fn limits_end_the_turn() {
    let rig = rig();
    let prompt = rig.prompt("long", vec![Step::read("README.md"); 5]);
    for (options, limit) in [(json!({ "maxTurns": 2 }), "turns"), (json!({ "maxBudgetUsd": 0.0001 }), "spend")] {
        let turn = rig.start_with(with(&rig, ASK, options)).turn(&prompt);
        assert!(turn.failure().code == FailureCode::Limit && turn.failure().message.contains(limit), "{turn:#?}");
    }
}

#[test]
fn extra_flags_pass_unless_they_could_loosen_something() {
    let rig = rig();
    rig.start_with(with(&rig, ASK, json!({ "cliFlags": "--system-prompt 'Only this.'" }))).turn("Hello").finished();
    assert!(rig.world.last_request().mentions("Only this."));

    for (access, flags) in [
        (ASK, "--tools=default"),
        (ASK, "--plugin-dir ."),
        (FIX, "--dangerously-skip-permissions"),
        (FIX, "--setting-sources project"),
        (FIX, "--bare"),
    ] {
        let refusal = rig.refusal(with(&rig, access, json!({ "cliFlags": flags })));
        assert!(refusal.message.contains(flags.split([' ', '=']).next().unwrap()), "{refusal}");
    }
    for options in
        [json!({ "effort": "heroic" }), json!({ "extraDirs": ["missing"] }), json!({ "cliFlags": "--model" })]
    {
        assert_eq!(rig.refusal(with(&rig, ASK, options)).code, FailureCode::BadInput);
    }
}
