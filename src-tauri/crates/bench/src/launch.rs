//! Launch time and idle memory, seen from outside, so that Tercet and the bare window are measured alike.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use tercet_protocol::Mode;
use tercet_testkit::window::{Desktop, Theme};
use tercet_testkit::{Cli, DEADLINE, World};

use crate::hosted::{Hosted, options};
use crate::measure::{Bench, ms, settle};
use crate::row::Row;

const SCAN_STEP: usize = 16;
const SCAN_INTERVAL: Duration = Duration::from_millis(10);
/// A change this small is a blinking caret.
const CARET_PIXELS: usize = 6;
/// How long a picture must stay before it counts as the final one.
const STILL: Duration = Duration::from_millis(1500);

pub fn launch(bench: &Bench) -> Vec<Row> {
    let world = World::new().with_dirty_project();
    {
        let hosted = Hosted::open(&world);
        hosted.runtime.block_on(hosted.engine.refresh_agents(false, || {})).unwrap();
        hosted.send(options(Mode::Ask, &[Cli::Claude], "What does this project do?"));
        assert!(hosted.finish().1.success);
    }
    let desktop = Desktop::new(&world, Theme::Light);
    let [start, memory, bare_start, bare_memory] = bench.medians(5, || {
        let [start, memory] = open(&desktop, &bench.program("tercet-desktop"));
        let [bare_start, bare_memory] = open(&desktop, &bench.program("examples/bare-window"));
        [start, memory, bare_start, bare_memory]
    });
    vec![
        Row::new("Launch to a painted project", start, "ms").beside("bare Tauri", bare_start).at_most_times(1.6),
        Row::new("Idle memory (PSS)", memory, "MiB").beside("bare Tauri", bare_memory).at_most_times(1.4),
    ]
}

/// The time until the screen shows nine tenths of the edges that it ends up with, and the memory once idle.
fn open(desktop: &Desktop, program: &Path) -> [f64; 2] {
    let (world, start) = (desktop.world(), Instant::now());
    let mut app = desktop.command(program).arg(world.project()).stderr(Stdio::null()).spawn().unwrap();
    let mut pictures = vec![(Duration::ZERO, desktop.scan_lines(SCAN_STEP))];
    let mut finished = Vec::new();
    while finished.is_empty() {
        assert!(start.elapsed() < DEADLINE, "{} never came to rest", program.display());
        std::thread::sleep(SCAN_INTERVAL);
        let (picture, (since, last)) = (desktop.scan_lines(SCAN_STEP), &pictures[pictures.len() - 1]);
        if picture.iter().zip(last).filter(|(new, old)| new != old).count() > CARET_PIXELS {
            pictures.push((start.elapsed(), picture));
        } else if start.elapsed() - *since > STILL {
            finished = edges(last);
        }
    }
    let painted = |picture: &[u32]| {
        finished.iter().filter(|&&(at, pixels)| picture[at..at + 2] == pixels).count() * 10 >= finished.len() * 9
    };
    let (launch, _) = pictures.iter().find(|(_, picture)| painted(picture)).unwrap();

    settle(world);
    let memory = pss_mib(world);
    app.kill().unwrap();
    app.wait().unwrap();
    world.wait_until_gone("");
    [ms(*launch), memory]
}

/// Where a pixel differs from the next, but for the window's rim against the black desktop. An empty window has none.
fn edges(picture: &[u32]) -> Vec<(usize, [u32; 2])> {
    let pairs = picture.array_windows().copied().enumerate();
    pairs.filter(|&(_, [left, right])| left != right && left != 0 && right != 0).collect()
}

/// Of the app and its web processes.
fn pss_mib(world: &World) -> f64 {
    let kib = |id: i32| -> Option<f64> {
        let totals = fs::read_to_string(format!("/proc/{id}/smaps_rollup")).ok()?;
        totals.lines().find_map(|line| line.strip_prefix("Pss:"))?.trim_end_matches("kB").trim().parse().ok()
    };
    world.processes().iter().filter_map(|process| kib(process.id)).sum::<f64>() / 1024.0
}
