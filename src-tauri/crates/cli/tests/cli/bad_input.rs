use tercet_testkit::Cli;

use crate::shell::{tercet, world};

#[test]
fn wrong_usage_names_its_cause_and_starts_nothing() {
    let world = world();
    for (args, cause) in [
        (&["ask", "-C", "nowhere", "Hi"][..], "nowhere does not exist"),
        (&["ask", "-C", "README.md", "Hi"], "is a file"),
        (&["open", "nowhere"], "does not exist"),
        (&["ask", " "], "empty"),
        (&["ask", "-"], "empty"),
        (&["ask"], "<PROMPT>"),
        (&["ask", "-a", "clod", "Hi"], "Choose from claude, codex"),
        (&["ask", "-a", "claude:", "Hi"], "claude:opus"),
        (&["ask", "--resume", "Hi"], "no thread yet"),
        (&["ask", "--thread", "abc", "Hi"], "tercet threads"),
        (&["ask", "--timeout", "soon", "Hi"], "5m"),
        (&["ask", "--system-file", "missing.md", "Hi"], "missing.md"),
        (&["ask", "--mcp-config", "README.md", "Hi"], "JSON"),
        (&["fix", "-a", "claude,claude", "Hi"], "use Compare"),
        (&["review", "--base", "nowhere"], "nowhere"),
        (&["review", "--base", "main", "--commit", "HEAD"], "cannot be used with"),
        (&["review", "--retry"], "no review"),
        (&["compare", "-a", "claude", "Hi"], "two to four"),
        (&["apply", "codex"], "tercet attempts"),
    ] {
        assert_eq!(tercet(&world, args).exits(2).tells(cause).stdout, "");
    }
    assert!(world.requests().is_empty());
    assert_eq!(tercet(&world, &["threads"]).exits(0).stdout, "");
}

#[test]
fn an_agent_that_cannot_work_says_what_to_do() {
    let world = world();
    tercet(&world, &["ask", "-a", "codex", "Hi"]).exits(1).tells("not installed").tells("npm install");

    world.sign_out(Cli::Claude);
    tercet(&world, &["ask", "My question."]).exits(1).tells("not signed in").tells("claude auth login");
    world.sign_in(Cli::Claude);
    tercet(&world, &["ask", "--resume", "Try again."]).exits(0);
    assert!(world.last_request().mentions("My question."), "the prompt is kept");

    world.write(world.tercet_home().join("settings.json"), r#"{"agents":{"claude":{"enabled":false}}}"#);
    tercet(&world, &["ask", "-a", "claude", "Hi"]).exits(1).tells("switched off");
    tercet(&world, &["ask", "Hi"]).exits(1).tells("No agent is installed and switched on");
}
