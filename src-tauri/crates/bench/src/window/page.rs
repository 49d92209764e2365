//! Stopping a run, opening a thread, and what many turns leave in memory.

use serde_json::json;
use tercet_testkit::window::{Target, key};
use tercet_testkit::{Cli, Step, World};

use super::processes::Processes;
use super::stored::{answer, last_words, store_threads, title};
use super::{open, probe, scripted, time_click};
use crate::measure::{Bench, settle};
use crate::row::Row;

/// Until the conversation says "Stopping…" or "Stopped".
pub fn stop_shown(bench: &Bench) -> Vec<Row> {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let marker = world.script("endless", [Step::text("Thinking it over."), Step::hang()]);
    let app = open(bench, &world);
    let conversation = |text| Target::named("[aria-label=Conversation] > *", text);
    let answer = conversation("Thinking it over.");
    let [shown] = bench.medians(5, || {
        app.click(Target::button("New thread"));
        app.wait_until_gone(&answer);
        app.type_in("textarea", &format!("{marker}{}", key::ENTER));
        app.wait_for(&answer);
        [time_click(&app, &Target::button("Stop"), &conversation("Stopp"))]
    });
    vec![Row::new("Stop to its sign in the window", shown, "ms").under(100.0)]
}

/// From a click in the list, on the screen for a new thread, until the end of the conversation is drawn.
pub fn open_thread(bench: &Bench) -> Vec<Row> {
    let (world, messages) = (World::offering(&[]), bench.size(10_000));
    store_threads(&world, [messages, 10]);
    let app = open(bench, &world);
    let [long, short] = bench.medians(9, || {
        [0, 1].map(|thread| {
            let (row, words) = (json!(Target::named("[data-testid=thread]", &title(thread))), last_words(thread));
            let script = format!(
                "shortcut('n'); await frameTime(20);
                 const [row] = locate({row}); return time(() => row.click(), () => endShows({words:?}))"
            );
            probe(&app, &script)
        })
    });
    let row = || Row::new(format!("Open a thread of {messages} messages"), long, "ms");
    vec![row().beside("one of 10", short).at_most_times(1.5), row().under(100.0)]
}

/// Turns of one thread that is open in the window, each drawn before the next is sent.
pub fn memory_after_turns(bench: &Bench) -> Vec<Row> {
    const BATCH: usize = 10;
    let (world, turns) = (scripted::world(), bench.size(1_000));
    store_threads(&world, [2]);
    let app = open(bench, &world);
    let memory_after = |batches: std::ops::Range<usize>| {
        for batch in batches {
            let ask = |turn| scripted::ask(1, &[json!({ "say": answer(batch * BATCH + turn) })]);
            let script = format!(
                "for (const options of {}) {{
                   const {{ runId }} = await send(options);
                   await framesUntil(() => hasFinished(runId));
                 }}",
                json!((0..BATCH).map(ask).collect::<Vec<_>>())
            );
            probe::<()>(&app, &script);
        }
        settle(&world);
        Processes::of_app(&world).pss_mib()
    };
    let [early, late] = [0..1, 1..turns / BATCH].map(memory_after);
    vec![
        Row::new(format!("The window's memory after {turns} turns"), late, "MiB")
            .beside("after 10", early)
            .at_most_times(1.2),
    ]
}
