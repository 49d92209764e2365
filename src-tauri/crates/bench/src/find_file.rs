//! The composer's `@` in a large project.

use std::sync::Arc;

use tercet_engine::Engine;
use tercet_testkit::World;
use tokio::runtime::Runtime;

use crate::measure::{Bench, time};
use crate::row::Row;

const WORDS: [&str; 7] = ["account", "render", "session", "storage", "parser", "network", "widget"];
/// From a letter that every path has, to a whole name.
const QUERIES: [&str; 5] = ["s", "sess", "srcrndwid", "storage/parser", "widget_account_4241"];

pub fn find_file(bench: &Bench) -> Vec<Row> {
    let (world, files) = (World::offering(&[]), bench.size(100_000));
    for file in 0..files {
        let [top, folder, kind, name] = [2000, 20, 7, 1].map(|step| WORDS[file / step % WORDS.len()]);
        world.write(format!("src/{top}{}/{folder}{}/{name}_{kind}_{file}.rs", file / 2000, file / 20), "");
    }
    let runtime = Runtime::new().unwrap();
    let engine = Engine::open(world.env().into_iter().collect()).unwrap();
    let project = engine.open_project(&world.project(), Arc::new(drop)).unwrap();
    let find = |query, rescan| time(|| drop(runtime.block_on(project.find_files(query, rescan))));
    let [listing] = bench.medians(3, || [find("", true)]);
    let slowest = bench.medians(9, || QUERIES.map(|query| find(query, false))).into_iter().fold(0.0, f64::max);
    vec![
        Row::new(format!("@ in {files} files, slowest of five queries"), slowest, "ms").under(30.0),
        Row::new(format!("Listing {files} files for @, in the background"), listing, "ms"),
    ]
}
