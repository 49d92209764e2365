use rusqlite::OptionalExtension;

use super::Store;
use crate::blob::CHUNK;
use crate::{Blob, Error, Hash, Result};

impl Store {
    pub(crate) fn has(&self, hash: Hash) -> Result<bool> {
        Ok(self.db().prepare_cached("SELECT 1 FROM objects WHERE hash = ?")?.exists([hash.0])?)
    }

    pub(crate) fn put_object(&self, hash: Hash, bytes: &[u8]) -> Result<()> {
        if !self.has(hash)? {
            let data = zstd::bulk::compress(bytes, 1).map_err(|_| Error::Missing)?;
            let insert = "INSERT OR IGNORE INTO objects (hash, data) VALUES (?, ?)";
            self.db().prepare_cached(insert)?.execute((hash.0, data))?;
        }
        Ok(())
    }

    pub(crate) fn put(&self, bytes: &[u8]) -> Result<Blob> {
        Blob::split(bytes, bytes.len() as u64, |hash, object| self.put_object(hash, object))?
            .map_err(|_| Error::Missing)
    }

    pub(crate) fn read(&self, blob: Blob) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(blob.size as usize);
        self.stream(blob, |chunk| {
            bytes.extend_from_slice(chunk);
            Ok(())
        })?;
        Ok(bytes)
    }

    /// Each chunk is checked against its hash before `sink` sees it.
    pub(crate) fn stream(&self, blob: Blob, mut sink: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let limit = blob.size.min(CHUNK as u64) as usize;
        self.chunks(blob)?.into_iter().try_for_each(|hash| sink(&self.object(hash, limit, Hash::of)?))
    }

    pub(super) fn chunks(&self, blob: Blob) -> Result<Vec<Hash>> {
        if !blob.is_chunked() {
            return Ok(vec![blob.hash]);
        }
        let list = self.object(blob.hash, CHUNK, Hash::of_chunk_list)?;
        Ok(list.as_chunks().0.iter().copied().map(Hash).collect())
    }

    fn object(&self, hash: Hash, limit: usize, hash_of: fn(&[u8]) -> Hash) -> Result<Vec<u8>> {
        let select = "SELECT data FROM objects WHERE hash = ?";
        let data: Option<Vec<u8>> =
            self.db().prepare_cached(select)?.query_row([hash.0], |row| row.get(0)).optional()?;
        let bytes = zstd::bulk::decompress(&data.ok_or(Error::Missing)?, limit).ok();
        bytes.filter(|bytes| hash_of(bytes) == hash).ok_or(Error::Damaged)
    }
}
