//! What waits for the user: trust, approvals and questions.

use serde_json::json;
use tercet_testkit::window::{App, Desktop, Target, Theme, key};
use tercet_testkit::{Cli, Gate, Step, World};

use crate::inspect::inspect;
use crate::panes::line;
use crate::support::*;

#[test]
fn a_folder_s_hook_runs_only_once_it_is_trusted() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let ran = world.outside().join("hook-ran");
    let hook = |command: String| {
        let hooks = json!({"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": command}]}]}});
        world.write(".claude/settings.json", hooks.to_string());
    };
    hook(format!("touch {}", ran.display()));
    let app = open(&world);
    app.choose_mode("Fix");
    app.complete("Before trust");
    assert!(!ran.exists());

    app.click(Target::button("See what it runs"));
    assert!(app.text(DIALOG).contains(&format!("touch {}", ran.display())));
    app.click(Target::button("Trust this folder").within(DIALOG));
    app.wait_until_gone("[aria-label=Trust]");
    app.complete("After trust");
    assert!(ran.exists());

    hook("true".into());
    app.complete("After a change");
    app.wait_for_text("configuration has changed");
}

#[test]
fn an_approval_takes_keys_only_when_the_user_goes_to_it() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let typing = Gate::new();
    let commands = ["touch denied", "touch allowed", "touch allowed", "touch never"].map(Step::shell);
    let app = open(&world);
    app.choose_mode("Fix");
    app.send(&world.script("commands", [Step::gate(&typing)].into_iter().chain(commands)));
    app.wait_for("[data-testid=progress]");
    typing.open();

    app.wait_for(Target::named("[data-testid=approval] pre", "touch denied"));
    app.wait_for(Target::named(THREAD, "needs you"));
    for letter in ['y', 'a', 'n'] {
        app.press(&[letter]);
    }
    assert_eq!(app.text(MESSAGE), "yan");

    app.press(&[key::CONTROL, 'j']);
    app.press(&['n']);
    app.type_in(Target::field("Reason"), "Any other name");
    app.press(&[key::ENTER]);
    app.wait_for(Target::named("[data-testid=approval] pre", "touch allowed"));
    assert!(world.last_request().mentions("Any other name"));

    app.press(&[key::CONTROL, 'j']);
    app.press(&['a']);
    app.wait_for(Target::named("[data-testid=approval] pre", "touch never"));

    app.click(Target::button("Stop"));
    app.wait_for_outcome("cancelled");
    assert!(app.texts(APPROVAL).is_empty());
    assert_eq!(["denied", "allowed", "never"].map(|file| world.exists(file)), [false, true, false]);
    app.complete("");
}

#[test]
fn an_edit_is_shown_as_a_diff_when_every_edit_asks() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let app = open(&world);
    app.choose_mode("Fix");
    app.choose("Approvals", "Always ask");
    app.send(&world.script("edit", [Step::edit("src/greeting.txt", "hello", "goodbye"), Step::text("Done.")]));

    let card = app.text(APPROVAL);
    assert!(["greeting.txt", "hello", "goodbye"].iter().all(|part| card.contains(part)), "{card}");
    assert_eq!(world.read("src/greeting.txt"), "hello\n");
    inspect(&app, "edit-approval");
    app.click(Target::button("Allow Y"));
    app.wait_for_outcome("finished");
    assert_eq!(world.read("src/greeting.txt"), "goodbye\n");
}

#[test]
fn the_side_column_moves_no_button_that_is_about_to_be_pressed() {
    let (world, gate) = (World::offering(&[Cli::Claude]).with_dirty_project(), Gate::new());
    let steps = [Step::edit("src/greeting.txt", "hello", "goodbye"), Step::gate(&gate), Step::shell("touch a")];
    let app = open(&world);
    app.choose_mode("Fix");
    app.script::<()>(
        "let clientX = 0;
        const move = () => new PointerEvent('pointermove', { clientX: clientX++ });
        window.hand = setInterval(() => document.querySelector('main').dispatchEvent(move()), 100);",
    );

    app.send(&world.script("edit", steps));
    app.wait_for("header .offered");
    assert!(app.texts(SIDE_COLUMN).is_empty(), "it opened under a moving pointer");

    gate.open();
    app.wait_for(APPROVAL);
    // The page's timers fire in order, so by then it knows that the pointer rests.
    app.script::<()>("clearInterval(hand); await new Promise((done) => setTimeout(done, 600))");
    assert!(app.texts(SIDE_COLUMN).is_empty(), "it opened under an approval");

    app.click(Target::button("Allow Y").within(APPROVAL));
    app.wait_for(line("goodbye"));
}

#[test]
fn questions_are_answered_by_choice_and_in_the_user_s_own_words() {
    let world = World::offering(&[Cli::Claude]);
    let question = |text: &str, multiple: bool, labels: [&str; 2]| {
        let options = labels.map(|label| json!({"label": label, "description": format!("Use {label}")}));
        json!({"question": text, "header": "Choice", "multiSelect": multiple, "options": options})
    };
    let questions =
        [question("Which store?", false, ["SQLite", "Files"]), question("Which systems?", true, ["Linux", "macOS"])];
    let app = open(&world);
    app.send(&world.script("ask", [Step::call("AskUserQuestion", json!({"questions": questions}))]));

    app.click(Target::button("Files"));
    app.click(Target::button("macOS"));
    app.type_in(Target::field("Your own answer").within(Target::named("fieldset", "Which systems?")), "FreeBSD");
    inspect(&app, "question");
    app.click(Target::button("Answer"));

    app.wait_for_outcome("finished");
    let heard = world.last_request().results().concat();
    assert!(["Files", "macOS", "FreeBSD"].iter().all(|answer| heard.contains(answer)), "{heard}");
    assert!(app.text("[data-testid=answered]").contains("macOS, FreeBSD"));
}

#[test]
fn checkpoints_of_a_home_folder_wait_for_consent() {
    let world = World::offering(&[Cli::Codex]);
    let app = App::launch(Desktop::new(&world, Theme::Light), PROGRAM, &[world.home().as_os_str()]);
    app.choose_mode("Fix");
    app.send("Tidy up");
    app.wait_for("[data-code=needs_consent]");
    app.wait_for_value(MESSAGE, "Tidy up");
    assert!(world.requests().is_empty());
    inspect(&app, "consent");

    app.click(Target::button("Take checkpoints of this folder"));

    app.wait_until_gone("[data-code=needs_consent]");
    app.complete("");
}
