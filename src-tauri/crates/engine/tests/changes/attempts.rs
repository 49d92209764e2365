use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tercet_engine::changes::{Explained, Undo, Worktree};
use tercet_protocol::UndoEffect::{Conflict, Merge, Recreate};
use tercet_protocol::{AgentChoice, Attempt, AttemptState, ChangeScope, FailureCode, ReviewScope, UndoPlan, Update};

use crate::rig::*;

fn create(tree: &Worktree, count: usize, also: &[&str], stop: bool) -> Result<Vec<Attempt>, tercet_protocol::Failure> {
    let also: Vec<_> = also.iter().map(|pattern| pattern.to_string()).collect();
    tree.create_attempts(THREAD, "run", &vec![AgentChoice::default(); count], &also, &AtomicBool::new(stop))
}

fn one(rig: &Rig, also: &[&str]) -> Attempt {
    create(&rig.tree, 1, also, false).unwrap().remove(0)
}

#[track_caller]
fn sh_in(rig: &Rig, attempt: &Attempt, script: &str) -> String {
    rig.sh(&format!("cd {}; {script}", attempt.folder.display()))
}

fn captured(rig: &Rig, attempt: &Attempt) -> Vec<String> {
    rig.tree.capture_attempt(&attempt.id).unwrap().files.into_iter().map(|file| file.path).collect()
}

/// Also gives the id of the turn that it was.
fn apply(rig: &Rig, attempt: &Attempt, skip: &[String]) -> (UndoPlan, String) {
    let (turn_id, guard) = rig.begin(THREAD);
    let plan = rig.tree.apply_attempt(&guard, &attempt.id, skip).unwrap();
    rig.tree.finish_turn(guard, Explained::default()).unwrap();
    (plan, turn_id)
}

fn copies(rig: &Rig) -> String {
    rig.sh(&format!("ls {}/attempts", rig.data_dir().display()))
}

