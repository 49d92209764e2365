use std::sync::atomic::AtomicBool;

use tercet_engine::changes::{Explained, Undo};
use tercet_protocol::{ChangeScope, ChangeSummary, FailureCode, Update, now};

use crate::rig::*;

fn yours(summary: &ChangeSummary) -> Vec<&str> {
    summary.files.iter().filter(|file| file.may_be_yours).map(|file| file.path.as_str()).collect()
}

#[test]
fn what_no_tool_call_explains_may_be_the_users() {
    let rig = Rig::new(
        "mkdir mine theirs out; echo 1 > mine/gone; echo 2 > theirs/gone; echo out/ > .gitignore; ln -s target link",
    );
    let (id, guard) = rig.begin(THREAD);
    rig.sh("echo mine > early; rm mine/gone");
    let_clock_pass(50);
    let started = now();
    rig.sh("echo command > built; rm theirs/gone");
    let commands = vec![(started, now())];
    let_clock_pass(50);
    rig.sh("echo edit | tee theirs/edited link out/hidden; echo late > late");
    let paths = vec![rig.project().join("theirs/edited"), "./link".into(), "out/hidden".into()];
    let summary = rig.tree.finish_turn(guard, Explained { paths, commands }).unwrap();
    assert_eq!(yours(&summary), ["early", "late", "mine/gone"]);
    assert_eq!(summary.unrestorable[0], "Edited inside an ignored folder, which is not captured: out/hidden.");
    let (plan, _) = rig.tree.preview_undo(&Undo::Turns { turn_ids: vec![id], rewound: None }).unwrap();
    assert_eq!(plan.steps.iter().filter(|step| step.may_be_yours).count(), 3);
}

#[test]
fn changes_show_while_the_turn_works_also_in_another_process() {
    let rig = Rig::new("echo a > a");
    let (turn_id, guard) = rig.begin(THREAD);
    let (scope, other) = (ChangeScope::Turn { turn_id }, rig.reopen());
    rig.sh("echo halfway > a");
    let changes = other.changes(THREAD, &scope).unwrap();
    assert_eq!((changes.live, paths(&changes.summary)), (true, vec!["a"]));
    assert_eq!(rig.diff(&scope, "a").hunks[0].lines[1].text, "halfway");
    other.recover().unwrap();
    rig.sh("echo a > a; echo b > b");
    rig.updates.lock().clear();
    rig.tree.finish_turn(guard, Explained::default()).unwrap();
    assert_eq!(*rig.updates.lock(), [Update::Changes { thread_id: THREAD.into() }]);
    let changes = other.changes(THREAD, &scope).unwrap();
    assert_eq!((changes.live, paths(&changes.summary), changes.turns[0].files), (false, vec!["b"], 1));
}

#[test]
fn a_turn_that_a_crash_left_open_is_closed_and_may_all_be_the_users() {
    let rig = Rig::new("echo a > a");
    let (id, _) = rig.begin(THREAD);
    rig.sh("echo agent > a");
    assert_eq!(yours(&rig.reopen().summary(&id).unwrap().unwrap()), ["a"]);
    assert!(!rig.tree.changes(THREAD, &thread()).unwrap().live);

    let (id, _) = rig.begin(THREAD);
    rig.sh("echo b > b");
    assert_eq!(paths(&rig.turn("echo c > c").summary), ["c"]);
    assert_eq!(yours(&rig.tree.summary(&id).unwrap().unwrap()), ["b"]);

    let (id, _) = rig.begin(THREAD);
    rig.sh("echo d > d");
    let _next_writer = rig.tree.try_lock("about to begin").unwrap().unwrap();
    assert_eq!(yours(&rig.tree.summary(&id).unwrap().unwrap()), ["d"]);
}

