//! Launch time and idle cost, seen from outside, so that Tercet and its baselines are measured alike.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use tercet_testkit::window::Desktop;
use tercet_testkit::{Cli, DEADLINE, Process, World, wait_until};

use super::desktop;
use super::processes::Processes;
use super::stored::store_threads;
use crate::measure::{Bench, ms, settle};
use crate::row::Row;

const BARE: &str = "examples/bare-window";
const SCAN_STEP: usize = 16;
const SCAN_INTERVAL: Duration = Duration::from_millis(10);
/// A change this small is a blinking caret.
const CARET_PIXELS: usize = 6;
/// How long a picture must stay before it counts as the final one.
const STILL: Duration = Duration::from_millis(1500);
const PATIENCE: Duration = Duration::from_millis(100);
/// WebKit tidies its memory once in this time.
const REST: Duration = Duration::from_secs(30);

pub fn launch(bench: &Bench) -> Vec<Row> {
    let (world, threads) = (World::new().with_dirty_project(), bench.size(1_000));
    store_threads(&world, std::iter::repeat_n(10, threads));
    let desktop = desktop(&world);
    let window = |program: &str, variable: Option<(&str, &str)>| {
        spawn(desktop.command(bench.program(program)).arg(world.project()).envs(variable))
    };
    let [start, memory, bare_start, bare_memory, plain_start, plain_memory] = bench.medians(5, || {
        let programs = [("tercet-desktop", None), (BARE, None), (BARE, Some(("WEBKIT_DISABLE_DMABUF_RENDERER", "1")))];
        let figures = programs.map(|(program, variable)| measure(&desktop, || vec![window(program, variable)]));
        figures.as_flattened().try_into().unwrap()
    });
    let [peer_start, peer_memory] = bench.medians(3, || measure(&desktop, || open_peer(&desktop)));
    let (app, rest) = (window("tercet-desktop", None), REST.div_f64(if bench.quick { 30.0 } else { 1.0 }));
    wait_until("the window", || desktop.titles() == ["project"]);
    let [in_front, behind] = [Some("project"), None].map(|focused| {
        desktop.focus(focused);
        idle_cpu(&world, rest)
    });
    end(&world, vec![app]);

    let start = || Row::new(format!("Launch to the last of {threads} threads"), start, "ms");
    let memory = || Row::new("Idle memory (PSS)", memory, "MiB");
    vec![
        start().beside("bare Tauri", bare_start).at_most_times(1.6),
        start().beside("bare Tauri, not composited", plain_start),
        start().beside("OpenCode", peer_start).times_faster(5.0),
        memory().beside("bare Tauri", bare_memory).at_most_times(1.4),
        memory().beside("bare Tauri, not composited", plain_memory),
        memory().beside("OpenCode", peer_memory).times_faster(3.0),
        Row::new("Idle CPU of one core, with the caret blinking", in_front, "%").under(1.0),
        Row::new("Idle CPU of one core, without the focus", behind, "%").under(1.0),
    ]
}

fn spawn(command: &mut Command) -> Child {
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// OpenCode's server, and its page for a new session in the project, in a browser window of Tercet's size.
fn open_peer(desktop: &Desktop) -> Vec<Child> {
    let world = desktop.world();
    let address = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).unwrap();
    let serve = ["serve", "--pure", "--hostname=127.0.0.1", &format!("--port={}", address.port())];
    let (server, start) = (spawn(world.command(world.program(Cli::OpenCode)).args(serve)), Instant::now());
    // It listens before it is ready, and a request that comes that early can stay unanswered.
    let ask = || ureq::get(format!("http://{address}/")).config().timeout_global(Some(PATIENCE)).build().call();
    while ask().is_err() {
        assert!(start.elapsed() < DEADLINE, "OpenCode never answered");
        std::thread::sleep(SCAN_INTERVAL);
    }
    let folder = BASE64_URL_SAFE_NO_PAD.encode(world.project().as_os_str().as_encoded_bytes());
    let page = format!("--app=http://{address}/{folder}/session");
    // Chromium's own sandbox refuses to run as root, which the isolation makes of every user.
    let flags = ["--no-sandbox", "--test-type", "--no-first-run", "--password-store=basic", "--window-size=1440,860"];
    vec![server, spawn(desktop.command("chromium").args(flags).arg(page))]
}

/// The time until the screen shows nine tenths of the edges that it ends up with, and the memory once idle.
fn measure(desktop: &Desktop, launch: impl FnOnce() -> Vec<Child>) -> [f64; 2] {
    let mut pictures = vec![(Duration::ZERO, desktop.scan_lines(SCAN_STEP))];
    let (world, start) = (desktop.world(), Instant::now());
    let programs = launch();
    let mut finished = Vec::new();
    while finished.is_empty() {
        assert!(start.elapsed() < DEADLINE, "the screen never came to rest, in {} pictures", pictures.len());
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

    let memory = Processes::all(world).pss_mib();
    end(world, programs);
    [ms(*launch), memory]
}

/// In percent.
fn idle_cpu(world: &World, rest: Duration) -> f64 {
    std::thread::sleep(rest / 3);
    settle(world);
    let processes = Processes::of_app(world);
    let before = processes.cpu_ms();
    std::thread::sleep(rest);
    (processes.cpu_ms() - before) / ms(rest) * 100.0
}

fn end(world: &World, programs: Vec<Child>) {
    world.processes().iter().for_each(Process::kill);
    for mut program in programs {
        program.wait().unwrap();
    }
    world.wait_until_gone("");
}

/// Where a pixel differs from the next, but for the window's rim against the black desktop. An empty window has none.
fn edges(picture: &[u32]) -> Vec<(usize, [u32; 2])> {
    let pairs = picture.array_windows().copied().enumerate();
    pairs.filter(|&(_, [left, right])| left != right && left != 0 && right != 0).collect()
}
