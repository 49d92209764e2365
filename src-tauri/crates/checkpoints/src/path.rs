use std::fmt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::platform;

/// A path inside the project, as bytes with forward slashes. The empty path is the project itself.
///
/// Its text form is reversible: a byte that is not UTF-8 is written `\xNN`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct RelPath(Vec<u8>);

impl RelPath {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }

    /// `None` if the path is absolute or climbs above its start.
    pub fn from_path(path: &Path) -> Option<Self> {
        path.components().try_fold(Self::default(), |inside, component| match component {
            Component::Normal(name) => Some(inside.join(name.as_encoded_bytes())),
            Component::CurDir => Some(inside),
            Component::ParentDir => inside.parent(),
            Component::RootDir | Component::Prefix(_) => None,
        })
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join(&self, tail: &[u8]) -> Self {
        Self(if self.is_root() { tail.to_vec() } else { [&self.0, tail].join(&b'/') })
    }

    pub fn parent(&self) -> Option<Self> {
        let end = self.0.iter().rposition(|&byte| byte == b'/').unwrap_or(0);
        (!self.is_root()).then(|| Self::from_bytes(&self.0[..end]))
    }

    /// The folders between this path and the project, nearest first.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.parent(), Self::parent).filter(|folder| !folder.is_root())
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.0.split(|&byte| byte == b'/').filter(|name| !name.is_empty())
    }

    pub fn name(&self) -> &[u8] {
        self.names().next_back().unwrap_or_default()
    }

    /// Whether this is `folder` or lies inside it.
    pub fn starts_with(&self, folder: &Self) -> bool {
        folder.is_root() || self.0.strip_prefix(&folder.0[..]).is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        let mut path = root.to_path_buf();
        path.extend(self.names().map(platform::path_from_bytes));
        path
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            formatter.write_str(&chunk.valid().replace("\\x", "\\x5cx"))?;
            chunk.invalid().iter().try_for_each(|byte| write!(formatter, "\\x{byte:02x}"))?;
        }
        Ok(())
    }
}

impl fmt::Debug for RelPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(formatter)
    }
}

impl From<&str> for RelPath {
    fn from(text: &str) -> Self {
        let mut pieces = text.split("\\x");
        let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
        for piece in pieces {
            // Only what `Display` escapes is decoded, so that no escape can spell a slash or a dot.
            let escaped = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
            match escaped.filter(|&byte| byte == b'\\' || !byte.is_ascii()) {
                Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
                None => bytes.extend(b"\\x".iter().chain(piece.as_bytes())),
            }
        }
        Self(bytes)
    }
}

impl From<String> for RelPath {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<RelPath> for String {
    fn from(path: RelPath) -> Self {
        path.to_string()
    }
}
