use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::folder::Place;
use crate::rules::{IGNORE_FILE, OuterRules};
use crate::{Blob, Change, Entry, Kind, RelPath, Result, Store};

/// The state of a folder, in a store.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(crate) root: Blob,
    pub(crate) coverage: Blob,
    pub(crate) tracked: Blob,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Coverage {
    pub outer: Vec<OuterRules>,
    pub pruned: BTreeSet<RelPath>,
}

impl Snapshot {
    pub(crate) fn coverage(&self, store: &Store) -> Result<Coverage> {
        Ok(serde_json::from_slice(&store.read(self.coverage)?)?)
    }

    /// The ignored folders that were not walked.
    pub fn pruned(&self, store: &Store) -> Result<BTreeSet<RelPath>> {
        Ok(self.coverage(store)?.pruned)
    }

    pub fn entry(&self, store: &Store, path: &RelPath) -> Result<Option<Entry>> {
        let root = Entry { blob: self.root, ..Entry::folder(0) };
        path.names().try_fold(Some(root), |folder, name| child(store, folder, name))
    }

    /// Every path that differs in `later`, each folder before what it holds.
    pub fn changes(&self, store: &Store, later: &Self) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        compare(store, &RelPath::default(), [Some(self.root), Some(later.root)], &mut changes)?;
        Ok(changes)
    }

    pub(crate) fn root_place(&self, store: &Store) -> Result<Place> {
        let tracked = store.read(self.tracked)?;
        Ok(Place::new(&self.coverage(store)?.outer, || tracked))
    }

    /// Git's ignore rules as they stood at this snapshot.
    pub fn ignore_rules<'a>(&self, store: &'a Store) -> Result<IgnoreRules<'a>> {
        let place = self.root_place(store)?;
        let mut rules = IgnoreRules { store, folders: HashMap::new() };
        rules.add(RelPath::default(), Some(Entry { blob: self.root, ..Entry::folder(0) }), place)?;
        Ok(rules)
    }
}

fn child(store: &Store, folder: Option<Entry>, name: &[u8]) -> Result<Option<Entry>> {
    let Some(folder) = folder.filter(Entry::is_folder) else { return Ok(None) };
    Ok(Entry::decode(&store.read(folder.blob)?).find(|(found, _)| *found == name).map(|(_, entry)| entry))
}

/// The text of a folder's `.gitignore`.
pub(crate) fn rules_in(store: &Store, listing: &[u8]) -> Result<Option<String>> {
    let file = Entry::decode(listing).find(|(name, entry)| *name == IGNORE_FILE && entry.kind == Kind::File);
    file.map(|(_, file)| Ok(String::from_utf8_lossy(&store.read(file.blob)?).into_owned())).transpose()
}

fn compare(store: &Store, folder: &RelPath, sides: [Option<Blob>; 2], changes: &mut Vec<Change>) -> Result<()> {
    if sides[0] == sides[1] {
        return Ok(());
    }
    let [old, new] = sides.map(|side| side.map(|blob| store.read(blob)).transpose());
    let listings = [old?.unwrap_or_default(), new?.unwrap_or_default()];
    let mut children = BTreeMap::<&[u8], [Option<Entry>; 2]>::new();
    for (side, listing) in listings.iter().enumerate() {
        Entry::decode(listing).for_each(|(name, entry)| children.entry(name).or_default()[side] = Some(entry));
    }
    for (name, pair) in children.into_iter().filter(|(_, [old, new])| old != new) {
        let path = folder.join(name);
        let [before, after] =
            pair.map(|entry| entry.map(|entry| if entry.is_folder() { Entry::folder(entry.mode) } else { entry }));
        if before != after {
            changes.push(Change::new(path.clone(), before, after));
        }
        // What lies in a folder that was not walked is unknown, which is not the same as absent.
        if !pair.iter().flatten().any(|entry| matches!(entry.kind, Kind::IgnoredFolder | Kind::Unreadable)) {
            compare(store, &path, pair.map(|entry| entry.filter(Entry::is_folder).map(|entry| entry.blob)), changes)?;
        }
    }
    Ok(())
}

pub struct IgnoreRules<'a> {
    store: &'a Store,
    folders: HashMap<RelPath, (Option<Entry>, Place)>,
}

impl IgnoreRules<'_> {
    pub fn ignore(&mut self, path: &RelPath, is_folder: bool) -> Result<bool> {
        let (_, place) = self.folder(&path.parent().unwrap_or_default())?;
        Ok(place.ignores(path, is_folder))
    }

    fn folder(&mut self, path: &RelPath) -> Result<(Option<Entry>, Place)> {
        if !self.folders.contains_key(path) {
            let (parent, place) = self.folder(&path.parent().unwrap_or_default())?;
            self.add(path.clone(), child(self.store, parent, path.name())?, place.descend(path))?;
        }
        Ok(self.folders[path].clone())
    }

    fn add(&mut self, path: RelPath, entry: Option<Entry>, place: Place) -> Result<()> {
        let listing = entry.filter(Entry::is_folder).map(|folder| self.store.read(folder.blob)).transpose()?;
        let place = place.with_rules(&path, rules_in(self.store, &listing.unwrap_or_default())?);
        self.folders.insert(path, (entry, place));
        Ok(())
    }
}
