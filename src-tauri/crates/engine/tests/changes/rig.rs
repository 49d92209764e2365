use std::collections::BTreeMap;
use std::fs;
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use parking_lot::Mutex;
use tercet_engine::changes::{Explained, TurnRef, Undo, Worktree, WritingGuard};
use tercet_protocol::{ChangeScope, ChangeSummary, FileDiff, KeepState, UndoEffect, UndoPlan, Update, now};
use tercet_testkit::{World, wait_until};

pub const THREAD: &str = "thread";

/// The mode and the bytes of everything in a folder but `.git`.
pub type State = BTreeMap<PathBuf, (u32, Vec<u8>)>;

pub struct Rig {
    pub tree: Worktree,
    pub updates: Arc<Mutex<Vec<Update>>>,
    world: World,
    turns: AtomicU32,
}

pub struct Turn {
    pub id: String,
    pub scope: ChangeScope,
    pub summary: ChangeSummary,
}

impl Deref for Rig {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Rig {
    /// A plain folder, after `script`.
    pub fn new(script: &str) -> Self {
        let (world, updates) = (World::offering(&[]), Arc::default());
        let rig = Self { tree: open(&world, world.project(), "key", &updates), updates, world, turns: 0.into() };
        rig.sh(script);
        rig
    }

    /// A repository in which all that `script` makes is committed.
    pub fn committed(script: &str) -> Self {
        Self::new(&format!("git init -q; {script}\ngit add -A; git commit -q --allow-empty -m start"))
    }

    /// Makes a folder inside the first project the project.
    pub fn inside(self, folder: &str) -> Self {
        Self { tree: open(&self, self.project().join(folder), "inner", &self.updates), ..self }
    }

    /// The same project as another process would open it.
    pub fn reopen(&self) -> Worktree {
        open(self, self.project(), "key", &self.updates)
    }

    pub fn data_dir(&self) -> PathBuf {
        self.tercet_home().join("projects/key")
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let output = self.command("bash").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into()
    }

    pub fn begin(&self, thread: &str) -> (String, WritingGuard) {
        let id = format!("turn-{}", self.turns.fetch_add(1, Ordering::Relaxed));
        let lock = self.tree.try_lock("a test is writing").unwrap().unwrap();
        (id.clone(), self.tree.begin_turn(lock, reference(thread, &id), &AtomicBool::new(false)).unwrap())
    }

    /// A turn that runs one command.
    pub fn turn_of(&self, thread: &str, work: impl FnOnce()) -> Turn {
        let (id, guard) = self.begin(thread);
        let started = now();
        work();
        let explained = Explained { paths: vec![], commands: vec![(started, now())] };
        let summary = self.tree.finish_turn(guard, explained).unwrap();
        Turn { scope: ChangeScope::Turn { turn_id: id.clone() }, id, summary }
    }

    pub fn turn(&self, script: &str) -> Turn {
        self.turn_of(THREAD, || drop(self.sh(script)))
    }

    /// Checks on the way that the preview changes nothing and tells the truth.
    #[track_caller]
    pub fn undo(&self, undo: Undo) -> UndoPlan {
        let before = self.state();
        let preview = self.tree.preview_undo(&undo).unwrap();
        assert!(self.state() == before, "the preview changed a file");
        let done = self.tree.undo(&undo, &[]).unwrap();
        assert_eq!(done, preview);
        done.0
    }

    pub fn diff(&self, scope: &ChangeScope, path: &str) -> FileDiff {
        self.tree.diffs(scope, &[path.into()], false).unwrap().pop().unwrap()
    }

    pub fn hunk(&self, scope: &ChangeScope, path: &str, index: usize) -> Option<u32> {
        Some(self.diff(scope, path).hunks[index].id)
    }

    pub fn hunk_states(&self, scope: &ChangeScope, path: &str) -> Vec<KeepState> {
        self.diff(scope, path).hunks.iter().map(|hunk| hunk.state).collect()
    }

    pub fn summary(&self, scope: &ChangeScope) -> ChangeSummary {
        self.tree.changes(THREAD, scope).unwrap().summary
    }

    /// The added and removed lines of a scope's patch.
    pub fn changed_lines(&self, scope: &ChangeScope) -> Vec<String> {
        changed_lines(&String::from_utf8_lossy(&self.tree.patch(scope).unwrap()))
    }

    pub fn state(&self) -> State {
        state_of(&self.project(), |path| !path.ends_with(".git"))
    }

    /// Everything in `.git`.
    pub fn git_files(&self) -> State {
        let folder = self.project().join(".git");
        if folder.is_dir() { state_of(&folder, |_| true) } else { State::new() }
    }
}

pub fn open(world: &World, folder: PathBuf, key: &str, updates: &Arc<Mutex<Vec<Update>>>) -> Worktree {
    let (data_dir, updates) = (world.tercet_home().join("projects").join(key), updates.clone());
    fs::create_dir_all(&data_dir).unwrap();
    Worktree::new(
        folder,
        data_dir,
        world.env().into_iter().collect(),
        Arc::new(move |update| updates.lock().push(update)),
    )
}

pub fn reference(thread: &str, turn: &str) -> TurnRef {
    TurnRef { thread_id: thread.into(), turn_id: turn.into(), agent: "claude".into() }
}

pub fn state_of(root: &Path, is_wanted: impl Fn(&Path) -> bool) -> State {
    let (mut state, mut folders) = (State::new(), vec![root.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|child| child.unwrap().path()).filter(|path| is_wanted(path)) {
            let metadata = path.symlink_metadata().unwrap();
            let bytes = match fs::read_link(&path) {
                Ok(target) => target.into_os_string().into_encoded_bytes(),
                Err(_) if metadata.is_file() && metadata.len() < 50 << 20 => fs::read(&path).unwrap(),
                Err(_) => Vec::new(),
            };
            state.insert(path.strip_prefix(root).unwrap().into(), (metadata.permissions().mode(), bytes));
            folders.extend(metadata.is_dir().then_some(path));
        }
    }
    state
}

/// Waits until file times from now on can be told from earlier ones.
pub fn let_clock_pass(milliseconds: u64) {
    let end = now() + milliseconds;
    wait_until("the clock to move on", || now() > end);
}

pub fn thread() -> ChangeScope {
    ChangeScope::Thread { thread_id: THREAD.into() }
}

pub fn turns(turns: &[&Turn]) -> Undo {
    Undo::Turns { turn_ids: turns.iter().map(|turn| turn.id.clone()).collect(), rewound: None }
}

pub fn revert(scope: &ChangeScope, path: &str, hunk: Option<u32>) -> Undo {
    Undo::Revert { scope: scope.clone(), path: Some(path.into()), hunk }
}

pub fn restore(scope: &ChangeScope, path: &str, hunk: Option<u32>) -> Undo {
    Undo::Restore { scope: scope.clone(), path: Some(path.into()), hunk }
}

pub fn paths(summary: &ChangeSummary) -> Vec<&str> {
    summary.files.iter().map(|file| file.path.as_str()).collect()
}

pub fn effects(plan: &UndoPlan) -> Vec<(&str, UndoEffect)> {
    plan.steps.iter().map(|step| (step.path.as_str(), step.effect)).collect()
}

pub fn changed_lines(patch: &str) -> Vec<String> {
    let is_change = |line: &&str| line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---");
    patch.lines().filter(is_change).map(str::to_owned).collect()
}
