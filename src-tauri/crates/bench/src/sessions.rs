//! Made-up transcripts of Claude Code, to import.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::json;
use tercet_testkit::World;

pub fn session_id(number: usize) -> String {
    format!("00000000-0000-4000-8000-{number:012}")
}

/// A session in the world's project. `messages` are the user's and the model's in turn.
pub fn write_session(world: &World, number: usize, messages: impl Iterator<Item = String>) -> PathBuf {
    write_session_at(world, number, "2026-01-01T00:00:00Z", messages)
}

pub fn write_session_at(world: &World, number: usize, at: &str, messages: impl Iterator<Item = String>) -> PathBuf {
    let mut rows = String::new();
    for (place, text) in messages.enumerate() {
        let row = json!({
            "type": if place % 2 == 0 { "user" } else { "assistant" },
            "uuid": place.to_string(), "parentUuid": place.checked_sub(1).map(|parent| parent.to_string()),
            "timestamp": at, "cwd": world.project(), "message": { "content": text },
        });
        writeln!(rows, "{row}").unwrap();
    }
    let file = world.home().join(format!(".claude/projects/p/{}.jsonl", session_id(number)));
    world.write(&file, rows);
    file
}
