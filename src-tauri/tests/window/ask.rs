//! Ask changes nothing, and takes several agents.

use tercet_testkit::window::Target;
use tercet_testkit::{Cli, Gate, Step, When, World};

use crate::inspect::inspect;
use crate::support::*;

fn column(name: &str) -> Target {
    Target::named("[data-testid=column]", name)
}

#[test]
fn a_blocked_edit_offers_fix() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let app = open(&world);
    assert!(app.text(COMPOSER).contains("Read-only, held by"));
    let prompt = world.script("write", [Step::write("new.txt", "new\n"), Step::text("That is all.")]);
    app.complete(&prompt);
    app.hear("Blocked");
    assert!(!world.exists("new.txt"));
    app.screenshot("blocked");

    app.click(Target::button("Switch to Fix"));
    app.wait_for_value(MESSAGE, &prompt);
    app.complete("");

    assert_eq!(world.read("new.txt"), "new\n");
}

#[test]
fn a_file_that_the_user_edits_during_ask_is_reported_and_kept() {
    let world = World::offering(&[Cli::Codex]).with_dirty_project();
    let gate = Gate::new();
    let app = open(&world);
    app.send(&world.script("read", [Step::text("Reading."), Step::gate(&gate)]));
    app.hear("Reading.");

    world.write("notes.txt", "my own edit\n");
    gate.open();

    app.hear("1 file changed during this read-only turn: notes.txt");
    assert_eq!(world.read("notes.txt"), "my own edit\n");
}

#[test]
fn several_agents_answer_side_by_side_and_stop_or_fail_alone() {
    let world = World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini]).with_dirty_project();
    let gate = Gate::new();
    world.script_when(
        When::cli(Cli::Claude),
        [Step::text("Claude begins"), Step::gate(&gate), Step::text(" and ends.")],
    );
    world.script_when(When::cli(Cli::Codex), [Step::text("Codex goes on and on"), Step::hang()]);
    world.script_when(When::cli(Cli::Gemini), [Step::http_error(400)]);
    let app = open(&world);
    app.choose("Add agent", "Codex");
    app.choose("Add agent", "Gemini");

    app.send("Why is sync slow?");
    app.hear("Claude begins");
    app.hear("Codex goes on and on");
    app.wait_for(Target::from("[role=alert]").within(column("Gemini")));
    app.click(Target::button("Stop Codex"));
    app.wait_for(Target::named("[data-testid=column][data-outcome=cancelled]", "Codex"));
    gate.open();

    app.wait_for(Target::named("[data-testid=usage]", "tokens").within(column("Claude")));
    assert!(app.text(column("Claude")).contains("Claude begins and ends."));
    assert!(app.text(column("Codex")).contains("cost unknown"));
    inspect(&app, "several");
}

#[test]
fn every_working_agent_hears_a_steer() {
    let (world, gate) = (World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini]).with_dirty_project(), Gate::new());
    let steps = [Step::text("Looking at all of it. "), Step::gate(&gate), Step::read("README.md"), Step::text("Done.")];
    world.script_when(When::text("Why is sync slow?"), steps);
    world.script_when(When::text("Only the cache"), [Step::text("The cache is cold.")]);
    let app = open(&world);
    app.choose("Add agent", "Codex");
    app.choose("Add agent", "Gemini");
    app.send("Why is sync slow?");
    gate.wait_reached_by(3);

    app.type_in(MESSAGE, "Only the cache, please");
    app.click(Target::button("Steer").within(COMPOSER));
    app.wait_for(Target::from("[data-testid=steer-item]").within(column("Codex")));
    gate.open();

    app.wait_for_outcome("finished");
    app.screenshot("several-steered");
    for (cli, name) in [(Cli::Claude, "Claude"), (Cli::Codex, "Codex"), (Cli::Gemini, "Gemini")] {
        assert_eq!(app.text(column(name)).matches("Only the cache, please").count(), 1, "{name}");
        world.wait_for_request(|request| request.cli == cli && request.mentions("Only the cache, please"));
    }
    app.wait_until_gone("[data-testid=queue]");
    app.wait_for(Target::named("[data-testid=thread-usage]", "at least $"));
    assert_eq!(app.texts("[data-testid=message]").len(), 1, "the steer also ran as a message of its own");
}

#[test]
fn one_agent_answers_twice_with_two_models() {
    let world = World::offering(&[Cli::Claude]);
    world.script_when(When::cli(Cli::Claude), [Step::text_from(|request| format!("I am {}.", request.model))]);
    let app = open(&world);
    app.choose("Agent", "Haiku");
    app.choose("Add agent", "Claude Code");
    app.choose("Agent 2", "Opus");

    app.complete("Who are you?");

    let answers = app.texts("[data-testid=column] [data-testid=text-item]");
    assert!(
        matches!(&answers[..], [first, second] if first.contains("haiku") && second.contains("opus")),
        "{answers:?}"
    );
}
