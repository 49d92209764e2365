//! Reads a git repository's files directly: no program is started and nothing is written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Hash, RelPath, Stat};

#[derive(Debug, Clone)]
pub struct Repository {
    /// The top of the working tree.
    pub top: PathBuf,
    /// From there to the project.
    pub prefix: RelPath,
    pub git_dir: PathBuf,
    /// Differs from `git_dir` in a linked worktree.
    pub common_dir: PathBuf,
}

impl Repository {
    /// The nearest repository at or above `folder`.
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(|top| {
            let prefix = RelPath::from_path(folder.strip_prefix(top).ok()?)?;
            Some(Self { prefix, ..Self::at(top)? })
        })
    }

    pub(crate) fn at(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let git_dir = match read_text(&dot_git) {
            Some(pointer) => top.join(pointer.strip_prefix("gitdir:")?.trim()),
            None => dot_git,
        };
        let common_dir = read_text(&git_dir.join("commondir")).map_or(git_dir.clone(), |path| git_dir.join(path));
        git_dir.join("HEAD").is_file().then(|| Self {
            top: top.into(),
            prefix: RelPath::default(),
            git_dir,
            common_dir,
        })
    }

    pub(crate) fn exclude_file(&self) -> PathBuf {
        self.common_dir.join("info/exclude")
    }

    pub(crate) fn object_hash(&self) -> gix_hash::Kind {
        let config = read_text(&self.common_dir.join("config")).unwrap_or_default().to_ascii_lowercase();
        let sha256 = config.lines().any(|line| line.trim().starts_with("objectformat") && line.contains("sha256"));
        if sha256 { gix_hash::Kind::Sha256 } else { gix_hash::Kind::Sha1 }
    }

    fn index(&self) -> Option<gix_index::File> {
        let path = Some(self.git_dir.join("index")).filter(|path| path.is_file())?;
        gix_index::File::at(path, self.object_hash(), true, Default::default()).ok()
    }

    /// The tracked paths inside the project, in order, each followed by a zero byte.
    pub(crate) fn tracked(&self) -> Vec<u8> {
        let Some(index) = self.index() else { return Vec::new() };
        let prefix = self.prefix.join(b"");
        let mut list = Vec::new();
        for path in index.entries().iter().filter_map(|entry| entry.path(&index).strip_prefix(prefix.as_bytes())) {
            list.extend_from_slice(path);
            list.push(0);
        }
        list
    }

    fn refs(&self) -> BTreeMap<String, String> {
        let packed = read_text(&self.common_dir.join("packed-refs")).unwrap_or_default();
        let packed = packed.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
        let mut refs: BTreeMap<_, _> = packed.map(|(id, name)| (name.to_owned(), id.to_owned())).collect();
        let mut pending = vec!["refs".to_owned(), "reftable/tables.list".to_owned()];
        while let Some(name) = pending.pop() {
            let path = self.common_dir.join(&name);
            if let Some(id) = read_text(&path) {
                refs.insert(name, id);
            } else if !path.is_symlink() {
                let children = fs::read_dir(path).into_iter().flatten().flatten();
                pending.extend(children.map(|child| format!("{name}/{}", child.file_name().display())));
            }
        }
        refs
    }

    pub fn state(&self) -> GitState {
        self.state_of_refs().with_index(Some(self.staged()))
    }

    /// Unlike the whole state, it takes no longer in a large project.
    pub(crate) fn state_of_refs(&self) -> GitState {
        let mut refs = self.refs();
        let head = read_text(&self.git_dir.join("HEAD")).unwrap_or_default();
        let branch = head.strip_prefix("ref: ").map(str::to_owned);
        let commit = branch.as_ref().map_or(Some(head), |branch| refs.get(branch).cloned());
        let all_refs = Hash::of(format!("{refs:?}").as_bytes());
        branch.as_ref().map(|branch| refs.remove(branch));
        let other_refs = Hash::of(format!("{refs:?}").as_bytes());
        GitState { branch, commit, all_refs, other_refs, index: None }
    }

    pub(crate) fn index_stat(&self) -> Option<Stat> {
        Stat::of(&self.git_dir.join("index")).ok()
    }

    /// Times and sizes are left out: `git status` refreshes them and stages nothing.
    pub(crate) fn staged(&self) -> Hash {
        let mut staged = Vec::new();
        if let Some(index) = self.index() {
            use gix_index::entry::Flags;
            for entry in index.entries() {
                let flags = entry.flags & (Flags::STAGE_MASK | Flags::ASSUME_VALID | Flags::SKIP_WORKTREE);
                staged.extend_from_slice(entry.path(&index));
                staged.extend_from_slice(entry.id.as_bytes());
                staged.extend([entry.mode.bits(), flags.bits()].map(u32::to_le_bytes).as_flattened());
            }
        }
        Hash::of(&staged)
    }
}

/// Enough of HEAD, the refs and the index to tell that they changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GitState {
    branch: Option<String>,
    pub commit: Option<String>,
    all_refs: Hash,
    /// Without the checked-out branch.
    other_refs: Hash,
    /// One that is unknown counts as changed.
    index: Option<Hash>,
}

impl GitState {
    pub(crate) fn with_index(self, index: Option<Hash>) -> Self {
        Self { index, ..self }
    }

    /// A sentence for each difference.
    pub fn differences(&self, later: &Self) -> Vec<String> {
        let same_branch = self.branch == later.branch;
        let moved = !same_branch || self.commit != later.commit;
        let refs = if same_branch { self.other_refs != later.other_refs } else { self.all_refs != later.all_refs };
        [
            moved.then(|| format!("HEAD moved from {} to {}.", self.head(), later.head())),
            refs.then(|| "Git's branches, tags, stash or other refs changed.".into()),
            (self.index != later.index).then(|| "Git's index (what is staged) changed.".into()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn head(&self) -> String {
        let commit = self.commit.as_deref().map_or("no commit", |id| id.get(..7).unwrap_or(id));
        match &self.branch {
            Some(branch) => format!("{} ({commit})", branch.trim_start_matches("refs/heads/")),
            None => commit.into(),
        }
    }
}

/// Only a regular file is read: opening a pipe would wait for ever.
pub(crate) fn read_regular(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    let bytes = (metadata.is_file() && metadata.len() <= crate::MAX_FILE_SIZE).then(|| fs::read(path).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn read_text(path: &Path) -> Option<String> {
    read_regular(path).map(|text| text.trim().to_owned())
}

/// Paths that git tracks, from the list that `Repository::tracked` gives.
pub(crate) struct Tracked {
    list: Vec<u8>,
    starts: Vec<usize>,
}

impl Tracked {
    pub fn new(list: Vec<u8>) -> Self {
        let after_each = list.iter().enumerate().filter(|(_, byte)| **byte == 0).map(|(at, _)| at + 1);
        let starts = std::iter::once(0).chain(after_each).filter(|&start| start < list.len()).collect();
        Self { list, starts }
    }

    /// Whether `path` or anything inside it is tracked.
    pub fn holds(&self, path: &[u8]) -> bool {
        [0, b'/'].into_iter().any(|end| {
            let wanted = [path, &[end]].concat();
            let first = self.starts.partition_point(|&start| self.list[start..] < wanted[..]);
            self.starts.get(first).is_some_and(|&start| self.list[start..].starts_with(&wanted))
        })
    }
}
