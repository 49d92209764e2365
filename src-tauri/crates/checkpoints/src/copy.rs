//! Makes a separate folder that holds what a snapshot does, and that leads nowhere back into the project.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rayon::prelude::*;

use crate::folder::{Child, Place, list};
use crate::rules::Rules;
use crate::snapshot::rules_in;
use crate::{Blob, Entry, Error, Kind, RelPath, Result, Snapshot, Stat, Store, platform};

#[derive(Clone, Copy)]
pub struct CopyOptions<'a> {
    /// The folder that the snapshot is of. What is not captured is copied from there.
    pub from: &'a Path,
    /// An empty folder.
    pub to: &'a Path,
    /// Ignored files and folders to take along, as lines of a `.gitignore`.
    pub also: &'a [String],
    pub stop: &'a AtomicBool,
}

pub struct Copied {
    /// The copy as it starts.
    pub snapshot: Snapshot,
    /// The folders that have a `.git` in the project, and none yet in the copy.
    pub repositories: Vec<RelPath>,
}

impl Snapshot {
    /// Call it inside `write`.
    pub fn copy(&self, store: &Store, options: CopyOptions) -> Result<Copied> {
        let anchored = |line: &str| line.strip_prefix("./").map_or(line.into(), |rest| format!("/{rest}"));
        let patterns: Vec<_> = options.also.iter().map(|line| anchored(line.trim())).collect();
        let also = Rules::default().entering(&RelPath::default(), patterns.join("\n"));
        let copier = Copier { store, options, patterns, also, repositories: Mutex::default() };
        let root = copier.folder(&RelPath::default(), self.root, self.root_place(store)?)?;
        Ok(Copied { snapshot: Self { root, ..*self }, repositories: copier.repositories.into_inner() })
    }
}

struct Copier<'a> {
    store: &'a Store,
    options: CopyOptions<'a>,
    patterns: Vec<String>,
    also: Rules,
    repositories: Mutex<Vec<RelPath>>,
}

