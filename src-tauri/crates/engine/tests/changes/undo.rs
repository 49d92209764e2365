use tercet_engine::changes::{Rewound, Undo};
use tercet_protocol::KeepState::{Kept, Mixed, Reverted, Undecided};
use tercet_protocol::UndoEffect::{Conflict, Delete, Merge, Recreate, Restore};
use tercet_protocol::{ChangeScope, FailureCode};

use crate::rig::*;

const THREE_HUNKS: &str = "sed -i 's/^5$/five/; s/^20$/twenty/; s/^35$/thirty-five/' a";

#[test]
fn a_hunk_is_reverted_and_restored_around_a_later_edit() {
    let rig = Rig::new("seq 40 > a");
    let turn = rig.turn(THREE_HUNKS);
    rig.sh("sed -i '1i mine' a");
    let (edited, [first, second]) = (rig.read("a"), [0, 1].map(|index| rig.hunk(&turn.scope, "a", index)));
    rig.tree.keep(&turn.scope, "a", first, true).unwrap();
    assert_eq!(effects(&rig.undo(revert(&turn.scope, "a", second))), [("a", Merge)]);
    assert_eq!(rig.read("a"), edited.replace("twenty", "20"));
    for scope in [&turn.scope, &thread()] {
        assert_eq!(rig.hunk_states(scope, "a"), [Kept, Reverted, Undecided]);
        assert_eq!(rig.summary(scope).files[0].state, Mixed);
    }
    assert_eq!(rig.tree.reverted_paths(THREAD).unwrap(), ["a"]);
    assert_eq!(rig.tree.changes(THREAD, &thread()).unwrap().redo.as_deref(), Some("a hunk of a"));

    rig.undo(restore(&turn.scope, "a", second));
    assert_eq!((rig.read("a"), rig.tree.changes(THREAD, &thread()).unwrap().redo), (edited, None));
    rig.tree.keep(&turn.scope, "a", None, true).unwrap();
    assert_eq!(rig.summary(&turn.scope).files[0].state, Kept);
    rig.tree.keep(&turn.scope, "a", first, false).unwrap();
    assert_eq!(rig.hunk_states(&turn.scope, "a"), [Undecided, Kept, Kept]);
}

#[test]
fn a_turn_is_undone_after_one_of_its_hunks_and_redone_step_by_step() {
    let rig = Rig::new("seq 40 > a");
    let (start, turn) = (rig.state(), rig.turn(THREE_HUNKS));
    let finished = rig.state();
    rig.undo(revert(&turn.scope, "a", rig.hunk(&turn.scope, "a", 1)));
    let partly = rig.state();
    rig.undo(turns(&[&turn]));
    assert_eq!((rig.state(), rig.tree.undone_turns(THREAD).unwrap()), (start, vec![turn.id.clone()]));
    assert_eq!(rig.summary(&turn.scope).files[0].state, Reverted);
    for expected in [partly, finished] {
        rig.undo(Undo::Redo);
        assert_eq!((rig.state(), rig.tree.undone_turns(THREAD).unwrap()), (expected, vec![]));
    }
    assert_eq!(rig.tree.undo(&Undo::Redo, &[]).unwrap_err().message, "There is nothing to redo.");
}

#[test]
fn an_overlap_leaves_the_file_alone_and_shows_both_sides() {
    let rig = Rig::new("seq 40 > a; echo b > b");
    let turn = rig.turn(&format!("{THREE_HUNKS}; echo agent | tee b new"));
    rig.sh("sed -i s/twenty/mine/ a; echo mine >> new");
    let edited = rig.sh("cat a new");
    let plan = rig.undo(turns(&[&turn]));
    assert_eq!(effects(&plan), [("a", Conflict), ("b", Restore), ("new", Conflict)]);
    assert!(plan.steps[0].conflict.as_ref().unwrap().contains("<<<<<<< now\nmine\n=======\n20\n>>>>>>>"));
    assert_eq!((rig.sh("cat a new"), rig.tree.undone_turns(THREAD).unwrap()), (edited, vec![]));
}

