//! A machine with no agent, the demo, and settings that cannot be read.

use tercet_testkit::window::{App, Desktop, Target, Theme, key};
use tercet_testkit::{Cli, World, wait_until};

use crate::inspect::Inspector;
use crate::panes::line;
use crate::support::*;

fn try_suggestion(app: &App, mode: &str) {
    app.click(Target::button(&format!("Try {mode}")).within("[aria-label=Demo]"));
    app.complete("");
}

#[test]
fn with_no_agent_the_start_screen_offers_a_demo_that_leaves_no_trace() {
    let (world, inspector) = (World::offering(&[]), Inspector::default());
    let mut app = App::launch(Desktop::new(&world, Theme::Light), PROGRAM, &[]);
    app.wait_for_text("No agent is installed yet.");
    let codex = app.text("[data-testid=agent-codex]");
    assert!(codex.contains("@openai/codex") && codex.contains("codex login"), "{codex}");
    inspector.look(&app, "first-run");

    // The window closes under the click, and WebDriver would wait for it.
    app.script::<()>("setTimeout(() => locate({ selector: 'button', name: 'Try the demo' })[0].click())");
    wait_until("the demo to replace the start screen", || app.desktop().titles() == ["tally"]);
    world.install(Cli::Claude);
    app.restart(&["--demo".as_ref()]);
    app.wait_for_text("These agents are scripts");
    assert_eq!(app.texts("[role=switch]").len(), 3, "the demo found a real agent");
    inspector.look(&app, "demo");

    try_suggestion(&app, "Ask");
    app.hear("upper of the two middle amounts");
    try_suggestion(&app, "Fix");
    app.wait_for(line("middle = len(ordered) // 2"));
    inspector.look(&app, "demo-fix");
    app.press(&[key::CONTROL, 'n']);
    try_suggestion(&app, "Review");
    app.wait_for_text("2 verified");
    app.wait_for("[data-verdict=clean]");
    inspector.look(&app, "demo-debate");

    app.restart(&[]);
    app.wait_for_text("None yet");
    assert!(!app.text("body").contains("(scripted)") && saved_settings(&world).is_null());
}

#[test]
fn damaged_settings_are_set_aside_and_reported() {
    let (world, inspector) = (World::offering(&[Cli::Claude]), Inspector::default());
    let file = world.tercet_home().join("settings.json");
    let set_aside = |text: &str| {
        let files = std::fs::read_dir(world.tercet_home()).unwrap().map(|entry| entry.unwrap().path());
        files.filter(|path| path.to_string_lossy().contains("damaged")).any(|path| world.read(path) == text)
    };
    let is_on = |app: &App| app.attribute(switch_of(Cli::Claude), "aria-checked").as_deref() == Some("true");
    world.write(&file, "{\"agents\": ");
    let app = App::open(&world, PROGRAM);
    app.wait_for_text("Tercet cannot read its settings");
    inspector.look(&app, "damaged-settings");
    app.click(Target::button("Set the file aside"));
    assert!(is_on(&app) && set_aside("{\"agents\": "));

    world.write(&file, r#"{"agents": {"claude": {"enabled": false}}}"#);
    app.reload();
    world.write(&file, "half");
    app.reload();

    assert!(app.text("[data-testid=toast]").contains("The last good settings are in use."));
    assert!(!is_on(&app) && set_aside("half") && is_saved_off(&world, Cli::Claude));
    inspector.look(&app, "notice");
}
