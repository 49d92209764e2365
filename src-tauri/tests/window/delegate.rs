//! A manager hands jobs to the other agents.

use serde_json::json;
use tercet_testkit::window::Target;
use tercet_testkit::{Cli, Step, When, World};

use crate::support::*;

fn delegate(cli: Cli, task: &str, mode: &str) -> Step {
    Step::mcp("tercet", "delegate", json!({"agent": cli.id(), "task": task, "mode": mode}))
}

fn job(name: &str, outcome: &str) -> Target {
    Target::named(&format!("[data-testid=job][data-outcome={outcome}]"), name)
}

#[test]
fn jobs_stream_under_their_manager_and_one_stops_alone() {
    let world = World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini]).with_dirty_project();
    let plan = [
        Step::text("I will have it read, then changed."),
        delegate(Cli::Gemini, "Read every file.", "ask"),
        delegate(Cli::Codex, "Make the greeting a farewell.", "fix"),
        Step::text("One job was stopped, and one is done."),
    ];
    let edit =
        [Step::edit("src/greeting.txt", "hello", "bye"), Step::shell("touch checked"), Step::text("It says bye.")];
    world.script_when(When::cli(Cli::Claude), plan);
    world.script_when(When::cli(Cli::Gemini), [Step::text("Reading without end"), Step::hang()]);
    world.script_when(When::cli(Cli::Codex), edit);
    let app = open(&world);
    app.choose_mode("Delegate");
    app.click(Target::button("Workers may edit"));
    app.send("Change the greeting.");

    app.wait_for(Target::named("[data-testid=job] p", "Reading without end"));
    app.click(Target::button("Stop Gemini"));
    app.wait_for(job("Gemini", "cancelled"));
    app.click(Target::button("Allow Y").within("[data-testid=job]"));

    app.wait_for_outcome("finished");
    app.screenshot("delegate");
    let card = app.text(job("Codex", "finished"));
    assert!(
        ["Make the greeting a farewell.", "2 files changed", "tokens"].iter().all(|part| card.contains(part)),
        "{card}"
    );
    assert!(world.last_request().results().concat().contains("It says bye."));
    assert_eq!(world.read("src/greeting.txt"), "bye\n");

    app.click(Target::button("Undo turn"));
    app.click(Target::button("Undo 2 files").within(DIALOG));
    app.hear("Undone");
    assert_eq!(world.read("src/greeting.txt"), "hello\n");
}

#[test]
fn stopping_the_run_stops_its_jobs() {
    let world = World::offering(&[Cli::Claude, Cli::Codex]);
    world.script_when(When::cli(Cli::Codex), [delegate(Cli::Claude, "Think it over.", "ask")]);
    world.script_when(When::cli(Cli::Claude), [Step::text("Thinking it over"), Step::hang()]);
    let app = open(&world);
    app.choose_mode("Delegate");
    app.choose("Manager", "Codex");
    app.send("Plan the release.");
    app.wait_for(Target::named("[data-testid=job] p", "Thinking it over"));

    app.click(Target::button("Stop").within(COMPOSER));

    app.wait_for_outcome("cancelled");
    assert!(app.text(job("Claude", "cancelled")).contains("Thinking it over"));
}
