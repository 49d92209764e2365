use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use tercet_agents::{catalog, scan_project_config};
use tercet_history::{History, ProjectRecord};
use tercet_protocol::{Failure, ProjectInfo, ProjectSettings, Settings, ThreadId, Trust, TrustState, Update};
use tokio_util::sync::CancellationToken;

use crate::changes::Worktree;
use crate::inbox::Inbox;
use crate::input::Input;
use crate::run::Run;
use crate::{Engine, blocking, home};

/// Hears every update of a project, in order. It must not call back into the project.
pub type Listener = Arc<dyn Fn(Update) + Send + Sync>;

/// A folder and its threads.
pub struct Project {
    pub(crate) engine: Arc<Engine>,
    pub(crate) id: String,
    pub(crate) folder: PathBuf,
    /// The project's part of the data folder.
    pub(crate) data: PathBuf,
    pub(crate) listener: Listener,
    pub(crate) worktree: Arc<Worktree>,
    pub(crate) inbox: Inbox,
    pub(crate) input: Input,
    /// The runs that this process is working on.
    pub(crate) live: Mutex<HashMap<ThreadId, Arc<Run>>>,
    /// The parent of every run's token.
    pub(crate) stop: CancellationToken,
    pub(crate) stop_tests: Mutex<CancellationToken>,
    stop_commit: Mutex<CancellationToken>,
}

pub(crate) fn folder_name(folder: &Path) -> String {
    folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned()
}

impl Project {
    pub(crate) fn new(engine: Arc<Engine>, record: ProjectRecord, listener: Listener) -> Result<Self, Failure> {
        let data = engine.home.join("projects").join(&record.id);
        home::create_private(&data)?;
        let worktree = Worktree::new(record.path.clone(), data.clone(), engine.environment.clone(), listener.clone());
        let stop = engine.stop.child_token();
        Ok(Self {
            id: record.id,
            folder: record.path,
            data,
            worktree: Arc::new(worktree),
            inbox: Inbox::new(listener.clone()),
            input: Input::default(),
            listener,
            live: Mutex::default(),
            stop_tests: Mutex::default(),
            stop_commit: Mutex::new(stop.child_token()),
            stop,
            engine,
        })
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn name(&self) -> String {
        folder_name(&self.folder)
    }

    pub async fn info(&self) -> Result<ProjectInfo, Failure> {
        let (branch, is_git) = self.with_worktree(|worktree| Ok((worktree.branch(), worktree.is_git()))).await?;
        let ProjectRecord { last_agents, last_reviewers, .. } = self.history().project(&self.id)?;
        Ok(ProjectInfo { path: self.folder.clone(), name: self.name(), branch, is_git, last_agents, last_reviewers })
    }

    /// Works on the project's checkpoints and changes, off the async threads.
    pub async fn with_worktree<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Worktree) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        // Damaged settings must not stand between the user and an undo.
        if let Ok(settings) = self.engine.settings() {
            self.worktree.set_budget_mb(self.own_settings(&settings).checkpoint_budget_mb);
        }
        let worktree = self.worktree.clone();
        blocking(move || work(&worktree)).await
    }

    /// Gives the new commit's short id. A quit stops its hooks, and waits for the rest.
    pub async fn commit(&self, thread_id: String, message: String, skip: Vec<String>) -> Result<String, Failure> {
        let stop = self.stop_commit.lock().clone();
        let committing = self.with_worktree(move |worktree| worktree.commit(&thread_id, &message, &skip, &stop));
        self.engine.runs.track_future(committing).await
    }

    pub fn stop_commit(&self) {
        std::mem::replace(&mut *self.stop_commit.lock(), self.stop.child_token()).cancel();
    }

    /// The folder's agent configuration as it is now, and whether the user trusts it.
    pub fn trust(&self) -> Result<Trust, Failure> {
        self.trust_of(&self.folder)
    }

    /// A copy is trusted only while its configuration is the one that was trusted in the project.
    pub(crate) fn trust_of(&self, folder: &Path) -> Result<Trust, Failure> {
        let config = scan_project_config(folder, &catalog(&self.engine.settings()?.custom_agents));
        let state = match self.history().project(&self.id)?.trusted_hash {
            _ if config.items.is_empty() => TrustState::NothingToTrust,
            Some(hash) if hash == config.hash => TrustState::Trusted,
            Some(_) => TrustState::Changed,
            None => TrustState::Untrusted,
        };
        Ok(Trust { state, hash: config.hash, items: config.items })
    }

    /// Trusts the configuration that the user was shown, by its hash, or with none withdraws trust.
    pub fn set_trust(&self, hash: Option<&str>) -> Result<Trust, Failure> {
        self.history().set_trusted_hash(&self.id, hash)?;
        self.dismiss_idle_agents();
        self.trust()
    }

    pub fn is_working(&self) -> bool {
        !self.live.lock().is_empty()
    }

    /// Stops the project's runs and ends its idle agents. The project cannot be used afterwards.
    pub fn close(&self) {
        self.stop.cancel();
        self.dismiss_idle_agents();
    }

    pub(crate) fn history(&self) -> &History {
        &self.engine.history
    }

    pub(crate) fn own_settings(&self, settings: &Settings) -> ProjectSettings {
        settings.projects.get(&*self.folder.to_string_lossy()).cloned().unwrap_or_default()
    }

    pub(crate) fn live_run(&self, thread: &str) -> Option<Arc<Run>> {
        self.live.lock().get(thread).cloned()
    }

    fn dismiss_idle_agents(&self) {
        self.engine
            .pool
            .dismiss(|setup| setup.config.folder == self.folder || setup.config.folder.starts_with(&self.data));
    }
}
