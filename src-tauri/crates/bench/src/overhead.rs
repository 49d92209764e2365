//! What Tercet itself spends on a turn, with an agent that takes no time.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use tercet_protocol::{Mode, RunOptions};
use tercet_testkit::Cli;

use crate::first_text::{PROMPT, cli_agents, pause};
use crate::hosted::{Hosted, options};
use crate::measure::{Bench, succeed, time};
use crate::replay::{OPENING, Recording, set_work};
use crate::row::Row;
use crate::sessions::{session_id, write_session};

/// Through a pipe, whose reader throws the output away.
pub fn stream(bench: &Bench) -> Vec<Row> {
    let times = bench.size(1000);
    let world = Recording::new().world(times);
    let turn = world.read(world.program(Cli::Claude).with_extension("turn"));
    let print = |command: &mut Command| {
        let mut output = Vec::new();
        let time = time(|| output = succeed(command.stderr(Stdio::null())).stdout);
        assert!(String::from_utf8(output).unwrap().matches(OPENING).count() >= times);
        time
    };
    let [tercet, baseline] = bench.medians(5, || {
        [
            print(world.command(bench.program("tercet")).args(["--json", "ask", "-a", "claude", PROMPT])),
            print(&mut cli_agents(bench, &world, Cli::Claude)),
        ]
    });
    let name = format!("Parse, store and print {} lines, {} MB", turn.lines().count(), turn.len() / 1_000_000);
    vec![Row::new(name, tercet, "ms").beside("cli-agents", baseline).at_most_times(1.0)]
}

/// Follow-ups in a large project, and in a long thread among many sessions, beside those in small ones.
pub fn growth(bench: &Bench) -> Vec<Row> {
    let (recording, files, messages) = (Recording::new(), bench.size(50_000), bench.size(10_000));
    let worlds = [(10, 10, 1), (files, 10, 1), (10, messages, bench.size(5_000))].map(|(files, messages, sessions)| {
        let world = recording.world(1);
        (0..files).for_each(|file| world.write(format!("src/{}/{}/file{file}.rs", file / 500, file / 20), ""));
        world.write(".gitignore", "target\n");
        world.write("target/built", "");
        world.commit_all("Add the sources");
        let texts = |count| (0..count).map(|number| format!("Message {number}. ").repeat(40));
        (1..sessions).for_each(|number| drop(write_session(&world, number, texts(2))));
        let transcript = File::options().append(true).open(write_session(&world, 0, texts(messages))).unwrap();
        (world, transcript)
    });
    let threads = worlds.each_ref().map(|(world, transcript)| {
        let hosted = Hosted::open(world);
        let thread_id = hosted.runtime.block_on(hosted.project.import(&[session_id(0)])).unwrap().remove(0).thread_id;
        (hosted, RunOptions { thread_id, ..options(Mode::Ask, &[Cli::Claude], PROMPT) }, transcript)
    });
    let [small, large, long] = bench.medians(9, || {
        threads.each_ref().map(|(hosted, options, transcript)| {
            pause();
            // As Claude Code does once a turn is over.
            writeln!(&**transcript, r#"{{"type":"cost-state"}}"#).unwrap();
            hosted.until_text(options.clone()).0
        })
    });
    let row = |name: String, value, baseline| Row::new(name, value, "ms").beside(baseline, small).at_most_more(5.0);
    vec![
        row(format!("First text, replayed, in {files} files"), large, "in 10"),
        row(format!("First text, replayed, after {messages} messages"), long, "after 10"),
    ]
}

pub fn memory(bench: &Bench) -> Vec<Row> {
    let turns = bench.size(1000);
    let row = |(mode, flag): (&str, &[&str])| {
        // A process of its own: in this one, memory that earlier groups have freed would hide any growth.
        let mut host = Command::new(bench.program("tercet-bench"));
        let report = succeed(host.args(["--take-turns", &turns.to_string()]).args(flag)).stdout;
        let [early, late]: [f64; 2] = serde_json::from_slice(&report).unwrap();
        Row::new(format!("Engine's memory after {turns} {mode} turns"), late, "MiB")
            .beside("after 10", early)
            .at_most_times(1.2)
    };
    [("Ask", &[][..]), ("Fix", &["--fix"])].map(row).into()
}

/// Prints this process's resident memory after 10 turns of one thread, and after all of them.
pub fn take_turns(turns: usize, mode: Mode) {
    let world = Recording::new().world(1).with_dirty_project();
    if mode == Mode::Fix {
        set_work(&world, r#"echo "$id" > src/greeting.txt"#);
    }
    let (hosted, mut options) = (Hosted::open(&world), options(mode, &[Cli::Claude], PROMPT));
    let resident = [10, turns - 10].map(|count| {
        for _ in 0..count {
            options.thread_id = Some(hosted.until_text(options.clone()).1.thread_id);
        }
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let kilobytes = status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap();
        kilobytes.parse::<f64>().unwrap() / 1024.0
    });
    println!("{resident:?}");
}
