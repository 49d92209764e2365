use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::Path;

use super::plan::is_folder;
use crate::contents::look;
use crate::{Change, Entry, Error, Kind, RelPath, Result, Stat, Store, platform};

const TEMPORARY_PREFIX: &str = ".tercet-undo-";

/// Makes the writes of a plan, whose entries on both sides must be in `store` by now. Returns the paths that it had to
/// leave alone, and why. Only a full disk ends it early.
///
/// A file is replaced in one step, so after a crash each holds either its old bytes or its new ones.
pub fn apply(store: &Store, root: &Path, writes: &[Change]) -> Result<BTreeMap<RelPath, String>> {
    let writer = Writer { store, root };
    let is_cleared = |write: &Change| write.after.is_none() || is_folder(write.before) != is_folder(write.after);
    let mut left = BTreeMap::new();
    let mut attempt = |write: &Change, work: &dyn Fn(&Path) -> Result<()>| {
        if left.contains_key(&write.path) {
            return Ok(());
        }
        let why = match writer.check_parents(&write.path).and_then(|()| work(&write.path.under(root))) {
            Ok(()) => return Ok(()),
            Err(error) if error.is_disk_full() => return Err(error),
            Err(Error::Changed(_)) => "It changed a moment ago.".into(),
            Err(error) => error.to_string(),
        };
        left.insert(write.path.clone(), why);
        Ok(())
    };
    for write in writes.iter().rev().filter(|write| is_cleared(write)) {
        if let Some(before) = write.before {
            attempt(write, &|path| remove(path, before))?;
        }
    }
    for write in writes {
        if let Some(after) = write.after {
            attempt(write, &|path| writer.put(path, write.before.filter(|_| !is_cleared(write)), after))?;
        }
    }
    // Last, since a folder's own mode may forbid writing in it.
    for write in writes.iter().rev() {
        if let Some(folder) = write.after.filter(Entry::is_folder) {
            attempt(write, &|path| platform::set_mode(path, folder.mode).map_err(Error::at(path)))?;
        }
    }
    Ok(left)
}

/// Removes the temporary file that a crash in `apply` may have left.
pub fn remove_leftovers(root: &Path, writes: &[Change]) {
    let folders: BTreeSet<_> = writes.iter().filter_map(|write| write.path.parent()).collect();
    for child in folders.iter().filter_map(|folder| fs::read_dir(folder.under(root)).ok()).flatten().flatten() {
        if child.file_name().as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()) {
            fs::remove_file(child.path()).ok();
        }
    }
}

struct Writer<'a> {
    store: &'a Store,
    root: &'a Path,
}

impl Writer<'_> {
    fn check_parents(&self, path: &RelPath) -> Result<()> {
        let mut folders = path.ancestors().map(|folder| folder.under(self.root));
        let broken = folders.find(|folder| !Stat::of(folder).is_ok_and(|stat| stat.kind == Kind::Folder));
        broken.map_or(Ok(()), |folder| Err(Error::Changed(folder)))
    }

    fn put(&self, path: &Path, expected: Option<Entry>, entry: Entry) -> Result<()> {
        match expected {
            None if entry.is_folder() => {
                return fs::create_dir(path).and_then(|()| platform::set_mode(path, 0o700)).map_err(Error::at(path));
            }
            Some(old) if (old.kind, old.blob) == (entry.kind, entry.blob) => {
                check(path, expected)?;
                let mode = if entry.is_folder() { entry.mode | 0o700 } else { entry.mode };
                return platform::set_mode(path, mode).map_err(Error::at(path));
            }
            _ => {}
        }
        let folder = path.parent().unwrap_or(self.root);
        let mut builder = tempfile::Builder::new();
        builder.prefix(TEMPORARY_PREFIX);
        let temporary = if entry.kind == Kind::Link {
            let target = platform::path_from_bytes(&self.store.read(entry.blob)?);
            builder.make_in(folder, |link| platform::symlink(&target, link)).map_err(Error::at(path))?.into_temp_path()
        } else {
            let mut file = builder.tempfile_in(folder).map_err(Error::at(path))?;
            self.store.stream(entry.blob, |chunk| file.as_file_mut().write_all(chunk).map_err(Error::at(path)))?;
            platform::set_mode(file.path(), entry.mode)
                .and_then(|()| file.as_file().sync_all())
                .map_err(Error::at(path))?;
            file.into_temp_path()
        };
        check(path, expected)?;
        temporary.persist(path).map_err(|failed| Error::at(path)(failed.error))
    }
}

fn remove(path: &Path, expected: Entry) -> Result<()> {
    check(path, Some(expected))?;
    if expected.is_folder() { fs::remove_dir(path) } else { platform::remove_link_or_file(path) }
        .map_err(Error::at(path))
}

fn check(path: &Path, expected: Option<Entry>) -> Result<()> {
    if look(path)? == expected { Ok(()) } else { Err(Error::Changed(path.into())) }
}
