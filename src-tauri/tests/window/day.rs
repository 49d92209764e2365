//! A working day, from the first launch to a quit in mid-run, with a look at every screen on the way.

mod afternoon;
mod morning;

use tercet_testkit::window::{App, Desktop, Target, Theme, key};
use tercet_testkit::{Cli, World};

use crate::inspect::Inspector;
use crate::notification_service::Notifications;
use crate::support::*;

struct Day<'world> {
    world: &'world World,
    app: App<'world>,
    notifications: Notifications,
    inspector: Inspector,
}

impl Day<'_> {
    fn look(&self, name: &str) {
        self.inspector.look(&self.app, name);
    }

    /// Looks at the dialog that shows `text`, and closes it.
    #[track_caller]
    fn look_at_dialog(&self, name: &str, text: &str) {
        self.app.wait_for(Target::named("dialog > *", text));
        self.look(name);
        self.app.click(Target::button("Close").within(DIALOG));
        self.app.wait_until_gone(DIALOG);
    }

    fn new_thread(&self, mode: &str) {
        self.app.press(&[key::CONTROL, 'n']);
        self.app.wait_for(Target::named("h2", "New thread"));
        self.app.command(&format!("{mode} mode"));
    }
}

#[test]
fn a_working_day() {
    let world = World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini]);
    world.write(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}"#,
    );
    world.write("notes.txt", "To do\n");
    let world = world.with_debate();
    world.write("notes.txt", "To do: lunch\n");
    let app = App::launch(Desktop::new(&world, Theme::Light), PROGRAM, &[]);
    let notifications = Notifications::serve(app.desktop());
    let mut day = Day { world: &world, app, notifications, inspector: Inspector::default() };

    day.open_the_project();
    day.ask();
    day.review_while_away();
    day.debate_past_a_limit();
    day.fix_and_steer();
    day.keep_test_and_commit();
    day.compare();
    day.delegate_and_quit();
    day.look_back();
}
