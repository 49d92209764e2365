//! What a job costs on top of a turn that the user starts.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::json;
use tercet_protocol::Mode;
use tercet_testkit::{Cli, Gate, Step, World};

use crate::hosted::{Hosted, options};
use crate::measure::{Bench, ms, settle};
use crate::row::Row;

/// Until the worker's model is asked: from the user's message, or from the reply in which the manager's model calls the
/// tool. Both start a new agent.
pub fn job_start(bench: &Bench) -> Vec<Row> {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let asked = Arc::new(Mutex::new(Instant::now()));
    let noted = asked.clone();
    let note = Step::text_from(move |_| {
        *noted.lock().unwrap() = Instant::now();
        "Here.".into()
    });
    let task = world.script("task", [note]);
    let since = |start: Instant, hosted: &Hosted| {
        let result = hosted.finish().1;
        assert!(result.text.contains("Here."), "{result:?}");
        ms(*asked.lock().unwrap() - start)
    };
    let mut round = 0;
    let [job, direct] = bench.medians(9, || {
        let (hosted, gate) = (Hosted::open(&world), Gate::new());
        let call = Step::mcp("tercet", "delegate", json!({ "agent": "claude", "task": task, "mode": "ask" }));
        let relay = Step::text_from(|request| request.results().concat());
        round += 1;
        let manager = world.script(&format!("manager {round}"), [Step::gate(&gate), call, relay]);
        hosted.send(options(Mode::Delegate, &[Cli::Claude], &manager));
        gate.wait_reached();
        settle(&world);
        let start = Instant::now();
        gate.open();
        let job = since(start, &hosted);

        settle(&world);
        let start = Instant::now();
        hosted.send(options(Mode::Ask, &[Cli::Claude], &task));
        [job, since(start, &hosted)]
    });
    vec![
        Row::new("Delegated job, call to model request", job, "ms").beside("a direct turn", direct),
        Row::new("Delegated job, time over a direct turn", job - direct, "ms").under(50.0),
    ]
}
