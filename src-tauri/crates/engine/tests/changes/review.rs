//! What reaches an agent: comments, notes of reverts, and never an ignored file.

use tercet_engine::changes::Undo;
use tercet_protocol::{ChangeScope, LineComment, ReviewScope};

use crate::rig::*;

fn comment(id: &str, path: &str, quote: &str, text: &str) -> LineComment {
    let (id, path, quote, text) = (id.into(), path.into(), quote.into(), text.into());
    LineComment { id, path, first_line: 5, last_line: 6, old_side: false, quote, text }
}

fn feedback(rig: &Rig) -> Option<String> {
    rig.tree.pending_feedback(THREAD).unwrap().map(|feedback| feedback.text)
}

#[test]
fn comments_and_reverts_go_with_the_next_message_once() {
    let rig = Rig::new("seq 40 > a");
    let turn = rig.turn("sed -i 's/^5$/five/; s/^35$/unwanted/' a; echo b > b; echo c > c");
    rig.undo(revert(&turn.scope, "a", rig.hunk(&turn.scope, "a", 1)));
    rig.undo(revert(&turn.scope, "c", None));
    rig.undo(Undo::Redo);
    rig.undo(revert(&turn.scope, "b", None));
    for (id, text) in [("1", "draft"), ("1", "Use a digit"), ("2", "withdrawn"), ("3", "early")] {
        rig.tree.save_comment(THREAD, comment(id, "a", "five\n6", text)).unwrap();
    }
    rig.tree.delete_comment(THREAD, "2").unwrap();

    let pending = rig.reopen().pending_feedback(THREAD).unwrap().unwrap();
    for expected in
        ["-35\n+unwanted", "- \"b\", the whole change", "\"a\", lines 5 to 6:\n```\nfive\n6\n```\nUse a digit"]
    {
        assert!(pending.text.contains(expected), "{}", pending.text);
    }
    assert!(!["\"c\"", "draft", "withdrawn"].iter().any(|stale| pending.text.contains(stale)), "{}", pending.text);
    assert!(rig.tree.pending_feedback("other").unwrap().is_none());

    rig.tree.save_comment(THREAD, comment("3", "a", "", "edited meanwhile")).unwrap();
    rig.tree.mark_delivered(pending).unwrap();
    assert_eq!(rig.tree.changes(THREAD, &thread()).unwrap().comments, [comment("3", "a", "", "edited meanwhile")]);
    rig.tree.delete_comment(THREAD, "3").unwrap();
    assert_eq!(feedback(&rig), None);
    rig.undo(Undo::Redo);
    assert!(feedback(&rig).unwrap().ends_with("in the files again:\n\n- \"b\", the whole change"));
}

#[test]
fn an_ignored_files_lines_reach_no_prompt_or_export() {
    let rig = Rig::committed("echo '.env*' > .gitignore; echo SECRET=1 > .env; (seq 9; echo SECRET=old) > .env.old");
    let turn = rig.turn("echo SECRET=2 > .env; echo a > a; rm .env.old; seq 9 > example; : > .gitignore");
    rig.tree.save_comment(THREAD, comment("1", ".env", "SECRET=2", "Why?")).unwrap();
    let scope = rig.tree.review_patch(&ReviewScope::Turn { turn_id: turn.id.clone() }).unwrap();
    assert_eq!(scope.ignored, [".env", ".env.old"]);
    let mut outgoing =
        vec![format!("{scope:?}"), rig.tree.commit_patch(THREAD).unwrap(), rig.changed_lines(&thread()).concat()];
    rig.undo(revert(&turn.scope, ".env", rig.hunk(&turn.scope, ".env", 0)));
    outgoing.extend(feedback(&rig));
    assert!(outgoing[3].contains(".env") && outgoing.iter().all(|text| !text.contains("SECRET")), "{outgoing:?}");
}

#[test]
fn a_turn_that_empties_gitignore_puts_no_secret_before_a_reviewer() {
    let rig = Rig::committed("printf '.env\\nkeys/\\n' > .gitignore; mkdir keys; echo SECRET | tee .env keys/one");
    rig.turn(": > .gitignore");
    let scope = rig.tree.review_patch(&ReviewScope::Uncommitted).unwrap();
    assert_eq!((scope.files.len(), scope.ignored), (1, vec![".env".into(), "keys/one".into()]));
    assert_eq!(rig.changed_lines(&ChangeScope::Uncommitted), ["-.env", "-keys/"]);
}

#[test]
fn a_file_that_git_no_longer_tracks_is_not_read_from_the_disk() {
    let rig = Rig::committed("echo placeholder > .env");
    rig.sh("git checkout -qb feature; git rm -q --cached .env; echo .env > .gitignore; echo SECRET > .env");
    assert_eq!(rig.changed_lines(&ChangeScope::Uncommitted), ["-placeholder", "+.env"]);
    rig.commit_all("Stop tracking it");
    let scope = rig.tree.review_patch(&ReviewScope::Branch { base: "main".into() }).unwrap();
    assert!(scope.files.len() == 2 && !format!("{scope:?}").contains("SECRET"), "{scope:?}");
}
