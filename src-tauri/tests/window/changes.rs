//! Reviewing a fix: keep, revert, comment, test and commit, beside the user's own work.

use tercet_testkit::window::{App, Target, key};
use tercet_testkit::{Cli, Gate, Step, When, World, wait_until};

use crate::inspect::inspect;
use crate::panes::*;
use crate::support::*;

const LIMITS: &str = "src/limits.rs";

/// Nine constants, far enough apart to be a hunk each.
fn limits(values: [u32; 9]) -> String {
    let notes = |index| (0..9).map(|line| format!("// Note {line} on limit {index}.\n")).collect::<String>();
    let entry = |(index, value)| format!("pub const LIMIT_{index}: u32 = {value};\n{}", notes(index));
    values.into_iter().enumerate().map(entry).collect()
}

#[test]
fn from_a_fix_to_its_commit() {
    let world = World::offering(&[Cli::Claude]);
    world.write(LIMITS, limits([1; 9]));
    world.write("tools/old.txt", "moved as it is\n");
    world.write("tools/windows.txt", "one\r\ntwo\r\n");
    world.write("staged.txt", "committed\n");
    world.commit_all("Start");
    world.write(LIMITS, limits([1, 1, 1, 1, 1, 1, 1, 1, 7]));
    world.write("staged.txt", "staged\n");
    world.git(&["add", "staged.txt"]);
    let app = open(&world);
    app.resize(1440, 860);

    fix_and_stop(&world, &app);
    keep_six_and_revert_two(&world, &app);
    comment_and_be_heard(&world, &app);
    send_test_failures(&world, &app);
    commit_past_a_hook(&world, &app);
}

fn fix_and_stop(world: &World, app: &App) {
    let git_state = world.git_state();
    let command = "cd tools && mv old.txt new.txt && printf '\\0\\1' > data.bin && printf 'six\\r\\n' >> windows.txt";
    let (write, written) = (Step::write(LIMITS, limits([2, 2, 2, 2, 2, 2, 2, 2, 7])), Gate::new());
    let steps = [write, Step::gate(&written), Step::shell(command), Step::hang()];
    app.choose_mode("Fix");
    app.send(&world.script("fix", steps));
    app.wait_for(line("LIMIT_0: u32 = 2;"));
    written.open();
    assert!(app.text(APPROVAL).contains(command));
    app.wait_for_text("Still changing");
    assert!(app.texts(Target::button("Revert").within(DIFF)).is_empty(), "hunks can be reverted while they move");
    app.click(Target::button("Allow Y").within(APPROVAL));
    app.wait_for(Target::button("4 files"));

    app.type_in(MESSAGE, "Leave the public API alone.");
    app.wait_for_text("Queue waits for this run to finish");
    app.click(Target::button("Stop").within(COMPOSER));
    app.wait_for_outcome("cancelled");
    app.wait_for(Target::button("Keep").within(DIFF));
    assert_eq!(world.git_state(), git_state);

    app.click(Target::button("4 files").within(SIDE_COLUMN));
    app.wait_for(Target::button("windows.txt").within(FILE_LIST));
    let listed: Vec<_> = app.texts(format!("{FILE_LIST} button").as_str()).iter().map(|row| words(row)).collect();
    let expected =
        ["src/ limits.rs +8 −8", "tools/ data.bin new · binary", "tools/ new.txt renamed", "tools/ windows.txt +1"];
    assert_eq!(listed, expected);
    inspect(app, "file-list");
    app.click(Target::button("4 files").within(SIDE_COLUMN));
}

fn keep_six_and_revert_two(world: &World, app: &App) {
    let with_own_note = |values| limits(values).replace("Note 4 on limit 6", "My own note");
    world.write(LIMITS, with_own_note([2, 2, 2, 2, 2, 2, 2, 2, 7]));
    // In the composer they are only letters.
    app.type_in(MESSAGE, " xy");
    app.click(line("LIMIT_0: u32 = 2;"));
    type_keys(app, "yyyyyxx");
    let expect_file = |values| wait_until("the file to follow", || world.read(LIMITS) == with_own_note(values));
    expect_file([2, 2, 2, 2, 2, 1, 1, 2, 7]);

    world.write(LIMITS, with_own_note([2, 2, 2, 2, 2, 1, 1, 9, 7]));
    type_keys(app, "x");
    app.wait_for(Target::named("dialog pre", "LIMIT_7: u32 = 9;"));
    inspect(app, "undo-conflict");
    app.press(&[key::ESCAPE]);
    app.wait_until_gone(DIALOG);
    expect_file([2, 2, 2, 2, 2, 1, 1, 9, 7]);
    world.write(LIMITS, with_own_note([2, 2, 2, 2, 2, 1, 1, 2, 7]));

    type_keys(app, "kr");
    expect_file([2, 2, 2, 2, 2, 1, 2, 2, 7]);
    type_keys(app, "x");
    expect_file([2, 2, 2, 2, 2, 1, 1, 2, 7]);
    type_keys(app, "z");
    app.wait_for(Target::named("dialog button:focus", "Redo 1 file"));
    app.press(&[key::ENTER]);
    expect_file([2, 2, 2, 2, 2, 1, 2, 2, 7]);
    app.wait_until_gone(DIALOG);
    wait_for_hunk(app, 58, "undecided");
    type_keys(app, "kxy");
    wait_for_hunk(app, 68, "kept");
    wait_for_hunk(app, 58, "reverted");
    expect_file([2, 2, 2, 2, 2, 1, 1, 2, 7]);
    app.screenshot("changes-reverted");
    app.resize(800, 600);
    app.screenshot("changes-small");
    app.resize(1440, 860);
}

