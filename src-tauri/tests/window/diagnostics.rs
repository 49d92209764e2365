//! Copy diagnostics, from each place that offers it.

use tercet_testkit::window::native_key::{DOWN, ENTER, RIGHT};
use tercet_testkit::window::{App, Target, key};
use tercet_testkit::{Cli, World, wait_until};

use crate::support::*;

#[test]
fn the_report_is_copied_from_the_agents_settings_the_palette_and_the_menu() {
    let world = World::offering(&[]);
    let app = open(&world);
    // Each copy is told from the one before by another flawed agent.
    let copies = |cli: Cli, act: &dyn Fn(&App)| {
        world.write(world.program(cli), "");
        act(&app);
        let reason = format!("{} is not executable.", world.program(cli).display());
        wait_until(&reason, || app.desktop().clipboard().contains(&reason));
    };
    let from_dialog = |app: &App, name: &str| {
        app.command(name);
        app.click(Target::button("Copy diagnostics").within(DIALOG));
        app.wait_for_text("Copied the diagnostics.");
        app.screenshot(&format!("diagnostics-{name}"));
        app.press(&[key::ESCAPE]);
        app.wait_until_gone(DIALOG);
    };

    copies(Cli::Claude, &|app| from_dialog(app, "agents"));
    copies(Cli::Codex, &|app| from_dialog(app, "settings"));
    copies(Cli::Gemini, &|app| app.command("copy diagnostics"));
    // A choice from the native menu is no click in the page, which WebKit might hold against it.
    copies(Cli::OpenCode, &|app| {
        app.desktop().focus(Some("project"));
        app.click(Target::button("Main menu"));
        wait_until("the menu to open", || app.desktop().shows_menu());
        app.desktop().press_in("project", &[&[DOWN; 6][..], &[RIGHT, DOWN, DOWN, ENTER]].concat());
    });

    assert!(world.read(world.tercet_home().join("logs/tercet.log")).contains("started program=\"tercet-desktop\""));
}
