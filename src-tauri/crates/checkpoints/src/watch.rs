use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use tercet_protocol::{ChangeKind, ChangeSummary, ContentKind, FileChange, KeepState};

use crate::folder::{Child, Place};
use crate::{Folder, GitState, Hash, Kind, RelPath, Stat, platform};

/// For each of the two walks.
const TIME_LIMIT: Duration = Duration::from_secs(3);
const FILE_LIMIT: usize = 500_000;
/// `start` waits until this many files have been seen, which is all of a small project.
const HEAD_START: usize = 1000;
/// With a larger index of git's, of about 2,000 files, `start` waits for nothing.
const SMALL_INDEX_BYTES: u64 = 200_000;

/// Notices what changes in a folder between two moments. It reads no file's contents and stores nothing.
pub struct Watch {
    folder: Folder,
    started: i64,
    git: Option<GitState>,
    stop: Arc<AtomicBool>,
    first_walk: Option<JoinHandle<FirstWalk>>,
}

#[derive(Default)]
struct FirstWalk {
    /// Unknown if git replaced its index before that was read.
    staged: Option<Hash>,
    listings: HashMap<RelPath, Listing>,
}

struct Listing {
    children: Vec<Child>,
    /// The folder itself changed before this walk reached it.
    late: bool,
}

impl Watch {
    /// Returns once git's refs and a small project's files are read. The rest is read in the background, and change times
    /// tell of whatever happens before the walk gets there. Nothing in `skip` is looked at.
    pub fn start(root: &Path, skip: &Path) -> Self {
        let started = platform::nanoseconds(SystemTime::now());
        let folder = Folder::new(root, skip);
        let repository = folder.repository();
        let git = repository.as_ref().map(|repository| repository.state_of_refs());
        let index = repository.as_ref().and_then(|repository| repository.index_stat());
        let stop = Arc::new(AtomicBool::new(false));
        let (walked, stopped) = (folder.clone(), stop.clone());
        let (walking, ahead) = mpsc::channel::<()>();
        let first_walk = std::thread::spawn(move || {
            let mut walking = index.is_none_or(|index| index.size <= SMALL_INDEX_BYTES).then_some(walking);
            let staged = repository.and_then(|git| Some(git.staged()).filter(|_| git.index_stat() == index));
            let (mut listings, mut files) = (HashMap::new(), 0);
            walked.survey(TIME_LIMIT, |path, children, _| {
                files += children.len();
                let late = Stat::of(&path.under(&walked.root)).is_ok_and(|stat| is_since(&stat, started));
                listings.insert(path.clone(), Listing { children, late });
                walking.take_if(|_| files >= HEAD_START);
                let enough = files > FILE_LIMIT || stopped.load(Ordering::Relaxed);
                if enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            FirstWalk { staged, listings }
        });
        ahead.recv_timeout(TIME_LIMIT).ok();
        Self { folder, started, git, stop, first_walk: Some(first_walk) }
    }

    pub fn finish(mut self) -> ChangeSummary {
        let FirstWalk { staged, listings: mut before } =
            self.first_walk.take().and_then(|walk| walk.join().ok()).unwrap_or_default();
        let mut report = Report { started: self.started, summary: ChangeSummary::default() };
        let complete = self.folder.survey(TIME_LIMIT, |path, children, place| {
            report.folder(path, &mut before, &children, place);
            ControlFlow::Continue(())
        });
        let mut summary = report.summary;
        summary.files.sort_by(|left, right| left.path.cmp(&right.path));
        match (
            self.git.take().map(|git| git.with_index(staged)),
            self.folder.repository().map(|repository| repository.state()),
        ) {
            (Some(before), Some(after)) => summary.unrestorable.extend(before.differences(&after)),
            (Some(_), None) => summary.unrestorable.push("The git repository was removed.".into()),
            (None, Some(_)) => summary.unrestorable.push("A git repository was created.".into()),
            (None, None) => {}
        }
        if !complete {
            summary
                .unrestorable
                .push("The folder is too large to compare in full: its deepest parts were left out.".into());
        }
        summary
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

/// A time in the future comes from another machine's clock, and tells nothing.
fn is_since(stat: &Stat, started: i64) -> bool {
    (started..=platform::nanoseconds(SystemTime::now())).contains(&stat.changed)
}

struct Report {
    started: i64,
    summary: ChangeSummary,
}

impl Report {
    fn folder(&mut self, path: &RelPath, before: &mut HashMap<RelPath, Listing>, now: &[Child], place: &Place) {
        let listing = before.remove(path);
        let earlier = listing.iter().flat_map(|listing| &listing.children);
        let mut earlier: BTreeMap<_, _> = earlier.map(|child| (&child.name, child)).collect();
        let found_so_far = self.summary.files.len();
        for child in now.iter().filter(|child| child.kind() != Kind::Repository) {
            let is_folder = |child: &Child| matches!(child.stat.kind, Kind::Folder | Kind::IgnoredFolder);
            let recent = is_since(&child.stat, self.started);
            let kind = match earlier.remove(&child.name) {
                Some(old) if is_folder(old) && is_folder(child) && old.stat.mode == child.stat.mode => continue,
                Some(old) if old.stat != child.stat || recent => ChangeKind::Modified,
                None if listing.is_some() || recent => ChangeKind::Added,
                _ => continue,
            };
            self.add(&path.join(&child.name), child, kind, place);
        }
        let mut gone: Vec<_> = earlier.into_values().map(|child| (path.join(&child.name), child)).collect();
        while let Some((path, child)) = gone.pop() {
            if child.kind() != Kind::Repository {
                self.add(&path, child, ChangeKind::Deleted, place);
            }
            let inside = before.get(&path).into_iter().flat_map(|listing| &listing.children);
            gone.extend(inside.map(|child| (path.join(&child.name), child)));
        }
        if listing.as_ref().is_some_and(|listing| listing.late) && self.summary.files.len() == found_so_far {
            let name = if path.is_root() { "the project's folder".into() } else { path.to_string() };
            self.summary.unrestorable.push(format!("Something was added to or removed from {name}."));
        }
    }

    fn add(&mut self, path: &RelPath, child: &Child, kind: ChangeKind, place: &Place) {
        let content = match child.stat.kind {
            Kind::Folder | Kind::IgnoredFolder => ContentKind::Folder,
            _ => ContentKind::NotCaptured,
        };
        self.summary.files.push(FileChange {
            path: path.to_string(),
            renamed_from: None,
            kind,
            content,
            added: 0,
            removed: 0,
            mode_change: None,
            ignored: place.ignores(path, content == ContentKind::Folder),
            bulky: false,
            may_be_yours: true,
            state: KeepState::Undecided,
        });
    }
}
