//! The window in both themes, from its usual size down to the smallest at 200% zoom.

use tercet_testkit::window::{App, Target, Theme, key};
use tercet_testkit::{Cli, Step, World};

use crate::support::*;

/// Controls that stick out of the window's sides.
const CUT_OFF: &str =
    "return locate({ selector: 'header button, [aria-label=Conversation] button, textarea, .primary', name: null })
    .filter((control) => control.getBoundingClientRect().left < 0 || control.getBoundingClientRect().right > innerWidth)
    .map((control) => control.outerHTML)";

const CLIENT: &str = "pub async fn send(batch: &Batch) -> Result<()> {\n    post(batch).await?.into_result()\n}\n";
const RETRYING: &str = "    for delay in Backoff::new(MAX_TRIES) {
        let reply = post(batch).await?;
        if reply.status() != TOO_MANY_REQUESTS {
            return reply.into_result();
        }
        sleep(retry_after(&reply, delay)).await;
    }
    Err(Error::RateLimited)";

#[test]
fn light() {
    everything_fits(Theme::Light, "light");
}

#[test]
fn dark() {
    everything_fits(Theme::Dark, "dark");
}

fn everything_fits(theme: Theme, name: &str) {
    let world = World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini]);
    world.write("src/client.rs", CLIENT);
    let world = world.with_dirty_project();
    let app = open_in(&world, theme);
    let check = |view: &str| {
        app.screenshot(&format!("{name}-{view}"));
        assert_eq!(app.script::<Vec<String>>(CUT_OFF), [""; 0], "in the {view} view");
    };
    app.resize(1440, 860);
    check("empty");
    fix_and_ask_for_approval(&world, &app);
    check("wide");

    let width = || app.script::<f64>("return document.querySelector('aside').offsetWidth");
    let before = width();
    app.type_in("[aria-label='Side column width']", &key::LEFT.to_string());
    assert!(width() > before);

    app.resize(800, 600);
    check("small");

    for _ in 0..5 {
        app.press(&[key::CONTROL, '=']);
    }
    app.wait_for_script("return innerWidth === 400");
    // WebDriver's clicks miss on a zoomed page, so the rest goes by the keyboard.
    app.press(&[key::CONTROL, 'd']);
    check("zoomed");
    app.press(&[key::CONTROL, 'j']);
    app.press(&['y']);
    app.wait_for_outcome("finished");
    app.press(&[key::CONTROL, 'b']);
    app.wait_for(THREAD);
    check("drawer");
    app.press(&[key::CONTROL, 'n']);
    app.wait_until_gone(THREAD);
}

fn fix_and_ask_for_approval(world: &World, app: &App) {
    let steps = [
        Step::thinking("Where are uploads sent?"),
        Step::together([Step::read("src/client.rs"), Step::read("README.md")]),
        Step::text("The client treats every 4xx as final, so a 429 drops the batch. I'll retry in `send`."),
        Step::edit("src/client.rs", "    post(batch).await?.into_result()", RETRYING),
        Step::write("src/backoff.rs", "pub const MAX_TRIES: u32 = 5;\n"),
        Step::text("Uploads now retry up to five times. See src/client.rs:2."),
    ];
    app.choose_mode("Fix");
    app.complete(&format!("Uploads fail on HTTP 429. Retry with backoff. {}", world.script("1", steps)));
    app.send(&format!("Add jitter too. {}", world.script("2", [Step::shell("touch jitter.rs")])));
    app.wait_for(APPROVAL);
    app.wait_for(Target::named("[role=tabpanel]", "MAX_TRIES"));
}
