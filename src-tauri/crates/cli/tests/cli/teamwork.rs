//! Hand-offs, forks and attempts, each between Claude Code and Codex.

use rustix::process::Signal;
use tercet_protocol::{Attempt, AttemptState, FailureCode};
use tercet_testkit::{Cli, Entry, Step, When, World};

use crate::shell::{start, tercet};

const COMPARE: [&str; 5] = ["compare", "-a", "claude,codex", "--approve", "all"];

fn pair() -> World {
    World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project()
}

/// Commands work in whichever copy the agent has, unlike the kit's file steps.
fn each_runs(world: &World, prompt: &str, command: impl Fn(Cli) -> String) {
    for cli in [Cli::Claude, Cli::Codex] {
        world.script_when(When::cli(cli).and(prompt), [Step::shell(command(cli))]);
    }
}

fn waiting(world: &World) -> Vec<Attempt> {
    tercet(world, &["attempts", "--json"]).exits(0).json()
}

#[test]
fn a_thread_is_handed_over_at_a_limit_and_comes_back() {
    let world = pair();
    world.set_var("CLAUDE_CODE_MAX_RETRIES", "0");
    world.script_when(When::cli(Cli::Codex), [Step::text("Codex was here.")]);
    world.script_when(When::cli(Cli::Claude).and("Second"), [Step::http_error(429).first(1), Step::text("Back.")]);
    tercet(&world, &["ask", "-a", "claude", "First question."]).exits(0);

    let limited = tercet(&world, &["ask", "--resume", "Second question."]).exits(1).tells("To continue with Codex");
    let offered = shlex::split(limited.stderr.split("Codex: tercet ").last().unwrap()).unwrap();
    let offered: Vec<_> = offered.iter().map(String::as_str).chain(["-v"]).collect();
    tercet(&world, &offered).exits(0).prints("Codex was here.").tells("User: First question.");
    assert!(world.last_request().prompt().contains("Second question."));

    tercet(&world, &["ask", "--resume", "-a", "claude", "Third question."]).exits(0).tells("Told what it missed");
    let request = world.last_request();
    assert!(request.history.contains(&Entry::User("First question.".into())), "it is Claude's own session");
    assert!(request.prompt().contains("Codex was here.") && !request.prompt().contains("First question."));
}

#[test]
fn a_fork_knows_only_the_messages_up_to_it() {
    let world = pair();
    tercet(&world, &["ask", "-a", "claude", "First question."]).exits(0);
    tercet(&world, &["ask", "--resume", "Second question."]).exits(0);
    tercet(&world, &["fork", "--at", "3"]).exits(2).tells("has 2 messages");

    let fork = tercet(&world, &["fork", "--at", "1"]).exits(0).stdout;

    for agent in ["codex", "claude"] {
        tercet(&world, &["ask", "--thread", fork.trim(), "-a", agent, "What did I ask?"]).exits(0);
        assert!(world.last_request().mentions("First question.") && !world.last_request().mentions("Second question."));
    }
}

