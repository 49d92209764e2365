//! Full and read-only disks, and project folders that go away.

use std::fs;

use tercet_protocol::{FailureCode, Outcome};
use tercet_testkit::{Cli, Gate, Mount, Step, World};

use super::{assert_stores_are_sound, messages, threads};
use crate::shell::{Running, start, tercet, world};

/// A fix that has changed a file, and takes the other steps once the gate opens.
fn halfway(world: &World, gate: &Gate, rest: impl IntoIterator<Item = Step>) -> Running {
    let steps = [Step::shell("echo agent > src/greeting.txt"), Step::text("Halfway."), Step::gate(gate)];
    let script = world.script("fix", steps.into_iter().chain(rest));
    let mut running = start(world, &["fix", "--json", "--approve", "all", &script]);
    running.expect("Halfway.");
    running
}

#[test]
fn a_full_data_disk_stops_the_run_and_loses_neither_its_message_nor_its_diff() {
    let (world, gate) = (world(), Gate::new());
    let (before, disk) = (world.files(), Mount::small_disk(world.tercet_home()));
    let running = halfway(&world, &gate, [Step::text("More. ".repeat(20_000)), Step::hang()]);
    disk.fill();
    gate.open();

    let failure = running.end().exits(1).result().error.unwrap();
    assert!(failure.code == FailureCode::Storage && failure.hint.contains("disk has room"), "{failure}");
    assert_eq!(world.processes(), []);
    disk.fill();
    let asked = world.requests().len();
    tercet(&world, &["fix", "With no room."]).exits(1).tells("disk");
    assert_eq!(world.requests().len(), asked);

    disk.free();
    assert_stores_are_sound(&world);
    let thread = threads(&world).pop().unwrap();
    let message = messages(&world, &thread).remove(0);
    assert_eq!(
        (message.outcome, &*message.turns[0].changed_files[0].path),
        (Some(Outcome::Failed), "src/greeting.txt")
    );
    tercet(&world, &["undo", "--yes", "--thread", &thread.id]).exits(0);
    assert_eq!(world.files(), before);
    tercet(&world, &["ask", "--thread", &thread.id, "Carry on."]).exits(0);
}

#[test]
fn a_file_that_a_full_project_disk_cut_short_is_restored() {
    let (world, gate) = (World::offering(&[Cli::Claude]), Gate::new());
    let disk = Mount::small_disk(world.project());
    let world = world.with_dirty_project();
    let before = world.files();
    let running = halfway(&world, &gate, [Step::shell("seq 9999999 > notes.txt")]);
    disk.fill();
    gate.open();
    running.end().exits(0).prints("No space left");

    tercet(&world, &["undo", "--yes", "--skip", Mount::FILLER]).exits(1).tells("Nothing is lost");
    disk.free();
    tercet(&world, &["undo", "--yes"]).exits(0);
    assert_eq!(world.files(), before);
}

#[test]
fn with_a_read_only_data_folder_nothing_starts() {
    let world = world();
    let home = world.tercet_home().display().to_string();
    let refuses = || {
        let (_mount, asked) = (Mount::read_only(world.tercet_home()), world.requests().len());
        for args in [&["fix", "Edit."][..], &["ask", "Why?"], &["undo", "--yes"]] {
            tercet(&world, args).exits(1).tells(&home).tells("Read-only file system").tells("TERCET_HOME");
        }
        assert_eq!(world.requests().len(), asked);
    };
    refuses();
    tercet(&world, &["fix", &world.script("fix", [Step::write("new.txt", "new\n")])]).exits(0);
    refuses();

    assert!(world.exists("new.txt"));
    tercet(&world, &["undo", "--yes"]).exits(0);
    assert!(!world.exists("new.txt"));
}

#[test]
fn a_project_that_is_deleted_in_a_turn_comes_back_with_undo() {
    let world = world();
    let (before, running) = (world.files(), halfway(&world, &Gate::new(), []));
    fs::remove_dir_all(world.project()).unwrap();

    let failure = running.end().exits(1).result().error.unwrap();
    assert!(failure.message.contains("moved or deleted"), "{failure}");
    assert_eq!(world.processes(), []);
    assert!(!world.project().exists());

    fs::create_dir(world.project()).unwrap();
    tercet(&world, &["undo", "--yes"]).exits(0).prints("Git repository removed");
    assert_eq!(world.files(), before);
    tercet(&world, &["ask", "--resume", "Carry on."]).exits(0);
}

#[test]
fn a_project_that_is_renamed_in_a_turn_keeps_its_thread_and_its_undo() {
    let world = world();
    let running = halfway(&world, &Gate::new(), []);
    let (former, moved) = (world.project(), world.outside().join("renamed"));
    fs::rename(&former, &moved).unwrap();

    let failure = running.end().exits(1).result().error.unwrap();
    assert!(failure.hint.contains("tercet threads claim"), "{failure}");
    assert_eq!(world.processes(), []);

    let there = |args: &[&str]| {
        let mut command = crate::shell::command(&world, args);
        command.current_dir(&moved);
        Running::new(command).end().exits(0)
    };
    there(&["threads", "claim", former.to_str().unwrap()]);
    there(&["diff"]).prints("+agent");
    there(&["undo", "--yes"]);
    assert_eq!(world.read(moved.join("src/greeting.txt")), "hello\n");
    there(&["ask", "--resume", "Carry on."]);
    assert!(world.last_request().mentions("[script:fix]") && !former.exists());
}

#[test]
fn another_folder_in_the_projects_place_stops_the_run_too() {
    let (world, gate) = (world(), Gate::new());
    let running = start(&world, &["ask", &world.script("ask", [Step::gate(&gate)])]);
    gate.wait_reached();
    let (here, exchange) = (rustix::fs::CWD, rustix::fs::RenameFlags::EXCHANGE);
    rustix::fs::renameat_with(here, world.project(), here, world.outside(), exchange).unwrap();
    running.end().exits(1).tells("moved or deleted");
}
