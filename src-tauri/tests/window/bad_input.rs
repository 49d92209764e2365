//! What goes wrong gets a cause and a next step, and costs neither the prompt nor the thread.

use tercet_testkit::window::{Target, key};
use tercet_testkit::{Cli, Step, World};

use crate::support::*;

const FAILURE: &str = "[role=alert][data-code]";

#[test]
fn an_empty_prompt_and_a_composition_s_enter_start_nothing() {
    let world = World::offering(&[Cli::Codex]);
    let app = open(&world);
    app.send("  ");
    assert_eq!(app.attribute(FAILURE, "data-code").as_deref(), Some("bad_input"));

    app.type_in(MESSAGE, "日本");
    for event in ["isComposing: true", "keyCode: 229"] {
        let enter = format!("new KeyboardEvent('keydown', {{ key: 'Enter', bubbles: true, {event} }})");
        app.script::<()>(&format!("document.querySelector('textarea').dispatchEvent({enter})"));
    }
    app.press(&[key::SHIFT, key::ENTER]);

    assert_eq!(app.text(MESSAGE), "  日本\n");
    assert!(app.texts(THREAD).is_empty());
}

#[test]
fn a_signed_out_agent_is_named_and_the_prompt_is_kept() {
    let world = World::offering(&[Cli::Codex]);
    world.sign_out(Cli::Codex);
    let app = open(&world);
    app.wait_for(Target::button("Sign in"));

    app.send("Keep these words");

    app.wait_for(Target::named("[data-code=signed_out]", "codex login"));
    app.wait_for_value(MESSAGE, "Keep these words");
    app.screenshot("signed-out");
    world.sign_in(Cli::Codex);
    app.complete("");
}

#[test]
fn a_turn_whose_agent_dies_keeps_its_text_and_resumes() {
    let world = World::offering(&[Cli::Codex]);
    let app = open(&world);
    let prompt = world.script("dies", [Step::text("Half an answer"), Step::hang()]);
    app.send(&prompt);
    app.hear("Half an answer");

    for process in world.processes_with("app-server") {
        process.kill();
    }

    app.wait_for("[data-code=crashed]");
    app.hear("Half an answer");
    app.wait_for_value(MESSAGE, &prompt);
    app.click(Target::button("Resume"));
    app.wait_for_outcome("finished");
    app.wait_for_value(MESSAGE, "");
}

#[test]
fn a_crash_of_the_app_keeps_the_text_and_the_draft() {
    let world = World::offering(&[Cli::Codex]);
    let mut app = open(&world);
    app.send(&world.script("long", [Step::text("Before the crash"), Step::hang()]));
    app.hear("Before the crash");
    app.type_in(MESSAGE, "Half a thought");
    // Reading both back through the engine shows that they were stored.
    app.reload();
    app.hear("Before the crash");
    app.wait_for_value(MESSAGE, "Half a thought");

    app.restart(&[world.project().as_os_str()]);

    app.wait_for("[data-code=interrupted]");
    app.hear("Before the crash");
    app.wait_for_value(MESSAGE, "Half a thought");
    assert_eq!(app.attribute(THREAD, "data-state").as_deref(), Some("idle"));
    app.click(Target::button("Resume"));
    app.wait_for_outcome("finished");
}

#[test]
fn with_no_display_the_app_says_so() {
    let world = World::offering(&[]);
    let ended = world.command(PROGRAM).output().unwrap();
    assert_eq!(ended.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&ended.stderr).starts_with("There is no display"));
}
