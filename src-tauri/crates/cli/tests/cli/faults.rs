//! What Tercet survives: being killed, full and read-only disks, damaged files, and other Tercets.

mod company;
mod damage;
mod disks;
mod kills;
mod victim;

use std::path::PathBuf;

use rusqlite::Connection;
use serde::Deserialize;
use tercet_protocol::{FileChange, Outcome, ThreadSummary};
use tercet_testkit::World;

use crate::shell::tercet;

fn history_file(world: &World) -> PathBuf {
    world.tercet_home().join("history.db")
}

/// Of the world's only project, once that has been opened.
fn checkpoint_file(world: &World) -> Option<PathBuf> {
    let project = world.tercet_home().join("projects").read_dir().ok()?.next()?.unwrap();
    Some(project.path().join("checkpoints.sqlite"))
}

#[track_caller]
fn assert_stores_are_sound(world: &World) {
    for file in checkpoint_file(world).into_iter().chain([history_file(world)]).filter(|file| file.exists()) {
        let check = Connection::open(&file).unwrap().query_row("PRAGMA integrity_check", [], |row| row.get(0));
        assert_eq!(check.ok(), Some("ok".to_owned()), "{}", file.display());
    }
}

#[track_caller]
fn threads(world: &World) -> Vec<ThreadSummary> {
    tercet(world, &["threads", "--json"]).exits(0).json()
}

#[derive(Debug, Deserialize)]
struct Message {
    prompt: String,
    outcome: Option<Outcome>,
    turns: Vec<Turn>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Turn {
    outcome: Option<Outcome>,
    error: Option<String>,
    changed_files: Vec<FileChange>,
}

#[track_caller]
fn messages(world: &World, thread: &ThreadSummary) -> Vec<Message> {
    #[derive(Deserialize)]
    struct Export {
        messages: Vec<Message>,
    }
    tercet(world, &["export", "--json", &thread.id]).exits(0).json::<Export>().messages
}
