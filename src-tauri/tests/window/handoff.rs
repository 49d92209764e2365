//! A thread that changes hands, or forks.

use serde_json::json;
use tercet_testkit::window::Target;
use tercet_testkit::{Cli, Step, When, World};

use crate::inspect::inspect;
use crate::support::*;

#[test]
fn a_new_agent_is_told_what_it_missed_and_the_first_only_the_gap() {
    let world = World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project();
    let app = open(&world);
    app.choose("Agent", "Claude Code");
    app.complete(&world.script("one", [Step::text("The cache is cold.")]));

    app.choose("Agent", "Codex");
    app.complete(&world.script("two", [Step::text("The index is missing.")]));
    assert!(world.last_request().prompt().contains("The cache is cold."));
    app.click(Target::button("What Codex was told"));
    assert!(app.text("[data-testid=handoff-item] pre").contains("The cache is cold."));
    inspect(&app, "handoff");

    app.choose("Agent", "Claude Code");
    app.complete("And now?");
    let request = world.last_request();
    assert_eq!(request.cli, Cli::Claude);
    assert!(request.prompt().contains("The index is missing."));
    assert!(request.mentions("The cache is cold.") && !request.prompt().contains("The cache is cold."));
}

#[test]
fn at_a_usage_limit_another_agent_carries_on() {
    let world = World::offering(&[Cli::Codex, Cli::Gemini]);
    let limit = json!({"error": {"type": "usage_limit_reached", "resets_at": 4_102_488_000_u64}});
    world.script_when(When::cli(Cli::Codex), [Step::http_error_with(429, limit)]);
    let app = open(&world);
    app.choose("Agent", "Codex");
    app.send("Why is sync slow?");
    app.wait_for(Target::named("[data-code=rate_limited]", "The limit resets on 1 Jan"));
    inspect(&app, "limit");

    app.click(Target::button("Continue with Gemini"));

    app.wait_for_outcome("finished");
    let request = world.last_request();
    assert!(request.cli == Cli::Gemini && request.prompt().contains("Why is sync slow?"));
    assert!(app.text(Target::button("Agent").within(COMPOSER)).contains("Gemini"));
    app.wait_for_value(MESSAGE, "");
}

#[test]
fn a_fork_has_the_messages_up_to_its_own_and_leaves_the_thread_as_it_was() {
    let world = World::offering(&[Cli::Codex, Cli::Gemini]);
    let app = open(&world);
    app.complete("Start with apples");
    app.complete("Then birches");

    app.click(Target::button("Fork from here"));
    app.wait_until_gone(Target::named("[data-testid=message]", "Then birches"));
    app.hear("Start with apples");
    app.choose("Agent", "Gemini");
    app.complete("Then cherries");

    let request = world.last_request();
    assert!(request.mentions("Start with apples") && !request.mentions("Then birches"));
    app.click("[data-testid=thread][aria-current=false]");
    app.hear("Then birches");
    assert_eq!(app.texts("[data-testid=message] p"), ["Start with apples", "Then birches"]);
}
