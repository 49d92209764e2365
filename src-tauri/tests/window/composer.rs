//! Writing a message: files, commands, attachments, the queue, steering, and a second try.

use tercet_testkit::window::{App, Target, Theme, key};
use tercet_testkit::{Cli, Gate, Step, World};

use crate::inspect::inspect;
use crate::support::*;

const OPTION: &str = "[role=option]";
const QUEUE: &str = "[data-testid=queue]";
const CHIPS: &str = "[aria-label=Attachments]";

/// Puts an image on the system's clipboard, from a key press as WebKit demands, and pastes it.
fn paste_image(app: &App) {
    app.script::<()>(
        "addEventListener('keydown', () => {
            const png = new Promise((done) => {
                const canvas = document.createElement('canvas');
                canvas.getContext('2d').fillRect(0, 0, 50, 50);
                canvas.toBlob(done);
            });
            navigator.clipboard.write([new ClipboardItem({ 'image/png': png })]).then(() => (window.copied = true));
        }, { once: true })",
    );
    app.press(&[key::CONTROL, 'y']);
    app.wait_for_script("return window.copied");
    app.press(&[key::CONTROL, 'v']);
}

#[test]
fn a_message_takes_files_images_and_commands_and_can_be_tried_again() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let app = open(&world);
    app.type_in(MESSAGE, "Explain @grting");
    app.wait_for(Target::named(OPTION, "greeting.txt"));
    app.screenshot("composer-files");
    app.press(&[key::ENTER]);
    app.wait_for_value(MESSAGE, "Explain src/greeting.txt ");
    paste_image(&app);
    app.wait_for(CHIPS);
    app.reload();
    app.wait_for(CHIPS);
    app.complete("now");
    app.wait_for(format!("{CONVERSATION} {CHIPS}").as_str());
    assert!(world.last_request().mentions("image/png"));
    assert!(app.texts(format!("{COMPOSER} {CHIPS}").as_str()).is_empty());

    // Without this the focus follows the pointer, and a resize would take it and close the list.
    app.desktop().focus(Some("project"));
    app.type_in(MESSAGE, "/");
    app.wait_for(Target::named(OPTION, "/compact"));
    assert!(!app.texts(OPTION).iter().any(|option| option.contains("/config") || option.contains("/init")));
    inspect(&app, "commands");
    app.wait_for(OPTION);
    app.type_in(MESSAGE, "conte");
    app.press(&[key::ENTER]);
    app.wait_for_text("own command /context");
    app.complete("");
    assert_eq!(world.requests().len(), 1);
    app.press(&[key::UP]);
    app.wait_for_value(MESSAGE, "/context ");
    app.press(&[key::UP]);
    app.wait_for_value(MESSAGE, "Explain src/greeting.txt now");
    app.press(&[key::DOWN]);
    app.press(&[key::DOWN]);
    app.wait_for_value(MESSAGE, "");

    app.send("/config");
    app.wait_for(Target::named("[role=alert]", "/config"));
    app.press(&[key::CONTROL, 'a']);
    app.press(&[key::BACKSPACE]);

    app.send("/fix");
    let edit = world.script("edit", [Step::edit("src/greeting.txt", "hello", "bye")]);
    let before = world.read("src/greeting.txt");
    app.send(&edit);
    app.wait_for(Target::button("Undo turn"));
    app.wait_for_outcome("finished");
    assert_ne!(world.read("src/greeting.txt"), before);
    app.type_in(MESSAGE, "A draft");
    app.script::<()>("[...document.querySelectorAll('[aria-label=\"Edit and retry\"]')].at(-1).click()");
    app.wait_for_value(MESSAGE, &edit);
    inspect(&app, "edit-and-retry");
    app.send(&world.script("again", [Step::text("Second try.")]));
    app.click(Target::button("Go back 1 file and 1 message").within(DIALOG));
    app.hear("Second try.");
    app.wait_for_value(MESSAGE, "A draft");
    assert_eq!(world.read("src/greeting.txt"), before);
    assert!(!app.text(CONVERSATION).contains("Edited"));
}

#[test]
fn files_are_picked_and_dropped_and_reach_the_model() {
    let world = World::offering(&[Cli::Codex]);
    let [picked, dropped, binary] =
        ["Picked.txt", "dropped note.txt", "core.bin"].map(|name| world.outside().join(name));
    world.write(&picked, "Pears");
    world.write(&dropped, "Quinces");
    world.write(&binary, [0, 1, 0xff]);
    let app = open(&world);

    app.click(Target::button("Attach files"));
    app.desktop().choose_path("Attach files", &picked);
    app.wait_for(Target::button("Remove Picked.txt"));
    app.desktop().drop_files("project", [600, 200], &[&dropped, &binary]);
    app.wait_for(Target::button("Remove dropped note.txt"));
    app.wait_for(Target::named("[data-testid=toast]", "core.bin"));
    inspect(&app, "attachments");

    app.complete("Read these");
    let request = world.last_request();
    assert!(request.mentions("Pears") && request.mentions("Quinces") && !request.mentions("core.bin"));
}

