use std::fs;

use tercet_engine::changes::Undo;
use tercet_protocol::FailureCode;

use crate::rig::*;

const REWRITE: &str = "head -c 1200K /dev/urandom > data";

/// Random bytes do not compress, so the store holds them as they are.
fn store_holds(rig: &Rig, bytes: &[u8]) -> bool {
    let files = fs::read_dir(rig.data_dir()).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
    files.into_iter().any(|file| file.windows(32).any(|window| window == &bytes[100..132]))
}

#[test]
fn the_oldest_turns_give_way_to_the_budget_but_not_the_latest_or_a_pending_redo() {
    let rig = Rig::new(REWRITE);
    rig.tree.set_budget_mb(Some(8));
    let undone = rig.turn("head -c 100K /dev/urandom > precious");
    let precious = fs::read(rig.project().join("precious")).unwrap();
    rig.undo(turns(&[&undone]));
    let mut all = Vec::new();
    for _ in 0..10 {
        all.push((rig.state(), rig.turn(REWRITE)));
        assert!(rig.tree.checkpoint().unwrap().store_bytes <= 8 << 20);
    }
    rig.undo(Undo::Redo);
    assert_eq!(fs::read(rig.project().join("precious")).unwrap(), precious);
    rig.sh("rm precious");

    let oldest = &all[0].1;
    assert_eq!(rig.tree.preview_undo(&turns(&[oldest])).unwrap_err().code, FailureCode::Checkpoint);
    assert_eq!(paths(&rig.summary(&oldest.scope)), ["data"]);
    assert!(rig.summary(&thread()).unrestorable[0].contains("size budget"));
    rig.undo(turns(&[&all[8].1, &all[9].1]));
    assert!(rig.state() == all[8].0);
}

#[test]
fn the_latest_turn_stays_even_over_the_budget() {
    let rig = Rig::new(REWRITE);
    rig.tree.set_budget_mb(Some(1));
    rig.tree.check_consent(true).unwrap();
    let (before, turn) = (rig.state(), rig.turn(REWRITE));
    rig.sh("echo mine > mine");
    rig.tree.checkpoint().unwrap();
    rig.sh("rm mine");
    rig.undo(turns(&[&turn]));
    assert!(rig.state() == before);
}

#[test]
fn forgetting_a_thread_or_a_project_purges_its_bytes() {
    let rig = Rig::new("head -c 2K /dev/urandom > shared");
    let shared = fs::read(rig.project().join("shared")).unwrap();
    let other = rig.turn_of("other", || drop(rig.sh("rm shared")));
    rig.turn("head -c 2K /dev/urandom > secret");
    let secret = fs::read(rig.project().join("secret")).unwrap();
    rig.sh("rm secret");
    assert!(store_holds(&rig, &secret));

    rig.tree.forget_thread(THREAD).unwrap();
    assert!(!store_holds(&rig, &secret));
    assert_eq!(rig.tree.changes(THREAD, &thread()).unwrap().turns, []);
    rig.undo(turns(&[&other]));
    assert_eq!(fs::read(rig.project().join("shared")).unwrap(), shared);

    rig.tree.forget_all().unwrap();
    assert!(!store_holds(&rig, &shared));
    assert_eq!(paths(&rig.turn("rm shared").summary), ["shared"]);
}
