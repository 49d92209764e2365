//! From a fix that the user typed through, to another agent's verdict on it.

use serde_json::json;
use tercet_testkit::window::Target;
use tercet_testkit::{Cli, Gate, Step, When, World};

use crate::inspect::inspect;
use crate::support::*;

#[test]
fn a_turn_is_checked_by_a_stand_in_and_undone_around_the_users_own_edit() {
    let world = World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project();
    world.write_program(world.program(Cli::Gemini), "#!/bin/sh\necho 0.1.0\n");
    let app = open(&world);
    app.wait_for_text("Too old");

    let (typing, reviewing) = (Gate::new(), Gate::new());
    app.choose_mode("Fix");
    app.send(&world.script("fix", [Step::gate(&typing), Step::edit("src/greeting.txt", "hello", "bye")]));
    typing.wait_reached();
    world.write("mine.txt", "typed meanwhile\n");
    typing.open();
    app.wait_for_outcome("finished");
    app.wait_for_text("may be yours");

    let finding = json!({"findings": [{"file": "src/greeting.txt", "line": 1, "title": "It is curt"}]});
    world.script_when(When::cli(Cli::Codex), [Step::gate(&reviewing), Step::text("Looks fine.")]);
    world.script_when(When::cli(Cli::Claude).and("Mind the tone"), [Step::text(finding.to_string())]);
    world
        .script_when(When::text("This is round 2"), [Step::text(r#"{"verdicts": [{"id": 1, "verdict": "concede"}]}"#)]);
    app.click(Target::button("Get a second opinion"));
    app.click(Target::button("Start review"));
    reviewing.wait_reached();
    let asked = world.last_request();
    assert!(asked.mentions("+bye") && !asked.mentions("unsaved thought"));
    app.send("Mind the tone");
    app.hear("will hear from you: Mind the tone");
    reviewing.open();

    app.wait_for("[data-verdict=incomplete]");
    app.choose("Swap Codex", name_of(Cli::Claude));
    app.wait_for("[data-verdict=findings]");
    app.wait_for_text("It is curt");
    app.click(Target::button("Re-check"));
    app.wait_for("[data-verdict=clean]");

    app.script::<()>("document.querySelector('[aria-label=Conversation]').scrollTop = 0");
    app.click(Target::button("Undo turn"));
    app.click("dialog [aria-label='May be yours'] [aria-label='mine.txt']");
    inspect(&app, "undo-may-be-yours");
    app.click(Target::button("Undo 1 file").within(DIALOG));
    tercet_testkit::wait_until("the undo", || world.read("src/greeting.txt") == "hello\n");
    assert_eq!(world.read("mine.txt"), "typed meanwhile\n");
}
