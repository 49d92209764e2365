//! Shares a SQLite file between processes, and sets it aside when it is damaged.
//!
//! A connection to a file that has been moved goes on writing where nobody will look. So each connection lives inside
//! a [`Share`], and a file is moved only under a [`Monopoly`], which no share overlaps.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode};

/// What to do about a damaged file that cannot be set aside yet.
pub const STILL_SHARED: &str = "Close Tercet's other windows and commands, then try again: it will be set aside.";

/// Whether SQLite found that the file's structure is broken.
pub fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// Keeps a connection from folding its journal into the file as it closes.
pub fn leave_as_it_is(connection: &Connection) {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).ok();
}

/// Creates an empty file that only its owner can read, unless there is one. SQLite gives its journal the same mode.
pub fn reserve(path: &Path) -> io::Result<()> {
    // An existing file is not opened: closing it would drop the locks that SQLite holds on it in this process.
    match private().create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// For reading and writing a file that, if it is new, only its owner can open.
pub fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// A file that is unlocked when this is dropped.
#[derive(Debug)]
pub struct Lock(pub File);

impl Lock {
    fn beside(path: &Path) -> io::Result<Self> {
        private().create(true).open(path.with_extension("users")).map(Self)
    }
}

impl Drop for Lock {
    /// Closing is not enough: a child between fork and exec shares the file.
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

/// The right to have the file open. Drop it after the connection.
pub struct Share {
    _lock: Lock,
}

impl Share {
    /// Waits while someone sets the file aside, and creates it if it is missing.
    pub fn of(path: &Path) -> io::Result<Self> {
        let lock = Lock::beside(path)?;
        lock.0.lock_shared()?;
        reserve(path).map(|()| Self { _lock: lock })
    }
}

/// The right to move the file.
pub struct Monopoly<'a> {
    path: &'a Path,
    _lock: Lock,
}

impl<'a> Monopoly<'a> {
    /// `None` while there is a share, also in this process.
    pub fn of(path: &'a Path) -> io::Result<Option<Self>> {
        let lock = Lock::beside(path)?;
        match lock.0.try_lock() {
            Ok(()) => Ok(Some(Self { path, _lock: lock })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Moves the file and its journal into a new folder beside it, and gives that folder.
    pub fn set_aside(&self) -> io::Result<PathBuf> {
        let folder = self.path.with_extension(format!("damaged-{}", tercet_protocol::now()));
        fs::create_dir(&folder)?;
        // The file goes last, so that no crash leaves its journal to a successor.
        for suffix in ["-shm", "-wal", ""] {
            let mut name = self.path.file_name().unwrap_or_default().to_owned();
            name.push(suffix);
            match fs::rename(self.path.with_file_name(&name), folder.join(&name)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(folder)
    }
}
