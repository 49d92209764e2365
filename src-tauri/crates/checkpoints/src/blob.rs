use std::io::{self, Read};

use serde::{Deserialize, Serialize};

/// Contents are hashed and stored in pieces of this size, so that no file has to fit in memory.
pub(crate) const CHUNK: usize = 1 << 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hash(pub(crate) [u8; 32]);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// Keyed, so that a list of chunks never shares a name with a file that holds the same bytes.
    pub(crate) fn of_chunk_list(list: &[u8]) -> Self {
        Self(blake3::derive_key("tercet chunk list", list))
    }

    pub fn short(&self) -> u32 {
        u32::from_le_bytes([self.0[0], self.0[1], self.0[2], self.0[3]])
    }
}

impl From<blake3::Hash> for Hash {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.into())
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        blake3::Hash::from(hash.0).to_string()
    }
}

impl TryFrom<String> for Hash {
    type Error = blake3::HexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        blake3::Hash::from_hex(text).map(Self::from)
    }
}

/// Names some bytes. Above one chunk, the hash is that of the list of their chunks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Blob {
    pub hash: Hash,
    pub size: u64,
}

impl Blob {
    pub fn of(bytes: &[u8]) -> Self {
        let hash = match bytes.len() {
            ..=CHUNK => Hash::of(bytes),
            _ => Hash::of_chunk_list(&bytes.chunks(CHUNK).flat_map(|chunk| Hash::of(chunk).0).collect::<Vec<_>>()),
        };
        Self { hash, size: bytes.len() as u64 }
    }

    pub(crate) fn is_chunked(&self) -> bool {
        self.size > CHUNK as u64
    }

    /// Reads `source` to its end and hands over each object that makes it up. The inner error is the source's.
    pub(crate) fn split(
        mut source: impl Read,
        size_hint: u64,
        mut object: impl FnMut(Hash, &[u8]) -> crate::Result<()>,
    ) -> crate::Result<io::Result<Self>> {
        let mut chunk = Vec::with_capacity(size_hint.min(CHUNK as u64) as usize + 1);
        let (mut blob, mut list) = (Self::default(), Vec::new());
        loop {
            chunk.clear();
            if let Err(error) = source.by_ref().take(CHUNK as u64).read_to_end(&mut chunk) {
                return Ok(Err(error));
            }
            if !chunk.is_empty() || list.is_empty() {
                blob = Self { hash: Hash::of(&chunk), size: blob.size + chunk.len() as u64 };
                list.extend(blob.hash.0);
                object(blob.hash, &chunk)?;
            }
            if chunk.len() < CHUNK {
                break;
            }
        }
        if blob.is_chunked() {
            blob.hash = Hash::of_chunk_list(&list);
            object(blob.hash, &list)?;
        }
        Ok(Ok(blob))
    }
}
