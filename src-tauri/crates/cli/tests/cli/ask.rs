use std::fs::File;

use tercet_protocol::{AgentStatus, Event, FailureCode, SignIn, ThreadSummary};
use tercet_testkit::{Cli, DEFAULT_REPLY, Entry, Step, When, World};

use crate::shell::{Running, command, tercet, world};

#[test]
fn the_answer_alone_goes_to_standard_output() {
    let world = world();
    let steps = [
        Step::text("Let me look."),
        Step::read("README.md"),
        Step::write("new.txt", "x"),
        Step::text("It is "),
        Step::drop_stream().first(1),
        Step::text("a sample."),
    ];
    let before = world.files();

    let ended = tercet(&world, &["ask", &world.script("look", steps)]).exits(0);

    assert_eq!(ended.stdout, "It is a sample.\n");
    ended.tells("Read README.md").tells("Blocked Write: new.txt").tells("Retry 1").tells(" tokens, $");
    assert_eq!(world.files(), before);
}

#[test]
fn a_thread_continues_in_the_agents_session_with_numbered_events() {
    let world = world();
    let first = tercet(&world, &["ask", "--json", "-a", "claude:sonnet", "My name is Ada."]).exits(0);
    let thread = first.result().thread_id;
    tercet(&world, &["ask", "Something else."]).exits(0);
    assert!(world.last_request().model.contains("sonnet"), "the last model is remembered");

    let second = tercet(&world, &["ask", "--json", "--thread", &thread[..8], "Who am I?"]).exits(0);
    tercet(&world, &["ask", "--resume", "Are you sure?"]).exits(0);

    let numbers: Vec<_> = first.events().iter().chain(&second.events()).map(|event| event.seq).collect();
    assert_eq!(numbers, (1..=numbers.len() as u64).collect::<Vec<_>>());
    assert_eq!((second.result().session_id, second.result().text), (first.result().session_id, DEFAULT_REPLY.into()));
    let said = world.last_request().history.into_iter().filter(|entry| matches!(entry, Entry::User(_)));
    assert_eq!(
        said.collect::<Vec<_>>(),
        ["My name is Ada.", "Who am I?", "Are you sure?"].map(|text| Entry::User(text.into()))
    );
    let threads: Vec<ThreadSummary> = tercet(&world, &["threads", "--json"]).json();
    assert_eq!(threads.iter().map(|thread| &thread.title).collect::<Vec<_>>(), ["My name is Ada.", "Something else."]);
    tercet(&world, &["threads"]).prints(&thread[..8]).prints("claude:sonnet");

    tercet(&world, &["ask", "--session-id", &first.result().session_id.unwrap(), "In a new thread."]).exits(0);
    assert!(world.last_request().mentions("My name is Ada."));
}

#[test]
fn a_lost_session_starts_afresh_from_the_transcript() {
    let world = world();
    tercet(&world, &["ask", "My name is Ada."]).exits(0);
    std::fs::remove_dir_all(world.home().join(".claude/projects")).unwrap();

    tercet(&world, &["ask", "--resume", "Who am I?"]).exits(0).tells("no longer has this session");

    assert!(world.last_request().prompt().contains("My name is Ada."));
}

#[test]
fn a_megabyte_on_standard_input_arrives_whole() {
    let world = world();
    let prompt = format!("--help /clear @README.md\n{}", "%\"& é $(x)\n".repeat(90_000));
    world.write(world.outside().join("prompt"), format!("\u{feff}{prompt}end"));
    let mut piped = command(&world, &["ask", "-"]);
    piped.stdin(File::open(world.outside().join("prompt")).unwrap());

    Running::new(piped).end().exits(0);

    assert!(world.last_request().prompt() == format!("{prompt}end"));
}

#[test]
fn several_agents_answer_and_one_failing_stops_no_other() {
    let world = World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project();
    world.script_when(When::cli(Cli::Claude), [Step::text_from(|request| format!("I am {}.", request.model))]);
    world.script_when(When::cli(Cli::Codex), [Step::http_error(400)]);

    let ended = tercet(&world, &["ask", "-a", "claude:opus,codex", "-a", "claude:sonnet", "Who are you?"]).exits(1);

    let ended = ended.prints("## claude:opus\n\nI am claude-opus").prints("## claude:sonnet\n\nI am claude-sonnet");
    ended.tells("codex: Failed").tells("In all: ").tells(", at least $");
}

#[test]
fn an_agent_that_dies_leaves_its_thread_usable() {
    let world = world();
    let prompt = world.script("slow", [Step::text("So far"), Step::hang()]);
    let mut running = crate::shell::start(&world, &["ask", "--json", &prompt]);
    running.expect("So far");
    world.processes_with("--input-format").iter().for_each(|agent| agent.kill());

    let result = running.end().exits(1).result();

    assert_eq!((result.error.unwrap().code, result.text.as_str()), (FailureCode::Crashed, "So far"));
    let next = tercet(&world, &["ask", "--resume", "--json", "Go on."]).exits(0);
    assert!(next.events().iter().any(|event| matches!(event.event, Event::TextDelta { .. })));
    assert!(world.last_request().mentions(&prompt));
}

#[test]
fn agents_are_listed_without_a_model_request() {
    let world = world();
    let listed = tercet(&world, &["agents", "-v"]).exits(0).prints("signed in: API key (ANTHROPIC_API_KEY)");
    listed.prints("not installed: npm install -g @openai/codex").prints("sonnet");

    world.sign_out(Cli::Claude);
    let agents: Vec<AgentStatus> = tercet(&world, &["agents", "--refresh", "--json"]).json();

    assert_eq!((agents[0].id.as_str(), &agents[0].sign_in), ("claude", &SignIn::SignedOut));
    assert!(agents[0].version.is_some() && world.requests().is_empty());
}
