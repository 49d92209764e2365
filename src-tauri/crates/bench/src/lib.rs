//! Measures Tercet beside its baselines, on the real CLIs and an instant scripted model.
//!
//! To add a row, return one more `Row` from a group, or add a group to `GROUPS`.
#![cfg(target_os = "linux")]

mod agents;
mod bare;
mod checkpoint;
mod delegate;
mod find_file;
mod first_text;
mod hosted;
mod measure;
mod overhead;
mod package;
mod replay;
mod row;
mod scale;
mod search;
mod sessions;
mod window;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use tercet_protocol::Mode;

use crate::measure::Bench;
use crate::row::Row;

type Group = fn(&Bench) -> Vec<Row>;

const GROUPS: &[(&str, Group)] = &[
    ("first-text", first_text::warm),
    ("one-shot", first_text::one_shot),
    ("launch", window::launch::launch),
    ("stop-shown", window::page::stop_shown),
    ("open-thread", window::page::open_thread),
    ("painted-text", window::streaming::painted_text),
    ("flood", window::streaming::flood),
    ("long-reply", window::streaming::long_reply),
    ("window-memory", window::page::memory_after_turns),
    ("window-features", window::features::features),
    ("stop-tree", agents::stop_tree),
    ("availability", agents::availability),
    ("checkpoint", checkpoint::checkpoint),
    ("diff", window::diff::large_diff),
    ("find-file", find_file::find_file),
    ("search", search::search),
    ("review", agents::review_round),
    ("delegate", delegate::job_start),
    ("follow-up", first_text::follow_up),
    ("growth", overhead::growth),
    ("json-stream", overhead::stream),
    ("engine-memory", overhead::memory),
    ("scale", scale::scale),
    ("package", package::size),
];

#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Arguments {
    /// Print the rows as JSON
    #[arg(long)]
    json: bool,
    /// One round on tiny inputs, to check that the rows work
    #[arg(long)]
    quick: bool,
    /// Run only the groups whose name holds this
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// Be the process whose memory is measured
    #[arg(long, hide = true)]
    take_turns: Option<usize>,
    #[arg(long, hide = true)]
    fix: bool,
}

pub fn run() -> ExitCode {
    let Arguments { json, quick, filter, take_turns, fix } = Arguments::parse();
    if let Some(turns) = take_turns {
        overhead::take_turns(turns, if fix { Mode::Fix } else { Mode::Ask });
        return ExitCode::SUCCESS;
    }
    let groups: Vec<_> = GROUPS.iter().filter(|(name, _)| name.contains(&filter)).collect();
    if groups.is_empty() {
        let names: Vec<_> = GROUPS.iter().map(|(name, _)| *name).collect();
        eprintln!("No group matches \"{filter}\". The groups are {}.", names.join(", "));
        return ExitCode::from(2);
    }
    let (mut rows, mut status) = (Vec::new(), ExitCode::SUCCESS);
    for (name, group) in groups {
        let start = Instant::now();
        // The panic has said what went wrong, and the other groups' figures are still worth having.
        match std::panic::catch_unwind(|| group(&Bench { quick })) {
            Ok(more) => {
                eprintln!("Measured {name} in {:.0?}", start.elapsed());
                rows.extend(more);
            }
            Err(_) => {
                eprintln!("Could not measure {name}");
                status = ExitCode::FAILURE;
            }
        }
    }
    println!("{}", if json { serde_json::to_string_pretty(&rows).unwrap() } else { row::table(&rows) });
    status
}
