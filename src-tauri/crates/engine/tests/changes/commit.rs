use tercet_engine::changes::Explained;
use tercet_protocol::{FailureCode, KeepState};

use crate::rig::*;

fn commit(rig: &Rig) -> Vec<String> {
    let id = rig.tree.commit(THREAD, "Subject\n\n# Body", &[], &Default::default()).unwrap();
    assert_eq!(rig.sh("git log -1 --format='%h %an %B'").trim(), format!("{id} Test Subject\n\n# Body"));
    lines(rig, "show --format=")
}

fn lines(rig: &Rig, command: &str) -> Vec<String> {
    changed_lines(&rig.sh(&format!("git {command}")))
}

fn hook(rig: &Rig, script: &str) {
    rig.write_program(".git/hooks/pre-commit", &format!("#!/bin/sh\n{script}\n"));
}

#[test]
fn only_what_was_kept_is_committed_and_what_was_staged_stays_staged() {
    let rig = Rig::committed("seq 60 > a; echo b > b; echo gone > gone");
    rig.sh("sed -i s/^2$/staged/ a; echo staged > b; git add a b; sed -i s/^12$/earlier/ a; echo draft > draft");
    let turn = rig.turn("sed -i 's/^22$/kept/; s/^40$/rejected/' a; rm gone; echo run > new; chmod +x new; ln -s a link; echo x > skipped");
    rig.undo(revert(&turn.scope, "a", rig.hunk(&turn.scope, "a", 1)));
    rig.sh("sed -i s/^55$/later/ a");
    let (files, plan) = (rig.state(), rig.tree.preview_commit(THREAD).unwrap());
    assert_eq!((plan.files.len(), plan.left_out, &*plan.message), (5, vec![], "Update 5 files"));
    assert_eq!(changed_lines(&rig.tree.commit_patch(THREAD).unwrap()), ["-22", "+kept", "-gone", "+a", "+run", "+x"]);

    rig.tree.commit(THREAD, "Keep", &["skipped".into()], &Default::default()).unwrap();
    assert_eq!(lines(&rig, "show"), ["-22", "+kept", "-gone", "+a", "+run"]);
    assert_eq!(lines(&rig, "diff --cached"), ["-2", "+staged", "-b", "+staged"]);
    assert_eq!(lines(&rig, "diff"), ["-12", "+earlier", "-55", "+later"]);
    assert_eq!(
        rig.sh("git ls-tree HEAD link new --format='%(objectmode)'; git fsck --no-dangling"),
        "120000\n100755\n"
    );
    assert_eq!(rig.state(), files);
    assert_eq!(rig.hunk_states(&turn.scope, "a"), [KeepState::Committed, KeepState::Reverted]);
    assert_eq!(rig.tree.preview_commit(THREAD).unwrap().message, "Add skipped");
}

