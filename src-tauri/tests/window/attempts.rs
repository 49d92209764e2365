//! Work in copies of the project: compared, followed up, reviewed, applied and discarded.

use serde_json::json;
use tercet_testkit::window::{App, Target, Theme};
use tercet_testkit::{Cli, Step, When, World};

use crate::inspect::inspect;
use crate::panes::*;
use crate::support::*;

const GREETING: &str = "src/greeting.txt";

/// A command, since the scripted file tools name paths in the project and not in a copy.
fn write(path: &str, line: &str) -> Step {
    Step::shell(format!("echo {line} > {path}"))
}

fn card(agent: &str) -> String {
    format!("[data-attempt={agent}]")
}

fn click_in(app: &App, agent: &str, button: &str) {
    app.click(Target::button("Attempts").within(SIDE_COLUMN));
    app.click(Target::button(button).within(card(agent).as_str()));
}

#[track_caller]
fn expect_in(app: &App, agent: &str, text: &str) {
    app.wait_for(Target::named(&format!("{} > *", card(agent)), text));
}

#[test]
fn two_attempts_from_a_stop_to_an_apply_that_conflicts() {
    let world = World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project();
    let project = world.project().display().to_string();
    let settings = json!({"projects": {project: {"testCommand": "grep goodbye src/greeting.txt"}}});
    world.write(world.tercet_home().join("settings.json"), settings.to_string());
    let steps = [write(GREETING, "goodbye"), write("farewell.txt", "so long"), Step::text("Done.")];
    world.script_when(When::cli(Cli::Claude).and("Change the greeting"), steps);
    let steps = [write(GREETING, "howdy"), Step::text("Half done."), Step::hang()];
    world.script_when(When::cli(Cli::Codex).and("Change the greeting"), steps);
    let before = (world.files(), world.git_state());
    let app = open(&world);
    app.resize(1440, 860);

    app.choose_mode("Compare");
    app.click(Target::button("Test each copy"));
    app.choose("Approvals", "Allow all");
    app.send("Change the greeting");
    expect_in(&app, "claude", "Passed");
    app.hear("Half done.");
    app.click(Target::button("Stop").within(COMPOSER));
    expect_in(&app, "codex", "It was stopped.");
    expect_in(&app, "codex", "greeting.txt");
    app.screenshot("attempts");

    click_in(&app, "codex", "Follow up");
    app.complete(&world.script("more", [write("more.txt", "more"), Step::text("Finished.")]));
    assert_eq!(world.last_request().cli, Cli::Codex);
    expect_in(&app, "codex", "Failed");
    click_in(&app, "codex", "2 files");
    app.wait_for(line("howdy"));
    assert!(app.texts(Target::button("Revert").within(DIFF)).is_empty());
    app.screenshot("attempts-diff");

    get_a_second_opinion(&world, &app);
    assert_eq!((world.files(), world.git_state()), before);
    apply_beside_a_later_edit(&world, &app);

    click_in(&app, "codex", "Discard");
    app.click(Target::button("Discard").within(DIALOG));
    expect_in(&app, "codex", "Discarded");
    app.wait_for_text("1 copy uses");
}

fn get_a_second_opinion(world: &World, app: &App) {
    let block = json!({"findings": [{"file": "farewell.txt", "line": 1, "severity": "low", "title": "Too casual", "reason": "It is slang."}]});
    world.script_when(When::text("You are reviewing"), [Step::text(format!("```json\n{block}\n```"))]);
    click_in(app, "claude", "Second opinion");
    app.click(Target::button("Start review"));
    app.wait_for("[data-verdict=findings]");
    assert!(world.last_request().prompt().contains("+so long"));
    app.click(Target::button("Too casual").within("h3"));
    app.wait_for(Target::named("[data-finding] code", "so long"));
}

fn apply_beside_a_later_edit(world: &World, app: &App) {
    world.write(GREETING, "my own greeting\n");
    click_in(app, "claude", "Apply");
    app.wait_for(Target::named("dialog pre", "my own greeting"));
    inspect(app, "apply-conflict");
    app.click(Target::button("Apply 1 file").within(DIALOG));
    app.hear("The attempt is kept.");
    assert_eq!([world.read(GREETING), world.read("farewell.txt")], ["my own greeting\n", "so long\n"]);

    app.click(Target::button("Undo turn").within(CONVERSATION));
    app.click(Target::button("Undo 1 file").within(DIALOG));
    app.hear("Undone");
    assert!(!world.exists("farewell.txt"));
}

#[test]
fn a_thread_in_its_own_copy() {
    let world = World::offering(&[Cli::Gemini]).with_dirty_project();
    let app = open_in(&world, Theme::Dark);
    app.resize(800, 600);
    app.choose_mode("Fix");
    app.click(Target::button("In its own copy"));
    app.choose("Approvals", "Allow all");
    app.complete(&world.script("one", [write(GREETING, "goodbye"), Step::text("Done.")]));
    app.complete(&world.script("two", [Step::shell("sed -i 's/$/ for now/' src/greeting.txt"), Step::text("Done.")]));
    assert_eq!(world.read(GREETING), "hello\n");
    app.screenshot("attempts-small");

    click_in(&app, "gemini", "greeting.txt");
    app.wait_for(line("goodbye for now"));
    app.screenshot("attempts-small-diff");
    app.click(Target::button("Apply").within(SIDE_COLUMN));
    app.click(Target::button("Apply 1 file").within(DIALOG));

    app.wait_for(Target::button("Keep").within(DIFF));
    assert_eq!(world.read(GREETING), "goodbye for now\n");
}
