//! The start screen, and a window for each project.

use std::fs;

use tercet_testkit::window::{App, Desktop, Target, Theme};
use tercet_testkit::{Cli, World, wait_until};

use crate::inspect::inspect;
use crate::support::*;

const RECENT: &str = "[data-testid=recent]";

#[test]
fn the_start_screen_lists_agents_and_reopens_or_forgets_projects() {
    let world = World::offering(&[Cli::Codex]);
    let mut app = App::launch(Desktop::new(&world, Theme::Light), PROGRAM, &[]);
    app.wait_for_text("None yet");
    app.wait_for(switch_of(Cli::Codex));
    assert!(app.text("[data-testid=agent-gemini]").contains("@google/gemini-cli"));
    app.click(Target::button("Copy diagnostics"));
    let codex = world.program(Cli::Codex).display().to_string();
    wait_until("the diagnostics to be copied", || app.desktop().clipboard().contains(&codex));
    app.click(Target::button("Dismiss"));

    app.open_another(&world.project());
    app.open_another(&world.outside());
    fs::remove_dir(world.outside()).unwrap();
    app.restart(&[]);
    app.click(Target::named(RECENT, "folder not found"));
    app.wait_for(Target::named("[role=alert]", "outside"));
    app.screenshot("start");
    app.click(Target::button("Dismiss"));

    app.click(Target::button("Forget outside"));
    inspect(&app, "forget");
    app.click(Target::button("Forget").within(DIALOG));
    app.wait_until_gone(Target::named(RECENT, "outside"));

    // The window closes under the click, and WebDriver would wait for it.
    app.script::<()>(&format!("setTimeout(() => document.querySelector('{RECENT}').click())"));
    wait_until("the project to replace the start screen", || app.desktop().titles() == ["project"]);
}

#[test]
fn a_moved_project_is_located_with_its_threads() {
    let world = World::offering(&[Cli::Codex]);
    let (before, after) = (world.outside().join("before"), world.outside().join("after"));
    fs::create_dir(&before).unwrap();
    let asked = tercet(&world).current_dir(&before).args(["ask", "Where are the pears?"]).status();
    assert!(asked.unwrap().success());
    fs::rename(&before, &after).unwrap();
    let app = App::launch(Desktop::new(&world, Theme::Light), PROGRAM, &[]);
    let known = app.windows();

    app.click(Target::button("Locate"));
    app.desktop().choose_path("Where is the project", &after);

    wait_until("the project to replace the start screen", || app.desktop().titles() == ["after"]);
    app.switch_to_new(&known);
    app.hear("Where are the pears?");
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
