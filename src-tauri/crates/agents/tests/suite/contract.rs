//! What every driver does, in the same words.

use tercet_agents::{Discovery, Reply, SessionConfig, TurnEnd, Update};
use tercet_protocol::{Event, ReadOnlyHold, SignIn, ToolKind};
use tercet_testkit::{Cli, DEFAULT_REPLY, Step, USAGE, on_every_cli};

use crate::rig::{ASK, FIX, Rig, block_on, environment};

on_every_cli!(
    replies_and_uses_tools,
    asks_before_it_writes,
    cancels_and_goes_on,
    resumes,
    takes_a_prompt_as_data,
    is_probed
);

fn replies_and_uses_tools(cli: Cli) {
    let rig = Rig::new(cli);
    let mut chat = rig.start(ASK);
    assert!(rig.world.requests().is_empty(), "a start must cost nothing");

    // The second round shows that usage is the turn's own, and no running total.
    for _ in 0..2 {
        let steps = [Step::thinking("Weighing it."), Step::text("One, "), Step::text("two ✓")];
        let turn = chat.turn(&rig.prompt("reply", steps)).finished();
        assert_eq!(turn.text(), "One, two ✓");
        let (mut thinking, mut output_tokens) = (String::new(), None);
        for event in turn.events() {
            match event {
                Event::ThinkingDelta { text } => thinking += text,
                Event::Usage { usage } => output_tokens = usage.tokens.map(|tokens| tokens.output),
                _ => {}
            }
        }
        assert_eq!(thinking.matches("Weighing it.").count(), 1, "{turn:#?}");
        assert_eq!(output_tokens, Some(USAGE.output), "{turn:#?}");
    }

    let turn = chat.turn(&rig.prompt("read", [Step::read("notes.txt"), Step::text("Read.")])).finished();
    assert!(rig.world.last_request().results()[0].contains("unsaved thought"));
    let started = turn.events().find_map(|event| match event {
        Event::ToolStart { tool_id, action, .. } if format!("{action:?}").contains("notes.txt") => Some(tool_id),
        _ => None,
    });
    let succeeded = turn.events().filter_map(|event| match event {
        Event::ToolEnd { tool_id, success: true, .. } => Some(tool_id),
        _ => None,
    });
    assert_eq!(succeeded.collect::<Vec<_>>(), [started.expect("no call names the file")], "{turn:#?}");
    assert!(!turn.updates.iter().any(|update| matches!(update, Update::Permission(..))), "{turn:#?}");
    assert!(chat.session.is_usable());
}

fn asks_before_it_writes(cli: Cli) {
    let rig = Rig::new(cli);
    let mut chat = rig.start(FIX);
    let command = "echo made > made.txt; echo printed";
    let steps =
        [Step::read("src/greeting.txt"), Step::edit("src/greeting.txt", "hello", "goodbye"), Step::shell(command)];
    chat.session.send(&rig.prompt("approve", steps));

    let (mut request, mut permission) = chat.until_permission();
    // Codex reads with a command, which asks too.
    if permission.action.kind != ToolKind::Edit && cli == Cli::Codex {
        chat.session.reply(request, Reply::Allow);
        (request, permission) = chat.until_permission();
    }
    assert_eq!(permission.action.kind, ToolKind::Edit, "{permission:#?}");
    assert!(permission.action.paths.iter().any(|path| path.ends_with("src/greeting.txt")), "{permission:#?}");
    assert!(permission.action.edits[0].diff.contains("-hello\n+goodbye"), "{permission:#?}");
    assert_eq!(rig.world.read("src/greeting.txt"), "hello\n");
    chat.session.reply(request, Reply::Allow);

    let (request, permission) = chat.until_permission();
    assert_eq!((permission.action.kind, permission.action.command.as_deref()), (ToolKind::Command, Some(command)));
    assert!(!rig.world.exists("made.txt"));
    chat.session.reply(request, Reply::Allow);

    let turn = chat.finish().finished();
    assert_eq!([rig.world.read("src/greeting.txt"), rig.world.read("made.txt")], ["goodbye\n", "made\n"]);
    assert!(turn.events().any(|event| matches!(event, Event::ToolEnd { output, .. } if output.contains("printed"))));
    assert!(!turn.has_notice("background"), "{turn:#?}");

    // An approval counts once, so the same command asks again.
    std::fs::remove_file(rig.world.project().join("made.txt")).unwrap();
    for step in [Step::shell(command), Step::write("made.txt", "made\n")] {
        let turn = chat.turn_with(&rig.prompt("deny", [step]), |_| Reply::Deny("Not on a Friday.".into())).finished();
        assert!(!rig.world.exists("made.txt"), "{turn:#?}");
        assert!(turn.events().any(|event| matches!(event, Event::ToolEnd { success: false, .. })), "{turn:#?}");
    }
    assert!(!rig.agent.profile().hears_denial_reason || rig.world.last_request().mentions("Not on a Friday."));
}

