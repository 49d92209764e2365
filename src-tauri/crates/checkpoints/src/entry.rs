use serde::{Deserialize, Serialize};

use crate::{Blob, Hash, RelPath, Stat};

/// Larger files are recorded, so that a change shows, but their bytes are not kept.
pub const MAX_FILE_SIZE: u64 = 100 << 20;

/// The order is part of the store's format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    File,
    Link,
    Folder,
    TooLarge,
    Unreadable,
    /// A pipe, socket or device.
    Special,
    IgnoredFolder,
    /// A `.git` folder or file.
    Repository,
}

impl Kind {
    const ALL: [Self; 8] = [
        Self::File,
        Self::Link,
        Self::Folder,
        Self::TooLarge,
        Self::Unreadable,
        Self::Special,
        Self::IgnoredFolder,
        Self::Repository,
    ];

    pub fn is_captured(self) -> bool {
        matches!(self, Self::File | Self::Link | Self::Folder)
    }

    pub fn has_contents(self) -> bool {
        matches!(self, Self::File | Self::Link)
    }
}

/// What is at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    pub kind: Kind,
    pub mode: u16,
    /// A file's bytes or a link's target. For what is not captured, a fingerprint that names no stored bytes.
    /// A folder has its listing here inside a snapshot, and nothing elsewhere.
    pub blob: Blob,
}

impl Entry {
    pub fn folder(mode: u16) -> Self {
        Self { kind: Kind::Folder, mode, blob: Blob::default() }
    }

    pub(crate) fn uncaptured(kind: Kind, stat: &Stat) -> Self {
        match kind {
            Kind::Repository | Kind::Special => Self { kind, mode: 0, blob: Blob::default() },
            _ => Self { kind, mode: stat.mode, blob: Blob { hash: Hash::of(&stat.stamp()), size: stat.size } },
        }
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Kind::Folder
    }

    pub fn git_mode(&self) -> &'static str {
        match self.kind {
            Kind::Link => "120000",
            _ if self.mode & 0o100 != 0 => "100755",
            _ => "100644",
        }
    }

    /// Appends this entry to a folder's listing.
    pub(crate) fn encode(&self, name: &[u8], listing: &mut Vec<u8>) {
        listing.extend((name.len() as u16).to_le_bytes());
        listing.extend(name);
        listing.push(self.kind as u8);
        listing.extend(self.mode.to_le_bytes());
        listing.extend(self.blob.size.to_le_bytes());
        listing.extend(self.blob.hash.0);
    }

    /// The names and entries of a listing, in the order of their names.
    pub(crate) fn decode(mut listing: &[u8]) -> impl Iterator<Item = (&[u8], Self)> {
        std::iter::from_fn(move || {
            let (length, rest) = listing.split_first_chunk()?;
            let (name, rest) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
            let (&kind, rest) = rest.split_first()?;
            let (mode, rest) = rest.split_first_chunk()?;
            let (size, rest) = rest.split_first_chunk()?;
            let (hash, rest) = rest.split_first_chunk()?;
            listing = rest;
            let blob = Blob { hash: Hash(*hash), size: u64::from_le_bytes(*size) };
            Some((name, Self { kind: *Kind::ALL.get(usize::from(kind))?, mode: u16::from_le_bytes(*mode), blob }))
        })
    }
}

/// One path before and after. `None` means that nothing was there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub path: RelPath,
    /// Where `before` was, if not at `path`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<RelPath>,
    pub before: Option<Entry>,
    pub after: Option<Entry>,
}

impl Change {
    pub fn new(path: RelPath, before: Option<Entry>, after: Option<Entry>) -> Self {
        Self { path, renamed_from: None, before, after }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> + use<> {
        self.before.into_iter().chain(self.after)
    }

    pub fn is_captured(&self) -> bool {
        self.entries().all(|entry| entry.kind.is_captured())
    }

    pub fn is_folder(&self) -> bool {
        self.entries().map(|entry| entry.is_folder()).min() == Some(true)
    }

    /// Changes of one path each: a rename becomes a deletion and an addition.
    pub fn split(&self) -> Vec<Self> {
        match &self.renamed_from {
            Some(old) => {
                vec![Self::new(old.clone(), self.before, None), Self::new(self.path.clone(), None, self.after)]
            }
            None => vec![self.clone()],
        }
    }

    pub fn reversed(&self) -> Self {
        let path = self.renamed_from.as_ref().unwrap_or(&self.path).clone();
        let renamed_from = self.renamed_from.as_ref().map(|_| self.path.clone());
        Self { path, renamed_from, before: self.after, after: self.before }
    }
}
