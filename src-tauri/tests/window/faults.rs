//! What the window shows when its data folder or its project lets it down.

use std::fs;
use std::os::unix::fs::FileExt;
use std::process::Stdio;

use tercet_testkit::window::{Desktop, Target, Theme, native_key};
use tercet_testkit::{Cli, Mount, Step, World, wait_for};

use crate::inspect::inspect;
use crate::support::*;

/// Where SQLite's header keeps the schema's version.
const USER_VERSION_OFFSET: u64 = 60;

/// Starts the app, confirms its one dialog, and returns the complaint, which it also prints.
fn refusal(desktop: &Desktop) -> String {
    let mut app = desktop.command(PROGRAM).arg(".").stderr(Stdio::piped()).spawn().unwrap();
    desktop.focus(Some("Tercet"));
    assert_eq!(desktop.titles(), ["Tercet"]);
    desktop.press_in("Tercet", &[native_key::ENTER]);
    assert_eq!(wait_for("the app to exit", || app.try_wait().unwrap()).code(), Some(1));
    String::from_utf8(app.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn a_read_only_or_newer_data_folder_is_refused_in_a_dialog() {
    let world = World::offering(&[]);
    let (desktop, history) = (Desktop::new(&world, Theme::Light), world.tercet_home().join("history.db"));
    assert!(tercet(&world).arg("threads").status().unwrap().success());

    let read_only = Mount::read_only(world.tercet_home());
    let said = refusal(&desktop);
    assert!(said.contains(world.tercet_home().to_str().unwrap()) && said.contains("TERCET_HOME"), "{said}");
    drop(read_only);

    let file = fs::File::options().write(true).open(&history).unwrap();
    file.write_all_at(&999_u32.to_be_bytes(), USER_VERSION_OFFSET).unwrap();
    let newer = fs::read(&history).unwrap();
    let said = refusal(&desktop);
    assert!(said.contains("newer Tercet") && said.contains("Update"), "{said}");
    assert!(fs::read(&history).unwrap() == newer);
}

#[test]
fn a_damaged_history_and_a_deleted_project_are_reported_and_the_window_goes_on() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    world.write(world.tercet_home().join("history.db"), "not a database, and longer than its header ".repeat(9));
    let app = open(&world);
    app.wait_for(Target::named("[data-testid=toast]", "history.damaged-"));
    app.choose_mode("Fix");
    app.send(&world.script("slow", [Step::text("Under way"), Step::hang()]));
    app.hear("Under way");
    app.screenshot("damaged-history");
    app.click(Target::button("Dismiss").within("[data-testid=toast]"));

    fs::remove_dir_all(world.project()).unwrap();

    app.wait_for_outcome("failed");
    app.wait_for(Target::named("[role=alert]", "moved or deleted").within(CONVERSATION));
    app.hear("Under way");
    assert_eq!(app.texts(Target::from("[role=alert]").within(CONVERSATION)).len(), 1);
    inspect(&app, "project-deleted");
}
