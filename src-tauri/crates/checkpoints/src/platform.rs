//! All that differs between Unix and Windows.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

pub use imp::path_from_bytes;
pub(crate) use imp::{open_file, set_mode, symlink};

use crate::{Kind, RelPath};

/// As the system's usual file system does, and with it git.
pub(crate) const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// What the file system says of a path, without following a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stat {
    /// `File`, `Link`, `Folder` or `Special`.
    pub kind: Kind,
    pub mode: u16,
    pub size: u64,
    inode: u64,
    /// It has another hard link.
    pub(crate) is_shared: bool,
    /// Nanoseconds since the Unix epoch.
    pub modified: i64,
    /// Like `modified`, but on Unix no program can set it back.
    pub changed: i64,
}

impl Stat {
    pub fn of(path: &Path) -> io::Result<Self> {
        fs::symlink_metadata(path).map(|metadata| Self::from(&metadata))
    }

    /// Differs whenever the contents may.
    pub(crate) fn stamp(&self) -> Stamp {
        let mut stamp = Stamp::default();
        let words = [self.inode.to_le_bytes(), self.modified.to_le_bytes(), self.changed.to_le_bytes()];
        stamp.copy_from_slice(words.as_flattened());
        stamp
    }
}

pub(crate) type Stamp = [u8; 24];

impl From<&Metadata> for Stat {
    fn from(metadata: &Metadata) -> Self {
        let kind = match metadata.file_type() {
            kind if kind.is_symlink() => Kind::Link,
            kind if kind.is_file() => Kind::File,
            kind if kind.is_dir() => Kind::Folder,
            _ => Kind::Special,
        };
        let stat = imp::stat(kind, metadata);
        if kind == Kind::Link { Self { mode: 0, ..stat } } else { stat }
    }
}

pub(crate) fn nanoseconds(time: std::time::SystemTime) -> i64 {
    time.duration_since(std::time::UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64)
}

/// On Windows a name that is not Unicode cannot be opened again, though it is still there.
pub(crate) fn is_gone(path: &RelPath, root: &Path) -> bool {
    (cfg!(unix) || str::from_utf8(path.as_bytes()).is_ok()) && Stat::of(&path.under(root)).is_err()
}

pub(crate) fn remove_link_or_file(path: &Path) -> io::Result<()> {
    // Windows removes a link to a folder as it does a folder.
    fs::remove_file(path).or_else(|error| if cfg!(windows) { fs::remove_dir(path) } else { Err(error) })
}

#[cfg(unix)]
mod imp {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    use rustix::fs::{Mode, OFlags};

    use super::*;

    pub fn stat(kind: Kind, metadata: &Metadata) -> Stat {
        let time = |seconds: i64, nanoseconds| seconds.wrapping_mul(1_000_000_000).wrapping_add(nanoseconds);
        Stat {
            kind,
            mode: (metadata.mode() & 0o7777) as u16,
            size: metadata.len(),
            inode: metadata.ino(),
            is_shared: metadata.nlink() > 1,
            modified: time(metadata.mtime(), metadata.mtime_nsec()),
            changed: time(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    pub fn path_from_bytes(bytes: &[u8]) -> std::path::PathBuf {
        OsStr::from_bytes(bytes).into()
    }

    /// Neither follows a link nor waits on a pipe that took the file's place.
    pub fn open_file(path: &Path) -> io::Result<File> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
    }

    pub fn set_mode(path: &Path, mode: u16) -> io::Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(mode.into()))
    }

    pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, link)
    }
}

#[cfg(windows)]
mod imp {
    use std::os::windows::fs::{symlink_dir, symlink_file};

    use super::*;

    pub fn stat(kind: Kind, metadata: &Metadata) -> Stat {
        let modified = metadata.modified().map_or(0, nanoseconds);
        let created = metadata.created().map_or(0, nanoseconds);
        let mode = match kind {
            Kind::Folder => 0o755,
            _ if metadata.permissions().readonly() => 0o444,
            _ => 0o644,
        };
        Stat {
            kind,
            mode,
            size: metadata.len(),
            inode: created as u64,
            is_shared: false,
            modified,
            changed: modified.max(created),
        }
    }

    pub fn path_from_bytes(bytes: &[u8]) -> std::path::PathBuf {
        String::from_utf8_lossy(bytes).into_owned().into()
    }

    pub fn open_file(path: &Path) -> io::Result<File> {
        File::open(path)
    }

    pub fn set_mode(path: &Path, mode: u16) -> io::Result<()> {
        let mut permissions = fs::metadata(path)?.permissions();
        permissions.set_readonly(mode & 0o200 == 0);
        fs::set_permissions(path, permissions)
    }

    pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
        let to_folder = link.parent().is_some_and(|folder| folder.join(target).is_dir());
        if to_folder { symlink_dir(target, link) } else { symlink_file(target, link) }
    }
}
