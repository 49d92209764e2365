//! What discovery has learned, in a file that the window and the command line share.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use tercet_protocol::{AgentCommand, AgentId, Model, SignIn};

use crate::platform::{create_private_folder, open_private_file};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Known {
    pub login_path: Vec<PathBuf>,
    pub agents: BTreeMap<AgentId, LastSeen>,
    /// By [`stamp`], whether a program with an ambiguous name proved to be the agent.
    pub identified: BTreeMap<String, bool>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct LastSeen {
    /// The [`stamp`] of the program that `version` belongs to.
    pub program: Option<String>,
    pub version: Option<String>,
    pub sign_in: SignIn,
    /// Why it did not greet when it was probed.
    pub problem: Option<String>,
    pub models: Vec<Model>,
    pub commands: Option<Vec<AgentCommand>>,
}

/// Changes when the file does, or when a link to it is pointed elsewhere.
pub(super) fn stamp(path: &Path) -> String {
    let facts = fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok(), file.created().ok()));
    blake3::hash(format!("{path:?}{facts:?}").as_bytes()).to_string()
}

pub(super) struct Cache {
    file: PathBuf,
    /// With the stamp of the file that it was read from.
    loaded: Mutex<(String, Arc<Known>)>,
}

impl Cache {
    pub fn new(file: PathBuf) -> Self {
        Self { file, loaded: Mutex::default() }
    }

    pub fn read(&self) -> Arc<Known> {
        let current = stamp(&self.file);
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if loaded.0 != current {
            *loaded = (current, Arc::new(self.load().unwrap_or_default()));
        }
        loaded.1.clone()
    }

    /// If the file cannot be written, the change lasts as long as this process.
    pub fn update(&self, change: impl FnOnce(&mut Known)) {
        let lock = self.lock();
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let before = lock.as_ref().ok().and_then(|_| self.load()).unwrap_or_else(|| Known::clone(&loaded.1));
        let mut known = before.clone();
        change(&mut known);
        if known != before
            && let Err(error) = self.save(&known)
        {
            tracing::warn!(file = ?self.file, %error, "what is known of the agents could not be saved");
        }
        *loaded = (stamp(&self.file), Arc::new(known));
    }

    fn load(&self) -> Option<Known> {
        serde_json::from_slice(&fs::read(&self.file).ok()?).ok()
    }

    /// A temporary file is owner-only, and the rename keeps readers from seeing half of it.
    fn save(&self, known: &Known) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(self.folder())?;
        file.write_all(&serde_json::to_vec(known)?)?;
        file.persist(&self.file)?;
        Ok(())
    }

    fn lock(&self) -> io::Result<File> {
        create_private_folder(self.folder())?;
        let file = open_private_file(&self.file.with_extension("lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new("."))
    }
}
