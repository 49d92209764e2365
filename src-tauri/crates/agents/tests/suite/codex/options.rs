use tercet_agents::SessionConfig;
use tercet_protocol::{AgentOptions, McpServer};
use tercet_testkit::Step;

use super::{DIRECT_MODEL, notes_server, permissions, rig, with_options};
use crate::rig::{ASK, FIX};

#[test]
fn model_effort_system_prompt_folders_and_flags_reach_the_model_and_change_on_a_resume() {
    let rig = rig("");
    let outside = rig.world.outside();
    let mut resume = None;
    for (model, effort, word) in [("gpt-5.5", "low", "plum"), ("gpt-6.3-astra", "high", "quince")] {
        let system = format!("Say {word}.\n{}", format!("Really {word}.\n").repeat(6000));
        let options = AgentOptions {
            model: Some(model.into()),
            effort: Some(effort.into()),
            system: Some(system),
            extra_dirs: Some(vec![outside.clone()]),
            cli_flags: Some(format!("-c model_verbosity={effort} --disable image_generation")),
            ..AgentOptions::default()
        };
        let mut chat = rig.start_with(SessionConfig { resume, ..with_options(&rig, FIX, options) });
        chat.turn("Hello.").finished();
        chat.turn("Again.").finished();
        let request = rig.world.last_request();
        assert_eq!(request.model, model);
        assert_eq!([&request.body["reasoning"]["effort"], &request.body["text"]["verbosity"]], [effort; 2]);
        assert_eq!(request.body.to_string().matches(&format!("Really {word}.")).count(), 6000);
        assert!(request.mentions(outside.to_str().unwrap()));
        resume = chat.close();
    }
}

#[test]
fn mcp_servers_work_over_both_transports_and_keep_secrets_out_of_arguments() {
    let rig = rig("");
    let (command, args) = rig.world.mcp_command();
    let secret = || [("X-Token".to_owned(), "dummy-secret".to_owned())].into();
    let servers = [
        ("local".to_owned(), McpServer::Stdio { command, args, env: secret() }),
        ("remote".to_owned(), McpServer::Http { url: rig.world.mcp_url().into(), headers: secret() }),
        ("broken".to_owned(), McpServer::Stdio { command: "false".into(), args: Vec::new(), env: secret() }),
    ];
    let options = AgentOptions { mcp_servers: Some(servers.into()), ..AgentOptions::default() };
    let note = rig.world.project().join("note");
    let mut chat = rig.start_with(with_options(&rig, FIX, options));

    let steps = [Step::mcp_write("local", &note, "quince"), Step::mcp_read("remote", &note)];
    let turn = chat.turn(&rig.prompt("mcp", steps)).finished();

    assert!(rig.world.last_request().results()[1].contains("quince"), "{turn:#?}");
    assert_eq!(permissions(&turn).iter().map(|asked| &asked.tool_name).collect::<Vec<_>>(), ["mcp__local__write_note"]);
    assert!(turn.has_notice("The MCP server broken did not start"), "{turn:#?}");
    assert!(rig.world.processes_with("dummy-secret").is_empty());
}

#[test]
fn denied_tools_are_gone() {
    let rig = rig(DIRECT_MODEL);
    rig.world.configure_codex(&notes_server(&rig, ""));
    let offered = |name: &str| rig.world.last_request().tools.iter().any(|tool| tool == name);
    let built_in = ["exec_command", "view_image", "web_search"];
    rig.start(FIX).turn("Hello.").finished();
    assert!(built_in.map(offered) == [true; 3] && rig.world.last_request().mentions("multi_agent"));

    let files = rig.world.files();
    let note = rig.world.project().join("notes.txt");
    for (mcp, can_read) in [("mcp__notes__write_note", true), ("mcp__notes", false)] {
        let denied = built_in.into_iter().chain(["apply_patch", "spawn_agent", mcp]).map(String::from).collect();
        let options = AgentOptions { denied_tools: Some(denied), ..AgentOptions::default() };
        let steps = [
            Step::shell("touch a"),
            Step::write("b", "x\n"),
            Step::mcp_write("notes", &note, "x"),
            Step::mcp_read("notes", &note),
        ];
        let turn = rig.start_with(with_options(&rig, FIX, options)).turn(&rig.prompt("denied", steps)).finished();
        assert!(permissions(&turn).is_empty() && rig.world.files() == files, "{turn:#?}");
        assert!(built_in.map(offered) == [false; 3] && !rig.world.last_request().mentions("multi_agent"));
        assert_eq!(rig.world.last_request().mentions("unsaved thought"), can_read);
    }
}

#[test]
fn options_that_cannot_be_honoured_are_refused_by_name() {
    let rig = rig("");
    let flags = |flags: &str| AgentOptions { cli_flags: Some(flags.into()), ..AgentOptions::default() };
    let cases = [
        (flags("-c sandbox_mode=danger-full-access"), "sandbox_mode"),
        (flags("--config=projects.x.trust_level=trusted"), "projects.x.trust_level"),
        (flags("-c 'features={hooks=true}'"), "features"),
        (flags("-c model_providers.x.experimental_bearer_token=t"), "experimental_bearer_token"),
        (flags("--enable hooks"), "hooks"),
        (flags("--listen off"), "--listen"),
        (AgentOptions { denied_tools: Some(vec!["Bash".into()]), ..AgentOptions::default() }, "Bash"),
        (AgentOptions { extra_dirs: Some(vec!["missing".into()]), ..AgentOptions::default() }, "missing"),
        (AgentOptions { max_turns: Some(1), ..AgentOptions::default() }, "max turns"),
    ];
    for (options, name) in cases {
        let failure = rig.refusal(with_options(&rig, ASK, options));
        assert!(failure.message.contains(name), "{failure:?}");
    }
}
