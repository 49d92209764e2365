use tercet_protocol::{ChangeScope, ContentKind, FailureCode, ReviewScope};

use crate::rig::*;

fn reviewed(rig: &Rig, scope: &ReviewScope) -> Vec<String> {
    rig.tree.review_patch(scope).unwrap().files.iter().flat_map(|(_, patch)| changed_lines(patch)).collect()
}

#[test]
fn uncommitted_changes_are_staged_unstaged_and_untracked_ones() {
    let rig = Rig::committed("echo '*.log' > .gitignore; echo a > a; echo b > b; seq 9 > c; echo d > d");
    rig.sh("echo staged > a; git add a; echo both >> a; rm b; git mv c e; mkdir new; echo new | tee new/file x.log; git init -q inner");
    let turn = rig.turn("echo agent | tee -a a d");
    let changes = rig.tree.changes(THREAD, &ChangeScope::Uncommitted).unwrap();
    assert_eq!((paths(&changes.summary), rig.tree.own_edits(THREAD)), (vec!["a", "b", "d", "e", "new/file"], Ok(5)));
    assert_eq!(reviewed(&rig, &ReviewScope::Uncommitted), ["-a", "+staged", "+both", "+agent", "-b", "+agent", "+new"]);
    assert_eq!(reviewed(&rig, &ReviewScope::Turn { turn_id: turn.id }), ["+agent", "+agent"]);
    assert_eq!(
        ["a", "b", "nowhere"].map(|path| rig.tree.scope_lines(&ReviewScope::Uncommitted, path)),
        [Some(3), Some(1), None]
    );
}

#[test]
fn a_checkout_with_crlf_shows_only_real_changes() {
    for setup in ["git config core.autocrlf true", "echo '* text eol=crlf' > .gitattributes"] {
        let rig = Rig::committed(&format!("{setup}; seq 9 | tee a same; echo gone > gone"));
        rig.sh("rm a same gone; git checkout -q .");
        let before = rig.state();
        rig.sh("sed -i s/5/five/ a; touch same; rm gone");
        assert_eq!(rig.changed_lines(&ChangeScope::Uncommitted), ["-5", "+five", "-gone"]);
        rig.undo(tercet_engine::changes::Undo::Revert { scope: ChangeScope::Uncommitted, path: None, hunk: None });
        assert_eq!(rig.state(), before);
    }
}

#[test]
fn a_branch_is_compared_with_where_it_left_its_base() {
    let rig = Rig::committed("mkdir sub; echo a > sub/a; echo outside > outside");
    rig.sh("git branch aaa; git checkout -qb feature; echo one | tee -a sub/a outside; git commit -qam one; git checkout -q main
        echo later > sub/later; git add -A; git commit -qm later; git checkout -q feature; echo two > sub/b");
    let rig = rig.inside("sub");
    let scope = ReviewScope::Branch { base: "main".into() };
    assert_eq!(
        (reviewed(&rig, &scope), rig.tree.review_patch(&scope).unwrap().label),
        (vec!["+one".into(), "+two".into()], "feature against main".into())
    );
    assert_eq!(
        (rig.tree.bases().unwrap(), rig.tree.branch().unwrap()),
        (vec!["main".into(), "aaa".into()], "feature".into())
    );

    for (commit, line, checked_out) in [("HEAD", "+one", true), ("main", "+later", false), ("aaa", "+a", false)] {
        let scope = ReviewScope::Commit { commit: commit.into() };
        assert_eq!(
            (reviewed(&rig, &scope), rig.tree.review_patch(&scope).unwrap().checked_out),
            (vec![line.into()], checked_out)
        );
    }
    assert_eq!(rig.tree.scope_lines(&ReviewScope::Commit { commit: "aaa".into() }, "a"), Some(1));
    for base in ["nowhere", "--output=written", "", "HEAD:outside"] {
        let failure = rig.tree.review_patch(&ReviewScope::Branch { base: base.into() }).unwrap_err();
        assert_eq!(failure.message, format!("Git knows no commit called {base:?}."));
    }
}

#[test]
fn before_the_first_commit_everything_is_new_and_without_git_only_paths_work() {
    let rig = Rig::new(
        "mkdir -p src/out; printf 'out/\\n*.key\\n' > .gitignore; echo a > src/a; echo x | tee src/my.key src/out/x",
    );
    assert_eq!(rig.tree.review_patch(&ReviewScope::Uncommitted).unwrap_err().code, FailureCode::Git);
    assert_eq!((rig.tree.bases().unwrap(), rig.tree.branch()), (vec![], None));
    let named = |path: &str| ReviewScope::Paths { paths: vec![path.into()] };
    assert_eq!(reviewed(&rig, &named("src/")), ["+a"]);
    assert_eq!(rig.tree.review_patch(&named("src")).unwrap().ignored, ["src/my.key", "src/out"]);
    assert_eq!(rig.tree.review_patch(&named("src/out/x")).unwrap().ignored, ["src/out/x"]);
    assert_eq!(rig.tree.review_patch(&named("..")).unwrap_err().code, FailureCode::BadInput);
    rig.sh("git init -q");
    assert_eq!(reviewed(&rig, &ReviewScope::Uncommitted), ["+out/", "+*.key", "+a"]);
}

#[test]
fn no_program_that_the_repository_names_is_run_and_nothing_in_it_is_written() {
    let rig = Rig::committed(
        "for name in a b c d; do echo $name > $name; done; printf 'a filter=one diff=x\\nb filter=t=o\\nd filter=one\\n' > .gitattributes",
    );
    rig.write_program(
        rig.root().join("spy"),
        &format!("#!/bin/sh\necho \"$0\" >> {}/ran\nexit 1\n", rig.root().display()),
    );
    rig.sh(r#"spy=$(realpath ../spy)
        for key in core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command filter.one.clean filter.one.smudge filter.t=o.process
        do git config $key $spy; done
        git config filter.one.required true; mkdir -p .git/hooks
        for hook in post-index-change reference-transaction post-checkout; do ln -s $spy .git/hooks/$hook; done"#);
    let git = rig.git_files();
    let turn = rig.turn("echo A > a; echo B > b; echo C > c; rm d");
    let summary = rig.summary(&ChangeScope::Uncommitted);
    assert_eq!(
        summary
            .files
            .iter()
            .filter(|file| file.content != ContentKind::NotCaptured)
            .map(|file| &*file.path)
            .collect::<Vec<_>>(),
        ["c"]
    );
    for scope in [
        ReviewScope::Uncommitted,
        ReviewScope::Branch { base: "main".into() },
        ReviewScope::Commit { commit: "HEAD".into() },
    ] {
        rig.tree.review_patch(&scope).unwrap();
    }
    assert_eq!(rig.tree.preview_commit(THREAD).unwrap().files.len(), 4);
    rig.undo(turns(&[&turn]));
    assert!(!rig.exists("../ran") && rig.git_files() == git);
    rig.sh("git status || true; test -e ../ran");
}
