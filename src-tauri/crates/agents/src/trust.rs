//! The agent configuration that a folder brings along, and what it would do.

mod effects;

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use tercet_protocol::{AgentId, TrustItem};

use crate::{Agent, text};
use effects::Effects;

const GEMINI_FOLDER: &str = ".gemini";
const MAX_ENTRIES: usize = 20_000;
const MAX_BYTES: u64 = 256 << 20;
/// A larger file is hashed, but not described.
const MAX_DESCRIBED_BYTES: u64 = 1 << 20;

/// The agent configuration that a folder brings along.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ProjectConfig {
    /// Covers the files behind every item, and the project's scripts that they start.
    pub hash: String,
    /// Empty when there is nothing to trust.
    pub items: Vec<TrustItem>,
}

/// Reads what the agents would load from the folder and from its parents.
pub fn scan_project_config(folder: &Path, agents: &[Agent]) -> ProjectConfig {
    let mut readers: BTreeMap<&str, Vec<AgentId>> = BTreeMap::new();
    let profiles = agents.iter().map(Agent::profile);
    for profile in profiles.clone() {
        for path in &profile.project_config {
            // One agent's file in another's folder is listed once, with that folder.
            let around = profiles.clone().flat_map(|other| &other.project_config);
            let outermost = around.filter(|other| Path::new(path).starts_with(other)).min().unwrap_or(path);
            let ids = readers.entry(outermost).or_default();
            if !ids.contains(&profile.id) {
                ids.push(profile.id.clone());
            }
        }
    }

    let mut readers_above: BTreeMap<&str, Vec<AgentId>> = BTreeMap::new();
    for profile in profiles {
        profile.config_above.iter().for_each(|path| readers_above.entry(path).or_default().push(profile.id.clone()));
    }

    let home = std::env::home_dir();
    let near: Vec<&Path> = project_folders(folder, home.clone()).collect();
    let mut scan = Scan::default();
    let mut items = Vec::new();
    let mut list = |base: &Path, path: &str, agents: &[AgentId]| {
        let shown = "../".repeat(folder.components().count() - base.components().count()) + path;
        let effects = scan.item(base, path, &shown);
        if !effects.is_empty() {
            items.push(TrustItem { path: shown, agents: agents.to_vec(), effects });
        }
    };
    for base in without_home(folder.ancestors(), home.clone()) {
        let readers = if near.contains(&base) { &readers } else { &readers_above };
        readers.iter().for_each(|(path, agents)| list(base, path, agents));
    }
    if let Some(agents) = readers.get(GEMINI_FOLDER)
        && let DotEnv::Listed(base) = dot_env(folder, home)
    {
        list(base, ".env", agents);
    }
    ProjectConfig { hash: scan.hasher.finalize().to_string(), items }
}

/// Where agents look for a project's configuration: in the folder, and in its parents up to its repository's root.
/// With no repository, they look all the way up.
pub(crate) fn project_folders(folder: &Path, home: Option<PathBuf>) -> impl Iterator<Item = &Path> {
    let root = folder.ancestors().position(|parent| parent.join(".git").exists());
    without_home(folder.ancestors().take(root.map_or(usize::MAX, |depth| depth + 1)), home)
}

/// What lies in the home folder is the user's own, even when that is a repository.
fn without_home<'a>(folders: impl Iterator<Item = &'a Path>, home: Option<PathBuf>) -> impl Iterator<Item = &'a Path> {
    let home = home.and_then(|home| dunce::canonicalize(home).ok());
    folders.filter(move |base| Some(*base) != home.as_deref())
}

/// The nearest `.env`. Gemini CLI loads every variable in it at a trusted start, and some of those run code.
pub(crate) enum DotEnv<'a> {
    None,
    /// Trust covers the one in this folder, since the project has configuration for Gemini.
    Listed(&'a Path),
    /// Most projects have such a file, so alone it makes no folder ask for trust.
    Unlisted,
}

pub(crate) fn dot_env(folder: &Path, home: Option<PathBuf>) -> DotEnv<'_> {
    match without_home(folder.ancestors(), home).find(|base| base.join(".env").is_file()) {
        None => DotEnv::None,
        Some(_) if Scan::default().item(folder, GEMINI_FOLDER, "").is_empty() => DotEnv::Unlisted,
        Some(base) => DotEnv::Listed(base),
    }
}

/// What agents put among their configuration themselves, and keep changing. Packages are known by their manifest.
fn is_generated(path: &Path, name: &Path) -> bool {
    name == Path::new(".claude/worktrees")
        || name == Path::new(".opencode/.gitignore")
        || (name.ends_with("node_modules") && path.with_file_name("package.json").is_file())
}

#[derive(Default)]
struct Scan {
    hasher: blake3::Hasher,
    entries: usize,
    bytes: u64,
}

impl Scan {
    fn item(&mut self, base: &Path, path: &str, shown: &str) -> Vec<String> {
        let root = base.join(path);
        if !root.exists() {
            return Vec::new();
        }
        let mut effects = Effects::default();
        let mut seen = HashSet::new();
        let mut waiting = vec![root.clone()];
        while let Some(path) = waiting.pop().filter(|_| !self.is_spent()) {
            let name = path.strip_prefix(base).unwrap_or(&path);
            if is_generated(&path, name) {
                continue;
            }
            if path.is_dir() {
                waiting.extend(self.entries_of(&path, &mut seen));
            } else if let Some(content) = self.hash_file(&path, &Path::new(shown).join(name)) {
                effects.describe(name, &content);
            }
        }
        for script in effects.scripts() {
            self.hash_file(&base.join(&script), &script);
        }
        if self.is_spent() {
            // What was not read cannot be vouched for, so no earlier trust may match.
            self.hasher.update(uuid::Uuid::new_v4().as_bytes());
            return vec![format!("Too large to trust: over {MAX_ENTRIES} files or {} MiB", MAX_BYTES >> 20)];
        }
        effects.into_lines()
    }

    fn is_spent(&self) -> bool {
        self.entries > MAX_ENTRIES || self.bytes > MAX_BYTES
    }

    /// In reverse order, and only once however many links lead to the folder.
    fn entries_of(&mut self, folder: &Path, seen: &mut HashSet<PathBuf>) -> Vec<PathBuf> {
        if !fs::canonicalize(folder).is_ok_and(|real| seen.insert(real)) {
            return Vec::new();
        }
        let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES + 1);
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.sort_unstable_by(|a, b| b.cmp(a));
        self.entries += paths.len();
        paths
    }

    /// Returns the text of a regular file, or an empty one if it is too large to describe. Pipes and devices are
    /// never opened.
    fn hash_file(&mut self, path: &Path, name: &Path) -> Option<String> {
        let length = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        self.bytes = self.bytes.saturating_add(length);
        let mut file = File::open(path).ok().filter(|_| !self.is_spent())?.take(length);
        self.hasher.update(name.as_os_str().as_encoded_bytes()).update(&[0]).update(&length.to_le_bytes());
        let mut content = Vec::new();
        if length <= MAX_DESCRIBED_BYTES {
            file.read_to_end(&mut content).ok()?;
        }
        self.hasher.update(&content).update_reader(file).ok()?;
        Some(text::decode(&content))
    }
}
