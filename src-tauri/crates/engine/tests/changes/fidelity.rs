//! The cases in which snapshots made with git lose or change bytes.

use tercet_engine::changes::Undo;
use tercet_protocol::{ContentKind, UndoEffect};

use crate::rig::*;

const BASE: &str = "git init -q; seq 20 > a; echo b > b; mkdir src; echo c > src/c; git add -A; git commit -qm start";

/// After `setup`, a turn and its undo must leave every byte and mode as they were, and `.git` as the turn left it.
/// Redo must then give the turn's result again.
#[track_caller]
fn round_trip(rig: Rig, setup: &str, agent: &str) {
    rig.sh(setup);
    let (before, git) = (rig.state(), rig.git_files());
    let turn = rig.turn_of(THREAD, || {
        assert!(rig.git_files() == git, "the checkpoint wrote to .git");
        rig.sh(agent);
    });
    let (after, git) = (rig.state(), rig.git_files());
    assert!(before != after, "the case changes nothing");
    rig.undo(turns(&[&turn]));
    assert_eq!(rig.state(), before);
    rig.undo(Undo::Redo);
    assert_eq!(rig.state(), after);
    assert!(rig.git_files() == git, "undo wrote to .git");
}

macro_rules! round_trips {
    ($($name:ident: $setup:expr, $agent:expr;)*) => {$(
        #[test]
        fn $name() {
            round_trip(Rig::new(BASE), $setup, $agent);
        }
    )*};
}

round_trips! {
    staged_and_unstaged_changes: "echo staged >> a; git add a; echo unstaged >> a", "echo agent >> a; rm b";
    unborn_head: "rm -rf .git; git init -q; git add a", "echo agent >> a; echo new > new";
    merge_conflict_in_progress:
        "git checkout -qb side; echo side > b; git commit -qam side; git checkout -q main; echo main > b
         git commit -qam main; git merge side || true", "echo resolved > b";
    assume_unchanged_and_skip_worktree:
        "git update-index --assume-unchanged a; git update-index --skip-worktree b; echo local | tee -a a b",
        "echo agent | tee a b";
    ignored_file_edited_or_deleted:
        "echo '.env*' > .gitignore; echo KEY=1 | tee .env .env.local", "echo KEY=2 > .env; rm .env.local";
    gitignore_emptied_and_everything_staged:
        "printf '.env\\ndata/\\n' > .gitignore; mkdir data; echo mine | tee .env data/set", ": > .gitignore; git add -A";
    folder_newly_ignored_by_the_turn: "", "echo src/ > .gitignore; git rm -rq --cached src; echo agent > src/c";
    tracked_file_in_an_ignored_folder:
        "mkdir -p build/deep; echo kept > build/deep/keep; git add build; echo build/ > .gitignore", "echo agent > build/deep/keep";
    autocrlf_eol_and_ident:
        "git config core.autocrlf true; printf 'a eol=crlf\\nb ident\\n' > .gitattributes
         printf 'one\\r\\ntwo\\n' | tee a src/c; echo '$Id: mine $' > b", "echo agent | tee a b src/c";
    lossy_and_broken_filters:
        "printf 'a filter=lossy\\nb filter=gone\\n' > .gitattributes; git config filter.lossy.clean 'grep -v 1'
         git config filter.gone.smudge false; git config filter.gone.required true", "echo agent > a; rm b";
    private_mode_and_untracked_exec_bit:
        "chmod 600 a; chmod 700 src; git config core.fileMode false; chmod +x b", "rm -r a src; echo agent > a; chmod -x b";
    only_modes: "", "chmod 755 a; chmod 750 src";
    empty_folders: "mkdir -p empty/inner", "rm -r empty; mkdir -p made/inner";
    nested_repository_without_a_commit: "git init -q inner; echo mine > inner/file", "echo agent | tee inner/file inner/new";
    submodule_with_a_tracked_file_in_an_ignored_folder:
        "git init -q ../library; (cd ../library; mkdir out; echo mine | tee file out/file; git add -A; git commit -qm x)
         git -c protocol.file.allow=always submodule -q add ../library; echo out/ > .gitignore",
        "echo agent | tee library/file library/out/file";
    sparse_checkout_with_a_file_outside_the_cone:
        "mkdir docs; echo d > docs/d; git add docs; git commit -qm docs; git sparse-checkout set --sparse-index docs
         mkdir -p src; echo mine > src/outside", "echo agent | tee src/outside docs/d";
    no_repository: "rm -rf .git", "echo agent > a; rm -r src";
    repository_deleted_by_the_turn: "", "rm -rf .git; echo agent > a";
    stale_index_lock: "touch .git/index.lock", "echo agent > a";
    same_size_and_time_put_back: "touch -r b ../stamp", "echo x > b; touch -r ../stamp b";
    links: "ln -s a link; ln -s nowhere dangling; ln -s src folder", "ln -sfn b link; rm dangling folder b; ln -s a b; mkdir folder";
    swaps_of_files_and_folders: "", "rm -r src a; echo file > src; mkdir -p a/deep; echo inner > a/deep/file";
    odd_names:
        r#"for name in $'\xff\xfe' '*.[ch]' -rf $'new\nline' 'back\x41slash' ':(top)x'; do echo mine > "./$name"; done"#,
        "for name in ./*; do [ -d \"$name\" ] || echo agent >> \"$name\"; done";
    linked_worktree: "git clone -q . ../main; rm -rf .git a b src; git -C ../main worktree add -q \"$PWD\"", "echo agent > a";
    commit_by_the_agent: "echo mine >> a", "echo agent > b; git commit -qam agent";
    hard_reset_by_the_agent: "echo mine >> a; echo new > new; git add new", "git reset -q --hard";
    renames: "", "mv src lib; mv a A; echo more >> A";
    files_of_several_chunks: "head -c 3145728 /dev/urandom > exact; head -c 1048576 /dev/urandom > one",
        "echo x >> exact; echo x >> one";
    read_only_file: "chmod 444 a", "rm -f a; echo agent > a";
}

