use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use crate::folder::Child;
use crate::scan::capture;
use crate::{Blob, Entry, Error, Hash, Kind, RelPath, Result, Stat, Store};

/// The bytes that one operation works with, wherever they are: in the store, in the project, or only in memory.
///
/// It remembers the project's files as it first saw them, so make a new one for each operation.
pub struct Contents<'a> {
    root: &'a Path,
    store: Option<&'a Store>,
    in_memory: RefCell<HashMap<Hash, Rc<Vec<u8>>>>,
    on_disk: RefCell<HashMap<Hash, PathBuf>>,
    present: RefCell<HashMap<RelPath, Option<Entry>>>,
    names: RefCell<HashMap<RelPath, Rc<BTreeSet<Vec<u8>>>>>,
}

impl<'a> Contents<'a> {
    pub fn new(root: &'a Path, store: Option<&'a Store>) -> Self {
        let (in_memory, on_disk, present, names) = Default::default();
        Self { root, store, in_memory, on_disk, present, names }
    }

    pub fn root(&self) -> &'a Path {
        self.root
    }

    /// Keeps bytes in memory.
    pub fn hold(&self, bytes: Vec<u8>) -> Blob {
        let blob = Blob::of(&bytes);
        self.in_memory.borrow_mut().insert(blob.hash, Rc::new(bytes));
        blob
    }

    pub fn read(&self, blob: Blob) -> Result<Rc<Vec<u8>>> {
        if let Some(bytes) = self.in_memory.borrow().get(&blob.hash) {
            return Ok(bytes.clone());
        }
        if let Some(store) = self.store
            && store.has(blob.hash)?
        {
            return store.read(blob).map(Rc::new);
        }
        let path = self.on_disk.borrow().get(&blob.hash).cloned().ok_or(Error::Missing)?;
        let bytes = match fs::read_link(&path) {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) => fs::read(&path).map_err(Error::at(&path))?,
        };
        if Blob::of(&bytes) == blob { Ok(Rc::new(bytes)) } else { Err(Error::Changed(path)) }
    }

    /// Empty for what is neither a file nor a link.
    pub fn bytes(&self, entry: Option<Entry>) -> Result<Rc<Vec<u8>>> {
        entry.filter(|entry| entry.kind.has_contents()).map_or(Ok(Rc::default()), |entry| self.read(entry.blob))
    }

    /// Makes sure that `store` has an entry's bytes, undamaged. Call it inside `write`.
    pub fn persist(&self, store: &Store, entry: Entry) -> Result<()> {
        if !entry.kind.has_contents() {
            Ok(())
        } else if store.has(entry.blob.hash)? {
            store.stream(entry.blob, |_| Ok(()))
        } else {
            store.put(&self.read(entry.blob)?).map(drop)
        }
    }

    /// What is at a path now. No link is followed, and a name has to match in letter case too.
    pub fn present(&self, path: &RelPath) -> Result<Option<Entry>> {
        if let Some(entry) = self.present.borrow().get(path) {
            return Ok(*entry);
        }
        let Some(parent) = path.parent() else { return Ok(Some(Entry::folder(0))) };
        let entry = match self.present(&parent)? {
            Some(folder) if folder.is_folder() => match self.names(&parent) {
                Ok(names) if names.contains(path.name()) => look(&path.under(self.root))?,
                Ok(_) => None,
                Err(_) => Some(Entry { kind: Kind::Unreadable, ..folder }),
            },
            Some(unknown) if matches!(unknown.kind, Kind::Unreadable | Kind::Repository) => Some(unknown),
            _ => None,
        };
        if let Some(entry) = entry.filter(|entry| entry.kind.has_contents()) {
            self.on_disk.borrow_mut().insert(entry.blob.hash, path.under(self.root));
        }
        self.present.borrow_mut().insert(path.clone(), entry);
        Ok(entry)
    }

    /// The names in a folder now.
    pub fn names(&self, folder: &RelPath) -> Result<Rc<BTreeSet<Vec<u8>>>> {
        if let Some(names) = self.names.borrow().get(folder) {
            return Ok(names.clone());
        }
        let path = folder.under(self.root);
        let name = |child: io::Result<fs::DirEntry>| Ok(child?.file_name().into_encoded_bytes());
        let names: BTreeSet<_> =
            fs::read_dir(&path).and_then(|list| list.map(name).collect()).map_err(Error::at(&path))?;
        Ok(self.names.borrow_mut().entry(folder.clone()).or_insert(Rc::new(names)).clone())
    }
}

/// Hashes what is at a path, and stores nothing.
pub(crate) fn look(path: &Path) -> Result<Option<Entry>> {
    let stat = match Stat::of(path) {
        Ok(stat) => stat,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(_) => return Ok(Some(Entry { kind: Kind::Unreadable, mode: 0, blob: Blob::default() })),
    };
    let name = path.file_name().unwrap_or_default().as_encoded_bytes().to_vec();
    Ok(Some(match (Child { name, stat }).kind() {
        Kind::Folder => Entry::folder(stat.mode),
        Kind::File | Kind::Link => match capture(path, stat, |_, _| Ok(()))? {
            Ok((entry, _)) => entry,
            Err(_) => Entry::uncaptured(Kind::Unreadable, &stat),
        },
        kind => Entry::uncaptured(kind, &stat),
    }))
}
