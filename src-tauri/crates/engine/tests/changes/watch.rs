use tercet_engine::changes::Watch;
use tercet_protocol::ChangeKind::{Added, Deleted, Modified};
use tercet_protocol::ChangeSummary;

use crate::rig::*;

fn watched(rig: &Rig, script: &str) -> ChangeSummary {
    let_clock_pass(20);
    let watch = Watch::start(&rig.project(), &rig.project().join("tercet-data"));
    rig.sh(script);
    watch.finish()
}

#[test]
fn files_that_change_are_reported_in_any_folder() {
    let rig = Rig::new(
        "mkdir old out tercet-data; printf '.env\\nout/\\n' > .gitignore; echo x | tee a b .env old/c; touch -r a ../stamp",
    );
    let summary = watched(
        &rig,
        "echo y > a; touch -r ../stamp a; echo y | tee .env out/built tercet-data/log; rm -r old; mkdir new; echo y > new/d",
    );
    let found: Vec<_> = summary.files.iter().map(|file| (&*file.path, file.kind, file.ignored)).collect();
    let expected = [
        (".env", Modified, true),
        ("a", Modified, false),
        ("new", Added, false),
        ("new/d", Added, false),
        ("old", Deleted, false),
        ("old/c", Deleted, false),
    ];
    assert_eq!(found, expected);
    assert!(!rig.data_dir().join("checkpoints.sqlite").exists());
}

#[test]
fn head_refs_and_the_index_are_covered_but_not_their_upkeep() {
    let rig = Rig::committed("echo a > a; touch -d yesterday a");
    rig.sh("touch a; echo b > b");
    assert_eq!(watched(&rig, "git status; git pack-refs --all; git log"), ChangeSummary::default());
    for (script, expected) in
        [("git commit -q --amend -m other", "HEAD moved"), ("git tag v1", "refs changed"), ("git add b", "index")]
    {
        let summary = watched(&rig, script);
        assert!(matches!(&summary.unrestorable[..], [only] if only.contains(expected)), "{script}: {summary:?}");
    }
}

#[test]
fn a_large_project_is_covered_though_the_turn_does_not_wait_for_the_first_look() {
    let rig = Rig::committed("mkdir deep; echo a > deep/a; seq -f deep/%0100g 1500 | xargs touch");
    assert_eq!(watched(&rig, "true"), ChangeSummary::default());
    let summary = watched(&rig, "sleep 0.02; echo b > deep/a; git add deep/a");
    assert!(matches!(&summary.files[..], [only] if only.path == "deep/a"), "{summary:?}");
    assert!(matches!(&summary.unrestorable[..], [only] if only.contains("index")), "{summary:?}");
}
