//! The window's other features, in a project of the usual size and in one of ten times that.

use serde_json::json;
use tercet_protocol::{Mode, RunOptions};
use tercet_testkit::window::App;
use tercet_testkit::{Cli, Step, When, World};

use super::stored::store_threads;
use super::{open, probe};
use crate::hosted::{Hosted, options};
use crate::measure::Bench;
use crate::row::Row;

/// Scripts for the page: what leads up to the feature, the act that is timed, and what holds once it is shown.
struct Feature {
    name: &'static str,
    prepare: &'static str,
    act: &'static str,
    shown: &'static str,
}

const fn feature(name: &'static str, [prepare, act, shown]: [&'static str; 3]) -> Feature {
    Feature { name, prepare, act, shown }
}

#[rustfmt::skip]
const FEATURES: [Feature; 11] = [
    feature("open the palette", ["", "shortcut('k')", "one('dialog [role=option]')"]),
    feature("type in the palette", ["shortcut('k')", "type(one('dialog input'), 'topic')", "one('dialog [role=option]').textContent.includes('Topic')"]),
    feature("open Settings", ["", "shortcut(',')", "one('dialog input')"]),
    feature("search", ["shortcut('F')", "type(one('dialog input'), 'storage')", "one('dialog mark')"]),
    feature("@", ["", "type(one('textarea'), '@part7')", "one('#suggestions')"]),
    feature("export", ["shortcut('k'); await frameTime(3); type(one('dialog input'), 'export thread')", "one('dialog [role=option]').click()", "one('dialog pre')"]),
    feature("usage", ["", "shortcut('u')", "one('dialog .report > :is(dl, p)')"]),
    feature("jump in the thread list", ["one('nav').scrollTop = 0", "one('nav').scrollTop = 1e6", "all('[data-testid=thread]').some((row) => row.title.startsWith('Topic 0199') || row.title.startsWith('Topic 1999'))"]),
    feature("open the findings", ["one('#changes-tab').click()", "one('#findings-tab').click()", "one('[data-finding]')"]),
    feature("find in a thread just opened", ["shortcut('n'); await frameTime(3); one('[data-testid=thread]').click(); await frameTime(20)", "shortcut('f'); await framesUntil(() => one('search input')); type(one('search input'), 'step 2 fail')", "one('search [role=status]')?.textContent === '1 of 1'"]),
    feature("find again", ["shortcut('f')", "type(one('search input'), 'step 4 fail')", "[...(CSS.highlights.get('current') ?? [])].join() === 'step 4 fail'"]),
];

pub fn features(bench: &Bench) -> Vec<Row> {
    let [usual, large] = [1, 10].map(|scale| time_all(bench, scale));
    let row = |(feature, (large, usual)): (&Feature, _)| {
        let row = Row::new(format!("Window, ten times the usual size: {}", feature.name), large, "ms");
        row.beside("the usual size", usual).at_most_times(10.0)
    };
    FEATURES.iter().zip(large.into_iter().zip(usual)).map(row).collect()
}

/// The usual project has 200 threads and 5,000 files. Its newest thread has 500 messages and a review with 30 findings.
fn time_all(bench: &Bench, scale: usize) -> [f64; FEATURES.len()] {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    for file in 0..bench.size(5_000) * scale {
        world.write(format!("src/area{}/part{file}.rs", file / 100), "");
    }
    world.commit_all("Add the sources");
    world.write("src/new.rs", "let value = 1;\n".repeat(5_000));
    store_threads(&world, std::iter::once(bench.size(500) * scale).chain(std::iter::repeat_n(2, 200 * scale - 1)));

    let finding = |number: usize| {
        let (title, reason) =
            (format!("Fault{number} in value{number}"), format!("Reason{number} holds for case{number}."));
        json!({ "file": "src/new.rs", "line": number * 15 + 1, "severity": "medium", "title": title, "reason": reason })
    };
    let report = json!({ "findings": (0..30 * scale).map(finding).collect::<Vec<_>>() });
    let reply = Step::text(format!("```json\n{report}\n```"));
    world.script_when(When::cli(Cli::Claude), [reply]);
    let hosted = Hosted::open(&world);
    let thread_id = Some(hosted.project.find_thread(None).unwrap().id);
    hosted.send(RunOptions { thread_id, ..options(Mode::Review, &[Cli::Claude], "") });
    hosted.finish();
    drop(hosted);

    let app = open(bench, &world);
    bench.medians(3, || FEATURES.each_ref().map(|feature| time(&app, feature)))
}

fn time(app: &App, Feature { prepare, act, shown, .. }: &Feature) -> f64 {
    let script = format!(
        "{prepare};
         await frameTime(6);
         const taken = await time(async () => {{ {act} }}, () => {shown});
         one('dialog [aria-label=Close]')?.click();
         one('[aria-label=\"Close find\"]')?.click();
         await frameTime(2);
         one('textarea').value = '';
         one('textarea').dispatchEvent(new Event('input', {{ bubbles: true }}));
         await frameTime(4);
         return taken;"
    );
    probe(app, &script)
}
