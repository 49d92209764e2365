//! Notifications, and what a screen reader hears.

use tercet_testkit::window::{Target, key};
use tercet_testkit::{Cli, Gate, Step, World, wait_until};

use crate::notification_service::Notifications;
use crate::support::*;

const RECORD_SPEECH: &str = "
    window.heard = [];
    const live = '[role=status], [role=alert], [role=log], [aria-live]';
    const hear = ({ target }) => (target.closest ? target : target.parentElement)?.closest(live);
    new MutationObserver((changes) => new Set(changes.map(hear)).forEach((region) => region && heard.push(region.textContent)))
        .observe(document.body, { subtree: true, childList: true, characterData: true });";

#[test]
fn a_reply_is_spoken_once_and_only_a_window_behind_notifies() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let app = open(&world);
    let notifications = Notifications::serve(app.desktop());
    app.desktop().focus(Some("project"));
    app.script::<()>(RECORD_SPEECH);

    let gate = Gate::new();
    let marker = world.script("seen", [Step::text("Pears "), Step::gate(&gate), Step::text("are ripe.")]);
    app.send(&marker);
    app.hear("Pears");
    gate.open();
    app.wait_for_outcome("finished");
    // The same words again are news again.
    app.complete(&marker);
    app.wait_for_script("return heard.filter((said) => said.includes('Pears')).length > 1");
    let heard: Vec<String> = app.script("return heard.filter((said) => said.includes('Pears'))");
    assert_eq!(heard, ["Finished. Pears are ripe."; 2]);

    app.desktop().focus(None);
    app.choose_mode("Fix");
    app.send(
        &world.script("away", [Step::shell("touch a && touch b"), Step::text("<a href=\"x\">Both</a>\0\nexist.")]),
    );
    let waiting = notifications.next();
    assert!(waiting.summary.starts_with("Needs your approval: "), "{waiting:?}");
    assert_eq!(waiting.body, "project: touch a &amp;&amp; touch b");

    app.press(&[key::CONTROL, 'n']);
    app.wait_until_gone(APPROVAL);
    wait_until("the click to open the thread", || {
        notifications.click(&waiting);
        !app.texts(APPROVAL).is_empty()
    });
    app.desktop().focus(None);
    app.click(Target::button("Allow Y").within(APPROVAL));
    let finished = notifications.next();
    assert!(finished.summary.starts_with("Finished: "), "{finished:?}");
    assert_eq!(finished.body, "project: &lt;a href=\"x\"&gt;Both&lt;/a&gt; exist.");

    app.wait_for_outcome("finished");
    app.send(&world.script("stopped", [Step::text("Endless"), Step::hang()]));
    app.hear("Endless");
    app.press(&[key::CONTROL, '.']);
    app.wait_for_outcome("cancelled");
    app.send(&world.script("failed", [Step::http_error(400)]));
    assert!(notifications.next().summary.starts_with("Failed: "));
}
