//! Every option that a profile lists, on the real CLI.

use std::collections::BTreeMap;

use tercet_agents::{Reply, SessionConfig};
use tercet_protocol::{AgentOptions, FailureCode, McpServer, ToolKind};
use tercet_testkit::{Cli, Step};

use super::{described, on_acp_clis, permissions};
use crate::rig::{ASK, FIX, Rig};

on_acp_clis!(options_reach_the_model, denied_tools_are_gone_in_ask, loosening_flags_are_refused);

const SECRET: &str = "the-server-secret";

fn options_reach_the_model(cli: Cli) {
    let rig = described(Rig::new(cli));
    let world = &rig.world;
    let (model, effort, denied, flags, write_note) = match cli {
        Cli::Gemini => ("gemini-2.5-pro", None, "run_shell_command", "--extensions none", "mcp_local_write_note"),
        Cli::OpenCode => ("scripted/m2", Some("high"), "bash", "--log-level ERROR", "local_write_note"),
        _ => ("gpt-5.4", Some("high"), "bash", "--log-level error", "local-write_note"),
    };
    world.configure(Cli::OpenCode, serde_json::json!({ "model": "scripted/m1" }));
    world.write(world.outside().join("extra.txt"), "an extra pear");
    let (command, args) = world.mcp_command();
    let secret = BTreeMap::from([("TOKEN".to_owned(), SECRET.to_owned())]);
    let servers = [
        ("local".to_owned(), McpServer::Stdio { command, args, env: secret.clone() }),
        ("remote".to_owned(), McpServer::Http { url: world.mcp_url().into(), headers: secret }),
    ];
    let options = AgentOptions {
        model: Some(model.into()),
        effort: effort.map(Into::into),
        system: Some("Speak like a lighthouse keeper.".into()),
        mcp_servers: Some(servers.into()),
        allowed_tools: Some(vec![write_note.into()]),
        denied_tools: Some(vec![denied.into()]),
        extra_dirs: Some(vec![world.outside()]),
        cli_flags: Some(flags.into()),
        ..AgentOptions::default()
    };
    let mut chat = rig.start_with(SessionConfig { options, ..rig.config(FIX) });
    let steps = [
        Step::read(world.outside().join("extra.txt")),
        Step::mcp_write("local", world.project().join("local.txt"), "x"),
        Step::mcp_write("remote", world.project().join("remote.txt"), "x"),
        Step::shell("touch denied.txt"),
    ];

    let turn = chat.turn(&rig.prompt("options", steps)).finished();

    let request = world.last_request();
    assert_eq!(request.model, model.trim_start_matches("scripted/"));
    assert_eq!(request.body["reasoning_effort"].as_str(), effort);
    assert!(request.mentions("Speak like a lighthouse keeper."));
    assert!(cli == Cli::Gemini || request.mentions("You may also use the folder"));
    assert!(request.results()[0].contains("an extra pear"), "{turn:#?}");
    assert!(world.exists("local.txt") && world.exists("remote.txt"), "{turn:#?}");
    assert!(!request.tools.contains(&denied.to_owned()) && !world.exists("denied.txt"));
    // An allowed tool still asks, by the name that the caller matches.
    let mut asked = permissions(&turn);
    // Copilot leaves the extra folders to the caller.
    asked.retain(|asked| cli != Cli::Copilot || asked.action.paths != [world.outside().join("extra.txt")]);
    assert_eq!(asked.iter().map(|asked| asked.action.kind).collect::<Vec<_>>(), [ToolKind::Mcp; 2], "{turn:#?}");
    assert_eq!(asked[0].tool_name, write_note);
    assert_eq!([world.processes_with(SECRET), world.processes_with("lighthouse")], [[], []]);
}

fn denied_tools_are_gone_in_ask(cli: Cli) {
    let rig = Rig::new(cli);
    let world = &rig.world;
    let (command, args) = world.mcp_command();
    let (denied, kept) = match cli {
        Cli::Gemini => (["glob", "mcp_notes_read_note"], "mcp_notes_write_note"),
        Cli::OpenCode => (["glob", "notes_read_note"], "notes_write_note"),
        _ => (["glob", "notes-read_note"], "notes-write_note"),
    };
    let options = AgentOptions {
        mcp_servers: Some([("notes".to_owned(), McpServer::Stdio { command, args, env: BTreeMap::new() })].into()),
        denied_tools: Some(denied.map(Into::into).into()),
        ..AgentOptions::default()
    };
    let mut chat = rig.start_with(SessionConfig { options, ..rig.config(ASK) });

    let read = Step::mcp_read("notes", world.project().join("notes.txt"));
    let prompt = rig.prompt("note", [read, Step::mcp_write("notes", world.project().join("note.txt"), "x")]);
    let turn = chat.turn_with(&prompt, |_| Reply::Deny("No.".into())).finished();

    let request = world.last_request();
    assert!(!request.tools.contains(&"glob".to_owned()) && !request.results()[0].contains("unsaved thought"));
    let asked: Vec<_> = permissions(&turn).iter().map(|asked| (&*asked.tool_name, asked.action.kind)).collect();
    assert_eq!(asked, [(kept, ToolKind::Mcp)], "{turn:#?}");
}

fn loosening_flags_are_refused(cli: Cli) {
    let rig = Rig::new(cli);
    let flags: &[&str] = match cli {
        Cli::Gemini => {
            &["--yolo", "-y", "--approval-mode=yolo", "--skip-trust", "--admin-policy x", "--allowed-tools x"]
        }
        Cli::OpenCode => &["--hostname 0.0.0.0", "--cwd /", "--mdns"],
        _ => {
            &["--allow-all", "--yolo", "--allow-tool=write", "--available-tools=bash", "--autopilot", "--plugin-dir x"]
        }
    };
    for (flag, access) in flags.iter().flat_map(|flag| [(flag, ASK), (flag, FIX)]) {
        let options = AgentOptions { cli_flags: Some(flag.to_string()), ..AgentOptions::default() };
        let failure = rig.refusal(SessionConfig { options, ..rig.config(access) });
        assert_eq!(failure.code, FailureCode::Unsupported);
        assert!(failure.message.contains(flag.split([' ', '=']).next().unwrap()), "{failure}");
    }
}

#[test]
fn opencode_refuses_a_model_or_an_effort_that_it_lacks() {
    let rig = Rig::new(Cli::OpenCode);
    let model = AgentOptions { model: Some("scripted/none".into()), ..AgentOptions::default() };
    let effort = AgentOptions { effort: Some("high".into()), ..AgentOptions::default() };
    for (options, named) in [(model, "scripted/none"), (effort, "effort")] {
        let failure = rig.refusal(SessionConfig { options, ..rig.config(ASK) });
        assert!(failure.code == FailureCode::Unsupported && failure.message.contains(named), "{failure:?}");
    }
}
