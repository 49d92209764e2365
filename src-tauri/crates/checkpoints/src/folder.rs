//! A project's folder, and which parts of it are covered.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{fs, io};

use crate::repository::{Tracked, read_regular};
use crate::rules::{IGNORE_FILE, OuterRules, Rules};
use crate::{Error, Kind, MAX_FILE_SIZE, RelPath, Repository, Result, Stat};

/// Deeper folders are recorded as unreadable.
const MAX_DEPTH: usize = 128;

#[derive(Debug, Clone)]
pub struct Folder {
    pub root: PathBuf,
    /// Tells its stat cache from those of other folders in the same store. Empty for the project itself.
    pub name: String,
    /// The user's own ignore file, git's `core.excludesFile`.
    pub user_rules: Option<PathBuf>,
    /// Never looked at: the place of the store itself, should it lie inside.
    pub private: Option<RelPath>,
}

/// One thing in a folder.
pub(crate) struct Child {
    pub name: Vec<u8>,
    pub stat: Stat,
}

impl Child {
    /// What it will be recorded as, unless it is ignored or fails to open.
    pub fn kind(&self) -> Kind {
        match self.stat.kind {
            _ if self.name == b".git" => Kind::Repository,
            Kind::File if self.stat.size > MAX_FILE_SIZE => Kind::TooLarge,
            kind => kind,
        }
    }
}

type LazyTracked = LazyLock<Tracked, Box<dyn FnOnce() -> Tracked + Send>>;

/// What decides, inside one folder, whether a folder in it is walked.
#[derive(Clone)]
pub(crate) struct Place {
    rules: Rules,
    /// Of the nearest repository, with the length of the path that leads to it.
    tracked: (usize, Arc<LazyTracked>),
    /// Inside an ignored folder that is walked for the sake of tracked files.
    ignored: bool,
}

impl Place {
    pub fn new(outer: &[OuterRules], tracked: impl FnOnce() -> Vec<u8> + Send + 'static) -> Self {
        Self { rules: Rules::outer(outer), tracked: (0, lazily(tracked)), ignored: false }
    }

    pub fn matches(&self, path: &RelPath, is_folder: bool) -> bool {
        self.ignored || self.rules.ignore(path, is_folder)
    }

    pub fn tracks(&self, path: &RelPath) -> bool {
        self.tracked.1.holds(&path.as_bytes()[self.tracked.0..])
    }

    pub fn ignores(&self, path: &RelPath, is_folder: bool) -> bool {
        self.matches(path, is_folder) && !self.tracks(path)
    }

    /// The place for a folder's children, before its own rules are added.
    pub fn descend(&self, folder: &RelPath) -> Self {
        Self { ignored: self.matches(folder, true), ..self.clone() }
    }

    pub fn with_rules(self, folder: &RelPath, text: Option<String>) -> Self {
        match text {
            Some(text) => Self { rules: self.rules.entering(folder, text), ..self },
            None => self,
        }
    }

    /// For a folder that has a `.git`: below it, its own index says what is tracked.
    pub fn in_repository(self, folder: &RelPath, root: &Path) -> Self {
        match Repository::at(&folder.under(root)).filter(|_| !folder.is_root()) {
            Some(nested) => Self { tracked: (folder.as_bytes().len() + 1, lazily(move || nested.tracked())), ..self },
            None => self,
        }
    }

    /// Whether a folder is left out, given the place that `descend` gave for it.
    pub fn prunes(&self, folder: &RelPath, inside: &Self) -> bool {
        inside.ignored && !self.tracks(folder)
    }
}

fn lazily(tracked: impl FnOnce() -> Vec<u8> + Send + 'static) -> Arc<LazyTracked> {
    Arc::new(LazyLock::new(Box::new(|| Tracked::new(tracked()))))
}

impl Folder {
    pub fn new(root: &Path, private: &Path) -> Self {
        let private = dunce::canonicalize(private).unwrap_or(private.into());
        let private = private.strip_prefix(root).ok().and_then(RelPath::from_path);
        Self { root: root.into(), name: String::new(), user_rules: None, private }
    }

    /// The repository that the project belongs to. One that ignores the whole project, as a repository of dotfiles in
    /// a home folder does, is not its repository.
    pub fn repository(&self) -> Option<Repository> {
        Repository::around(&self.root).filter(|repository| {
            repository.prefix.is_root() || !Rules::ignore_project(repository) || !repository.tracked().is_empty()
        })
    }