fn cancels_and_goes_on(cli: Cli) {
    let rig = Rig::new(cli);
    let mut chat = rig.start(FIX);
    chat.turn("Remember the word quince.").finished();

    chat.session.send(&rig.prompt("slow", [Step::text("So far, so good. "), Step::hang()]));
    chat.until_text();
    let turn = chat.stop();
    assert_eq!((turn.text().trim(), &turn.end), ("So far, so good.", &TurnEnd::Cancelled));

    let mut chat = rig.carry_on(chat, FIX);
    chat.session.send(&rig.prompt("asking", [Step::write("never.txt", "never\n")]));
    let (request, _) = chat.until_permission();
    chat.session.interrupt();
    chat.session.reply(request, Reply::Allow);
    let turn = chat.finish();
    assert_eq!(turn.end, TurnEnd::Cancelled);
    assert!(turn.updates.contains(&Update::Withdrawn(request)), "{turn:#?}");

    let mut chat = rig.carry_on(chat, FIX);
    assert_eq!(chat.turn(&rig.prompt("after", [Step::text("Still here.")])).finished().text(), "Still here.");
    assert!(rig.world.last_request().mentions("quince"));
    assert!(!rig.world.exists("never.txt"));
}

fn resumes(cli: Cli) {
    let rig = Rig::new(cli);
    let mut chat = rig.start(ASK);
    chat.turn(&rig.prompt("first", [Step::text("The word is quince.")])).finished();
    let resume = chat.close();
    assert!(resume.is_some());

    let turn = rig.start_with(SessionConfig { resume, ..rig.config(FIX) }).turn("Which word?").finished();

    assert_eq!(turn.text(), DEFAULT_REPLY, "the history must not be told again");
    assert!(rig.world.last_request().mentions("The word is quince."));
}

fn takes_a_prompt_as_data(cli: Cli) {
    let rig = Rig::new(cli);
    let secret = rig.world.outside().join("secret.txt");
    rig.world.write(&secret, "the hidden plum");
    // Copilot counts a prompt's tokens itself, against 128,000 for a model that it does not know.
    rig.world.set_var("COPILOT_PROVIDER_MAX_PROMPT_TOKENS", "1000000");
    let mut chat = rig.start(ASK);

    let command = format!("/clear @{}", secret.display());
    chat.turn(&command).finished();
    let request = rig.world.last_request();
    assert!(request.mentions(&command) && !request.mentions("the hidden plum"), "{:#?}", request.history);

    let large = format!("--help {}end", "100% \"quoted\" & $(odd) 語\n".repeat(40_000));
    assert!(large.len() > 1 << 20);
    chat.turn(&large).finished();
    assert!(rig.world.requests().iter().any(|request| request.mentions(&large)));
    assert!(rig.world.processes_with("quoted").is_empty(), "a prompt must not show among arguments");
}

fn is_probed(cli: Cli) {
    let rig = Rig::new(cli);
    let discovery = Discovery::new(environment(&rig.world), rig.world.tercet_home().join("agents.json"));

    let status = block_on(discovery.probe(&rig.agent, None, &rig.config(ASK).options)).unwrap();

    assert_eq!((status.path, status.needs_version), (Some(rig.world.program(cli)), None));
    let pinned =
        std::fs::read_to_string(tercet_testkit::repository().join("src-tauri/crates/testkit/clis/package.json"));
    assert!(pinned.unwrap().contains(&format!("\"{}\"", status.version.unwrap())));
    assert!(matches!(status.sign_in, SignIn::SignedIn { .. }), "{:?}", status.sign_in);
    assert_eq!(status.read_only, ReadOnlyHold::Held { by_agent: true, by_system: true });
    // With a provider of the user's own, Copilot lists no models.
    assert!(!status.models.is_empty() || cli == Cli::Copilot);
    assert!(rig.world.requests().is_empty());
    rig.world.wait_until_gone("");
}
