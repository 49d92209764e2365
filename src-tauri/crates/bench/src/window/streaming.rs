//! The page under a stream of text.

use std::ops::Range;
use std::time::Duration;

use serde_json::{Value, json};
use tercet_protocol::now;
use tercet_testkit::window::App;

use super::processes::Processes;
use super::scripted::{self, gate, open_gate, play};
use super::stored::{answer, store_threads};
use super::{open, probe};
use crate::measure::{Bench, settle};
use crate::row::Row;

/// Starts a run, and returns once its agents have started and wait at the gate called `name`.
fn start_held(app: &App, agents: usize, name: &str, steps: impl IntoIterator<Item = Value>) {
    let world = app.desktop().world();
    let ready = json!({ "say": "Ready.\n\n" });
    let steps: Vec<_> = [ready, gate(world, name)].into_iter().chain(steps).collect();
    let script = format!(
        "const {{ runId }} = await send({});
         window.replies = () => all(`[data-row^='${{runId}}/'] .markdown`);
         window.isOver = () => hasFinished(runId);
         await framesUntil(() => replies().length === {agents});",
        json!(scripted::ask(agents, &steps))
    );
    probe::<()>(app, &script);
    settle(world);
}

fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) * percent / 100]
}

/// An agent says the time, 200 times a second. Each word counts until the end of the first frame that holds it.
pub fn painted_text(bench: &Bench) -> Vec<Row> {
    let (world, words) = (scripted::world(), bench.size(600));
    store_threads(&world, [10]);
    let pieces: Vec<_> = (1..=words).map(|word| if word % 25 == 0 { "{now}.\n\n" } else { "{now} " }).collect();
    let (app, mut round) = (open(bench, &world), 0);
    let [p99, frame] = bench.medians(3, || {
        round += 1;
        let name = format!("round{round}");
        start_held(&app, 1, &name, [play(&world, "words", &pieces, 200)]);
        let frame = probe(&app, "return frameTime(30)");
        probe::<()>(
            &app,
            "const [reply] = replies(), frames = [];
             window.delays = framesUntil(isOver, () => {
               const { length } = reply.textContent;
               drawn().then(() => frames.push({ length, at: Date.now() }));
             }).then(drawn).then(() => [...reply.textContent.matchAll(/\\d{13}/g)].map((word) =>
               frames.find(({ length }) => length > word.index).at - Number(word[0])));",
        );
        open_gate(&world, &name);
        let delays: Vec<f64> = app.script("return delays");
        assert_eq!(delays.len(), words);
        [percentile(delays, 99), frame]
    });
    vec![Row::new("Event to painted text, p99", p99, "ms").beside("one frame", frame).under(35.0)]
}

/// Four agents say 5,000 numbered words a second each, into a long thread, while keys arrive through the X server.
pub fn flood(bench: &Bench) -> Vec<Row> {
    const KEYS: usize = 25;
    let (world, words) = (scripted::world(), bench.size(15_000));
    store_threads(&world, [bench.size(10_000)]);
    let word = |number| format!("w{number}{}", if number % 60 == 59 { ".\n\n" } else { " " });
    let pieces: Vec<_> = (0..words).map(word).collect();
    let (app, mut round, mut lost) = (open(bench, &world), 0, 0);
    app.desktop().focus(Some("project"));
    let [frame, at_rest, key, key_at_rest] = bench.medians(3, || {
        round += 1;
        let name = format!("round{round}");
        start_held(&app, 4, &name, [play(&world, "words", &pieces, 5_000)]);
        let (at_rest, key_at_rest) = (probe(&app, "return frameTime(30)"), key_to_paint(&app, KEYS / 2));
        probe::<()>(
            &app,
            "window.meanFrame = framesUntil(() => replies()[0].textContent.includes('w0')).then(async () => {
               const start = performance.now(), frames = await framesUntil(isOver);
               return (performance.now() - start) / frames;
             });",
        );
        open_gate(&world, &name);
        let key = key_to_paint(&app, KEYS);
        let frame = app.script("return meanFrame");
        let shown: Vec<Vec<usize>> =
            app.script("return replies().map((reply) => reply.textContent.match(/(?<=w)\\d+/g).map(Number))");
        lost += 4 * words
            - shown.iter().flat_map(|reply| reply.iter().zip(0..)).filter(|&(&word, place)| word == place).count();
        [frame, at_rest, key, key_at_rest]
    });
    let name = |what| format!("Four agents, 20000 events a second: {what}");
    vec![
        Row::new(name("a frame"), frame, "ms").beside("at rest", at_rest).under(20.0),
        Row::new(name("key to paint, p90"), key, "ms").beside("at rest", key_at_rest).under(50.0),
        Row::new(name("lost or out of order"), lost as f64, "events").under(1.0),
    ]
}

