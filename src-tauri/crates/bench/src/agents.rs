//! Stopping agents, finding them, and running several at once.

use std::time::Duration;

use tercet_protocol::{ApprovalLevel, Mode, Outcome, ReviewVerdict, RunOptions};
use tercet_testkit::{Cli, Step, When, World};

use crate::hosted::{Hosted, options};
use crate::measure::{Bench, time};
use crate::row::Row;

/// From Stop until a running command and its `setsid` child are both gone.
pub fn stop_tree(bench: &Bench) -> Vec<Row> {
    let row = |cli| {
        let world = World::offering(&[cli]).with_dirty_project();
        let marker = world.script("sleep", [Step::shell("setsid sleep 601 & sleep 602")]);
        let hosted = Hosted::open(&world);
        let mut options = RunOptions { approve: Some(ApprovalLevel::All), ..options(Mode::Fix, &[cli], &marker) };
        let [gone] = bench.medians(3, || {
            let thread = hosted.send(options.clone());
            world.wait_for_process("sleep 601");
            world.wait_for_process("sleep 602");
            let gone = time(|| {
                hosted.project.cancel_run(&thread);
                world.wait_until_gone("sleep 60");
            });
            assert_eq!(hosted.finish().1.outcome, Outcome::Cancelled);
            options.thread_id = Some(thread);
            [gone]
        });
        Row::new(format!("Stop to process tree gone, {cli}"), gone, "ms").under(2000.0)
    };
    Cli::ALL.map(row).into()
}

pub fn availability(bench: &Bench) -> Vec<Row> {
    let world = World::new();
    let hosted = Hosted::open(&world);
    hosted.runtime.block_on(hosted.engine.refresh_agents(false, || {})).unwrap();
    let [check] = bench.medians(1001, || {
        [time(|| {
            let known = hosted.engine.agents().unwrap().into_iter().filter(|agent| agent.version.is_some());
            assert_eq!(known.count(), Cli::ALL.len());
        })]
    });
    vec![Row::new("Cached availability check, all agents", check, "ms").under(1.0)]
}

/// Warm reviewers whose models take 1, 2 and 3 seconds, beside a review by the last one alone.
pub fn review_round(bench: &Bench) -> Vec<Row> {
    const REVIEWERS: [Cli; 3] = [Cli::Claude, Cli::Codex, Cli::Gemini];
    let world = World::offering(&REVIEWERS).with_dirty_project();
    for (cli, seconds) in REVIEWERS.into_iter().zip(1..) {
        let clean = Step::text("Nothing to report.\n```json\n{\"findings\":[]}\n```");
        world.script_when(When::cli(cli), [Step::delay(Duration::from_secs(seconds)), clean]);
    }
    let review = |reviewers: &[Cli]| {
        let (hosted, options) = (Hosted::open(&world), options(Mode::Review, reviewers, ""));
        hosted.warm(&options);
        time(|| {
            hosted.send(options);
            let (_, result) = hosted.finish();
            assert_eq!(result.review, Some(ReviewVerdict::Clean), "{result:?}");
        })
    };
    let [three, slowest] = bench.medians(3, || [review(&REVIEWERS), review(&REVIEWERS[2..])]);
    vec![Row::new("Review round, three reviewers", three, "ms").beside("the slowest alone", slowest).at_most_times(1.1)]
}
