//! Finds a project's files by a few letters of their paths.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use nucleo_matcher::{Config, Matcher, Utf32Str, Utf32String, chars};
use rayon::prelude::*;
use tercet_protocol::FoundFiles;
use tokio::sync::Mutex;

use crate::{Project, blocking};

const MAX_FILES: usize = 500_000;
const MAX_QUERY_CHARS: usize = 200;
const SHOWN: usize = 30;
const SHORT_LIST: usize = 100;
/// A matcher's scratch space is worth allocating for this many paths.
const CHUNK: usize = 8192;

type Paths = Arc<Vec<Box<str>>>;

#[derive(Default)]
pub(super) struct FileList {
    paths: parking_lot::Mutex<Option<Paths>>,
    walking: Mutex<()>,
}

impl Project {
    /// Answers from the list in memory. With `rescan`, or if there is none yet, it reads the folder first.
    pub async fn find_files(&self, query: &str, rescan: bool) -> FoundFiles {
        let list = &self.input.files;
        let known = || list.paths.lock().clone().filter(|_| !rescan);
        let paths = match known() {
            Some(paths) => paths,
            None => {
                let (_walking, folder) = (list.walking.lock().await, self.folder.clone());
                let paths = match known() {
                    Some(paths) => paths,
                    None => blocking(move || Arc::new(walk(&folder))).await,
                };
                list.paths.lock().insert(paths).clone()
            }
        };
        let query: String = query.chars().take(MAX_QUERY_CHARS).collect();
        blocking(move || FoundFiles { paths: best_matches(&paths, &query), partial: paths.len() == MAX_FILES }).await
    }
}

fn walk(folder: &Path) -> Vec<Box<str>> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
    let name = |entry: ignore::DirEntry| {
        Some(entry.path().strip_prefix(folder).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/").into())
    };
    files.filter_map(name).take(MAX_FILES).collect()
}

type Scoring = fn(&mut Matcher, Utf32Str<'_>, Utf32Str<'_>) -> Option<u16>;

/// The quick scoring makes a short list from each chunk, and the exact one orders those.
fn best_matches(paths: &[Box<str>], query: &str) -> Vec<String> {
    let needle: String =
        query.chars().map(chars::to_lower_case).map(chars::normalize).map(chars::to_lower_case).collect();
    let needle = Utf32String::from(needle);
    let chunks = paths.par_chunks(CHUNK);
    let likely: Vec<&str> = chunks
        .flat_map_iter(|chunk| best(chunk.iter().map(|path| &**path), &needle, Matcher::fuzzy_match_greedy, SHORT_LIST))
        .collect();
    best(likely.into_iter(), &needle, Matcher::fuzzy_match, SHOWN).into_iter().map(str::to_owned).collect()
}

/// A match within the file's own name comes first, then the closest match, then the shortest path.
fn best<'a>(paths: impl Iterator<Item = &'a str>, needle: &Utf32String, scoring: Scoring, most: usize) -> Vec<&'a str> {
    let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT.match_paths()), Vec::new());
    let mut score = |text: &str| scoring(&mut matcher, Utf32Str::new(text, &mut buffer), needle.slice(..));
    let ranks = paths.filter_map(|path| {
        let in_name = score(path.rsplit('/').next().unwrap_or(path));
        Some((in_name.is_none(), Reverse(in_name.or_else(|| score(path))?), path.len(), path))
    });
    let mut ranks: Vec<_> = ranks.collect();
    if ranks.len() > most {
        ranks.select_nth_unstable(most);
        ranks.truncate(most);
    }
    ranks.sort_unstable();
    ranks.into_iter().map(|(.., path)| path).collect()
}
