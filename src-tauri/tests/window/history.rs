//! Threads that come from elsewhere, and finding and keeping them in order.

use tercet_testkit::window::{App, Target, key};
use tercet_testkit::{Cli, Gate, Step, World};

use crate::inspect::Inspector;
use crate::support::*;

const HEADINGS: &str = "nav h2";
const UNREAD: &str = "[data-testid=thread][data-unread=true]";

#[test]
fn work_from_a_terminal_is_followed_imported_found_and_put_away() {
    let (world, gate) = (World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project(), Gate::new());
    let prompt = world.script("old", [Step::read("README.md"), Step::text("重试逻辑 is in the client.")]);
    let claude = |args: &[&str]| {
        assert!(world.command(world.program(Cli::Claude)).args(args).output().unwrap().status.success())
    };
    claude(&["--name", "Where are retries?", "-p", &prompt]);
    let (app, inspector) = (open(&world), Inspector::default());
    app.resize(1440, 900);
    app.desktop().focus(Some("project"));

    app.click(Target::button("Import terminal sessions"));
    app.wait_for(Target::named("dialog label", "Where are retries?"));
    inspector.look(&app, "import");
    app.click(Target::button("Import 1 session"));
    app.hear("is in the client.");
    app.choose("Thread actions", "Continue in terminal");
    app.wait_for(Target::named("dialog pre", "claude --resume "));
    inspector.look(&app, "terminal");
    app.press(&[key::ESCAPE]);
    claude(&["-c", "-p", "Said in the terminal"]);

    let quota = [("x-codex-primary-used-percent", 70u64), ("x-codex-primary-reset-at", 4_000_000_000)];
    let steps = quota.map(|(name, value)| Step::header(name, value)).into_iter();
    let prompt = world.script("live", steps.chain([Step::text("Half"), Step::gate(&gate), Step::text(" and whole.")]));
    let mut run = tercet(&world).args(["ask", "-a", "codex", &prompt]).spawn().unwrap();
    app.click("[data-state=working_elsewhere]");
    app.hear("Half");
    app.click(Target::named(THREAD, "retries"));
    app.hear("Said in the terminal");
    app.complete("And in the window");
    gate.open();
    assert!(run.wait().unwrap().success());
    app.wait_for(Target::named(UNREAD, "live"));

    app.choose("Thread actions", "Pin");
    app.wait_for(Target::named(HEADINGS, "Pinned"));
    inspector.look_at_menu(&app, "thread-menu", Target::named("[aria-haspopup=menu]", "Thread actions"));
    app.choose("Thread actions", "Rename");
    app.wait_for(Target::field("Title"));
    "Backoff".chars().chain([key::ENTER]).for_each(|letter| app.press(&[letter]));
    app.wait_for(Target::named(THREAD, "Backoff"));
    app.choose("Thread actions", "Export");
    app.wait_for(Target::named("dialog pre", "# Backoff"));
    inspector.look(&app, "export");
    copy_and_save_the_export(&world, &app);
    app.choose("Thread actions", "Archive");
    app.wait_for(Target::named(HEADINGS, "Archived (1)"));
    app.click(Target::button("Dismiss").within(Target::named("[data-testid=toast]", "Archived")));

    app.click(UNREAD);
    app.hear("Half and whole.");
    app.choose("Thread actions", "Delete");
    app.wait_until_gone(THREAD);
    inspector.look(&app, "deleted");
    app.click(Target::button("Undo").within("[data-testid=toast]"));
    app.hear("Half and whole.");

    app.click(Target::button("Search"));
    app.type_in(Target::field("Words to find"), "逻辑");
    app.wait_for(Target::named("[role=option] mark", "逻辑"));
    app.press(&[key::ENTER]);
    app.hear("is in the client.");
    app.wait_for(Target::named(THREAD, "Backoff"));
    assert_eq!(app.texts(UNREAD), [""; 0]);

    app.click(Target::button("Usage"));
    app.wait_for(Target::named("[aria-label=Quota] span", "70% used, resets on"));
    let codex = app.text(Target::named("[aria-label='By agent'] tbody tr", "Codex"));
    assert!(codex.contains("unknown") && app.text("dialog dl").contains("at least"), "{codex}");
    app.click(Target::named("[role=radio]", "Cost"));
    inspector.look(&app, "usage-cost");
}

fn copy_and_save_the_export(world: &World, app: &App) {
    let markdown: String = app.script("return document.querySelector('dialog pre').textContent");
    app.click(Target::button("Copy").within(DIALOG));
    app.wait_for_clipboard(&markdown);

    let file = world.outside().join("thread.json");
    app.choose("Thread actions", "Export");
    app.click(Target::named("[role=radio]", "JSON"));
    app.wait_for(Target::named("dialog pre", "\"title\""));
    app.click(Target::button("Save").within(DIALOG));
    app.desktop().choose_path("Save as", &file);
    app.wait_until_gone(DIALOG);
    let saved: serde_json::Value = serde_json::from_str(&world.read(file)).unwrap();
    assert!(saved["title"] == "Backoff" && saved["messages"].to_string().contains("重试逻辑"), "{saved}");
    app.desktop().focus(Some("project"));
}