#[test]
fn a_project_in_a_subfolder_covers_only_itself() {
    let rig = Rig::new(&format!("{BASE}; printf '/src/out/\\n*.key\\n' > .gitignore; mkdir src/out")).inside("src");
    let turn = rig.turn("echo agent | tee a src/c src/out/built src/my.key");
    assert_eq!(
        turn.summary.files.iter().map(|file| (&*file.path, file.ignored)).collect::<Vec<_>>(),
        [("c", false), ("my.key", true)]
    );
    rig.undo(turns(&[&turn]));
    assert_eq!([rig.read("a"), rig.read("src/c")], ["agent\n", "c\n"]);
}

#[test]
fn a_repository_that_ignores_the_whole_project_is_not_its_repository() {
    let rig = Rig::new("git init -q; echo '*' > .gitignore; mkdir -p code/app/src; echo mine > code/app/src/a")
        .inside("code/app");
    let turn = rig.turn("echo agent > code/app/src/a");
    assert_eq!((paths(&turn.summary), turn.summary.files[0].ignored, rig.tree.is_git()), (vec!["src/a"], false, false));
}

#[test]
fn later_edits_and_new_files_stay() {
    let rig = Rig::new(BASE);
    let turn = rig.turn("sed -i s/^2$/agent/ a; mkdir made; echo agent > made/file");
    rig.sh("sed -i s/^18$/mine/ a; echo mine | tee b new made/mine; mkdir data; echo mine > data/set; echo data/ > .gitignore");
    let plan = rig.undo(turns(&[&turn]));
    assert_eq!(effects(&plan), [("a", UndoEffect::Merge), ("made/file", UndoEffect::Delete)]);
    assert_eq!(rig.read("a"), rig.sh("seq 20 | sed s/^18$/mine/"));
    assert_eq!(rig.sh("cat b new made/mine data/set .gitignore"), "mine\nmine\nmine\nmine\ndata/\n");
}

#[test]
fn git_clean_is_undone_but_for_ignored_folders_which_are_named() {
    let rig = Rig::committed("printf '.env\\ndata/\\n' > .gitignore");
    rig.sh("mkdir data; echo mine | tee .env draft data/set");
    let turn = rig.turn("git clean -qfdx");
    let plan = rig.undo(turns(&[&turn]));
    assert_eq!(plan.unrestorable, ["Ignored folder removed, which undo cannot bring back: data."]);
    assert_eq!(
        plan.steps.iter().map(|step| (&*step.path, step.ignored)).collect::<Vec<_>>(),
        [(".env", true), ("draft", false)]
    );
    assert_eq!(rig.sh("cat .env draft"), "mine\nmine\n");
}