/// Types ten keys a second into the composer, and returns the time that nine in ten of them stay under.
fn key_to_paint(app: &App, keys: usize) -> f64 {
    probe::<()>(
        app,
        "const field = one('textarea');
         field.focus();
         window.keysDrawn = [];
         field.oninput = () => nextFrame().then(drawn).then(() => keysDrawn.push(Date.now()));",
    );
    let press = |_| {
        std::thread::sleep(Duration::from_millis(100));
        let at = now();
        app.desktop().press_in("project", &['a'.into()]);
        at
    };
    let pressed: Vec<u64> = (0..keys).map(press).collect();
    let drawn: Vec<u64> =
        probe(app, &format!("await framesUntil(() => keysDrawn.length === {keys}); return keysDrawn"));
    percentile(drawn.iter().zip(pressed).map(|(drawn, pressed)| (drawn - pressed) as f64).collect(), 90)
}

/// What a reply begins with, and its nth stretch.
type Shape = (&'static str, &'static str, fn(usize) -> String);

const SHAPES: [Shape; 4] = [
    ("mixed", "", |number| answer(number) + "\n\n"),
    ("one code block", "```rust\n", |line| format!("    let value_{line} = storage.read({line}, \"line\")?;\n")),
    ("one list", "", |item| format!("- Item {item} has **a mark**, `some code` and a few words\n")),
    ("one table", "| Step | Name | Note |\n|--:|---|---|\n", |row| {
        format!("| {row} | `name_{row}` | a few words on it, and **a mark** |\n")
    }),
];

/// The processor time of a frame in a reply's last 10 kB, beside that in its first. What lies between streams faster.
pub fn long_reply(bench: &Bench) -> Vec<Row> {
    const END: usize = 10_000;
    let bytes = bench.size(1_000_000) + 2 * END;
    let measure = |(_, start, stretch): Shape| {
        let world = scripted::world();
        store_threads(&world, [10]);
        let app = open(bench, &world);
        let text: String = start
            .chars()
            .chain((0..).flat_map(|number| stretch(number).into_bytes()).map(char::from))
            .take(bytes)
            .collect();
        let stage = |name, range: Range<usize>, size, per_second| {
            let pieces: Vec<_> = text.as_bytes()[range].chunks(size).map(String::from_utf8_lossy).collect();
            play(&world, name, &pieces, per_second)
        };
        start_held(&app, 1, "warm-up", [stage("warm-up", 0..END, 100, 60)]);
        frame_cost(&app, "warm-up");
        let steps = [
            stage("first", 0..END, 200, 25),
            gate(&world, "middle"),
            stage("middle", END..bytes - END, 4_000, 100),
            gate(&world, "last"),
            stage("last", bytes - END..bytes, 200, 25),
            gate(&world, "never"),
        ];
        start_held(&app, 1, "first", steps);
        let [first, _, last] = ["first", "middle", "last"].map(|gate| frame_cost(&app, gate));
        [first, last]
    };
    let row = |shape: Shape| {
        let [first, last] = bench.medians(3, || measure(shape));
        let name = format!("A frame at the end of a {} kB reply, {}", (bytes - 2 * END) / 1000, shape.0);
        Row::new(name, last, "ms").beside("its first 10 kB", first).at_most_times(1.2)
    };
    SHAPES.map(row).into()
}

/// The processor time from opening a gate until all is at rest, over the frames in which the reply changed.
fn frame_cost(app: &App, gate: &str) -> f64 {
    probe::<()>(app, "window.changes = countFramesThatChange(replies()[0])");
    let world = app.desktop().world();
    let processes = Processes::of_app(world);
    let before = processes.cpu_ms();
    open_gate(world, gate);
    settle(world);
    (processes.cpu_ms() - before) / app.script::<f64>("return changes()")
}
