//! Takes a snapshot: a parallel walk that reads only the files whose stat changed.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use parking_lot::Mutex;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::folder::{Child, Place};
use crate::platform::{self, Stamp};
use crate::snapshot::Coverage;
use crate::{Blob, Entry, Error, Folder, Hash, Kind, MAX_FILE_SIZE, Record, RelPath, Result, Snapshot, Stat, Store};

/// A file this young could change again without its times showing it, on the coarsest file systems.
const SETTLED_NANOSECONDS: i64 = 2_000_000_000;

#[derive(Default, Clone, Copy)]
pub struct ScanOptions<'a> {
    /// Walk and prune the folders that this snapshot did, whatever the ignore rules say now.
    pub like: Option<&'a Snapshot>,
    /// Fail once the captured files pass this many bytes.
    pub budget: Option<u64>,
    pub stop: Option<&'a AtomicBool>,
    /// Told the totals so far, after each folder.
    pub progress: Option<&'a (dyn Fn(Totals) + Sync)>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Totals {
    pub files: u64,
    pub bytes: u64,
    /// Files whose bytes had to be read.
    pub read: u64,
}

#[derive(Serialize, Deserialize)]
struct Latest {
    name: String,
    snapshot: Snapshot,
    /// Names the index file that `snapshot.tracked` came from.
    index: Option<Hash>,
}

impl Record for Latest {
    const KIND: &'static str = "latest snapshot";

    fn key(&self) -> String {
        self.name.clone()
    }
}

impl Store {
    /// Call it inside `write`, and save there whatever refers to the snapshot.
    pub fn snapshot(&self, folder: &Folder, options: ScanOptions) -> Result<(Snapshot, Totals)> {
        let settled = platform::nanoseconds(SystemTime::now()) - SETTLED_NANOSECONDS;
        let repository = folder.repository();
        let index = repository.as_ref().and_then(|repository| repository.index_stat());
        let index = index.filter(|stat| stat.changed < settled).map(|stat| Hash::of(&stat.stamp()));
        let tracked = match self.get::<Latest>(&folder.name)? {
            Some(latest) if index.is_some() && latest.index == index => latest.snapshot.tracked,
            _ => self.put(&repository.as_ref().map(|repository| repository.tracked()).unwrap_or_default())?,
        };
        let outer = folder.outer_rules(repository.as_ref());
        let scan = Scan {
            store: self,
            folder,
            options,
            settled,
            cache: Cache::load(self, &folder.name)?,
            pruned_before: options.like.map(|like| like.coverage(self)).transpose()?.unwrap_or_default().pruned,
            pruned: Mutex::default(),
            files: 0.into(),
            bytes: 0.into(),
            read: 0.into(),
        };
        let list = self.read(tracked)?;
        let root = scan.folder(&RelPath::default(), Place::new(&outer, || list))?.map_err(Error::at(&folder.root))?;
        let totals = scan.totals();
        scan.cache.finish()?;
        let coverage = self.put(&serde_json::to_vec(&Coverage { outer, pruned: scan.pruned.into_inner() })?)?;
        let snapshot = Snapshot { root, coverage, tracked };
        self.save(&Latest { name: folder.name.clone(), snapshot, index })?;
        Ok((snapshot, totals))
    }

    /// Whether the project itself has a snapshot, and with it a stat cache.
    pub fn has_snapshot(&self) -> Result<bool> {
        Ok(self.get::<Latest>("")?.is_some())
    }

    /// One for each folder.
    pub(crate) fn latest_snapshots(&self) -> Result<Vec<Snapshot>> {
        Ok(self.all::<Latest>()?.into_iter().map(|latest| latest.snapshot).collect())
    }

    /// Lets the next sweep take the latest snapshot of the folder with this name.
    pub fn forget_latest_snapshot(&self, name: &str) -> Result<()> {
        self.db().execute("DELETE FROM folders WHERE root = ?", [name])?;
        self.delete::<Latest>(name)
    }
}

struct Scan<'a> {
    store: &'a Store,
    folder: &'a Folder,
    options: ScanOptions<'a>,
    settled: i64,
    cache: Cache<'a>,
    pruned_before: BTreeSet<RelPath>,
    pruned: Mutex<BTreeSet<RelPath>>,
    files: AtomicU64,
    bytes: AtomicU64,
    read: AtomicU64,
}

/// An entry, and the stamp under which the cache may reuse it. `None` for what vanished during the scan.
type Found = Option<(Entry, Stamp)>;

