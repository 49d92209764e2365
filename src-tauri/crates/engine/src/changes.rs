//! What turns and threads mean for a project's files: checkpoints, diffs, undo and commit.
//!
//! All of it is synchronous, and any number of threads and processes may use one project at once.

mod attempts;
mod commit;
mod feedback;
mod git;
mod intent;
mod items;
mod net;
mod outcome;
mod pane;
mod records;
mod retention;
mod review_scope;
mod stores;
mod turns;
mod undo;
mod view;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use feedback::Feedback;
use parking_lot::Mutex;
pub use review_scope::ScopePatch;
use serde::{Deserialize, Serialize};
use tercet_agents::Environment;
use tercet_checkpoints::{Contents, Folder, Store};
pub use tercet_checkpoints::{Watch, WriteLock};
use tercet_protocol::{AgentId, ChangeScope, Failure, RunId, ThreadId, Timestamp, TurnId, Update};
pub use turns::WritingGuard;

type Result<T, E = Failure> = std::result::Result<T, E>;

const DEFAULT_BUDGET_MB: u64 = 2048;

/// A project's files, and all that Tercet remembers about them.
pub struct Worktree {
    folder: Folder,
    data_dir: PathBuf,
    /// Shared by all projects, so that one inside another is the same folder to a writer.
    locks: PathBuf,
    environment: Environment,
    notify: Arc<dyn Fn(Update) + Send + Sync>,
    budget_mb: AtomicU64,
    idle_stores: Mutex<Vec<Store>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TurnRef {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
    pub agent: AgentId,
}

/// What a turn's tool calls account for. Any other change may be the user's.
#[derive(Debug, Clone, Default)]
pub struct Explained {
    /// Named by edits: absolute, or relative to the project.
    pub paths: Vec<PathBuf>,
    /// When commands and other opaque tools ran.
    pub commands: Vec<(Timestamp, Timestamp)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Undo {
    /// With no path, the whole scope; with no hunk, the whole file.
    Revert { scope: ChangeScope, path: Option<String>, hunk: Option<u32> },
    /// Puts back what `Revert` took.
    Restore { scope: ChangeScope, path: Option<String>, hunk: Option<u32> },
    /// In any order, and perhaps none.
    Turns { turn_ids: Vec<TurnId>, rewound: Option<Rewound> },
    /// Reverses the project's latest undo.
    Redo,
}

/// The part of a conversation that leaves with an undo. It is only remembered here, so that Redo can name it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rewound {
    pub thread_id: ThreadId,
    pub run_id: RunId,
    pub messages: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckpointReport {
    pub files: u64,
    pub bytes: u64,
    /// How many of the files had to be read, being new, changed or very recent.
    pub read: u64,
    pub store_bytes: u64,
}

impl Worktree {
    /// `data_dir` is `projects/<key>` in Tercet's data folder, none of which is ever captured.
    pub fn new(
        folder: PathBuf,
        data_dir: PathBuf,
        environment: Environment,
        notify: Arc<dyn Fn(Update) + Send + Sync>,
    ) -> Self {
        let home = data_dir.ancestors().nth(2).unwrap_or(&data_dir);
        Self {
            folder: Folder::new(&dunce::canonicalize(&folder).unwrap_or(folder), home),
            locks: home.join("folder-locks"),
            data_dir,
            environment,
            notify,
            budget_mb: DEFAULT_BUDGET_MB.into(),
            idle_stores: Mutex::default(),
        }
    }

    pub fn set_budget_mb(&self, budget: Option<u64>) {
        self.budget_mb.store(budget.unwrap_or(DEFAULT_BUDGET_MB), Ordering::Relaxed);
    }

    pub fn is_git(&self) -> bool {
        self.folder.repository().is_some()
    }

    pub fn branch(&self) -> Option<String> {
        git::Git::open(self).ok()?.branch().ok()?
    }

    fn budget(&self) -> u64 {
        self.budget_mb.load(Ordering::Relaxed).saturating_mul(1 << 20)
    }

    fn contents<'a>(&'a self, store: &'a Store) -> Contents<'a> {
        Contents::new(&self.folder.root, Some(store))
    }

    fn changed(&self, thread_id: &str) {
        (self.notify)(Update::Changes { thread_id: thread_id.into() });
    }

    /// With no thread, uncommitted changes are meant, which any thread that has written may be showing.
    fn changed_in(&self, store: &Store, thread_id: &str) -> Result<()> {
        let threads: BTreeSet<_> = match thread_id {
            "" => store.all::<records::Turn>()?.into_iter().map(|turn| turn.reference.thread_id).collect(),
            _ => [thread_id.to_owned()].into(),
        };
        threads.iter().for_each(|thread_id| self.changed(thread_id));
        Ok(())
    }
}
