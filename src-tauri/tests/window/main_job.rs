//! A whole sitting with each of the three drivers.

use tercet_testkit::window::{App, Target};
use tercet_testkit::{Cli, Gate, Step, World, on_every_cli, wait_until};

use crate::support::*;

on_every_cli!(ask_stop_fix_undo_and_restart: claude = Claude, codex = Codex, gemini = Gemini);

fn ask_stop_fix_undo_and_restart(cli: Cli) {
    let other = if cli == Cli::Codex { Cli::Claude } else { Cli::Codex };
    let world = World::offering(&[cli, other]).with_dirty_project();
    let (files, git_state) = (world.files(), world.git_state());
    let mut app = open(&world);
    assert_eq!(app.desktop().titles(), ["project"]);
    app.choose("Agent", name_of(cli));

    watch_an_answer_stream(&world, &app);
    stop_a_slow_turn(&world, &app);
    fix_with_one_approval(&world, &app);

    app.click(Target::button("Undo turn").within(CONVERSATION));
    app.click(Target::button("Undo 2 files").within(DIALOG));
    app.hear("Undone");
    assert_eq!((world.files(), world.git_state()), (files, git_state));

    app.click(switch_of(other));
    wait_until("the switch to be saved", || is_saved_off(&world, other));
    app.desktop().close_window("project");
    app.wait_for_exit();
    app.restart(&[world.project().as_os_str()]);

    assert_eq!(app.attribute(switch_of(other), "aria-checked").as_deref(), Some("false"));
    app.hear("The greeting now says goodbye.");
    app.hear("Undone");
    app.choose_mode("Ask");
    app.complete(&world.script("again", [Step::text("I remember.")]));
    app.hear("I remember.");
    let request = world.last_request();
    assert_eq!(request.cli, cli);
    assert!(request.mentions("The file says hello."), "the agent lost the thread's context");
    assert!(!request.prompt().contains("The file says hello."), "the agent's own session was not resumed");
}

fn watch_an_answer_stream(world: &World, app: &App) {
    let (mid_sentence, after_tool) = (Gate::new(), Gate::new());
    let marker = world.script(
        "ask",
        [
            Step::text("Let me look "),
            Step::gate(&mid_sentence),
            Step::text("at the greeting."),
            Step::read("src/greeting.txt"),
            Step::gate(&after_tool),
            Step::text("The file says hello."),
        ],
    );
    app.send(&format!("What is the greeting? {marker}"));
    app.hear("Let me look");
    mid_sentence.open();
    app.wait_for(Target::named("[data-testid=tool][data-state=done]", "greeting.txt"));
    after_tool.open();
    app.wait_for_outcome("finished");
    app.hear("The file says hello.");
    app.wait_for(Target::named("[data-testid=usage]", "tokens"));
}

fn stop_a_slow_turn(world: &World, app: &App) {
    app.send(&world.script("slow", [Step::text("This will take long."), Step::hang()]));
    app.hear("This will take long.");
    app.click(Target::button("Stop").within(COMPOSER));
    app.wait_for_outcome("cancelled");
    app.hear("This will take long.");
    app.wait_for(Target::button("Resume"));
}

fn fix_with_one_approval(world: &World, app: &App) {
    let marker = world.script(
        "fix",
        [
            Step::edit("src/greeting.txt", "hello", "goodbye"),
            Step::escalated_shell("touch made-by-command.txt"),
            Step::text("The greeting now says goodbye."),
        ],
    );
    app.choose_mode("Fix");
    app.send(&marker);
    assert!(app.text(APPROVAL).contains("touch made-by-command.txt"));
    assert!(!world.exists("made-by-command.txt"));
    app.click(Target::button("Allow Y").within(APPROVAL));
    app.hear("2 files changed");
    app.wait_for_outcome("finished");

    for changed in ["greeting.txt", "made-by-command.txt", "hello", "goodbye"] {
        app.wait_for(Target::named("[role=tabpanel]", changed));
    }
    let pane = app.text(SIDE_COLUMN);
    for own in ["notes.txt", "staged.txt", "draft.txt", "debug.log"] {
        assert!(!pane.contains(own), "the turn's diff shows the user's own {own}");
    }
}