#[test]
fn attempts_are_compared_followed_up_reviewed_and_applied() {
    let world = pair();
    each_runs(&world, "Greet", |cli| format!("echo {cli} > src/greeting.txt; cp notes.txt {cli}.txt"));
    each_runs(&world, "One more", |_| "echo more > more.txt".into());
    world.script_when(When::text("You are reviewing"), [Step::text(r#"{"findings": []}"#)]);
    let before = (world.files(), world.git_state());

    let test = "touch litter; grep codex src/greeting.txt || { echo wrong greeting; false; }";
    let compared = tercet(&world, &[&COMPARE[..], &["--test", test, "Greet them."]].concat()).exits(0);
    compared.prints("2 files, +3 -1  failed").prints("wrong greeting").prints("2 files, +3 -1  passed");
    tercet(&world, &["fix", "--attempt", "codex", "One more file."]).exits(0).tells("3 files, +4 -1  passed");
    tercet(&world, &["diff", "--attempt", "codex"]).exits(0).prints("+unsaved thought").prints("+more");
    tercet(&world, &["review", "--attempt", "codex", "-a", "claude"]).exits(0);
    assert!(world.last_request().prompt().contains("more.txt"));
    assert_eq!((world.files(), world.git_state()), before);

    tercet(&world, &["apply", "codex"]).exits(0).prints("more.txt");
    assert_eq!([world.read("src/greeting.txt"), world.read("more.txt")], ["codex\n", "more\n"]);
    assert!(!world.exists("litter") && !world.exists("claude.txt"));
    tercet(&world, &["apply", "codex", "--yes"]).exits(2).tells("was applied");
    tercet(&world, &["undo", "--yes"]).exits(0);
    assert_eq!((world.files(), world.git_state()), before);

    let left = waiting(&world).remove(0);
    tercet(&world, &["discard", &left.id]).exits(0);
    assert!(waiting(&world).is_empty() && !left.folder.exists());
}

#[test]
fn attempts_survive_a_stop_and_a_crash() {
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let world = pair();
        each_runs(&world, "Begin", |cli| format!("echo half > {cli}.txt; sleep 98{}", cli.id().len()));
        let running = start(&world, &[&COMPARE[..], &["Begin."]].concat());
        world.wait_for_process("sleep 985");
        world.wait_for_process("sleep 986");
        running.signal(signal);
        assert_eq!(running.end().code, code);
        world.wait_until_gone("");

        let attempts = waiting(&world);
        assert_eq!(attempts.len(), 2);
        for Attempt { state, error, files, choice, .. } in attempts {
            assert_eq!((state, error.unwrap().code), (AttemptState::Ready, FailureCode::Interrupted));
            assert_eq!(files[0].path, format!("{choice}.txt"));
        }
        tercet(&world, &["apply", "claude", "--yes"]).exits(0);
        assert_eq!(world.read("claude.txt"), "half\n");
    }
}

#[test]
fn a_thread_works_in_its_own_copy_and_a_conflicting_apply_keeps_both() {
    let world = pair();
    each_runs(&world, "Greet", |_| "echo agent > src/greeting.txt".into());
    each_runs(&world, "Copy it", |_| "cp src/greeting.txt copied.txt".into());
    let before = world.files();
    tercet(&world, &["fix", "--copy", "-a", "claude", "--approve", "all", "Greet them."]).exits(0);
    tercet(&world, &["fix", "--resume", "-a", "codex", "Copy it."]).exits(0).tells("2 files");
    assert_eq!(world.files(), before);
    world.write("src/greeting.txt", "mine\n");
    let id = waiting(&world).remove(0).id;

    tercet(&world, &["apply", &id, "--yes"]).exits(3).prints("conflict  src/greeting.txt");

    assert_eq!([world.read("src/greeting.txt"), world.read("copied.txt")], ["mine\n", "agent\n"]);
    world.write("src/greeting.txt", "hello\n");
    tercet(&world, &["apply", &id, "--yes"]).exits(0);
    assert_eq!((world.read("src/greeting.txt"), waiting(&world)), ("agent\n".into(), vec![]));
}

#[test]
fn a_time_limit_from_settings_stops_a_copy_s_set_up() {
    let world = pair();
    let own = serde_json::json!({ "setupCommand": "sleep 987", "agents": { "claude": { "timeoutSecs": 1 } } });
    let settings = serde_json::json!({ "projects": { world.project().to_str().unwrap(): own } });
    world.write(world.tercet_home().join("settings.json"), settings.to_string());
    tercet(&world, &["fix", "--copy", "-a", "claude", "Try it."]).exits(1).tells("reached its time limit");
}

#[test]
fn an_agent_that_is_too_old_is_passed_over_when_none_is_named() {
    let world = World::offering(&[Cli::Codex]);
    world.write_program(world.program(Cli::Claude), "#!/bin/sh\necho '0.1.0 (Claude Code)'\n");
    world.script_when(When::cli(Cli::Codex), [Step::text("Codex was here.")]);
    tercet(&world, &["agents"]).exits(0);
    tercet(&world, &["ask", "Who is there?"]).exits(0).prints("Codex was here.");
}
