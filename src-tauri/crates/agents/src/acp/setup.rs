//! What a recipe works on: the command line, and what is left to ask for over the protocol.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;
use tercet_protocol::{Failure, FailureCode, McpServer};

use crate::adapter::Purpose;
use crate::{Access, Environment, Profile, SessionConfig, text, trust};

/// A recipe takes out what it can say on the command line.
#[derive(Default)]
pub struct Wishes {
    pub folder: PathBuf,
    pub read_only: bool,
    pub resume: Option<String>,
    pub mode: Option<&'static str>,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub mcp_servers: BTreeMap<String, McpServer>,
    /// Sent ahead of the process's prompts, until one of them finishes.
    pub instructions: Vec<String>,
    /// Who pays, if the agent proves to be signed in.
    pub credential: Option<String>,
    pub notices: Vec<String>,
}

pub struct Setup<'a> {
    pub profile: &'a Profile,
    pub config: &'a SessionConfig,
    pub scratch: &'a Path,
    pub args: Vec<OsString>,
    pub environment: Environment,
    pub state_paths: Vec<PathBuf>,
    pub hidden_paths: Vec<PathBuf>,
    pub wishes: Wishes,
}

impl<'a> Setup<'a> {
    pub fn new(profile: &'a Profile, config: &'a SessionConfig, purpose: Purpose, scratch: &'a Path) -> Self {
        let read_only = config.access == Access::ReadOnly;
        let mut wishes = Wishes { folder: config.folder.clone(), read_only, ..Wishes::default() };
        if purpose == Purpose::Turns {
            let options = &config.options;
            wishes.resume = config.resume.clone();
            wishes.model = options.model.clone();
            wishes.effort = options.effort.clone();
            wishes.mcp_servers = options.mcp_servers.clone().unwrap_or_default();
            wishes.instructions.extend(options.system.iter().map(|text| format!("Standing instructions:\n\n{text}")));
        }
        let environment = config.environment.clone();
        let (args, state_paths, hidden_paths) = Default::default();
        Self { profile, config, scratch, args, environment, state_paths, hidden_paths, wishes }
    }

    pub fn args(&mut self, args: impl IntoIterator<Item = impl Into<OsString>>) {
        self.args.extend(args.into_iter().map(Into::into));
    }

    /// In one word, so that no value can be read as a flag.
    pub fn flag(&mut self, name: &str, value: impl Into<OsString>) {
        self.args.push(OsString::from_iter([name.into(), "=".into(), value.into()]));
    }

    pub fn denied_tools(&self) -> &'a [String] {
        self.config.options.denied_tools.as_deref().unwrap_or_default()
    }

    pub fn extra_dirs(&self) -> Vec<PathBuf> {
        self.config.options.extra_dirs.iter().flatten().map(|dir| self.config.folder.join(dir)).collect()
    }

    pub fn mention_extra_dirs(&mut self) {
        let lines = self.extra_dirs().into_iter().map(|dir| format!("You may also use the folder {}.", dir.display()));
        self.wishes.instructions.extend(lines);
    }

    /// The folder that `variable` names, or else `default` in the user's home.
    pub fn user_folder(&self, variable: &str, default: &str) -> PathBuf {
        self.environment.get(variable).map_or_else(|| self.home().join(default), PathBuf::from)
    }

    pub fn home(&self) -> PathBuf {
        self.environment.home().unwrap_or_else(|| self.scratch.to_owned())
    }

    /// For an agent that has no flag to ignore the folder's configuration.
    pub fn hide_untrusted_config(&mut self) {
        for folder in self.project_folders().into_iter().filter(|_| !self.config.trusted) {
            self.hidden_paths.extend(self.profile.project_config.iter().map(|name| folder.join(name)));
        }
    }

    /// The outermost first, as settings are laid over each other.
    pub fn project_folders(&self) -> Vec<&'a Path> {
        let mut folders: Vec<_> = trust::project_folders(&self.config.folder, self.environment.home()).collect();
        folders.reverse();
        folders
    }

    pub fn write(&self, name: &str, contents: &str) -> Result<PathBuf, Failure> {
        let path = self.scratch.join(name);
        fs::write(&path, contents).map_err(|error| self.cannot_prepare(&error))?;
        Ok(path)
    }

    pub fn cannot_prepare(&self, error: &io::Error) -> Failure {
        let message = format!("{}'s settings for this run could not be prepared: {error}.", self.profile.name);
        Failure::new(FailureCode::Storage, message, "Free some space, or set TMPDIR.")
    }

    /// One of the agent's own JSON files. A missing one is empty.
    pub fn read_settings<T: DeserializeOwned + Default>(&self, path: &Path) -> Result<T, Failure> {
        if path.is_file() {
            self.parse_settings(&path.display().to_string(), text::read_file(path)?)
        } else {
            Ok(T::default())
        }
    }

    /// These agents allow comments and trailing commas.
    pub fn parse_settings<T: DeserializeOwned + Default>(&self, source: &str, mut text: String) -> Result<T, Failure> {
        json_strip_comments::strip(&mut text).map_err(|error| self.bad_settings(source, &error.to_string()))?;
        match text.trim_end() {
            "" => Ok(T::default()),
            json => serde_json::from_str(json).map_err(|error| self.bad_settings(source, &error.to_string())),
        }
    }

    fn bad_settings(&self, source: &str, cause: &str) -> Failure {
        let message = format!("{}'s settings in {source} cannot be read: {cause}.", self.profile.name);
        Failure::bad_input(message, "Correct them, then try again.")
    }
}