#[test]
fn a_copy_has_the_uncommitted_work_and_a_repository_with_no_way_back() {
    let rig = Rig::committed("printf '.env\\n*.log\\nout/\\n' > .gitignore; seq 9 | tee a b; mkdir -m 700 empty");
    rig.sh("git tag -am one v1; echo stashed > a; git stash -q; git remote add origin ../remote; git config core.pager spy
        mkdir -p .git/hooks out; echo spy > .git/hooks/pre-commit; echo staged > a; git add a; echo more >> b; chmod 600 b
        echo x | tee draft .env x.log out/built");
    let (files, git) = (rig.state(), rig.git_files());
    let attempts = create(&rig.tree, 2, &[], false).unwrap();
    assert_eq!(rig.updates.lock().last(), Some(&Update::Attempts { thread_id: THREAD.into() }));
    assert_eq!(rig.tree.attempts(None).unwrap(), attempts);

    let mut expected = files.clone();
    expected.retain(|path, _| ![".env", "x.log", "out"].iter().any(|ignored| path.starts_with(ignored)));
    let status = "git status --short --branch; git log --format=%H; git describe; git diff";
    for attempt in &attempts {
        assert_eq!(state_of(&attempt.folder, |path| !path.ends_with(".git")), expected);
        assert_eq!(sh_in(&rig, attempt, status), rig.sh(&format!("export GIT_OPTIONAL_LOCKS=0; {status}")));
        assert_eq!(
            sh_in(&rig, attempt, "git remote; git stash list; grep -rl spy .git || true; git fsck --no-dangling"),
            ""
        );
        assert!(captured(&rig, attempt).is_empty() && attempt.disk_bytes > 0);
        assert!(attempt.folder.starts_with(rig.data_dir()), "a temporary folder would not outlast a reboot");
    }
    sh_in(
        &rig,
        &attempts[0],
        "echo agent >> b; git commit -qam agent; git branch side; git tag -d v1; git gc -q --prune=now",
    );
    assert_eq!([captured(&rig, &attempts[0]), captured(&rig, &attempts[1])], [vec!["b".to_owned()], vec![]]);
    assert!(rig.state() == files && rig.git_files() == git);
}

#[test]
fn ignored_files_come_along_only_when_listed() {
    let rig = Rig::new("printf '.env*\\n*.log\\ndeps/\\ncache/\\nkeys/\\n' > .gitignore; mkdir -p app deps/x cache keys; truncate -s 101M huge
        echo x | tee .env app/.env.local x.log deps/x/y cache/z keys/wanted keys/other");
    let attempt = one(&rig, &[".env*", " ./deps/", "keys/want*"]);
    let listing = sh_in(&rig, &attempt, "find . -type f | sort");
    assert_eq!(listing, "./.env\n./.gitignore\n./app/.env.local\n./deps/x/y\n./huge\n./keys/wanted\n");
    assert_eq!(rig.tree.capture_attempt(&attempt.id).unwrap(), Default::default());
}

#[test]
fn no_link_leads_back_into_the_project() {
    let rig = Rig::new("echo mine > a; echo outside > ../shared; ln -s \"$PWD\" ../alias; name=$(basename \"$PWD\"); ln -s a plain
        ln -s \"$PWD/a\" absolute; ln -s ../$name/a around; ln -s ../alias/a aliased; ln -s \"$PWD/new\" dangling; ln -s .. up; ln -s ../shared out");
    let (before, attempt) = (rig.state(), one(&rig, &[]));
    assert_eq!(captured(&rig, &attempt), [""; 0]);
    sh_in(&rig, &attempt, "echo agent | tee -a plain absolute around aliased dangling; test ! -L up");
    assert_eq!(sh_in(&rig, &attempt, "cat out; wc -l < a"), "outside\n5\n");
    assert_eq!(rig.state(), before);
}

#[test]
fn a_link_to_a_full_path_in_the_copy_leads_into_the_project_once_applied() {
    let rig = Rig::new("echo one > a; echo two > b; ln -s \"$PWD/a\" moved");
    let attempt = one(&rig, &[]);
    sh_in(&rig, &attempt, "ln -s \"$PWD/a\" new; ln -sf \"$PWD/b\" moved");
    assert_eq!(captured(&rig, &attempt), ["moved", "new"]);
    apply(&rig, &attempt, &[]);
    assert_eq!(rig.sh("echo mine >> a; cat new moved"), "one\nmine\ntwo\n");
}

#[test]
fn worktrees_submodules_and_borrowed_objects_point_nowhere_back() {
    let rig = Rig::new("git init -q ../origin; (cd ../origin; echo a > a; git add a; git commit -qm a); git clone -q --shared ../origin ../main
        git -C ../main worktree add -q --detach \"$PWD\"; git -c protocol.file.allow=always submodule -q add \"$PWD/../origin\" library
        git commit -qm library; echo a > .gitignore; git init -q --object-format=sha256 inner; echo x > inner/x; git -C inner add x");
    let status = "for folder in . library inner; do git -C $folder status --short; done; git log --format=%H; git -C library log --format=%H";
    let (expected, attempt) = (rig.sh(status), one(&rig, &[]));
    rig.sh("rm -rf ../origin ../main inner");
    assert_eq!(sh_in(&rig, &attempt, status), expected);
    assert_eq!(captured(&rig, &attempt), [""; 0]);
}

#[test]
fn a_project_in_a_subfolder_is_copied_alone_with_its_place_in_the_repository() {
    let rig = Rig::committed("mkdir sub; echo a > sub/a; echo b > outside; echo '*.log' > .gitignore").inside("sub");
    rig.sh("echo mine >> sub/a");
    let attempt = one(&rig, &[]);
    assert_eq!(
        sh_in(&rig, &attempt, "echo x > x.log; git status --short; git rev-parse --show-prefix; ls .."),
        " M a\nsub/\nsub\n"
    );
}

#[test]
fn an_attempt_is_shown_merged_and_undone() {
    let rig = Rig::committed("seq 40 > a; echo same > same; printf '*.log\\nout/\\n' > .gitignore");
    let attempt = one(&rig, &[]);
    rig.tree.update_attempt(&attempt.id, |attempt| attempt.state = AttemptState::Working).unwrap();
    sh_in(&rig, &attempt, "sed -i s/^5$/agent/ a; mkdir out; echo agent | tee new x.log out/built");
    rig.sh("sed -i s/^35$/mine/ a; echo mine | tee x.log same");
    let (scope, review) = (
        ChangeScope::Attempt { attempt_id: attempt.id.clone() },
        ReviewScope::Attempt { attempt_id: attempt.id.clone() },
    );
    let changes = rig.tree.changes(THREAD, &scope).unwrap();
    assert_eq!((changes.live, paths(&changes.summary)), (true, vec!["a", "new", "x.log"]));
    assert_eq!(rig.changed_lines(&scope), ["-5", "+agent", "+agent"]);
    assert_eq!(rig.tree.lines(Some(&scope), "same", 1, 1).unwrap(), ["same"]);
    assert_eq!(
        (rig.tree.review_patch(&review).unwrap().ignored, rig.tree.scope_lines(&review, "new")),
        (vec!["x.log".into()], Some(1))
    );
    assert!(rig.tree.keep(&scope, "a", None, true).is_err() && rig.tree.undo(&revert(&scope, "a", None), &[]).is_err());

    let (before, preview) = (rig.state(), rig.tree.preview_apply(&attempt.id).unwrap());
    let (plan, turn_id) = apply(&rig, &attempt, &[]);
    assert_eq!((effects(&plan), &plan), (vec![("a", Merge), ("new", Recreate)], &preview));
    assert!(plan.unrestorable[0].ends_with(": out.") && plan.unrestorable[1].ends_with(": x.log."), "{plan:?}");
    assert_eq!(rig.sh("grep -h '[a-z]' a new x.log"), "agent\nmine\nagent\nmine\n");
    assert_eq!((rig.tree.attempt(&attempt.id).unwrap().state, copies(&rig)), (AttemptState::Applied, String::new()));
    assert_eq!(rig.tree.preview_apply(&attempt.id).unwrap_err().message, "Attempt a1 was applied.");
    assert_eq!(changed_lines(&rig.tree.commit_patch(THREAD).unwrap()), ["-5", "+agent", "+agent"]);
    rig.undo(Undo::Turns { turn_ids: vec![turn_id], rewound: None });
    assert_eq!(rig.state(), before);
}

#[test]
fn a_conflict_or_a_skip_keeps_the_attempt_for_another_go() {
    let rig = Rig::new("echo a > a");
    let attempt = one(&rig, &[]);
    sh_in(&rig, &attempt, "echo agent | tee a b c");
    rig.sh("echo mine > a");
    assert_eq!(effects(&apply(&rig, &attempt, &["c".into()]).0), [("a", Conflict), ("b", Recreate)]);
    assert_eq!(effects(&apply(&rig, &attempt, &[]).0), [("a", Conflict), ("c", Recreate)]);
    assert_eq!((rig.read("a"), copies(&rig)), ("mine\n".into(), "a1\n".into()));
    rig.sh("echo a > a");
    apply(&rig, &attempt, &[]);
    assert_eq!((rig.read("a"), copies(&rig)), ("agent\n".into(), String::new()));
}

#[test]
fn what_the_set_up_and_the_tests_make_is_not_the_attempts() {
    let rig = Rig::new("echo a > a");
    let attempt = one(&rig, &[]);
    sh_in(&rig, &attempt, "echo setup | tee a installed");
    rig.tree.reset_attempt_base(&attempt.id).unwrap();
    sh_in(&rig, &attempt, "echo agent > work");
    assert_eq!(captured(&rig, &attempt), ["work"]);
    sh_in(&rig, &attempt, "mkdir report; echo litter | tee report/index expected");
    rig.tree.discount_new_files(&attempt.id).unwrap();
    assert_eq!(captured(&rig, &attempt), ["work"]);
    sh_in(&rig, &attempt, "echo agent > expected");
    apply(&rig, &attempt, &[]);
    assert_eq!(rig.sh("ls; cat a"), "a\nexpected\nwork\na\n");
}

#[test]
fn neither_the_sweep_nor_a_deletion_loses_an_unapplied_attempt() {
    let rig = Rig::new("seq 40 > a; head -c 1M /dev/urandom > data");
    let attempts = create(&rig.tree, 2, &[], false).unwrap();
    rig.tree.set_budget_mb(Some(2));
    sh_in(&rig, &attempts[0], "sed -i s/^5$/agent/ a");
    rig.sh("sed -i s/^35$/mine/ a");
    for _ in 0..3 {
        rig.turn_of("other", || drop(rig.sh("head -c 1M /dev/urandom > data")));
    }
    rig.tree.forget_thread("other").unwrap();
    for failure in [rig.tree.forget_thread(THREAD), rig.tree.forget_all()].map(Result::unwrap_err) {
        assert_eq!((failure.code, failure.message.ends_with(": a1.")), (FailureCode::Busy, true));
    }
    std::fs::remove_dir_all(&attempts[0].folder).unwrap();
    assert_eq!(effects(&rig.reopen().preview_apply("a1").unwrap()), [("a", Merge)]);
    rig.tree.discard_attempt("a1").unwrap();
    rig.tree.forget_thread(THREAD).unwrap();
    assert_eq!((rig.tree.attempts(None).unwrap(), copies(&rig)), (vec![], String::new()));
}

#[test]
fn a_stop_or_a_crash_in_the_middle_of_a_copy_leaves_no_attempt() {
    if let Some(data_dir) = std::env::var_os("CRASHING_COPY") {
        let tree = Worktree::new(std::env::current_dir().unwrap(), data_dir.into(), Default::default(), Arc::new(drop));
        create(&tree, 1, &[], false).unwrap();
        return;
    }
    let rig = Rig::new("echo a > a; yes | head -c 6M > big");
    assert!(create(&rig.tree, 2, &[], true).is_err());
    // The kernel kills this same test, run as a process of its own, when it writes past 4 MB.
    let mut child = rig.command("bash");
    child
        .args(["-c", "ulimit -c 0 -f 4096; exec \"$0\" in_the_middle_of_a_copy"])
        .arg(std::env::current_exe().unwrap());
    assert!(child.env("CRASHING_COPY", rig.data_dir()).output().unwrap().status.signal().is_some());
    assert_eq!((rig.tree.attempts(None).unwrap(), copies(&rig)), (vec![], "a1\na1.unfinished\n".into()));
    rig.tree.checkpoint().unwrap();
    assert_eq!(copies(&rig), "");
}

#[test]
fn an_attempt_moves_with_the_data_folder() {
    let rig = Rig::committed("echo a > a");
    let attempt = one(&rig, &[]);
    rig.sh(&format!("cp -a {0} {0}-moved", rig.data_dir().display()));
    let tree = open(&rig, rig.project(), "key-moved", &rig.updates);
    let moved = tree.attempts(None).unwrap().remove(0);
    sh_in(&rig, &moved, "echo b > b");
    assert_eq!(tree.capture_attempt(&moved.id).unwrap().files[0].path, "b");
    assert!(!attempt.folder.join("b").exists());
}
