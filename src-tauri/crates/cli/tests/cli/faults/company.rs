//! Several `tercet` processes on one data folder.

use rustix::process::Signal;
use tercet_protocol::{Outcome, ThreadState};
use tercet_testkit::{Gate, Step};

use super::{assert_stores_are_sound, messages, threads};
use crate::shell::{start, tercet, world};

#[test]
fn first_starts_at_the_same_moment_share_one_project_and_cross_no_events() {
    let (world, gate) = (world(), Gate::new());
    let names = ["apples", "pears", "plums"];
    let running = names.map(|name| {
        let words = (0..200).map(|number| Step::text(format!("{name}{number} ")));
        start(&world, &["ask", &world.script(name, [Step::gate(&gate)].into_iter().chain(words))])
    });
    gate.wait_reached_by(names.len());
    gate.open();
    running.into_iter().for_each(|running| drop(running.end().exits(0)));

    assert_stores_are_sound(&world);
    let threads = threads(&world);
    for name in names {
        let thread = threads.iter().find(|thread| thread.title.contains(name)).unwrap();
        let text: String = (0..200).map(|number| format!("{name}{number} ")).collect();
        tercet(&world, &["export", &thread.id]).exits(0).prints(text.trim_end());
    }
}

#[test]
fn a_writer_that_waits_takes_over_from_one_that_is_killed() {
    let (world, gate) = (world(), Gate::new());
    let first = start(&world, &["fix", &world.script("first", [Step::write("first.txt", "1"), Step::gate(&gate)])]);
    gate.wait_reached();
    let mut second = start(&world, &["fix", "--json", &world.script("second", [Step::write("second.txt", "2")])]);
    second.expect("Waiting, because");
    tercet(&world, &["undo", "--yes"]).exits(1);
    first.signal(Signal::KILL);
    first.end();
    second.end().exits(0);
    world.wait_until_gone("");

    for (name, outcome) in [("first", Outcome::Failed), ("second", Outcome::Finished)] {
        let thread = threads(&world).into_iter().find(|thread| thread.title.contains(name)).unwrap();
        let turn = messages(&world, &thread).remove(0).turns.remove(0);
        let changed: Vec<_> = turn.changed_files.into_iter().map(|file| file.path).collect();
        assert_eq!(
            (thread.state, turn.outcome, changed),
            (ThreadState::Idle, Some(outcome), vec![format!("{name}.txt")])
        );
    }
}
