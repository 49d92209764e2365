//! Databases that are damaged, or come from a newer release.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tercet_testkit::{Gate, Step, World};

use super::{assert_stores_are_sound, checkpoint_file, history_file, messages, threads};
use crate::shell::{start, tercet, world};

/// Applies `harm` to the file's bytes, with the journal folded in first. Gives the bytes that it left.
fn damage(file: &Path, harm: impl FnOnce(&Connection, &mut [u8])) -> Vec<u8> {
    let db = Connection::open(file).unwrap();
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    let mut bytes = fs::read(file).unwrap();
    harm(&db, &mut bytes);
    drop(db);
    fs::write(file, &bytes).unwrap();
    bytes
}

fn spoil_header(_: &Connection, bytes: &mut [u8]) {
    bytes[..100].fill(b'x');
}

/// Overwrites the first of the pages that hold a table's rows.
fn spoil_page(table: &str) -> impl FnOnce(&Connection, &mut [u8]) {
    move |db, bytes| {
        let query = "SELECT pgoffset, pgsize FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path";
        let (start, size): (u32, u32) = db.query_row(query, [table], |row| row.try_into()).unwrap();
        bytes[start as usize..][..size as usize].fill(0xAA);
    }
}

/// Changes bytes inside a value, which leaves SQLite's own structure sound.
fn spoil_value(old: &'static str, new: &'static str) -> impl FnOnce(&Connection, &mut [u8]) {
    move |_, bytes| {
        let places: Vec<_> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(old.as_bytes())).collect();
        assert!(!places.is_empty(), "the file does not hold {old:?}");
        places.into_iter().for_each(|at| bytes[at..][..new.len()].copy_from_slice(new.as_bytes()));
    }
}

/// The folders that files were set aside in.
fn aside(file: &Path) -> Vec<PathBuf> {
    let siblings = file.parent().unwrap().read_dir().unwrap().map(|entry| entry.unwrap().path());
    siblings.filter(|path| path.extension().is_some_and(|end| end.to_str().unwrap().starts_with("damaged-"))).collect()
}

#[track_caller]
fn assert_kept(world: &World, file: &Path, bytes: &[u8], told: &str) {
    let [folder] = &aside(file)[..] else { panic!("set aside: {:?}", aside(file)) };
    assert!(fs::read(folder.join(file.file_name().unwrap())).unwrap() == bytes, "the damaged file was written to");
    assert!(told.contains(folder.to_str().unwrap()), "the user is not told where it is:\n{told}");
    assert_stores_are_sound(world);
}

fn with_a_fix() -> World {
    let world = world();
    let edit = world.script("edit", [Step::shell("echo agent > draft.txt")]);
    tercet(&world, &["fix", "--approve", "all", &format!("Peel the quinces. {edit}")]).exits(0);
    world
}

#[test]
fn a_history_with_no_header_is_set_aside_and_the_command_goes_on() {
    let world = with_a_fix();
    let bytes = damage(&history_file(&world), spoil_header);

    let told = tercet(&world, &["ask", "Still there?"]).exits(0).tells("history was damaged").stderr;

    assert_kept(&world, &history_file(&world), &bytes, &told);
    assert_eq!(threads(&world).len(), 1);
}