#[test]
fn edits_that_only_touch_are_merged_but_lines_are_never_joined_or_doubled() {
    let rig = Rig::new("seq 3 | tee touch doubled; printf open > joined");
    let turn = rig.turn("echo agent >> touch; printf '\\nagent\\n' >> joined; sed -i 2d doubled");
    rig.sh("echo mine | tee -a touch joined; printf '1\\n2\\nmine\\n' > doubled");
    assert_eq!(effects(&rig.undo(turns(&[&turn]))), [("doubled", Conflict), ("joined", Conflict), ("touch", Merge)]);
    assert_eq!(rig.read("touch"), "1\n2\n3\nmine\n");
}

#[test]
fn only_the_chosen_turn_is_undone_among_two_threads_and_the_user() {
    let rig = Rig::new("seq 40 > a");
    let first = rig.turn("sed -i s/^5$/first/ a; echo first > one");
    rig.turn_of("other", || drop(rig.sh("sed -i s/^20$/other/ a; echo other > two")));
    rig.sh("sed -i s/^35$/mine/ a");
    assert_eq!(effects(&rig.undo(turns(&[&first]))), [("a", Merge), ("one", Delete)]);
    assert_eq!(rig.sh("grep -h '[a-z]' a two"), "other\nmine\nother\n");
}

#[test]
fn the_thread_shows_and_reverts_only_what_its_turns_did() {
    let rig = Rig::new("seq 40 > a");
    rig.turn("sed -i s/^5$/first/ a; echo brief > brief");
    rig.sh("sed -i s/^20$/mine/ a; echo mine > own");
    rig.turn("sed -i 's/^35$/second/; s/first/better/' a; rm brief");
    assert_eq!(rig.changed_lines(&thread()), ["-5", "+better", "-35", "+second"]);
    rig.undo(Undo::Revert { scope: thread(), path: None, hunk: None });
    assert_eq!(
        (rig.sh("grep -h '[a-z]' a own"), rig.tree.undone_turns(THREAD).unwrap().len()),
        ("mine\nmine\n".into(), 2)
    );
    assert_eq!(rig.summary(&thread()).files[0].state, Reverted);
}

#[test]
fn the_thread_falls_back_to_an_earlier_turn_when_a_later_one_is_undone() {
    let rig = Rig::new("seq 9 > a");
    rig.turn("sed -i s/5/first/ a");
    let second = rig.turn("sed -i s/first/second/ a");
    rig.undo(turns(&[&second]));
    assert_eq!(rig.changed_lines(&thread()), ["-5", "+first"]);
    rig.turn("sed -i s/first/third/ a");
    assert_eq!(rig.changed_lines(&thread()), ["-5", "+third"]);
}

#[test]
fn lines_that_the_user_rewrote_between_turns_count_as_theirs() {
    let rig = Rig::new("seq 40 > a");
    rig.turn("sed -i s/^5$/first/ a");
    rig.sh("sed -i s/first/mine/ a");
    rig.turn("sed -i s/^35$/second/ a");
    assert_eq!(rig.changed_lines(&thread()), ["-35", "+second"]);
    assert!(rig.summary(&thread()).unrestorable[0].ends_with(": a."));
}

#[test]
fn a_rewind_takes_several_turns_and_redo_names_the_conversation() {
    let rig = Rig::new("seq 9 > a");
    let start = rig.state();
    let (first, second) =
        (rig.turn("sed -i s/5/first/ a; mkdir d; echo x > d/x"), rig.turn("sed -i s/first/second/ a; mv d e"));
    let end = rig.state();
    let rewound = Some(Rewound { thread_id: THREAD.into(), run_id: "run".into(), messages: 2 });
    for turn_ids in [vec![second.id, first.id], vec![]] {
        let expected = if turn_ids.is_empty() { &end } else { &start };
        assert_eq!(
            (rig.undo(Undo::Turns { turn_ids, rewound: rewound.clone() }).messages, &rig.state()),
            (2, expected)
        );
        assert!(rig.tree.pending_feedback(THREAD).unwrap().is_none());
        assert_eq!((rig.reopen().undo(&Undo::Redo, &[]).unwrap().1, &rig.state()), (rewound.clone(), &end));
    }
}

