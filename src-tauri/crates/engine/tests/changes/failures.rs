//! Crashes, full disks and damaged stores.

use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tercet_engine::changes::{Undo, Worktree};
use tercet_protocol::FailureCode;
use tercet_testkit::Mount;

use crate::rig::*;

/// `b` is large on the disk and tiny in the store, so a restore stops between `a` and `c`.
const FILES: &str = "echo a > a; yes | head -c 6M > b; echo c > c; echo d > d";
const AGENT: &str = "echo agent | tee a b c new; rm d; mkdir d; echo inner > d/inner";
const SIGXFSZ: i32 = 25;

#[test]
fn a_crash_in_the_middle_of_an_undo_loses_nothing() {
    if let Some(data_dir) = std::env::var_os("CRASHING_UNDO") {
        let tree = Worktree::new(std::env::current_dir().unwrap(), data_dir.into(), Default::default(), Arc::new(drop));
        tree.undo(&Undo::Turns { turn_ids: vec![tree.latest_turn().unwrap().unwrap().turn_id], rewound: None }, &[])
            .unwrap();
        return;
    }
    for goes_back in [true, false] {
        let rig = Rig::new(FILES);
        let (before, turn) = (rig.state(), rig.turn(AGENT));
        let after = rig.state();
        // The kernel kills this same test, run as a process of its own, when it writes past 4 MB.
        let mut child = rig.command("bash");
        child
            .args(["-c", "ulimit -c 0 -f 4096; exec \"$0\" a_crash_in_the_middle"])
            .arg(std::env::current_exe().unwrap());
        assert_eq!(child.env("CRASHING_UNDO", rig.data_dir()).output().unwrap().status.signal(), Some(SIGXFSZ));
        assert_eq!(rig.sh("cat a b c; ls -A | grep -c tercet-undo"), "a\nagent\nagent\n1\n");

        rig.tree.recover().unwrap();
        rig.undo(if goes_back { Undo::Redo } else { turns(&[&turn]) });
        assert!(rig.state() == if goes_back { after } else { before });
    }
}

#[test]
fn a_full_disk_in_the_middle_of_an_undo_loses_nothing() {
    let rig = Rig::new("");
    let disk = Mount::small_disk(rig.project());
    rig.sh(FILES);
    let (before, turn) = (rig.state(), rig.turn(AGENT));
    let after = rig.state();
    disk.fill();
    let failure = rig.tree.undo(&turns(&[&turn]), &[]).unwrap_err();
    assert!(failure.message.contains("No space left") && failure.hint.starts_with("Nothing is lost."), "{failure}");
    assert_eq!(rig.sh("cat a b c; ls -A"), "a\nagent\nagent\na\nb\nc\nfiller\n");
    disk.free();
    rig.undo(Undo::Redo);
    assert!(rig.state() == after);
    rig.undo(turns(&[&turn]));
    assert!(rig.state() == before);
}

#[test]
fn a_full_store_stops_a_turn_or_an_undo_before_any_file_is_touched() {
    let rig = Rig::new("seq 40 > a");
    let disk = Mount::small_disk(rig.data_dir());
    let turn = rig.turn("sed -i s/^5$/agent/ a");
    rig.sh("head -c 1M /dev/urandom | base64 >> a");
    disk.fill();
    let (state, lock) = (rig.state(), rig.tree.try_lock("me").unwrap().unwrap());
    let failure = rig.tree.begin_turn(lock, reference(THREAD, "next"), &AtomicBool::new(false)).err().unwrap();
    assert_eq!(failure.hint, "Free some disk space and try again.");
    assert_eq!(rig.tree.undo(&turns(&[&turn]), &[]).unwrap_err().code, FailureCode::Checkpoint);
    assert!(rig.state() == state);
    disk.free();
    rig.undo(turns(&[&turn]));
    assert_eq!(rig.sh("sed -n 5p a"), "5\n");
}

#[test]
fn a_store_from_a_newer_version_is_refused_by_name() {
    let rig = Rig::new("");
    rig.reopen().checkpoint().unwrap();
    // This also empties the journal, whose header would outrank the one changed below.
    rig.reopen().forget_all().unwrap();
    let file = rig.data_dir().join("checkpoints.sqlite");
    assert_eq!(rig.sh(&format!("stat -c %a {}", file.display())), "600\n");
    let mut bytes = std::fs::read(&file).unwrap();
    // The last byte of `user_version` in SQLite's header.
    bytes[63] = 9;
    std::fs::write(&file, bytes).unwrap();
    let failure = rig.tree.checkpoint().unwrap_err();
    assert!(
        failure.message.contains("checkpoints.sqlite has version 9") && failure.hint == "Update Tercet.",
        "{failure}"
    );
}

#[test]
fn many_connections_can_create_and_use_one_store_at_once() {
    let rig = Rig::new("for name in $(seq 50); do echo $name > $name; done");
    std::thread::scope(|threads| {
        for tree in [(); 6].map(|()| rig.reopen()) {
            threads.spawn(move || assert_eq!(tree.checkpoint().unwrap().files, 50));
        }
    });
}