#[test]
fn damage_deep_in_the_history_costs_only_the_message_that_it_hits() {
    for is_structural in [true, false] {
        let world = with_a_fix();
        // It fills pages of its own, so that the next message's are others.
        let filler = world.script("long", [Step::text("word ".repeat(600)), Step::read("notes.txt")]);
        tercet(&world, &["ask", "--resume", &filler]).exits(0);
        tercet(&world, &["ask", "Count the pears."]).exits(0);
        let ([spared, hit], file) = (<[_; 2]>::try_from(threads(&world)).unwrap(), history_file(&world));
        let bytes = match is_structural {
            true => damage(&file, spoil_page("event_batches")),
            false => damage(&file, spoil_value(r#""prompt":"Peel"#, r#""prompt"?"#)),
        };

        let told = tercet(&world, &["export", &hit.id]).exits(1).tells("Try again").stderr;

        assert_kept(&world, &file, &bytes, &told);
        assert!(messages(&world, &hit).iter().all(|message| !message.prompt.contains("quinces")));
        assert_eq!(messages(&world, &spared)[0].prompt, "Count the pears.");
        tercet(&world, &["search", "pears"]).exits(0).prints("Count the");
        tercet(&world, &["undo", "--yes"]).exits(0);
        assert_eq!(world.read("draft.txt"), "draft\n");
        tercet(&world, &["ask", "--thread", &hit.id, "Carry on."]).exits(0);
        assert_eq!(aside(&file).len(), 1);
    }
}

#[test]
fn a_damaged_history_is_not_moved_under_another_process() {
    let (world, gate) = (with_a_fix(), Gate::new());
    let file = history_file(&world);
    damage(&file, spoil_page("passages"));
    let other = start(&world, &["ask", &world.script("slow", [Step::gate(&gate), Step::text("Kept.")])]);
    gate.wait_reached();

    tercet(&world, &["search", "quinces"]).exits(1).tells("it is damaged").tells("other windows and commands");
    assert!(aside(&file).is_empty());
    gate.open();
    other.end().exits(0);

    tercet(&world, &["search", "quinces"]).exits(1).tells("carried over: 2");
    tercet(&world, &["search", "Kept"]).exits(0).prints("Kept");
}

#[test]
fn a_checkpoint_store_with_no_header_is_set_aside_and_the_fix_goes_on() {
    let world = with_a_fix();
    let file = checkpoint_file(&world).unwrap();
    let (bytes, before) = (damage(&file, spoil_header), world.files());

    let write = world.script("write", [Step::write("new.txt", "new\n")]);
    let told = tercet(&world, &["fix", "--resume", &write]).exits(0).tells("can no longer be undone").stderr;

    assert_kept(&world, &file, &bytes, &told);
    tercet(&world, &["undo", "--yes"]).exits(0);
    assert_eq!(world.files(), before);
}

#[test]
fn an_undo_from_a_store_that_is_damaged_deep_inside_touches_no_file() {
    let world = with_a_fix();
    let (file, files) = (checkpoint_file(&world).unwrap(), world.files());
    let sound = damage(&file, |_, _| {});
    // A file this short is stored as it is. Without the agent's version there would be no redo.
    type Harm = Box<dyn FnOnce(&Connection, &mut [u8])>;
    let harms: [Harm; 4] = [
        Box::new(spoil_page("objects")),
        Box::new(spoil_value("draft\n", "drift\n")),
        Box::new(spoil_value("agent\n", "again\n")),
        Box::new(spoil_value(r#""undone":"#, r#""undune":"#)),
    ];
    for harm in harms {
        damage(&file, |_, _| {});
        fs::write(&file, &sound).unwrap();
        let bytes = damage(&file, harm);

        let told = tercet(&world, &["undo", "--yes"]).exits(1).stderr;

        assert_eq!(world.files(), files);
        tercet(&world, &["checkpoint"]).exits(0);
        assert_kept(&world, &file, &bytes, &told);
        fs::remove_dir_all(&aside(&file)[0]).unwrap();
    }
    tercet(&world, &["fix", "--resume", "Carry on."]).exits(0);
}

#[test]
fn a_database_from_a_newer_release_is_refused_by_name_and_left_alone() {
    let world = with_a_fix();
    let asked = world.requests().len();
    for file in [checkpoint_file(&world).unwrap(), history_file(&world)] {
        Connection::open(&file).unwrap().pragma_update(None, "user_version", 99).unwrap();
        let bytes = fs::read(&file).unwrap();

        tercet(&world, &["fix", "Edit."]).exits(1).tells(file.to_str().unwrap()).tells("newer").tells("Update Tercet");

        assert!(fs::read(&file).unwrap() == bytes && aside(&file).is_empty());
    }
    assert_eq!(world.requests().len(), asked);
}