impl Scan<'_> {
    /// The inner error says that the folder cannot be listed.
    fn folder(&self, path: &RelPath, place: Place) -> Result<io::Result<Blob>> {
        self.check_stop()?;
        let (children, place) = match self.folder.enter(path, place) {
            Ok(entered) => entered,
            Err(error) => return Ok(Err(error)),
        };
        self.count(&children)?;
        let mut found = self.cached(path, &children);
        let mut missing: Vec<_> = found.iter_mut().zip(&children).filter(|(found, _)| found.is_none()).collect();
        missing.par_iter_mut().try_for_each(|(found, child)| {
            **found = self.child(&path.join(&child.name), child, &place)?;
            Ok::<_, Error>(())
        })?;
        let mut listing = Vec::with_capacity(children.len() * 64);
        let mut stamps = Vec::with_capacity(children.len() * size_of::<Stamp>());
        for (found, child) in found.iter().zip(&children) {
            if let Some((entry, stamp)) = found {
                entry.encode(&child.name, &mut listing);
                stamps.extend_from_slice(stamp);
            }
        }
        self.cache.update(path, &listing, &stamps).map(Ok)
    }

    fn cached(&self, path: &RelPath, children: &[Child]) -> Vec<Found> {
        let mut rows = self.cache.children(path).peekable();
        let lookup = |Child { name, stat }: &Child| {
            while rows.next_if(|((earlier, _), _)| *earlier < &name[..]).is_some() {}
            let ((_, entry), stamp) = rows.next_if(|((same, _), _)| same == name)?;
            let same =
                (entry.kind, entry.mode, entry.blob.size, *stamp) == (stat.kind, stat.mode, stat.size, stat.stamp());
            (same && entry.kind.has_contents()).then_some((entry, *stamp))
        };
        children.iter().map(lookup).collect()
    }

    fn child(&self, path: &RelPath, child: &Child, place: &Place) -> Result<Found> {
        let unstamped = |entry| (entry, Stamp::default());
        let found = match child.kind() {
            Kind::Folder => {
                let inside = place.descend(path);
                if self.pruned_before.contains(path) || (place.prunes(path, &inside) && !self.walked_before(path)?) {
                    self.pruned.lock().insert(path.clone());
                    Ok(unstamped(Entry::uncaptured(Kind::IgnoredFolder, &child.stat)))
                } else {
                    self.folder(path, inside)?.map(|blob| unstamped(Entry { blob, ..Entry::folder(child.stat.mode) }))
                }
            }
            Kind::File | Kind::Link => {
                self.read.fetch_add(1, Relaxed);
                let keep = |hash, bytes: &[u8]| self.check_stop().and_then(|()| self.store.put_object(hash, bytes));
                capture(&path.under(&self.folder.root), child.stat, keep)?.map(|(entry, steady)| {
                    let steady = steady.filter(|stat| stat.changed < self.settled);
                    (entry, steady.map(|stat| stat.stamp()).unwrap_or_default())
                })
            }
            kind => Ok(unstamped(Entry::uncaptured(kind, &child.stat))),
        };
        Ok(match found {
            Ok(found) => Some(found),
            Err(error) if error.kind() == io::ErrorKind::NotFound && platform::is_gone(path, &self.folder.root) => None,
            Err(_) => Some(unstamped(Entry::uncaptured(Kind::Unreadable, &child.stat))),
        })
    }

    fn walked_before(&self, path: &RelPath) -> Result<bool> {
        let Some(like) = self.options.like else { return Ok(false) };
        Ok(like.entry(self.store, path)?.is_some_and(|entry| entry.is_folder()))
    }

    fn count(&self, children: &[Child]) -> Result<()> {
        let files = children.iter().filter(|child| child.kind().has_contents());
        let (count, bytes) = files.fold((0, 0), |(count, bytes), child| (count + 1, bytes + child.stat.size));
        self.files.fetch_add(count, Relaxed);
        self.bytes.fetch_add(bytes, Relaxed);
        let totals = self.totals();
        self.options.progress.inspect(|progress| progress(totals));
        self.options
            .budget
            .filter(|&budget| totals.bytes > budget)
            .map_or(Ok(()), |budget| Err(Error::OverBudget(budget)))
    }

    fn totals(&self) -> Totals {
        Totals { files: self.files.load(Relaxed), bytes: self.bytes.load(Relaxed), read: self.read.load(Relaxed) }
    }

    fn check_stop(&self) -> Result<()> {
        if self.options.stop.is_some_and(|stop| stop.load(Relaxed)) { Err(Error::Stopped) } else { Ok(()) }
    }
}

/// Reads a file or link, handing its objects to `keep`. Also gives its stat, unless it changed during every attempt.
pub(crate) fn capture(
    path: &Path,
    mut stat: Stat,
    mut keep: impl FnMut(Hash, &[u8]) -> Result<()>,
) -> Result<io::Result<(Entry, Option<Stat>)>> {
    let mut attempts = 0;
    loop {
        attempts += 1;
        let source: io::Result<Box<dyn Read>> = match stat.kind {
            Kind::Link => std::fs::read_link(path)
                .map(|target| Box::new(io::Cursor::new(target.into_os_string().into_encoded_bytes())) as _),
            _ => platform::open_file(path).map(|file| Box::new(file.take(MAX_FILE_SIZE + 1)) as _),
        };
        let blob = match source {
            Ok(source) => Blob::split(source, stat.size, &mut keep)?,
            Err(error) => Err(error),
        };
        let (blob, after) = match blob.and_then(|blob| Ok((blob, Stat::of(path)?))) {
            Ok(read) => read,
            Err(error) => return Ok(Err(error)),
        };
        let entry = Entry { kind: stat.kind, mode: stat.mode, blob };
        if blob.size > MAX_FILE_SIZE {
            return Ok(Ok((Entry::uncaptured(Kind::TooLarge, &after), None)));
        }
        if after == stat || attempts == 3 || !after.kind.has_contents() {
            return Ok(Ok((entry, (after == stat).then_some(stat))));
        }
        stat = after;
    }
}