    pub(crate) fn outer_rules(&self, repository: Option<&Repository>) -> Vec<OuterRules> {
        OuterRules::read(repository, self.user_rules.as_deref())
    }

    /// A folder's children by name, and `place` with what the folder itself adds.
    pub(crate) fn enter(&self, path: &RelPath, mut place: Place) -> io::Result<(Vec<Child>, Place)> {
        if path.names().count() > MAX_DEPTH {
            return Err(io::Error::other("folders are nested too deeply"));
        }
        let absolute = path.under(&self.root);
        let mut children = list(&absolute)?;
        if let Some(private) = self.private.as_ref().filter(|private| private.parent().as_ref() == Some(path)) {
            children.retain(|child| child.name != private.name());
        }
        let find = |name: &[u8]| children.binary_search_by(|child| child.name[..].cmp(name)).ok();
        if find(b".git").is_some() {
            place = place.in_repository(path, &self.root);
        }
        let rules = find(IGNORE_FILE).filter(|&at| children[at].stat.kind == Kind::File);
        let text = rules.and_then(|_| read_regular(&absolute.join(".gitignore")));
        Ok((children, place.with_rules(path, text)))
    }

    /// Shows `visit` each covered folder, the shallowest first. Returns whether it saw them all in time.
    pub(crate) fn survey(
        &self,
        limit: Duration,
        mut visit: impl FnMut(&RelPath, Vec<Child>, &Place) -> ControlFlow<()>,
    ) -> bool {
        let started = Instant::now();
        let mut pending = VecDeque::from([(RelPath::default(), self.root_place())]);
        while let Some((path, place)) = pending.pop_front() {
            let Ok((mut children, place)) = self.enter(&path, place) else { continue };
            for child in children.iter_mut().filter(|child| child.kind() == Kind::Folder) {
                let folder = path.join(&child.name);
                let inside = place.descend(&folder);
                if place.prunes(&folder, &inside) {
                    child.stat.kind = Kind::IgnoredFolder;
                } else {
                    pending.push_back((folder, inside));
                }
            }
            if visit(&path, children, &place).is_break() || (started.elapsed() > limit && !pending.is_empty()) {
                return false;
            }
        }
        true
    }

    fn root_place(&self) -> Place {
        let repository = self.repository();
        let outer = self.outer_rules(repository.as_ref());
        Place::new(&outer, || repository.map(|repository| repository.tracked()).unwrap_or_default())
    }

    /// The files at or under `paths`, each with whether it is ignored. An ignored folder stands for all that it holds.
    /// It stops once it has more than `limit`.
    pub fn files_at(&self, paths: &[RelPath], limit: usize) -> Result<BTreeMap<RelPath, bool>> {
        let (mut found, mut pending) = (BTreeMap::new(), vec![(RelPath::default(), self.root_place())]);
        while let Some((folder, place)) = pending.pop().filter(|_| found.len() <= limit) {
            let (children, place) = self.enter(&folder, place).map_err(Error::at(&folder.under(&self.root)))?;
            for child in children.iter().filter(|child| child.kind() != Kind::Repository) {
                let (path, is_folder) = (folder.join(&child.name), child.kind() == Kind::Folder);
                let leads_on = paths.iter().any(|named| *named != path && named.starts_with(&path));
                if !leads_on && !paths.iter().any(|named| path.starts_with(named)) {
                    continue;
                }
                let ignored = place.ignores(&path, is_folder);
                if is_folder && (leads_on || !ignored) {
                    pending.push((path.clone(), place.descend(&path)));
                } else {
                    found.insert(path, ignored);
                }
            }
        }
        Ok(found)
    }

    /// Whether a quick look finds more than `budget` bytes to capture.
    pub fn exceeds(&self, budget: u64) -> bool {
        let mut bytes = 0;
        self.survey(Duration::from_secs(1), |_, children, _| {
            bytes +=
                children.iter().filter(|child| child.kind() == Kind::File).map(|child| child.stat.size).sum::<u64>();
            if bytes > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        bytes > budget
    }
}

pub(crate) fn list(folder: &Path) -> io::Result<Vec<Child>> {
    let mut children = Vec::new();
    for child in fs::read_dir(folder)? {
        let child = child?;
        // This stats relative to the open folder, which spares the kernel a walk down the path.
        match child.metadata() {
            Ok(metadata) => {
                children.push(Child { name: child.file_name().into_encoded_bytes(), stat: Stat::from(&metadata) });
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    children.sort_unstable_by(|left, right| left.name.cmp(&right.name));
    Ok(children)
}