#[test]
fn steering_joins_the_turn_and_the_queue_outlasts_a_crash() {
    let (world, gate) = (World::offering(&[Cli::Codex]), Gate::new());
    let mut app = open_in(&world, Theme::Dark);
    app.resize(800, 600);
    app.send(&world.script("slow", [Step::text("Working on it, and "), Step::gate(&gate)]));
    app.hear("Working on it");
    app.send("Then add tests");
    app.wait_for(Target::named(QUEUE, "Then add tests"));
    app.send("Then the docs");
    app.wait_for(Target::named(QUEUE, "Then the docs"));
    app.click(Target::button("Edit queued message"));
    app.type_in(Target::field("Queued message"), ", please");
    app.press(&[key::ENTER]);
    app.wait_for(Target::named(QUEUE, "please"));

    let steer = world.script("steer", [Step::text("Leaving the API alone, and "), Step::hang()]);
    app.type_in(MESSAGE, &steer);
    app.click(Target::button("Steer").within(COMPOSER));
    app.hear("Leaving the API alone");
    app.wait_for(Target::named("[data-testid=steer-item]", &steer));
    app.type_in(MESSAGE, "One more thing");
    app.screenshot("composer-queue");

    app.kill();
    app.restart(&[world.project().as_os_str()]);
    app.wait_for(Target::named(QUEUE, "The queue waits"));
    app.click(Target::button("Send now"));
    let last = world.wait_for_request(|request| request.prompt().contains("Then the docs"));
    assert!(last.mentions("please"));
    app.wait_until_gone(QUEUE);
    gate.open();
}

#[test]
fn typing_and_a_completion_can_be_undone() {
    let world = World::offering(&[Cli::Codex]).with_dirty_project();
    let app = open(&world);
    app.type_in(MESSAGE, "A careful prompt");
    app.press(&[key::CONTROL, 'a']);
    app.press(&['x']);
    app.wait_for_value(MESSAGE, "x");
    app.press(&[key::CONTROL, 'z']);
    app.wait_for_value(MESSAGE, "A careful prompt");
    app.press(&[key::CONTROL, 'y']);
    app.wait_for_value(MESSAGE, "x");

    app.type_in(MESSAGE, " @greet");
    app.wait_for(Target::named(OPTION, "greeting.txt"));
    app.press(&[key::ENTER]);
    app.wait_for_value(MESSAGE, "x src/greeting.txt ");
    app.press(&[key::CONTROL, 'z']);
    app.wait_for_value(MESSAGE, "x @greet");
}

#[test]
fn an_edit_holds_the_queue_and_outlasts_a_look_at_another_thread() {
    let (world, gate) = (World::offering(&[Cli::Codex]), Gate::new());
    let app = open(&world);
    let look_away = || {
        app.press(&[key::CONTROL, 'n']);
        app.wait_for_text("What shall we do");
        app.click(THREAD);
    };
    app.send(&world.script("slow", [Step::text("Working on it."), Step::gate(&gate)]));
    app.hear("Working on it");
    app.send("Delete the tests");
    app.click(Target::button("Edit queued message"));
    app.type_in(Target::field("Queued message"), "? No!");
    gate.open();
    app.wait_for_outcome("finished");
    look_away();
    app.wait_for_value(&format!("{QUEUE} textarea"), "Delete the tests? No!");
    inspect(&app, "queue-edit");
    app.click(Target::button("Save").within(QUEUE));
    app.wait_for(Target::named("[data-testid=message]", "Delete the tests? No!"));
    app.wait_for_script(
        "return document.querySelectorAll('[data-outcome=finished][data-testid=run-end]').length === 2",
    );

    app.command("edit and retry");
    app.wait_for_value(MESSAGE, "Delete the tests? No!");
    app.type_in(MESSAGE, " Never.");
    look_away();
    app.wait_for_value(MESSAGE, "Delete the tests? No! Never.");
    app.wait_for_text("Sending this replaces");
}

#[test]
fn the_palette_resumes_a_stopped_run_and_brings_back_a_deleted_thread() {
    let world = World::offering(&[Cli::Codex]);
    let app = open(&world);
    app.send(&world.script("endless", [Step::text("Thinking it over."), Step::hang()]));
    app.hear("Thinking it over.");
    app.press(&[key::CONTROL, '.']);
    app.wait_for_outcome("cancelled");
    app.command("resume");
    app.hear("Continue from where the last turn stopped.");
    app.press(&[key::CONTROL, '.']);
    app.wait_for("[data-testid=thread][data-state=idle]");

    app.choose("Thread actions", "Delete");
    app.wait_for(Target::button("Undo").within("[data-testid=toast]"));
    app.command("undo the deleting");
    app.hear("Thinking it over.");
}
