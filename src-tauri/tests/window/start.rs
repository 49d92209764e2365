//! The start screen, and a window for each project.

use std::fs;

use tercet_testkit::window::{App, Desktop, Target, Theme};
use tercet_testkit::{Cli, Gate, Step, World, wait_until};

use crate::support::*;

const RECENT: &str = "[data-testid=recent]";

#[test]
fn the_start_screen_lists_agents_and_reopens_or_forgets_projects() {
    let world = World::offering(&[Cli::Codex]);
    let mut app = App::launch(Desktop::new(&world, Theme::Light), PROGRAM, &[]);
    app.wait_for_text("None yet");
    app.wait_for(switch_of(Cli::Codex));
    assert!(app.text("[data-testid=agent-gemini]").contains("@google/gemini-cli"));

    app.open_another(&world.project());
    app.open_another(&world.outside());
    fs::remove_dir(world.outside()).unwrap();
    app.restart(&[]);
    app.click(Target::named(RECENT, "folder not found"));
    app.wait_for(Target::named("[role=alert]", "outside"));
    app.screenshot("start");
    app.click(Target::button("Dismiss"));

    app.click(Target::button("Forget outside"));
    app.click(Target::button("Forget").within(DIALOG));
    app.wait_until_gone(Target::named(RECENT, "outside"));

    // The window closes under the click, and WebDriver would wait for it.
    app.script::<()>(&format!("setTimeout(() => document.querySelector('{RECENT}').click())"));
    wait_until("the project to replace the start screen", || app.desktop().titles() == ["project"]);
}

#[test]
fn a_second_instance_opens_a_project_only_once() {
    let world = World::offering(&[]);
    let app = open(&world);
    app.type_in(MESSAGE, "Still here");
    let first = app.window();

    app.launch_again(&[".".as_ref()]);
    app.open_another(&world.outside());

    assert_eq!(app.desktop().titles(), ["outside", "project"]);
    app.switch_to(&first);
    assert_eq!(app.text(MESSAGE), "Still here");
}

#[test]
fn two_windows_stream_at_once_without_mixing() {
    let world = World::offering(&[Cli::Codex]).with_dirty_project();
    let gate = Gate::new();
    let held = |name: &str| world.script(name, [Step::text(name), Step::gate(&gate), Step::text(" is whole.")]);
    let app = open(&world);
    let first = app.window();
    app.send(&held("Apple"));
    app.wait_for(Target::named("[data-testid=text-item]", "Apple"));
    let second = app.open_another(&world.outside());
    app.send(&held("Birch"));
    app.wait_for(Target::named("[data-testid=text-item]", "Birch"));

    gate.open();

    for (window, own, other) in [(first, "Apple", "Birch"), (second, "Birch", "Apple")] {
        app.switch_to(&window);
        app.wait_for_outcome("finished");
        assert_eq!(app.texts("[data-testid=text-item] p"), [format!("{own} is whole.")]);
        assert!(!app.text("body").contains(other));
    }
}
