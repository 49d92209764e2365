//! `tercet agents -v`, and the log.

use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;
use tercet_testkit::{Cli, Step, World};

use crate::shell::{tercet, world};

const SECRET: &str = "plain-words-of-a-secret";

fn log(world: &World) -> String {
    world.read(world.tercet_home().join("logs/tercet.log"))
}

#[test]
fn the_report_says_where_an_agent_was_looked_for_and_what_was_passed_over() {
    let world = World::offering(&[]);
    world.write(world.program(Cli::Codex), "#!/bin/sh\n");
    symlink("gone", world.program(Cli::Gemini)).unwrap();
    world.write_program(world.agent_path().join("agent"), "#!/bin/sh\necho another program\n");
    world.write(world.tercet_home().join("settings.json"), r#"{"agents": {"copilot": {"path": "/opt/copilot"}}}"#);

    tercet(&world, &["agents", "-v"])
        .exits(0)
        .prints(&format!("looked for in TERCET_AGENT_PATH\n            {}\n", world.agent_path().display()))
        .prints("There is no claude in the folders above.")
        .prints("agents/codex is not executable.")
        .prints("agents/gemini is a broken link.")
        .prints("agents/agent has not shown by its --help that it is this agent.")
        .prints("Its path is set to /opt/copilot in Settings")
        .prints("tercet/logs/tercet.log");
}

#[test]
fn the_report_says_why_an_agent_is_signed_out_or_not_sandboxed() {
    let world = world();
    world.sign_out(Cli::Claude);
    tercet(&world, &["agents", "-v"]).prints("signed out: claude auth login").prints("ANTHROPIC_API_KEY is not set.");

    world.set_var("PATH", world.outside());
    tercet(&world, &["agents", "-v"]).prints("Install bubblewrap.").prints("held by the agent alone");
    world.write_program(world.outside().join("bwrap"), "#!/bin/sh\necho 'bwrap: no namespaces here' >&2; exit 1\n");
    tercet(&world, &["agents", "-v"]).prints("bwrap: no namespaces here");
}

#[test]
fn an_agent_that_fails_to_start_is_quoted_without_its_secrets_until_it_works() {
    let world = World::offering(&[]);
    world.set_var("SOME_TOKEN", SECRET);
    let settings = json!({"agents": {"claude": {"options": {"env": {"GATE": format!("other-{}", "x".repeat(9))}}}}});
    world.write(world.tercet_home().join("settings.json"), settings.to_string());
    world.write_program(world.program(Cli::Claude), "#!/bin/sh\necho \"refused $SOME_TOKEN, $GATE\" >&2; exit 7\n");

    let report = tercet(&world, &["agents", "-v"]).exits(0).prints("exit code 7");
    report.prints("refused [secret held back], [secret held back]");
    assert!(log(&world).contains("probe failed agent=\"claude\" code=Crashed"), "{}", log(&world));
    assert!(!(log(&world) + &world.read(world.tercet_home().join("agents.json"))).contains(SECRET));

    world.uninstall(Cli::Claude);
    world.install(Cli::Claude);
    assert!(!tercet(&world, &["agents", "-v"]).prints("signed in").stdout.contains("refused"));
}

#[test]
fn the_log_is_private_and_tells_what_ran_but_not_what_was_said() {
    let world = world();
    let prompt = format!("{SECRET} {}", world.script("write", [Step::write("new.txt", SECRET), Step::text(SECRET)]));
    tercet(&world, &["fix", "--env", &format!("NAME={SECRET}"), &prompt]).exits(0);
    tercet(&world, &["ask", "--thread", SECRET, "Hi"]).exits(2).tells(SECRET);
    tercet(&world, &["ask", "-a", "codex", "Hi"]).exits(1);

    let log = log(&world);
    for line in [
        "run started mode=Fix",
        "agent started agent=\"claude\"",
        "turn ended agent=\"claude\" outcome=Finished",
        "run ended outcome=Finished changed_files=1",
        "agent closed",
        "command failed code=BadInput",
        "Codex is not installed.",
    ] {
        assert!(log.contains(line), "no {line:?} in:\n{log}");
    }
    assert!(!log.contains(SECRET), "{log}");
    let mode = |path: &str| world.tercet_home().join(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("logs"), mode("logs/tercet.log")), (0o700, 0o600));
}
