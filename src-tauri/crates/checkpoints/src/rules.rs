//! Git's ignore rules.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use crate::repository::read_regular;
use crate::{RelPath, Repository, path_from_bytes, platform};

pub(crate) const IGNORE_FILE: &[u8] = b".gitignore";

/// Rules from outside the project's files: the user's own, the repository's, and those of folders above.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct OuterRules {
    /// From the folder that the rules speak of to the project.
    to_project: RelPath,
    text: String,
}

impl OuterRules {
    /// The weakest first.
    pub fn read(repository: Option<&Repository>, user_file: Option<&Path>) -> Vec<Self> {
        let prefix = repository.map(|repository| repository.prefix.clone()).unwrap_or_default();
        let mut files = Vec::from_iter(user_file.map(|file| (file.to_path_buf(), prefix.clone())));
        if let Some(repository) = repository {
            files.push((repository.exclude_file(), prefix.clone()));
            let names: Vec<_> = prefix.names().collect();
            for depth in 0..names.len() {
                let [above, below] =
                    [&names[..depth], &names[depth..]].map(|names| RelPath::from_bytes(&names.join(&b'/')));
                files.push((above.join(IGNORE_FILE).under(&repository.top), below));
            }
        }
        files
            .into_iter()
            .filter_map(|(file, to_project)| Some(Self { to_project, text: read_regular(&file)? }))
            .collect()
    }
}

/// The rules in force in one folder.
#[derive(Clone, Default)]
pub(crate) struct Rules(Option<Arc<Layer>>);

struct Layer {
    source: OuterRules,
    /// How many bytes of a path lead to the folder that holds these rules.
    skip: usize,
    /// Compiled on first use: a scan asks only about folders, and many hold none.
    matcher: OnceLock<Gitignore>,
    weaker: Rules,
}

impl Rules {
    pub fn outer(sources: &[OuterRules]) -> Self {
        sources.iter().fold(Self::default(), |rules, source| rules.with(source.clone(), 0))
    }

    /// Adds the text of `folder`'s `.gitignore`.
    pub fn entering(&self, folder: &RelPath, text: String) -> Self {
        self.with(OuterRules { to_project: RelPath::default(), text }, folder.join(b"").as_bytes().len())
    }

    fn with(&self, source: OuterRules, skip: usize) -> Self {
        Self(Some(Arc::new(Layer { source, skip, matcher: OnceLock::new(), weaker: self.clone() })))
    }

    /// Looks at the path itself, not at the folders above it.
    pub fn ignore(&self, path: &RelPath, is_folder: bool) -> bool {
        let layers = std::iter::successors(self.0.as_ref(), |layer| layer.weaker.0.as_ref());
        layers.filter_map(|layer| layer.verdict(path, is_folder)).next().unwrap_or(false)
    }

    /// Whether the rules above the project ignore the project itself, or a folder on the way to it.
    pub fn ignore_project(repository: &Repository) -> bool {
        std::iter::once(repository.prefix.clone()).chain(repository.prefix.ancestors()).any(|folder| {
            let mut above = repository.clone();
            above.prefix = folder.parent().unwrap_or_default();
            let own = read_regular(&above.prefix.join(IGNORE_FILE).under(&repository.top)).unwrap_or_default();
            let rules = Self::outer(&OuterRules::read(Some(&above), None)).entering(&RelPath::default(), own);
            rules.ignore(&RelPath::from_bytes(folder.name()), true)
        })
    }
}

impl Layer {
    fn verdict(&self, path: &RelPath, is_folder: bool) -> Option<bool> {
        let relative = self.source.to_project.join(path.as_bytes().get(self.skip..)?);
        let found =
            self.matcher.get_or_init(|| self.compile()).matched(path_from_bytes(relative.as_bytes()), is_folder);
        (!found.is_none()).then(|| found.is_ignore())
    }

    fn compile(&self) -> Gitignore {
        let mut builder = GitignoreBuilder::new(".");
        builder.case_insensitive(platform::IGNORES_CASE).ok();
        // As in git, a line that is no pattern matches nothing.
        for line in self.source.text.trim_start_matches('\u{feff}').lines() {
            builder.add_line(None, line).ok();
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }
}
