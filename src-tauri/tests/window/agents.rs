//! The list of agents, and their switches.

use tercet_testkit::window::{Target, key};
use tercet_testkit::{Cli, World};

use crate::support::*;

#[test]
fn a_switch_is_shared_by_all_windows_and_an_agent_that_is_off_is_not_offered() {
    let world = World::offering(&[Cli::Claude, Cli::Codex]);
    let app = open(&world);
    let first = app.window();
    app.choose("Agent", "Claude Code");
    app.open_another(&world.outside());

    app.click(switch_of(Cli::Claude));

    app.switch_to(&first);
    app.wait_for(Target::named("[role=switch][aria-checked=false]", "Claude Code"));
    app.wait_for_text("Claude is off, so this goes to Codex.");
    app.click(Target::button("Add agent"));
    app.wait_for(Target::button("Codex").within(MENU));
    assert_eq!(app.texts("[role=menuitem]").len(), 1);
}

#[test]
fn refresh_finds_an_agent_that_was_installed_meanwhile() {
    let world = World::offering(&[]);
    let app = open(&world);
    app.click(Target::button("Set up an agent"));
    let codex = "[data-testid=agent-codex]";
    assert!(app.text(codex).contains("@openai/codex"));

    world.install(Cli::Codex);
    app.click(Target::button("Refresh").within(DIALOG));

    app.wait_for_script(&format!(r"return /\d+\.\d+\.\d+/.test(document.querySelector('{codex}').innerText)"));
    assert!(app.text(codex).contains(world.program(Cli::Codex).to_str().unwrap()));
    app.press(&[key::ESCAPE]);
    app.complete("Hello");
}

#[test]
fn the_last_agent_and_model_are_remembered() {
    let world = World::offering(&[Cli::Codex, Cli::Gemini]);
    let mut app = open(&world);
    app.choose("Agent", "Gemini");
    app.click(Target::button("Agent").within(COMPOSER));
    app.click("[role=menuitemradio][aria-label*=flash i]");
    let picker = Target::button("Agent").within(COMPOSER);
    let chosen = app.text(&picker);
    app.complete("Hello");
    assert!(world.last_request().model.contains("flash"));

    app.restart(&[world.project().as_os_str()]);
    app.click(Target::button("New thread"));

    app.wait_for_text("What shall we do");
    assert_eq!(app.text(&picker), chosen);
}