#[test]
fn what_would_take_the_users_work_along_is_left_out_by_name() {
    let rig = Rig::committed(
        "echo .env > .gitignore; for name in before after staged moved hidden; do seq -f $name%g 9 > $name; done",
    );
    rig.sh("sed -i s/before5/mine/ before; echo mine | tee draft old-name -a moved; seq 9 >> old-name; git init -q inner
        sed -i s/staged5/mine/ staged; git add staged; sed -i s/mine/staged5/ staged; git update-index --skip-worktree hidden");
    rig.turn("sed -i s/mine/agent/ before; sed -i 's/.*5/agent/' after staged hidden; mv old-name new-name; mv moved moved-here
        echo agent | tee -a draft .env inner/file fine late.key; echo '*.key' > .git/info/exclude");
    rig.sh("sed -i s/agent/mine/ after");
    let plan = rig.tree.preview_commit(THREAD).unwrap();
    let named: Vec<_> = plan.left_out.iter().map(|sentence| sentence.split_once(':').unwrap().0).collect();
    assert_eq!(
        named,
        [
            ".env",
            "after",
            "before",
            "draft",
            "hidden",
            "inner/file",
            "late.key",
            "moved",
            "moved-here",
            "new-name",
            "staged"
        ]
    );
    assert_eq!(commit(&rig), ["+agent"]);
    assert_eq!(
        rig.tree.commit(THREAD, "Again", &[], &Default::default()).unwrap_err().message,
        "There is nothing to commit."
    );
}

#[test]
fn several_turns_and_commits_follow_each_other() {
    let rig = Rig::committed("seq 40 > a");
    rig.sh("sed -i s/^35$/mine/ a");
    rig.turn("sed -i s/^5$/one/ a");
    let undone = rig.turn("sed -i s/one/two/ a");
    rig.undo(turns(&[&undone]));
    assert_eq!(commit(&rig), ["-5", "+one"]);
    rig.turn("sed -i s/one/three/ a");
    rig.sh("sed -i s/^20$/between/ a");
    rig.turn("sed -i 's/three/four/; s/^10$/by-hand/' a");
    rig.sh("sed -i s/by-hand/10/ a");
    assert_eq!(commit(&rig), ["-one", "+four"]);
    rig.turn("sed -i s/four/five/ a");
    rig.sh("git commit -qam 'all of it'");
    rig.turn("sed -i s/five/six/ a");
    assert_eq!(commit(&rig), ["-five", "+six"]);
}

#[test]
fn a_file_is_left_out_only_while_the_users_edit_overlaps() {
    let rig = Rig::committed("seq 40 > a");
    let turn = rig.turn("sed -i 's/^5$/agent/; s/^20$/rejected/' a");
    rig.sh("sed -i s/agent/mine/ a");
    rig.undo(revert(&turn.scope, "a", rig.hunk(&turn.scope, "a", 1)));
    rig.turn("sed -i s/^30$/later/ a");
    assert_eq!(rig.tree.preview_commit(THREAD).unwrap().left_out.len(), 1);
    rig.sh("sed -i 's/mine/agent/; s/^38$/mine/' a");
    assert_eq!(commit(&rig), ["-5", "+agent", "-30", "+later"]);

    rig.turn("sed -i s/^10$/one/ a");
    rig.sh("sed -i s/one/overlap/ a");
    rig.turn("sed -i s/^20$/two/ a");
    rig.sh("git commit -qam 'all of it'; sed -i s/^1$/mine/ a");
    rig.turn("sed -i s/two/three/ a");
    assert_eq!(commit(&rig), ["-two", "+three"]);
}

#[test]
fn a_swap_between_a_file_and_a_folder_removes_nothing_that_was_left_out() {
    let rig = Rig::committed("mkdir dir; echo old > dir/old; echo swap > swap");
    rig.sh("echo staged > dir/mine; git add dir/mine");
    rig.turn("rm -r dir swap; echo file > dir; mkdir swap; echo inner > swap/inner");
    let plan = rig.tree.preview_commit(THREAD).unwrap();
    assert_eq!(plan.left_out, ["dir: it takes the place of dir/mine, which the commit does not remove."]);
    let failure = rig.tree.commit(THREAD, "Subject", &["swap".into()], &Default::default()).unwrap_err();
    assert!(failure.message.starts_with("swap/inner cannot be committed"), "{failure:?}");
    assert_eq!(commit(&rig), ["-old", "-swap", "+inner"]);
    assert_eq!(lines(&rig, "diff --cached"), ["+staged"]);
}

#[test]
fn a_first_commit_a_subfolder_and_what_the_agent_staged() {
    let rig = Rig::new("git init -q; mkdir sub; echo mine | tee outside sub/draft; git add outside").inside("sub");
    rig.turn("echo early > sub/a; git add sub/a");
    rig.turn("echo agent | tee sub/a sub/b; git add -N sub/b");
    assert_eq!(commit(&rig), ["+agent", "+agent"]);
    assert_eq!(rig.sh("git status --short"), "A  outside\n?? sub/draft\n");
}

#[test]
fn renames_and_swaps_are_committed_whole() {
    let rig = Rig::committed("seq 9 > a; echo x > swap; mkdir dir; echo y > dir/y");
    rig.turn("mv a b; rm -r swap dir; mkdir swap; echo inner > swap/inner; echo file > dir");
    rig.tree.commit(THREAD, "Swap", &["b".into()], &Default::default()).unwrap();
    assert_eq!(rig.sh("git ls-files"), "a\ndir\nswap/inner\n");
    assert_eq!(rig.tree.preview_commit(THREAD).unwrap().message, "Rename a to b");
    commit(&rig);
    assert_eq!(rig.sh("git status --short"), "");
}

#[test]
fn an_edit_made_during_the_turn_is_marked_in_the_plan() {
    let rig = Rig::committed("");
    let (_, guard) = rig.begin(THREAD);
    rig.sh("echo agent > agent; echo mine > mine");
    rig.tree.finish_turn(guard, Explained { paths: vec!["agent".into()], commands: vec![] }).unwrap();
    assert_eq!(
        rig.tree.preview_commit(THREAD).unwrap().files.iter().map(|file| file.may_be_yours).collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn a_hook_sees_only_the_commit_and_its_failure_is_shown() {
    let rig = Rig::committed("echo a > a; echo b > b");
    rig.sh("echo staged > b; git add b");
    rig.turn("echo agent > a");
    hook(&rig, "echo \"lint failed in $(git diff --cached --name-only)\"; exit 1");
    let before = rig.git_state();
    let failure = rig.tree.commit(THREAD, "Subject", &[], &Default::default()).unwrap_err();
    assert_eq!((failure.code, failure.detail.as_deref()), (FailureCode::Git, Some("lint failed in a\n")));
    assert_eq!(rig.git_state(), before);

    hook(&rig, "echo formatted > a; echo stamp > version; git add a version");
    assert_eq!(commit(&rig), ["-a", "+formatted", "+stamp"]);
    assert_eq!(rig.sh("git status --short"), "M  b\n");
}

#[test]
fn a_hook_that_sweeps_in_the_users_work_gets_no_commit() {
    let rig = Rig::committed("seq 40 > a");
    rig.sh("sed -i s/^35$/mine/ a");
    rig.turn("sed -i s/^5$/agent/ a");
    hook(&rig, "git add -u");
    let before = rig.git_state();
    assert!(
        rig.tree.commit(THREAD, "Subject", &[], &Default::default()).unwrap_err().message.ends_with("taken back: a.")
    );
    assert_eq!(rig.git_state(), before);
}

#[test]
fn a_hook_that_sweeps_in_another_repository_gets_no_commit() {
    let rig = Rig::committed("git init -q module; git -C module commit -q --allow-empty -m one");
    rig.sh("git init -q clone; for name in module clone; do git -C $name commit -q --allow-empty -m mine; done");
    rig.turn("echo agent > a");
    hook(&rig, "git add -A");
    let failure = rig.tree.commit(THREAD, "Subject", &[], &Default::default()).unwrap_err();
    assert!(failure.message.ends_with("taken back: clone, module."), "{failure:?}");
}

#[test]
fn the_users_signing_is_used() {
    let rig = Rig::committed("");
    let signer = "#!/bin/sh\ncat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo 'signed by the user'\n";
    rig.write_program(rig.root().join("signer"), signer);
    rig.sh("git config commit.gpgSign true; git config gpg.program $(realpath ../signer)");
    rig.turn("echo a > a");
    commit(&rig);
    assert!(rig.git(&["cat-file", "commit", "HEAD"]).contains("gpgsig signed by the user"));
}

#[test]
fn line_endings_filters_and_modes_are_stored_as_git_would() {
    let rig = Rig::committed(
        r"git config filter.caps.clean 'tr a-z A-Z'; git config filter.caps.smudge 'tr A-Z a-z'
        echo '*.caps filter=caps' > .gitattributes; seq 20 | tee lf rewritten; seq -f 'line%g' 20 | tee one.caps two.caps
        seq 20 | sed 's/$/\r/' > crlf; chmod +x lf",
    );
    rig.sh("git config core.autocrlf true; git config core.fileMode false; rm lf rewritten; git checkout -q lf rewritten; chmod -x lf
        sed -i s/18/mine/ lf one.caps two.caps");
    rig.turn(r"sed -i s/^5/agent/ lf crlf rewritten; sed -i 's/\r//' rewritten; sed -i s/line5/agent/ one.caps; sed -i s/mine/agent/ two.caps");
    let failure = rig.tree.commit(THREAD, "Subject", &[], &Default::default()).unwrap_err();
    assert!(failure.message.starts_with("two.caps cannot be committed"), "{failure:?}");
    rig.tree.commit(THREAD, "Subject", &["two.caps".into()], &Default::default()).unwrap();
    assert_eq!(lines(&rig, "show"), ["-5", "+agent", "-5", "+agent", "-LINE5", "+AGENT", "-5", "+agent"]);
    assert_eq!(rig.sh("git ls-files --format='%(objectmode) %(eolinfo:index)' crlf lf"), "100644 crlf\n100755 lf\n");
}

#[test]
fn a_commit_waits_for_a_merge_and_needs_a_message() {
    let rig = Rig::committed("");
    rig.turn("echo a > a");
    assert_eq!(rig.tree.commit(THREAD, " \n", &[], &Default::default()).unwrap_err().code, FailureCode::BadInput);
    rig.sh("git checkout -qb side; git commit -q --allow-empty -m side; git checkout -q main; git merge -q --no-ff --no-commit side");
    assert_eq!(
        rig.tree.commit(THREAD, "Subject", &[], &Default::default()).unwrap_err().message,
        "A merge is in progress."
    );
}

#[test]
fn work_of_the_users_that_an_undo_brought_back_is_not_the_threads() {
    let rig = Rig::committed("seq 20 > a");
    rig.sh("sed -i 2s/.*/mine/ a; echo mine > draft");
    let wiping = rig.turn("git checkout -q a; rm draft");
    rig.turn("sed -i 18s/.*/agent/ a");
    rig.undo(turns(&[&wiping]));
    assert_eq!(commit(&rig), ["-18", "+agent"]);
    assert_eq!(rig.sh("git status --short; grep -h mine a draft"), " M a\n?? draft\nmine\nmine\n");
}

#[test]
fn work_of_the_users_that_a_later_turn_brought_back_is_not_the_threads() {
    let rig = Rig::committed("seq 30 > a");
    rig.sh("sed -i 2s/.*/mine/ a; echo mine > draft");
    rig.turn("git stash -qu");
    rig.turn("sed -i 10s/.*/first/ a");
    assert_eq!(commit(&rig), ["-10", "+first"]);
    rig.turn("git stash pop -q; sed -i 18s/.*/second/ a");
    assert_eq!(commit(&rig), ["-18", "+second"]);
    assert_eq!(rig.sh("git status --short; grep -h mine a draft"), " M a\n?? draft\nmine\nmine\n");
    rig.turn("sed -i s/second/18/ a");
    assert_eq!(commit(&rig), ["-second", "+18"]);
}