#[test]
fn a_skipped_path_stays_and_can_be_undone_later() {
    let rig = Rig::new("");
    let turn = rig.turn("mkdir d; echo x > d/x; echo y > d/y");
    assert_eq!(effects(&rig.tree.undo(&turns(&[&turn]), &["d/y".into()]).unwrap().0), [("d/x", Delete)]);
    assert_eq!(effects(&rig.undo(turns(&[&turn]))), [("d/y", Delete)]);
}

#[test]
fn one_file_takes_its_folders_along() {
    let rig = Rig::new("mkdir -m 700 old; seq 9 > old/a; echo b > b");
    let turn = rig.turn("mkdir -p new/deep; mv old/a new/deep; rmdir old; echo agent > b");
    assert_eq!(
        effects(&rig.undo(revert(&turn.scope, "new/deep/a", None))),
        [("new/deep/a", Delete), ("old/a", Recreate)]
    );
    assert_eq!(rig.sh("ls; stat -c %a old; cat b"), "b\nold\n700\nagent\n");
    assert_eq!(rig.summary(&turn.scope).files.iter().map(|file| file.state).collect::<Vec<_>>(), [Undecided, Reverted]);
}

#[test]
fn a_renamed_file_stays_when_its_old_name_is_taken() {
    let rig = Rig::new("seq 9 > a");
    let turn = rig.turn("mv a b; echo agent >> b");
    rig.sh("echo mine > a");
    assert_eq!(effects(&rig.undo(turns(&[&turn]))), [("a", Conflict), ("b", Conflict)]);
    assert_eq!(rig.sh("cat a; wc -l < b"), "mine\n10\n");
}

#[test]
fn nothing_is_written_through_a_link_that_replaced_a_folder() {
    let rig = Rig::new("mkdir d; echo a > d/a; echo b > d/b");
    let turn = rig.turn("rm d/a; echo agent > d/b");
    rig.sh("mv d ../elsewhere; ln -s ../elsewhere d");
    assert_eq!(effects(&rig.undo(turns(&[&turn]))), [("d/a", Conflict), ("d/b", Conflict)]);
    assert_eq!(rig.sh("cat ../elsewhere/*"), "agent\n");
}

#[test]
fn a_redo_that_does_not_fit_stays_on_offer() {
    let rig = Rig::new("echo a > a");
    let turn = rig.turn("echo agent > a");
    rig.undo(turns(&[&turn]));
    rig.sh("echo mine > a");
    assert_eq!(effects(&rig.undo(Undo::Redo)), [("a", Conflict)]);
    rig.sh("echo a > a");
    rig.undo(Undo::Redo);
    assert_eq!(rig.read("a"), "agent\n");
}

#[test]
fn the_users_own_uncommitted_work_comes_back_with_redo() {
    let rig = Rig::committed("seq 40 > a");
    rig.sh(&format!("{THREE_HUNKS}; chmod 600 a; echo draft > draft"));
    let (before, scope) = (rig.state(), ChangeScope::Uncommitted);
    let stale = rig.hunk(&scope, "a", 0);
    rig.undo(revert(&scope, "a", stale));
    assert_eq!(rig.tree.undo(&revert(&scope, "a", stale), &[]).unwrap_err().code, FailureCode::BadInput);
    rig.undo(Undo::Revert { scope, path: None, hunk: None });
    assert_eq!(rig.sh("git status --short; stat -c %a a"), "600\n");
    rig.undo(Undo::Redo);
    rig.undo(Undo::Redo);
    assert_eq!(rig.state(), before);
}
