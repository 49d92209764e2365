//! The groups that need the real window.

pub mod diff;
pub mod features;
pub mod launch;
pub mod page;
mod processes;
mod scripted;
mod stored;
pub mod streaming;

use serde::de::DeserializeOwned;
use serde_json::json;
use tercet_testkit::World;
use tercet_testkit::window::{App, Desktop, Target, Theme};

use crate::measure::{Bench, settle};

/// The app, once it has come to rest.
fn open<'world>(bench: &Bench, world: &'world World) -> App<'world> {
    let app = App::launch(desktop(world), bench.program("tercet-desktop"), &[world.project().as_os_str()]);
    app.wait_for("textarea");
    settle(world);
    app
}

fn desktop(world: &World) -> Desktop<'_> {
    world.use_own_renderer();
    Desktop::new(world, Theme::Light)
}

/// Runs the body of an async function in the page, where it can call what `probe.js` declares.
#[track_caller]
fn probe<T: DeserializeOwned>(app: &App, body: &str) -> T {
    app.script(&format!("{}\n{body}", include_str!("window/probe.js")))
}

/// From a click on `button` to the end of the first frame in which `shown` is there.
fn time_click(app: &App, button: &Target, shown: &Target) -> f64 {
    app.wait_for(button);
    settle(app.desktop().world());
    let (button, shown) = (json!(button), json!(shown));
    probe(
        app,
        &format!("const [button] = locate({button}); return time(() => button.click(), () => locate({shown}).length)"),
    )
}
