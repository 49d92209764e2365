//! Where programs are looked for: the inherited `PATH`, then the login shell's, then where installers put them.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::env::{join_paths, split_paths};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::version;
use crate::environment::program_at;
use crate::{Environment, Invocation, Supervised};

/// When set, the only folders in which agents are looked for.
const ONLY_HERE: &str = "TERCET_AGENT_PATH";
const LOGIN_SHELL_LIMIT: Duration = Duration::from_secs(20);

const IN_HOME: &[&str] = &[
    ".local/bin",
    ".volta/bin",
    ".asdf/shims",
    ".local/share/mise/shims",
    ".bun/bin",
    ".npm-global/bin",
    ".local/share/pnpm",
    "Library/pnpm",
    ".claude/local",
    ".opencode/bin",
    ".linuxbrew/bin",
    "scoop/shims",
];
/// A variable that names a folder, and the way from there to the programs.
const IN_VARIABLE: &[(&str, &str)] = &[
    ("VOLTA_HOME", "bin"),
    ("ASDF_DATA_DIR", "shims"),
    ("MISE_DATA_DIR", "shims"),
    ("HOMEBREW_PREFIX", "bin"),
    ("APPDATA", "npm"),
    ("LOCALAPPDATA", "Volta/bin"),
    ("LOCALAPPDATA", "Microsoft/WinGet/Links"),
    ("PROGRAMFILES", "nodejs"),
];
const ON_SYSTEM: &[&str] = &["/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin"];

pub(super) struct Folders<'a> {
    environment: &'a Environment,
    inherited: Vec<PathBuf>,
    login: &'a [PathBuf],
    installers: OnceCell<Vec<PathBuf>>,
}

impl<'a> Folders<'a> {
    pub fn new(environment: &'a Environment, login: &'a [PathBuf]) -> Self {
        if environment.is_set(ONLY_HERE) {
            return Self {
                environment,
                inherited: environment.folders(ONLY_HERE),
                login: &[],
                installers: vec![].into(),
            };
        }
        Self { environment, inherited: environment.folders("PATH"), login, installers: OnceCell::new() }
    }

    fn installers(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(()).flat_map(|()| self.installers.get_or_init(|| installer_folders(self.environment)))
    }

    /// Every path at which a program of that name is looked for, the best first.
    pub fn places(&self, name: &Path) -> impl Iterator<Item = PathBuf> {
        self.inherited.iter().chain(self.login).chain(self.installers()).map(move |folder| folder.join(name))
    }

    pub fn programs(&self, name: &Path) -> impl Iterator<Item = PathBuf> {
        self.places(name).filter_map(|place| program_at(&place))
    }

    /// Each folder once, under the first source that has it.
    pub fn by_source(&self) -> Vec<(&'static str, Vec<PathBuf>)> {
        if self.environment.is_set(ONLY_HERE) {
            return vec![(ONLY_HERE, self.inherited.clone())];
        }
        let sources = [
            ("PATH", self.inherited.clone()),
            ("the login shell's PATH", self.login.to_vec()),
            ("installers' folders", self.installers().cloned().collect()),
        ];
        let mut seen = HashSet::new();
        let mut unseen = |folders: Vec<PathBuf>| folders.into_iter().filter(|it| seen.insert(it.clone())).collect();
        sources.map(|(source, folders)| (source, unseen(folders))).into()
    }

    /// The user's variables, with a `PATH` on which the program finds its interpreter and the user's tools.
    pub fn environment_for(&self, program: &Path) -> Environment {
        let own: Vec<PathBuf> = self.environment.get("PATH").into_iter().flat_map(split_paths).collect();
        let home = program.parent().map(Path::to_owned).filter(|folder| !own.contains(folder));
        // A program from outside the inherited PATH was installed for another Node.js than the one on it.
        let beside_node = home.iter().filter(|folder| program_at(&folder.join("node")).is_some());
        let as_in_terminal = self.login.iter().filter(|_| home.is_some());
        let folders = beside_node.chain(as_in_terminal).chain(&own).chain(self.login).chain(&home);
        let mut seen = HashSet::new();
        let mut environment = self.environment.clone();
        if let Ok(path) = join_paths(folders.chain(self.installers()).filter(|folder| seen.insert(*folder))) {
            environment.set("PATH", path);
        }
        environment
    }
}

fn installer_folders(environment: &Environment) -> Vec<PathBuf> {
    let home = environment.home();
    let in_home = |path: &str| home.as_ref().map(|home| home.join(path));
    let named = |variable: &str| environment.get(variable).map(PathBuf::from);
    let nvm = named("NVM_DIR").or_else(|| in_home(".nvm"));
    let fnm = [".local/share/fnm", ".fnm", "Library/Application Support/fnm"].map(in_home);

    let mut folders: Vec<PathBuf> = nvm.iter().flat_map(|nvm| nvm_folders(nvm)).collect();
    for fnm in named("FNM_DIR").iter().chain(fnm.iter().flatten()).filter(|fnm| fnm.is_dir()) {
        folders.push(fnm.join("aliases/default/bin"));
        folders.extend(newest_first(&fnm.join("node-versions")).iter().map(|node| node.join("installation/bin")));
    }
    folders.extend(IN_VARIABLE.iter().filter_map(|(variable, rest)| Some(named(variable)?.join(rest))));
    folders.extend(IN_HOME.iter().copied().filter_map(in_home));
    folders.extend(ON_SYSTEM.iter().map(PathBuf::from));
    folders.retain(|folder| folder.is_absolute() && folder.is_dir());
    folders
}

fn nvm_folders(nvm: &Path) -> Vec<PathBuf> {
    let default = fs::read_to_string(nvm.join("alias/default")).unwrap_or_default();
    let default = format!("v{}.", default.trim().trim_start_matches('v'));
    let mut nodes = newest_first(&nvm.join("versions/node"));
    nodes.sort_by_key(|node| !format!("{}.", node.file_name().unwrap_or_default().display()).starts_with(&default));
    nodes.iter().map(|node| node.join("bin")).collect()
}

fn newest_first(versions: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(versions).into_iter().flatten().flatten().collect();
    entries.sort_by_cached_key(|entry| version::numbers(entry.file_name().to_string_lossy().trim_start_matches('v')));
    entries.iter().rev().map(fs::DirEntry::path).collect()
}

/// The shell is interactive too, since version managers are set up in files that only such a shell reads.
pub(super) async fn login_path(environment: &Environment) -> Option<Vec<PathBuf>> {
    const MARK: &str = "tercet-path-follows";
    let shell = environment.get("SHELL").filter(|_| cfg!(unix) && !environment.is_set(ONLY_HERE))?;
    let args = ["-i", "-l", "-c", &format!("echo {MARK}; printenv PATH")];
    let invocation = Invocation::new(shell, args, &environment.home()?, environment.clone());
    let answer = Supervised::capture(&invocation, LOGIN_SHELL_LIMIT).await;
    let answer = answer.inspect_err(|error| tracing::warn!(%error, "the login shell gave no PATH")).ok()?;
    let path = answer.stdout.lines().skip_while(|line| !line.ends_with(MARK)).nth(1)?;
    Some(split_paths(path).filter(|folder| folder.is_absolute()).collect())
}