fn comment_and_be_heard(world: &World, app: &App) {
    app.click(Target::button("4 files").within(SIDE_COLUMN));
    app.click(Target::button("limits.rs").within(FILE_LIST));
    app.click(Target::button("4 files").within(SIDE_COLUMN));
    app.click(line("LIMIT_1: u32 = 2;"));
    app.press(&[key::SHIFT, key::DOWN]);
    app.press(&['c']);
    app.type_in(Target::field("Comment on lines 11 to 12"), "Cap this at <b>60</b> seconds.");
    app.screenshot("changes-comment");
    app.press(&[key::ENTER]);
    app.wait_for(Target::named("article p", "Cap this at <b>60</b> seconds."));
    app.screenshot("changes-reviewed");

    app.complete(&world.script("heard", [Step::write("tools/capped.txt", "60\n"), Step::text("Capped.")]));
    let request = world.wait_for_request(|request| request.prompt().contains("Leave the public API alone. xy"));
    for heard in
        ["\"src/limits.rs\", lines 11 to 12", "Cap this at <b>60</b>", "+pub const LIMIT_5: u32 = 2;", "LIMIT_6"]
    {
        assert!(request.prompt().contains(heard), "the agent did not hear {heard:?} in {}", request.prompt());
    }
    assert!(!request.prompt().contains("LIMIT_4"), "the agent was told of a hunk that was kept");
    app.wait_until_gone("[data-testid=pending-comments]");
}

fn send_test_failures(world: &World, app: &App) {
    world.script_when(When::text("limit-test-failed"), [Step::text("That test is out of date.")]);
    app.click(Target::button("Run tests"));
    app.type_in(Target::field("Test command"), "printf 'limit-test-%s' failed; exit 1");
    app.press(&[key::ENTER]);
    app.click(Target::button("Send failures to Claude"));
    app.hear("That test is out of date.");
    app.wait_for_outcome("finished");
}

fn commit_past_a_hook(world: &World, app: &App) {
    world.write_program(".git/hooks/pre-commit", "#!/bin/sh\necho 'lint: line too long' >&2\nexit 1\n");
    world.script_when(When::text("Write a git commit message"), [Step::text("Raise the limits")]);
    app.wait_for_text("Your own 2 uncommitted edits are left out.");
    let kept = world.read(LIMITS);
    world.write(LIMITS, kept.replace("LIMIT_7: u32 = 2", "LIMIT_7: u32 = 9"));
    app.click(Target::button("Commit kept changes"));
    assert!(app.text("dialog [aria-label='Left out']").contains("src/limits.rs: the change overlaps"));
    app.click(Target::button("Cancel").within(DIALOG));
    world.write(LIMITS, kept);
    app.click(Target::button("Commit kept changes"));
    app.click(Target::button("Have the agent draft it"));
    app.wait_for_value("dialog textarea", "Raise the limits");
    app.type_in("dialog textarea", " for uploads");
    app.click(Target::field("tools/data.bin").within(DIALOG));
    app.click(Target::button("Commit 4 files").within(DIALOG));
    app.wait_for(Target::named("dialog [role=alert]", "lint: line too long"));
    inspect(app, "commit-refused");

    world.write_program(".git/hooks/pre-commit", "#!/bin/sh\nexec sleep 987\n");
    app.click(Target::button("Commit 4 files").within(DIALOG));
    wait_until("the hook to hang", || !world.processes_with("sleep 987").is_empty());
    app.click(Target::button("Stop").within(DIALOG));
    world.wait_until_gone("sleep 987");
    app.wait_for(Target::named("dialog [role=alert]", "stopped"));
    inspect(app, "commit-stopped");
    assert_eq!(world.git(&["log", "-1", "--format=%s"]), "Start\n");

    std::fs::remove_file(world.project().join(".git/hooks/pre-commit")).unwrap();
    app.click(Target::button("Commit 4 files").within(DIALOG));
    app.wait_for_text("Committed 4 files as");
    assert_eq!(world.git(&["log", "-1", "--format=%an: %s"]), "Test: Raise the limits for uploads\n");
    assert_eq!(world.git(&["show", &format!("HEAD:{LIMITS}")]), limits([2, 2, 2, 2, 2, 1, 1, 2, 1]));
    assert_eq!(world.git(&["show", "HEAD:tools/windows.txt"]), "one\r\ntwo\r\nsix\r\n");
    assert_eq!(world.git(&["status", "--porcelain"]), " M src/limits.rs\nM  staged.txt\n?? tools/data.bin\n");
}
