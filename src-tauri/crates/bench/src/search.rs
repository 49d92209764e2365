//! Search in a long history, which is imported from made-up transcripts.

use std::fmt::Write;
use std::sync::Arc;

use serde_json::json;
use tercet_engine::Engine;
use tercet_testkit::World;
use tokio::runtime::Runtime;

use crate::measure::{Bench, time};
use crate::row::Row;

const MESSAGES_IN_A_THREAD: usize = 100;
const WORDS: [&str; 13] =
    ["the", "session", "returns", "an", "error", "when", "storage", "is", "full", "缓存", "请求", "parser", "because"];
/// The rare ones are only in the oldest message, so nothing ends the search early.
const QUERIES: [(&str, &str); 3] =
    [("a rare word", "rhubarb"), ("a common word", "session"), ("a rare two-character CJK word", "逻辑")];

pub fn search(bench: &Bench) -> Vec<Row> {
    let (world, messages) = (World::offering(&[]), bench.size(100_000));
    for thread in 0..messages / MESSAGES_IN_A_THREAD {
        let file = world.home().join(format!(".claude/projects/p/00000000-0000-4000-8000-{thread:012}.jsonl"));
        world.write(file, transcript(&world, thread * MESSAGES_IN_A_THREAD));
    }
    let runtime = Runtime::new().unwrap();
    let engine = Engine::open(world.env().into_iter().collect()).unwrap();
    let project = engine.open_project(&world.project(), Arc::new(drop)).unwrap();
    let import = time(|| drop(runtime.block_on(project.import(&[])).unwrap()));
    let find = |text| time(|| assert!(!project.search(text).unwrap().is_empty()));
    let times = bench.medians(9, || QUERIES.map(|(_, text)| find(text)));
    let row = |((name, _), time)| Row::new(format!("Search in {messages} messages, {name}"), time, "ms").under(50.0);
    let once = Row::new(format!("Importing and indexing {messages} messages, once"), import / 1e3, "s");
    QUERIES.into_iter().zip(times).map(row).chain([once]).collect()
}

/// Questions of about 80 bytes, and answers of about 400.
fn transcript(world: &World, first: usize) -> String {
    let mut rows = String::new();
    for number in first..first + MESSAGES_IN_A_THREAD {
        let (kind, length) = if number % 2 == 0 { ("user", 12) } else { ("assistant", 64) };
        let words = (0..length).map(|place| WORDS[(number * 31 + place * place + place / 3) % WORDS.len()]);
        let rare = if number == 0 { " rhubarb 逻辑" } else { "" };
        let row = json!({
            "type": kind, "uuid": number.to_string(), "parentUuid": (number > first).then(|| (number - 1).to_string()),
            "timestamp": "2026-01-01T00:00:00Z", "cwd": world.project(),
            "message": { "content": format!("{} {number}{rare}", words.collect::<Vec<_>>().join(" ")) },
        });
        writeln!(rows, "{row}").unwrap();
    }
    rows
}