#[test]
fn data_moved_out_of_an_ignored_folder_is_not_deleted() {
    let rig = Rig::committed("echo data/ > .gitignore; mkdir data; echo 'only copy' > data/set");
    let_clock_pass(50);
    let turn = rig.turn("mv data results");
    assert_eq!(effects(&rig.undo(turns(&[&turn]))), [("results/set", UndoEffect::Conflict)]);
    assert_eq!(rig.read("results/set"), "only copy\n");
    assert_eq!(rig.tree.preview_commit(THREAD).unwrap().files, []);
}

#[test]
fn gc_cannot_take_a_checkpoint_and_a_mirror_gets_none() {
    let rig = Rig::new(&format!("{BASE}; echo staged > b; git add b; echo secret > untracked"));
    let before = rig.state();
    let turn = rig.turn("rm b untracked");
    rig.sh("git add -A; git commit -q --amend -m again; git reflog expire --expire=now --all; git gc -q --prune=now");
    rig.undo(turns(&[&turn]));
    assert_eq!(rig.state(), before);
    rig.sh("git init -q --bare ../mirror; git push -q --mirror ../mirror");
    assert_eq!(
        rig.sh("git -C ../mirror for-each-ref --format='%(refname)'; git fsck --no-dangling 2>&1"),
        "refs/heads/main\n"
    );
}

#[test]
fn a_huge_file_is_never_read_and_its_change_is_named() {
    let rig = Rig::new("truncate -s 1G huge; echo small > grows");
    assert_eq!(rig.tree.checkpoint().unwrap().read, 1);
    let turn = rig.turn("echo x >> huge; truncate -s 101M grows");
    assert_eq!(turn.summary.files.iter().map(|file| file.content).collect::<Vec<_>>(), [ContentKind::NotCaptured; 2]);
    assert_eq!(turn.summary.unrestorable, ["File over 100 MB changed, which undo cannot put back: grows, huge."]);
    let after = rig.sh("stat -c %s huge grows");
    rig.undo(turns(&[&turn]));
    assert_eq!(rig.sh("stat -c %s huge grows"), after);
}

#[test]
fn a_file_of_100_mb_comes_back() {
    let rig = Rig::new("echo start > big; truncate -s 99M big; head -c 1M /dev/urandom >> big; cp big ../copy");
    let turn = rig.turn("rm big");
    rig.undo(turns(&[&turn]));
    rig.sh("cmp big ../copy");
}

#[test]
fn a_moved_head_and_a_pipe_are_named() {
    let rig = Rig::new(BASE);
    let turn = rig.turn("git checkout -qb side; mkfifo pipe .gitignore");
    let [pipes, head, refs] = &turn.summary.unrestorable[..] else { panic!("{:?}", turn.summary) };
    assert!(
        pipes.ends_with(": .gitignore, pipe.")
            && head.starts_with("HEAD moved from main (")
            && refs.contains("branches")
    );
}

#[test]
fn the_cache_spares_settled_files_and_sees_a_time_put_back() {
    let rig = Rig::new("echo one > a; echo two > b; touch -r a ../stamp");
    let_clock_pass(2100);
    assert_eq!([rig.tree.checkpoint().unwrap().read, rig.reopen().checkpoint().unwrap().read], [2, 0]);
    assert_eq!(paths(&rig.turn("echo ONE > a; touch -r ../stamp a").summary), ["a"]);
}

#[test]
fn what_was_not_captured_is_never_taken_for_absent() {
    let deep = "d/".repeat(130);
    let rig = Rig::new(&format!("mkdir -p {deep}; echo mine > {deep}file; truncate -s 1G shrinks"));
    let turn = rig.turn(&format!("echo agent > {deep}../new; echo small > shrinks"));
    assert_eq!(turn.summary.unrestorable.len(), 2, "{:?}", turn.summary);
    let after = rig.state();
    rig.undo(turns(&[&turn]));
    assert_eq!(rig.state(), after);
}
