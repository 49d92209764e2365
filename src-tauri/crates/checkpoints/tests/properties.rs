//! Seeded properties of paths, merges and line endings. The engine's `changes` tests cover whole folders.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tercet_checkpoints::{Change, Contents, Entry, Kind, RelPath, merge, with_endings_of};

fn file(contents: &Contents, text: impl Into<Vec<u8>>) -> Option<Entry> {
    Some(Entry { kind: Kind::File, mode: 0o644, blob: contents.hold(text.into()) })
}

/// Few distinct lines, so that a diff has many ways to line them up.
const REPETITIVE: &str = "([ab}]?\n){0,40}[ab]?";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_path_survives_its_text_form(bytes in prop::collection::vec(prop::sample::select(&b"\\x5cf2e/\xff\xc3\xa9"[..]), 0..12)) {
        let path = RelPath::from_bytes(&bytes);
        prop_assert_eq!(RelPath::from(path.to_string()), path);
    }

    #[test]
    fn edits_to_different_lines_merge_and_to_the_same_line_conflict(
        editors in prop::collection::vec(prop_oneof![6 => Just(0), 2 => Just(1), 2 => Just(2)], 1..30),
        shared in prop::option::of(0..30usize),
    ) {
        let contents = Contents::new(Path::new(""), None);
        let shared = shared.filter(|&line| line < editors.len());
        let version = |sides: &[u8]| {
            let editor = |line: usize| if shared == Some(line) { sides.first() } else { sides.iter().find(|&&side| side == editors[line]) };
            file(&contents, (0..editors.len()).map(|line| format!("{line} {:?}\n", editor(line))).collect::<String>())
        };
        let merged = merge(&contents, version(&[]), version(&[1]), version(&[2])).unwrap();
        prop_assert_eq!(merged.conflict.is_some(), shared.is_some());
        prop_assert!(shared.is_some() || merged.entry == version(&[1, 2]));
    }

    #[test]
    fn a_merge_keeps_each_new_line_of_ours_once(base in REPETITIVE, theirs in REPETITIVE, places in any::<[usize; 3]>()) {
        let contents = Contents::new(Path::new(""), None);
        let mut ours: Vec<_> = base.split_inclusive('\n').collect();
        for place in places {
            ours.insert(place % ours.len().max(1), "mine\n");
        }
        let [base, ours, theirs] = [base.clone(), ours.concat(), theirs].map(|text| file(&contents, text));
        let merged = contents.bytes(merge(&contents, base, ours, theirs).unwrap().entry).unwrap();
        prop_assert_eq!(str::from_utf8(&merged).unwrap().lines().filter(|line| *line == "mine").count(), 3);
    }

    #[test]
    fn a_hunk_that_is_taken_back_is_seen_as_such(edited in prop::collection::btree_set(0..80usize, 1..8), pick: usize) {
        let contents = Contents::new(Path::new(""), None);
        let version = |mark| (0..80).map(|line| format!("{line}{}\n", if edited.contains(&line) { mark } else { "" })).collect::<String>();
        let change = Change::new("a".into(), file(&contents, version("")), file(&contents, version(" new\nadded")));
        let (seen, chosen) = contents.compare(&change, |comparison| {
            let spans = comparison.spans();
            let chosen = pick % spans.len();
            (comparison.taken_back(&spans, &comparison.without(&spans[chosen])), chosen)
        }).unwrap().unwrap();
        prop_assert!(seen.iter().enumerate().all(|(at, &is_back)| is_back == (at == chosen)));
    }

    #[test]
    fn giving_text_other_line_endings_changes_nothing_else(stored in REPETITIVE, model in "([ab]?\r?\n){0,20}a\r\n") {
        let converted = with_endings_of(stored.as_bytes(), model.as_bytes()).unwrap();
        prop_assert_eq!(String::from_utf8(converted).unwrap().replace("\r\n", "\n"), stored);
    }
}
