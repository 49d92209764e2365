//! Several threads in one window, and a page that reloads or crashes under them.

use tercet_testkit::window::{Target, key};
use tercet_testkit::{Cli, Gate, Process, Step, World, wait_for, wait_until};

use crate::support::*;

#[test]
fn two_threads_work_at_once_each_with_its_own_text_and_draft() {
    let world = World::offering(&[Cli::Codex]);
    let gate = Gate::new();
    let app = open(&world);
    for name in ["Apple", "Birch"] {
        app.press(&[key::CONTROL, 'n']);
        app.send(&world.script(name, [Step::text(name), Step::gate(&gate), Step::text(" is whole.")]));
        app.wait_for(Target::named(PROSE, name));
        app.type_in(MESSAGE, &format!("Draft for {name}"));
    }
    assert_eq!(app.texts("[data-testid=thread][data-state=working]").len(), 2);

    gate.open();
    // Each moves to the top as it ends.
    app.wait_until_gone("[data-testid=thread][data-state=working]");

    for name in ["Apple", "Birch"] {
        app.click(Target::named(THREAD, name));
        app.wait_for_value(MESSAGE, &format!("Draft for {name}"));
        app.wait_for_outcome("finished");
        app.hear(&format!("{name} is whole."));
        assert_eq!(app.texts(PROSE).len(), 1);
    }

    app.choose("Thread actions", "Delete");
    app.wait_for_text("What shall we do");
    app.wait_until_gone(Target::named(THREAD, "Birch"));
    assert_eq!(app.texts(THREAD).len(), 1);
}

#[test]
fn the_list_keeps_its_order_under_the_pointer() {
    let world = World::offering(&[Cli::Codex]);
    let gate = Gate::new();
    let app = open(&world);
    app.send(&world.script("Apple", [Step::text("Apple"), Step::gate(&gate)]));
    app.hear("Apple");
    app.press(&[key::CONTROL, 'n']);
    app.complete("Birch");
    let first_is = |name: &str| app.text(THREAD).contains(name);
    app.click(Target::named(THREAD, "Birch"));

    gate.open();
    app.wait_for("[data-unread=true]");
    assert!(first_is("Birch"));

    app.click(MESSAGE);
    wait_until("the later thread to come first", || first_is("Apple"));
}

#[test]
fn a_page_that_reloads_in_mid_run_misses_and_repeats_nothing() {
    let world = World::offering(&[Cli::Codex]);
    let (midway, words) = (Gate::new(), (0..300).map(|number| format!("w{number} ")).collect::<Vec<_>>());
    let mut steps: Vec<Step> = words.iter().map(Step::text).collect();
    steps.insert(100, Step::gate(&midway));
    let app = open(&world);
    app.send(&world.script("count", steps));
    app.hear("w99");

    app.reload();
    app.hear("w99");
    app.wait_for(Target::button("Stop"));
    midway.open();
    app.reload();

    app.wait_for_outcome("finished");
    assert_eq!(app.text(PROSE).trim(), words.concat().trim());
}

#[test]
fn a_page_that_crashes_in_mid_run_comes_back_to_its_thread_and_misses_nothing() {
    let world = World::offering(&[Cli::Claude]);
    let (midway, words) = (Gate::new(), (0..300).map(|number| format!("w{number} ")).collect::<Vec<_>>());
    let mut steps: Vec<Step> = words.iter().map(Step::text).chain([Step::shell("touch allowed")]).collect();
    steps.insert(100, Step::gate(&midway));
    let app = open(&world);
    app.choose_mode("Fix");
    app.send(&world.script("count", steps));
    app.hear("w99");
    app.press(&[key::CONTROL, 'n']);
    app.complete("A newer thread");
    app.click(Target::named(THREAD, "count"));
    app.hear("w99");

    let pages = world.processes_with("WebKitWebProcess");
    assert!(!pages.is_empty());
    pages.iter().for_each(Process::kill);
    midway.open();

    // WebDriver's session has ended with the page. These keys go to the approval, select all, and copy it.
    let desktop = app.desktop();
    desktop.focus(Some("project"));
    let shown = wait_for("the page to come back", || {
        desktop.press_with_control_in("project", "jac");
        Some(desktop.clipboard()).filter(|shown| shown.contains("Run this command?"))
    });
    let counted: Vec<_> = shown.lines().filter(|line| line.contains("w9")).map(str::trim).collect();
    assert_eq!(counted, [words.concat().trim()]);
    desktop.press_in("project", &['y'.into()]);
    wait_until("the command to run", || world.exists("allowed"));
}

#[test]
fn going_back_to_a_message_takes_back_the_files_and_the_conversation() {
    let world = World::offering(&[Cli::Codex]).with_dirty_project();
    let files = world.files();
    let app = open(&world);
    app.complete("The first message");
    app.choose_mode("Fix");
    app.complete(&world.script("fix", [Step::edit("src/greeting.txt", "hello", "bye"), Step::text("Changed it.")]));

    let second = Target::named("div:has(> [data-testid=message])", "[script:fix]");
    app.click(Target::button("Back to this message").within(second));
    app.click(Target::button("Files and conversation"));
    app.click(Target::button("1 file and 1 message").within(DIALOG));

    app.wait_until_gone(Target::named(PROSE, "Changed it."));
    assert_eq!(world.files(), files);
    app.complete("Another way");
    assert_eq!(app.texts("[data-testid=message] p"), ["The first message", "Another way"]);
}
