use std::collections::{HashMap, HashSet};

use super::Store;
use crate::{Blob, Entry, Hash, Result, Snapshot};

/// What one record needs from the store.
#[derive(Default)]
pub struct Roots {
    pub snapshots: Vec<Snapshot>,
    pub entries: Vec<Entry>,
}

impl Store {
    /// Deletes all contents but those of the latest snapshots, of `required`, and of as many of `optional`, from its
    /// start, as fit in `budget` bytes. Returns that number. Call it inside `write`.
    pub fn sweep(&self, required: &[Roots], optional: &[Roots], budget: u64) -> Result<usize> {
        let mut marks = Marks { store: self, unmarked: self.sizes()?, folders: HashSet::new(), bytes: 0, last: vec![] };
        marks.roots(&Roots { snapshots: self.latest_snapshots()?, entries: vec![] })?;
        required.iter().try_for_each(|roots| marks.roots(roots))?;
        let mut kept = 0;
        for roots in optional {
            marks.roots(roots)?;
            if marks.bytes > budget && !marks.last.is_empty() {
                marks.unmarked.extend(marks.last.iter().map(|&hash| (hash, 0)));
                break;
            }
            kept += 1;
        }
        let db = self.db();
        let mut delete = db.prepare("DELETE FROM objects WHERE hash = ?")?;
        for hash in marks.unmarked.keys() {
            delete.execute([hash.0])?;
        }
        Ok(kept)
    }

    fn sizes(&self) -> Result<HashMap<Hash, u32>> {
        let db = self.db();
        let mut select = db.prepare("SELECT hash, length(data) FROM objects")?;
        let rows = select.query_map([], |row| Ok((Hash(row.get(0)?), row.get(1)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

struct Marks<'a> {
    store: &'a Store,
    unmarked: HashMap<Hash, u32>,
    folders: HashSet<Hash>,
    bytes: u64,
    /// What the latest call of `roots` marked.
    last: Vec<Hash>,
}

impl Marks<'_> {
    fn roots(&mut self, roots: &Roots) -> Result<()> {
        self.last.clear();
        for snapshot in &roots.snapshots {
            self.folder(snapshot.root)?;
            self.blob(snapshot.coverage)?;
            self.blob(snapshot.tracked)?;
        }
        roots.entries.iter().filter(|entry| entry.kind.has_contents()).try_for_each(|entry| self.blob(entry.blob))
    }

    fn folder(&mut self, listing: Blob) -> Result<()> {
        if !self.folders.insert(listing.hash) {
            return Ok(());
        }
        self.blob(listing)?;
        for (_, entry) in Entry::decode(&self.store.read(listing)?) {
            if entry.is_folder() {
                self.folder(entry.blob)?;
            } else if entry.kind.has_contents() {
                self.blob(entry.blob)?;
            }
        }
        Ok(())
    }

    fn blob(&mut self, blob: Blob) -> Result<()> {
        if self.object(blob.hash) && blob.is_chunked() {
            for chunk in self.store.chunks(blob)? {
                self.object(chunk);
            }
        }
        Ok(())
    }

    /// Whether it was unmarked until now.
    fn object(&mut self, hash: Hash) -> bool {
        let Some(size) = self.unmarked.remove(&hash) else { return false };
        self.bytes += u64::from(size);
        self.last.push(hash);
        true
    }
}