impl Copier<'_> {
    /// Returns the listing of what it made.
    fn folder(&self, path: &RelPath, listing: Blob, place: Place) -> Result<Blob> {
        let listing = self.store.read(listing)?;
        let mut place = place.with_rules(path, rules_in(self.store, &listing)?);
        let children: Vec<_> = Entry::decode(&listing).collect();
        if children.iter().any(|(_, entry)| entry.kind == Kind::Repository) {
            place = place.in_repository(path, self.options.from);
        }
        let made = children.par_iter().map(|&(name, entry)| self.child(&path.join(name), entry, &place));
        let mut copied = Vec::with_capacity(listing.len());
        for ((name, _), entry) in children.iter().zip(made.collect::<Result<Vec<_>>>()?) {
            entry.inspect(|entry| entry.encode(name, &mut copied));
        }
        self.store.put(&copied)
    }

    fn child(&self, path: &RelPath, entry: Entry, place: &Place) -> Result<Option<Entry>> {
        self.check_stop()?;
        let target = path.under(self.options.to);
        let blob = match entry.kind {
            Kind::Unreadable | Kind::Special => return Ok(None),
            Kind::Repository => {
                self.repositories.lock().extend(path.parent());
                entry.blob
            }
            Kind::Folder => {
                fs::create_dir(&target).map_err(Error::at(&target))?;
                self.folder(path, entry.blob, place.descend(path))?
            }
            Kind::File | Kind::Link | Kind::TooLarge if place.ignores(path, false) && !self.is_listed(path, false) => {
                return Ok(None);
            }
            Kind::File => {
                let mut file = File::create_new(&target).map_err(Error::at(&target))?;
                self.store.stream(entry.blob, |chunk| file.write_all(chunk).map_err(Error::at(&target)))?;
                entry.blob
            }
            Kind::Link => {
                let text = platform::path_from_bytes(&self.store.read(entry.blob)?);
                let Some(text) = self.link(path, text)? else { return Ok(None) };
                self.store.put(text.as_os_str().as_encoded_bytes())?
            }
            Kind::TooLarge | Kind::IgnoredFolder => {
                let is_folder = entry.kind == Kind::IgnoredFolder;
                self.as_on_disk(path, if is_folder { Kind::Folder } else { Kind::File }, !is_folder)?;
                return Ok(Stat::of(&target).ok().map(|stat| Entry::uncaptured(entry.kind, &stat)));
            }
        };
        if matches!(entry.kind, Kind::File | Kind::Folder) {
            platform::set_mode(&target, entry.mode).map_err(Error::at(&target))?;
        }
        Ok(Some(Entry { blob, ..entry }))
    }

    fn is_listed(&self, path: &RelPath, is_folder: bool) -> bool {
        self.also.ignore(path, is_folder) || path.ancestors().any(|folder| self.also.ignore(&folder, true))
    }

    /// An ignored folder that is not listed itself is searched only if a pattern spells out the way into it.
    fn as_on_disk(&self, path: &RelPath, kind: Kind, is_wanted: bool) -> Result<()> {
        self.check_stop()?;
        let is_wanted = is_wanted || self.is_listed(path, kind == Kind::Folder);
        let (source, target) = (path.under(self.options.from), path.under(self.options.to));
        let is_named = |pattern: &String| {
            let pattern = RelPath::from(pattern.trim_start_matches('/'));
            pattern.starts_with(path) || path.ancestors().any(|folder| pattern.starts_with(&folder.join(b"**")))
        };
        match kind {
            Kind::Folder if is_wanted || self.patterns.iter().any(is_named) => {
                fs::create_dir(&target).map_err(Error::at(&target))?;
                let children = list(&source).map_err(Error::at(&source))?;
                let children = children.par_iter().filter(|child| child.kind() != Kind::Repository);
                children.try_for_each(|child| self.as_on_disk(&path.join(&child.name), child.stat.kind, is_wanted))
            }
            Kind::File if is_wanted => fs::copy(&source, &target).map(drop).map_err(Error::at(&source)),
            Kind::Link if is_wanted => self.link(path, fs::read_link(&source).map_err(Error::at(&source))?).map(drop),
            _ => Ok(()),
        }
    }

    /// Makes a link that leads to the copy's own file where the project's led to the project's. One that leads to a
    /// folder above the project is left out. Returns the text that it was given.
    fn link(&self, path: &RelPath, text: PathBuf) -> Result<Option<PathBuf>> {
        let CopyOptions { from, to, .. } = self.options;
        let folder = path.parent().unwrap_or_default();
        let text = if RelPath::from_path(&folder.under(Path::new("")).join(&text)).is_some() {
            text
        } else {
            let real = real_place(&folder.under(from).join(&text));
            match real.strip_prefix(from) {
                Ok(inside) => to.join(inside),
                Err(_) if from.starts_with(&real) => return Ok(None),
                Err(_) if text.is_absolute() => text,
                Err(_) => real,
            }
        };
        let link = path.under(to);
        platform::symlink(&text, &link).map_err(Error::at(&link))?;
        Ok(Some(text))
    }

    fn check_stop(&self) -> Result<()> {
        if self.options.stop.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }
}

/// Follows links as far as the path exists.
fn real_place(path: &Path) -> PathBuf {
    let resolved = |start: &Path| Some((dunce::canonicalize(start).ok()?, path.strip_prefix(start).ok()?));
    let found = path.ancestors().find_map(resolved);
    found.map_or(path.into(), |(real, rest)| real.iter().chain(rest).collect())
}

/// The bytes that removing a folder would free. A file with a second hard link frees none.
pub fn disk_usage(folder: &Path) -> u64 {
    let size = |child: &Child| match child.stat.kind {
        Kind::Folder => disk_usage(&folder.join(platform::path_from_bytes(&child.name))),
        _ if child.stat.is_shared => 0,
        _ => child.stat.size,
    };
    list(folder).unwrap_or_default().par_iter().map(size).sum()
}

/// Also where some of its folders are read-only, as package caches make them.
pub fn remove_folder(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            unlock(folder);
            fs::remove_dir_all(folder)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
    .map_err(Error::at(folder))
}

fn unlock(folder: &Path) {
    platform::set_mode(folder, 0o700).ok();
    for child in list(folder).unwrap_or_default().iter().filter(|child| child.stat.kind == Kind::Folder) {
        unlock(&folder.join(platform::path_from_bytes(&child.name)));
    }
}
