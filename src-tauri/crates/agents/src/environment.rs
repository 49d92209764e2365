use std::collections::BTreeMap;
use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The variables that agents are looked up with and started with.
///
/// Nothing else in this crate reads the process's own, so a caller decides all that an agent can see.
#[derive(Clone, Default)]
pub struct Environment {
    variables: BTreeMap<OsString, OsString>,
    /// The agent had no sign-in when it last started. This only orders the work of a start, so equality ignores it.
    pub(crate) expects_key: bool,
}

impl Environment {
    /// This process's variables, without what an AppImage added for its own libraries.
    pub fn inherited() -> Self {
        std::env::vars_os().collect::<Self>().outside_bundle()
    }

    /// A variable's value, unless it is empty.
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(&key(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.variables.contains_key(&key(name))
    }

    /// Adds or replaces a variable.
    pub fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.variables.insert(key(name), value.into());
    }

    /// Takes a variable out.
    pub fn remove(&mut self, name: &str) {
        self.variables.remove(&key(name));
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.variables.iter()
    }

    /// The user's home folder.
    pub fn home(&self) -> Option<PathBuf> {
        self.get("HOME").or_else(|| self.get("USERPROFILE")).map(PathBuf::from)
    }

    /// The folders in a `PATH`-like variable. Relative ones are left out: they would lead into the project.
    pub(crate) fn folders(&self, name: &str) -> Vec<PathBuf> {
        self.get(name).into_iter().flat_map(split_paths).filter(|folder| folder.is_absolute()).collect()
    }

    pub(crate) fn find_program(&self, name: &str) -> Option<PathBuf> {
        self.folders("PATH").iter().find_map(|folder| program_at(&folder.join(name)))
    }

    /// Drops the entries that point into a mounted AppImage, whose libraries break other programs.
    pub(crate) fn outside_bundle(mut self) -> Self {
        let bundle = self.get("APPDIR").map(PathBuf::from);
        let Some(bundle) = bundle.filter(|bundle| bundle.is_absolute() && bundle.parent().is_some()) else {
            return self;
        };
        ["APPDIR", "APPIMAGE", "ARGV0", "OWD"].iter().for_each(|name| self.remove(name));
        self.variables.retain(|_, value| {
            if !split_paths(value).any(|entry| entry.starts_with(&bundle)) {
                return true;
            }
            let own = split_paths(value).filter(|entry| !entry.starts_with(&bundle) && entry != Path::new(""));
            *value = join_paths(own).unwrap_or_default();
            !value.is_empty()
        });
        self
    }
}

/// The runnable file at a path. On Windows that is its `.exe` or `.cmd`, never npm's extensionless shell script.
pub(crate) fn program_at(path: &Path) -> Option<PathBuf> {
    which::which_in(path, None::<&OsStr>, "/").ok()
}

/// Windows ignores the case of names.
fn key(name: impl Into<OsString>) -> OsString {
    let name = name.into();
    if cfg!(windows) { name.to_ascii_uppercase() } else { name }
}

impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        self.variables == other.variables
    }
}

impl Eq for Environment {}

impl<K: Into<OsString>, V: Into<OsString>> Extend<(K, V)> for Environment {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, variables: I) {
        variables.into_iter().for_each(|(name, value)| self.set(name, value));
    }
}

impl<K: Into<OsString>, V: Into<OsString>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(variables: I) -> Self {
        let mut environment = Self::default();
        environment.extend(variables);
        environment
    }
}
