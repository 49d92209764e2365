//! Search in a long history, which is imported from made-up transcripts.

use std::sync::Arc;

use tercet_engine::Engine;
use tercet_testkit::World;
use tokio::runtime::Runtime;

use crate::measure::{Bench, time};
use crate::row::Row;
use crate::sessions::write_session;

const MESSAGES_IN_A_THREAD: usize = 100;
const WORDS: [&str; 13] =
    ["the", "session", "returns", "an", "error", "when", "storage", "is", "full", "缓存", "请求", "parser", "because"];
/// The rare ones are only in the oldest message, so nothing ends the search early.
const QUERIES: [(&str, &str); 3] =
    [("a rare word", "rhubarb"), ("a common word", "session"), ("a rare two-character CJK word", "逻辑")];

pub fn search(bench: &Bench) -> Vec<Row> {
    let (world, messages) = (World::offering(&[]), bench.size(100_000));
    for thread in 0..messages / MESSAGES_IN_A_THREAD {
        write_session(&world, thread, (0..MESSAGES_IN_A_THREAD).map(|at| message(thread * MESSAGES_IN_A_THREAD + at)));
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
fn message(number: usize) -> String {
    let length = if number.is_multiple_of(2) { 12 } else { 64 };
    let words = (0..length).map(|place| WORDS[(number * 31 + place * place + place / 3) % WORDS.len()]);
    let rare = if number == 0 { " rhubarb 逻辑" } else { "" };
    format!("{} {number}{rare}", words.collect::<Vec<_>>().join(" "))
}