#[test]
fn one_writer_at_a_time_in_a_folder_and_those_inside_it() {
    let rig = Rig::committed("mkdir left right");
    let (outer, turn) = (rig.reopen(), rig.turn("echo a > a"));
    let lock = rig.tree.try_lock("codex is editing").unwrap().unwrap();
    assert_eq!(outer.try_lock("me").unwrap().unwrap_err(), "codex is editing");
    let failure = outer.undo(&turns(&[&turn]), &[]).unwrap_err();
    assert_eq!((failure.code, &*failure.message), (FailureCode::Busy, "The folder is in use: codex is editing."));
    assert_eq!(outer.commit(THREAD, "x", &[], &Default::default()).unwrap_err().code, FailureCode::Busy);

    let rig = rig.inside("left");
    assert_eq!(rig.tree.try_lock("me").unwrap().unwrap_err(), "codex is editing");
    drop(lock);
    let _left = rig.tree.try_lock("left is busy").unwrap().unwrap();
    assert_eq!(outer.try_lock("me").unwrap().unwrap_err(), "left is busy");
    assert!(rig.inside("right").tree.try_lock("neighbour").unwrap().is_ok());
}

#[test]
fn a_stopped_or_failed_first_checkpoint_starts_no_turn() {
    let rig = Rig::new("echo a > a");
    let begin = |stop: bool| {
        let lock = rig.tree.try_lock("me").unwrap().unwrap();
        rig.tree.begin_turn(lock, reference(THREAD, "turn"), &AtomicBool::new(stop)).err().unwrap()
    };
    assert_eq!(begin(true).message, "The checkpoint was stopped.");
    std::fs::remove_dir_all(rig.project()).unwrap();
    assert_eq!((begin(false).code, rig.tree.latest_turn().unwrap()), (FailureCode::Checkpoint, None));
}

#[test]
fn a_home_folder_needs_consent_and_tercets_own_data_is_never_captured() {
    let rig = Rig::new("").inside("..");
    assert!(rig.home().starts_with(rig.root()) && rig.tercet_home().starts_with(rig.root()));
    assert_eq!(rig.tree.prepare(false).unwrap_err().code, FailureCode::NeedsConsent);
    rig.tree.prepare(true).unwrap();
    assert!(matches!(rig.updates.lock().last(), Some(Update::Snapshot { files: 1.., done: true, .. })));
    let turn = rig.turn_of(THREAD, || {
        rig.write(rig.tercet_home().join("history"), "new");
        rig.write("a", "a");
    });
    assert_eq!(turn.summary.files.len(), 1, "{:?}", turn.summary);
}

#[test]
fn a_tree_over_the_budget_needs_consent_also_when_it_grew_later() {
    let rig = Rig::new("mkdir ignored; echo ignored/ > .gitignore; truncate -s 9M ignored/big; truncate -s 2M big");
    rig.tree.set_budget_mb(Some(1));
    assert_eq!(rig.tree.check_consent(false).unwrap_err().code, FailureCode::NeedsConsent);
    rig.tree.set_budget_mb(Some(3));
    rig.tree.prepare(false).unwrap();
    rig.sh("truncate -s 2M more");
    assert_eq!(rig.tree.checkpoint().unwrap_err().code, FailureCode::NeedsConsent);
    rig.tree.check_consent(true).unwrap();
    assert_eq!(rig.tree.checkpoint().unwrap().files, 3);
}

#[test]
fn ignored_means_by_the_rules_at_the_turns_start() {
    let rig = Rig::committed(
        "printf '\\xef\\xbb\\xbf*.log\\r\\n!shown.log\\r\\n' > .gitignore; echo x > tracked.log; git add -f tracked.log",
    );
    rig.sh("mkdir -p ~/.config/git sub; echo '*.mine' > ~/.config/git/ignore; echo local > .git/info/exclude; echo /here > sub/.gitignore");
    let turn = rig.turn("echo late > .gitignore; for f in a.log shown.log tracked.log a.mine local late here sub/here; do echo $f > $f; done; git add -f a.log");
    let ignored: Vec<_> = turn.summary.files.iter().filter(|file| file.ignored).map(|file| &*file.path).collect();
    assert_eq!(ignored, ["a.log", "a.mine", "local", "sub/here"]);
}

#[test]
fn paths_that_leave_the_project_are_refused() {
    let rig = Rig::new("seq 5 > a; echo secret > ../secret; ln -s ../secret link");
    assert_eq!(rig.tree.lines(None, "a", 4, 99).unwrap(), ["4", "5"]);
    assert_eq!(rig.tree.resolve("./a").unwrap(), rig.project().join("a"));
    for path in ["../secret", "link", rig.root().join("secret").to_str().unwrap(), "missing"] {
        assert_eq!(rig.tree.lines(None, path, 1, 1).unwrap_err().code, FailureCode::BadInput, "{path}");
    }
}
