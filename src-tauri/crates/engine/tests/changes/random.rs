//! Random turns, later edits by the user, and undos of every size.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tercet_engine::changes::Undo;

use crate::rig::*;

const PATHS: [&str; 7] = ["a", "b", "c", "d", "d/e", "d/f", "d/f/g"];

#[derive(Debug, Clone)]
enum Edit {
    /// At a line, removes some lines and adds some.
    Lines(usize, usize, usize),
    Remove,
    Rename(&'static str),
    Mode(u32),
    Link,
    Folder,
    Binary,
}

type Edits = Vec<(&'static str, Edit)>;

#[derive(Debug, Clone)]
enum Action {
    Turn(Edits),
    User(Edits),
    /// Its size, three numbers that choose what it takes, and whether it is redone at once.
    Undo(u8, [usize; 3], bool),
}

fn edits() -> impl Strategy<Value = Edits> {
    let edit = prop_oneof![
        14 => (0..40usize, 0..3usize, 0..4usize).prop_map(|(at, removed, added)| Edit::Lines(at, removed, added)),
        1 => Just(Edit::Remove),
        1 => prop::sample::select(&PATHS[..]).prop_map(Edit::Rename),
        1 => prop::sample::select(&[0o700, 0o750, 0o755][..]).prop_map(Edit::Mode),
        2 => prop::sample::select(vec![Edit::Link, Edit::Folder, Edit::Binary]),
    ];
    prop::collection::vec((prop_oneof![Just("a"), prop::sample::select(&PATHS[..])], edit), 1..5)
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        edits().prop_map(Action::Turn),
        edits().prop_map(Action::User),
        (0..7u8, any::<[usize; 3]>(), any::<bool>()).prop_map(|(size, picks, redo)| Action::Undo(size, picks, redo)),
    ]
}

/// Writes lines that are each unlike any other, among some that repeat, as in code.
struct Editor<'a> {
    rig: &'a Rig,
    written: usize,
    /// The user's lines that a turn has carried to another file. Undoing the turn may take them from there.
    carried: BTreeSet<String>,
}

impl<'a> Editor<'a> {
    fn new(rig: &'a Rig) -> Self {
        let mut editor = Self { rig, written: 0, carried: BTreeSet::new() };
        editor.apply("user", &["a", "b", "d/e"].map(|path| (path, Edit::Lines(0, 0, 40))));
        editor
    }

    fn line(&mut self, who: &str) -> String {
        self.written += 1;
        if self.written.is_multiple_of(5) { "}\n".into() } else { format!("{who}-{}\n", self.written) }
    }

    fn apply(&mut self, who: &str, edits: &[(&str, Edit)]) {
        for (path, edit) in edits {
            let path = self.rig.project().join(path);
            let lines = lines_of(&path);
            match *edit {
                Edit::Lines(at, removed, added) => {
                    let (mut lines, added): (_, Vec<_>) = (lines, (0..added).map(|_| self.line(who)).collect());
                    lines.splice(at.min(lines.len())..(at + removed).min(lines.len()), added);
                    fs::write(if path.is_file() { &path } else { clear(&path) }, lines.concat()).unwrap();
                }
                Edit::Remove => drop(clear(&path)),
                Edit::Rename(to)
                    if path.is_file() && !self.rig.exists(to) && !self.rig.project().join(to).starts_with(&path) =>
                {
                    self.carried.extend(lines);
                    fs::rename(&path, clear(&self.rig.project().join(to))).unwrap();
                }
                Edit::Mode(mode) if path.exists() => {
                    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap()
                }
                Edit::Link => symlink(format!("{who}-link-{}", self.line(who)), clear(&path)).unwrap(),
                Edit::Folder => fs::create_dir(clear(&path)).unwrap(),
                Edit::Binary => fs::write(clear(&path), format!("\0\n{}", self.line(who))).unwrap(),
                Edit::Rename(_) | Edit::Mode(_) => {}
            }
        }
    }

    fn users_lines(&self) -> BTreeSet<String> {
        let texts = self.rig.state().into_values().map(|(_, bytes)| String::from_utf8(bytes).unwrap());
        let lines = texts.flat_map(|text| text.split_inclusive('\n').map(str::to_owned).collect::<Vec<_>>());
        lines.filter(|line| line.starts_with("user") && !self.carried.contains(line)).collect()
    }
}

fn lines_of(path: &Path) -> Vec<String> {
    fs::read_to_string(path).unwrap_or_default().split_inclusive('\n').map(str::to_owned).collect()
}

