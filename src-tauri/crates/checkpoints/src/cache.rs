//! What the latest scan saw, a row for each folder, so that the next one reads only what changed.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::platform::Stamp;
use crate::{Blob, Entry, Hash, RelPath, Result, Store};

pub(crate) struct Cache<'a> {
    store: &'a Store,
    root: &'a str,
    rows: HashMap<RelPath, Row>,
}

struct Row {
    hash: Hash,
    listing: Vec<u8>,
    /// One for each entry of the listing. Zeros stand for a file that has to be read again.
    stamps: Vec<u8>,
    seen: AtomicBool,
}

impl<'a> Cache<'a> {
    pub fn load(store: &'a Store, root: &'a str) -> Result<Self> {
        let db = store.db();
        let mut select = db.prepare("SELECT path, hash, listing, stamps FROM folders WHERE root = ?")?;
        let rows = select.query_map([root], |row| {
            let cached = Row { hash: Hash(row.get(1)?), listing: row.get(2)?, stamps: row.get(3)?, seen: false.into() };
            Ok((RelPath::from_bytes(row.get_ref(0)?.as_blob()?), cached))
        })?;
        Ok(Self { store, root, rows: rows.collect::<Result<_, _>>()? })
    }

    /// A folder's children as they were, in the order of their names.
    pub fn children(&self, folder: &RelPath) -> impl Iterator<Item = ((&[u8], Entry), &Stamp)> {
        let (listing, stamps) = self.rows.get(folder).map_or((&[][..], &[][..]), |row| (&row.listing, &row.stamps));
        Entry::decode(listing).zip(stamps.as_chunks().0)
    }

    /// Stores a folder's listing. Nothing is hashed or written if it is as it was.
    pub fn update(&self, folder: &RelPath, listing: &[u8], stamps: &[u8]) -> Result<Blob> {
        if let Some(row) = self.rows.get(folder) {
            row.seen.store(true, Ordering::Relaxed);
            if row.listing == listing && row.stamps == stamps {
                return Ok(Blob { hash: row.hash, size: listing.len() as u64 });
            }
        }
        let blob = self.store.put(listing)?;
        let upsert =
            "INSERT INTO folders (root, path, hash, listing, stamps) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET hash = excluded.hash, listing = excluded.listing, stamps = excluded.stamps";
        self.store.db().prepare_cached(upsert)?.execute((
            self.root,
            folder.as_bytes(),
            blob.hash.0,
            listing,
            stamps,
        ))?;
        Ok(blob)
    }

    /// Drops the rows of folders that are gone: a sweep keeps only the contents of the latest snapshot for the cache.
    pub fn finish(self) -> Result<()> {
        for (folder, _) in self.rows.iter().filter(|(_, row)| !row.seen.load(Ordering::Relaxed)) {
            let delete = "DELETE FROM folders WHERE root = ? AND path = ?";
            self.store.db().prepare_cached(delete)?.execute((self.root, folder.as_bytes()))?;
        }
        Ok(())
    }
}
