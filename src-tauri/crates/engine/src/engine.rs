use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tercet_agents::{Discovery, Environment};
use tercet_history::History;
use tercet_protocol::{Failure, ProjectSummary, Settings};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::home;
use crate::pool::Pool;
use crate::project::{Listener, Project, folder_name};
use crate::settings::SettingsFile;

pub struct Engine {
    pub(crate) home: PathBuf,
    pub(crate) environment: Environment,
    pub(crate) settings: SettingsFile,
    pub(crate) history: History,
    pub(crate) discovery: Discovery,
    pub(crate) pool: Arc<Pool>,
    /// The parent of every project's token.
    pub(crate) stop: CancellationToken,
    pub(crate) runs: TaskTracker,
}

impl Engine {
    /// Opens the data folder. Agents are looked up and started with `environment`.
    pub fn open(environment: Environment) -> Result<Arc<Self>, Failure> {
        let home = home::data_folder(&environment)?;
        Ok(Arc::new(Self {
            settings: SettingsFile::new(&home),
            history: History::open(&home.join("history.db"))?,
            discovery: Discovery::new(environment.clone(), home.join("agents.json")),
            pool: Arc::default(),
            stop: CancellationToken::new(),
            runs: TaskTracker::new(),
            home,
            environment,
        }))
    }

    /// The data folder.
    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn settings(&self) -> Result<Settings, Failure> {
        Ok(self.settings.load()?.settings)
    }

    /// Why the last good settings are in use, if they are.
    pub fn settings_problem(&self) -> Option<String> {
        self.settings.load().ok()?.problem
    }

    /// What the user has yet to hear of a damaged history that was set aside.
    pub fn take_damage_report(&self) -> Option<String> {
        self.history.take_damage_report()
    }

    /// Sets a damaged settings file aside, and gives a report of that for the user. If there is no good copy to put in
    /// its place, this fails, unless the user chose to start `afresh`.
    pub fn mend_settings(&self, afresh: bool) -> Result<Option<String>, Failure> {
        self.settings.mend(afresh)
    }

    /// Checks the edited settings, then has `save` write them to the given file. It reports as `mend_settings` does.
    pub fn change_settings(
        &self,
        edit: impl FnOnce(&mut Settings),
        save: impl FnOnce(&Path, &Settings) -> Result<(), Failure>,
    ) -> Result<Option<String>, Failure> {
        let report = self.settings.change(edit, save)?;
        let settings = self.settings()?;
        self.pool.dismiss(|setup| !settings.is_enabled(&setup.agent.profile().id));
        Ok(report)
    }

    /// The folder that `path` names, in the form that identifies a project.
    pub fn project_folder(path: &Path) -> Result<PathBuf, Failure> {
        let refuse = |why: &str| Failure::bad_input(format!("{} {why}.", path.display()), "Choose a project's folder.");
        match dunce::canonicalize(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(refuse("does not exist")),
            Err(error) => Err(refuse(&format!("cannot be opened: {error}"))),
            Ok(folder) if !folder.is_dir() => Err(refuse("is a file, not a folder")),
            Ok(folder) if folder.to_str().is_none() => {
                Err(refuse("has a name that is not Unicode, which agents refuse"))
            }
            Ok(folder) => Ok(folder),
        }
    }

    pub fn open_project(self: &Arc<Self>, path: &Path, listener: Listener) -> Result<Arc<Project>, Failure> {
        let folder = Self::project_folder(path)?;
        let record = self.history.open_project(&folder.to_string_lossy())?;
        Project::new(self.clone(), record, crate::log::noting_runs(listener)).map(Arc::new)
    }

    pub fn recent_projects(&self) -> Result<Vec<ProjectSummary>, Failure> {
        let projects = self.history.projects()?.into_iter().map(|project| ProjectSummary {
            name: folder_name(&project.path),
            opened_at: project.opened_at,
            exists: project.path.is_dir(),
            path: project.path,
        });
        Ok(projects.collect())
    }

    /// Deletes a project's threads and checkpoints. Its own folder is not touched, and need not exist.
    pub fn forget_project(self: &Arc<Self>, path: &Path) -> Result<(), Failure> {
        let Some(record) = self.history.projects()?.into_iter().find(|project| project.path == path) else {
            return Ok(());
        };
        let project = Project::new(self.clone(), record, Arc::new(drop))?;
        for run in self.history.open_runs(&project.id)? {
            project.lock_thread(&run.thread_id)?;
        }
        project.worktree.forget_all()?;
        let (id, data) = (project.id.clone(), project.data.clone());
        drop(project);
        std::fs::remove_dir_all(&data).map_err(|error| home::cannot_write(&data, &error))?;
        self.history.delete_project(&id)
    }

    /// Takes a project's threads, checkpoints and settings along to the folder that it was moved to.
    pub fn move_project(self: &Arc<Self>, from: &Path, to: &Path) -> Result<(), Failure> {
        let (to, projects) = (Self::project_folder(to)?, self.history.projects()?);
        let refuse = |message: String, hint: &str| Err(Failure::bad_input(message, hint));
        let Some(moved) = projects.iter().find(|project| project.path == from) else {
            return refuse(
                format!("Tercet knows no project at {}.", from.display()),
                "Give the folder's full former path.",
            );
        };
        if from.is_dir() {
            return refuse(
                format!("{} is still there.", from.display()),
                "Open it where it is. If its threads belong here, rename it and try again.",
            );
        }
        if let Some(opened) = projects.iter().find(|project| project.path == to) {
            if !self.history.threads(&opened.id)?.is_empty() {
                return refuse(format!("{} has threads of its own.", to.display()), "Export and delete them first.");
            }
            self.forget_project(&to)?;
        }
        let (from, to) = (from.to_string_lossy(), to.to_string_lossy());
        if self.settings()?.projects.contains_key(&*from) {
            let rename = |settings: &mut Settings| {
                let own = settings.projects.remove(&*from);
                settings.projects.extend(own.map(|own| (to.to_string(), own)));
            };
            self.settings.change(rename, crate::settings::write_whole)?;
        }
        self.history.move_project(&moved.id, &to)
    }

    pub fn is_working(&self) -> bool {
        !self.runs.is_empty()
    }

    /// Stops every run, waits for its closing checkpoint, and ends the idle agents.
    pub async fn shut_down(&self) {
        self.stop.cancel();
        self.runs.close();
        self.runs.wait().await;
        // The disk is waited for while the agents exit, and not after.
        let pool = self.pool.clone();
        let closing = tokio::spawn(async move { pool.close().await });
        self.history.fold_journal();
        closing.await.ok();
    }
}