/// Makes room for something new at `path`.
fn clear(path: &Path) -> &Path {
    for above in path.ancestors().skip(1).filter(|above| !above.is_dir()) {
        fs::remove_file(above).ok();
    }
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).ok();
    path
}

fn choose_undo(rig: &Rig, all: &[Turn], size: u8, [turn, file, hunk]: [usize; 3]) -> Option<Undo> {
    let at = turn.checked_rem(all.len())?;
    let scope = if size < 4 { all[at].scope.clone() } else { thread() };
    let files = rig.summary(&scope).files;
    let path = &files[file.checked_rem(files.len())?].path;
    let hunks = rig.diff(&scope, path).hunks;
    Some(match size {
        0 => turns(&[&all[at]]),
        1 => turns(&all[at..].iter().collect::<Vec<_>>()),
        2 | 4 => revert(&scope, path, None),
        3 | 5 => revert(&scope, path, Some(hunks[hunk.checked_rem(hunks.len())?].id)),
        _ => Undo::Revert { scope, path: None, hunk: None },
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(25, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_undo_loses_a_line_of_the_users_and_redo_is_exact(actions in prop::collection::vec(action(), 6..20)) {
        let rig = Rig::new("");
        let (mut editor, mut all) = (Editor::new(&rig), Vec::new());
        for action in actions {
            match action {
                Action::Turn(edits) => all.push(rig.turn_of(THREAD, || editor.apply("agent", &edits))),
                Action::User(edits) => editor.apply("user", &edits),
                Action::Undo(size, picks, redo) => {
                    let Some(undo) = choose_undo(&rig, &all, size, picks) else { continue };
                    let (before, lines) = (rig.state(), editor.users_lines());
                    rig.undo(undo);
                    prop_assert_eq!(&lines - &editor.users_lines(), BTreeSet::new());
                    if redo && rig.state() != before {
                        rig.undo(Undo::Redo);
                        prop_assert_eq!(rig.state(), before);
                    }
                }
            }
        }
    }

    #[test]
    fn no_commit_takes_or_unstages_a_line_of_the_users(actions in prop::collection::vec((action(), 0..6u8), 4..12)) {
        let rig = Rig::committed("");
        let (mut editor, mut all) = (Editor::new(&rig), Vec::new());
        rig.sh("git add -A; git commit -qm user");
        let users_lines = |place: &str| -> BTreeSet<String> {
            rig.sh(&format!("git grep -ah ^user {place} || true")).lines().map(str::to_owned).collect()
        };
        let at_first = users_lines("HEAD");
        for (action, then) in actions {
            match action {
                Action::Turn(edits) => all.push(rig.turn_of(THREAD, || editor.apply("agent", &edits))),
                Action::User(edits) => {
                    let by_turns = editor.carried.clone();
                    editor.apply("user", &edits);
                    editor.carried = by_turns;
                }
                Action::Undo(size, picks, _) => drop(choose_undo(&rig, &all, size, picks).map(|undo| rig.undo(undo))),
            }
            if then == 0 {
                rig.sh("git add -A");
            } else if then < 3 && !rig.tree.preview_commit(THREAD).unwrap().files.is_empty() {
                let (files, staged) = (rig.state(), &users_lines("--cached") - &at_first);
                rig.tree.commit(THREAD, "Subject", &[], &Default::default()).unwrap();
                // What an agent copies into a file of its own is its work.
                let copied = editor.carried.iter().map(|line| line.trim_end().to_owned()).collect();
                prop_assert_eq!(&(&users_lines("HEAD") - &at_first) - &copied, BTreeSet::new());
                prop_assert_eq!(&staged - &users_lines("--cached"), BTreeSet::new());
                prop_assert!(rig.state() == files);
            }
        }
    }

    #[test]
    fn without_later_edits_every_turn_is_undone_exactly(script in prop::collection::vec(edits(), 1..5)) {
        let rig = Rig::new("");
        let mut editor = Editor::new(&rig);
        let all: Vec<_> = script.iter().map(|edits| (rig.state(), rig.turn_of(THREAD, || editor.apply("agent", edits)))).collect();
        let end = rig.state();
        for whole in [turns(&all.iter().map(|(_, turn)| turn).collect::<Vec<_>>()), Undo::Revert { scope: thread(), path: None, hunk: None }] {
            rig.undo(whole);
            prop_assert_eq!(&rig.state(), &all[0].0);
            if end != all[0].0 {
                rig.undo(Undo::Redo);
            }
        }
        for (before, turn) in all.iter().rev() {
            rig.undo(turns(&[turn]));
            prop_assert_eq!(&rig.state(), before);
        }
    }
}
