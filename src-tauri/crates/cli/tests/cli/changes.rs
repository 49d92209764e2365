use tercet_testkit::{Cli, Step, World, on_every_cli};

use crate::shell::{on_terminal, tercet, world};

on_every_cli!(a_fix_is_shown_undone_and_redone: claude = Claude, codex = Codex, gemini = Gemini);

fn a_fix_is_shown_undone_and_redone(cli: Cli) {
    let world = World::offering(&[cli]).with_dirty_project();
    let steps = [
        Step::read("notes.txt"),
        Step::edit("notes.txt", "first line", "opening line"),
        Step::shell(r"rm draft.txt; printf 'a\r\nb' > 'odd name.txt'; printf '\0\1' > blob; chmod +x README.md"),
    ];
    let (before, git_state) = (world.files(), world.git_state());
    tercet(&world, &["fix", "--approve", "all", &world.script("fix", steps)]).exits(0).tells("5 files changed");
    let after = world.files();

    let patch = tercet(&world, &["diff"]).exits(0).prints("+opening line").stdout;
    assert!(
        !patch.contains("+unsaved thought") && !patch.contains("staged"),
        "the user's own edits are not the turn's"
    );
    tercet(&world, &["undo"]).exits(2).prints("draft.txt").tells("--yes");
    assert_eq!(world.files(), after);
    tercet(&world, &["undo", "--yes"]).exits(0);
    assert_eq!(world.files(), before);

    world.write(world.outside().join("patch"), patch);
    world.git(&["apply", "../outside/patch"]);
    assert_eq!(world.files(), after);
    world.git(&["apply", "--reverse", "../outside/patch"]);
    tercet(&world, &["redo", "--yes"]).exits(0);
    assert_eq!((world.files(), world.git_state()), (after, git_state));
}

#[test]
fn undo_keeps_later_edits_and_names_conflicts() {
    let world = world();
    let lines = |first: &str, last: &str| format!("{first}\n2\n3\n4\n5\n6\n7\n8\n{last}\n");
    world.write("long.txt", lines("1", "9"));
    let command = "sed -i 1s/1/one/ long.txt; echo agent > src/greeting.txt; echo agent > debug.log";
    tercet(&world, &["fix", "--approve", "all", &world.script("fix", [Step::shell(command)])]).exits(0);
    assert!(!tercet(&world, &["diff"]).stdout.contains("debug.log"), "an ignored file is in no patch");
    world.write("long.txt", lines("one", "mine"));
    world.write("src/greeting.txt", "mine\n");

    let mut declined = on_terminal(&world, &["undo"]);
    declined.expect("[y/N]").press("\n");
    declined.end().exits(130);
    assert_eq!(world.read("long.txt"), lines("one", "mine"));

    tercet(&world, &["undo", "--yes"]).exits(3).prints("conflict  src/greeting.txt");
    assert_eq!(world.read("long.txt"), lines("1", "mine"));
    assert_eq!([world.read("src/greeting.txt"), world.read("debug.log")], ["mine\n", "ignored\n"]);

    tercet(&world, &["ask", "--resume", "What now?"]).exits(0);
    assert!(world.last_request().prompt().contains("long.txt"), "the agent hears what was reverted");
}

#[test]
fn a_folder_with_no_turn_has_nothing_to_show_or_undo() {
    let world = world();
    let before = (world.files(), world.git_state());
    tercet(&world, &["checkpoint"]).exits(0).prints("files");
    for args in [&["diff"][..], &["undo", "--yes"], &["redo", "--yes"]] {
        assert_eq!(tercet(&world, args).exits(2).stdout, "");
    }
    assert_eq!((world.files(), world.git_state()), before);
}

#[test]
fn a_home_folder_is_recorded_only_with_consent() {
    let world = world();
    let home = world.home().display().to_string();
    tercet(&world, &["fix", "-C", &home, "Tidy up."]).exits(1).tells("tercet checkpoint --yes");
    assert!(world.requests().is_empty());

    tercet(&world, &["checkpoint", "-C", &home, "--yes"]).exits(0);
    tercet(&world, &["fix", "-C", &home, "Tidy up."]).exits(0);
}

#[test]
fn the_line_that_is_typed_after_consent_answers_the_first_approval() {
    let world = world();
    let (home, prompt) = (world.home().display().to_string(), world.script("touch", [Step::shell("touch made")]));

    let mut running = on_terminal(&world, &["fix", "-C", &home, &prompt]);
    running.expect("[y/N]").press("y\n").expect("Allow?").press("y\n");

    running.end().exits(0);
    assert!(world.exists(world.home().join("made")));
}
