use rustix::process::Signal;
use tercet_protocol::{Outcome, ThreadState, ThreadSummary};
use tercet_testkit::{Gate, Step, World};

use crate::shell::{Running, TERCET, on_terminal, start, tercet, world};

/// A fix that has written a file and now runs a command that detaches a child.
fn busy_fix(world: &World) -> Running {
    let steps =
        [Step::write("half.txt", "half\n"), Step::text("Halfway."), Step::shell("setsid sleep 987 & sleep 986")];
    let running = start(world, &["fix", "--json", "--approve", "all", &world.script("slow", steps)]);
    world.wait_for_process("sleep 987");
    running
}

#[test]
fn a_signal_stops_the_run_and_keeps_its_text_and_diff() {
    for signal in [Signal::INT, Signal::TERM] {
        let world = world();
        let running = busy_fix(&world);
        running.signal(signal);

        let result = running.end().exits(130).result();

        assert_eq!(world.processes(), []);
        assert_eq!((result.outcome, result.text.as_str()), (Outcome::Cancelled, "Halfway."));
        assert_eq!(result.changed_files[0].path, "half.txt");
    }
}

#[test]
fn ctrl_c_closes_an_open_approval() {
    let world = world();
    let mut running = on_terminal(&world, &["fix", &world.script("run", [Step::shell("touch ran")])]);
    running.expect("Allow?").press("\x03").expect("Stopped after");
    running.end().exits(130);

    assert!(!world.exists("ran"));
    tercet(&world, &["fix", "--resume", "Never mind."]).exits(0);
}

#[test]
fn after_a_crash_the_thread_continues_and_its_changes_can_be_undone() {
    let world = world();
    let mut running = busy_fix(&world);
    running.expect("Halfway.");
    let state = || tercet(&world, &["threads", "--json"]).json::<Vec<ThreadSummary>>()[0].state;
    assert_eq!(state(), ThreadState::WorkingElsewhere);
    tercet(&world, &["ask", "--resume", "Meanwhile."]).exits(1);

    running.signal(Signal::KILL);
    running.end();
    world.wait_until_gone("");

    tercet(&world, &["diff"]).exits(0).prints("+half");
    assert_eq!(state(), ThreadState::Idle);
    tercet(&world, &["ask", "--resume", "Where were we?"]).exits(0);
    assert!(world.last_request().mentions("[script:slow]"));
    tercet(&world, &["undo", "--yes"]).exits(0).prints("may be yours");
    assert!(!world.exists("half.txt"));
}

#[test]
fn a_second_writer_waits_and_says_why() {
    let (world, gate) = (world(), Gate::new());
    let first = start(&world, &["fix", &world.script("first", [Step::gate(&gate), Step::write("first.txt", "1")])]);
    gate.wait_reached();
    let mut second = start(&world, &["fix", "--json", &world.script("second", [Step::write("second.txt", "2")])]);
    second.expect("Waiting, because");
    tercet(&world, &["fix", "--timeout", "1", "Too late."]).exits(1).tells("limit of 1 s");
    gate.open();

    first.end().exits(0);
    let changed = second.end().exits(0).result().changed_files;
    assert_eq!(changed.iter().map(|file| &file.path).collect::<Vec<_>>(), ["second.txt"]);
}

#[test]
fn under_nohup_a_closed_terminal_stops_nothing() {
    let (world, gate) = (world(), Gate::new());
    let mut nohup = world.command("nohup");
    nohup.args([TERCET, "ask", &world.script("slow", [Step::gate(&gate), Step::text("Still here.")])]);
    let running = Running::new(nohup);
    gate.wait_reached();
    running.signal(Signal::HUP);
    gate.open();
    running.end().exits(0).prints("Still here.");
}
