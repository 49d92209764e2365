use std::io;
use std::path::{Path, PathBuf};

use tercet_protocol::{Failure, FailureCode};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Could not use {}: {source}.", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("The checkpoint store failed: {0}.")]
    Store(#[from] rusqlite::Error),
    #[error("A record does not fit the checkpoint store: {0}.")]
    Record(#[from] serde_json::Error),
    #[error("The checkpoint store lacks a file's contents.")]
    Missing,
    #[error("The checkpoint store is damaged.")]
    Damaged,
    #[error("The checkpoint store {} has version {found}, which is newer than this Tercet reads.", path.display())]
    Newer { path: PathBuf, found: u32 },
    #[error("{} changed while it was being read.", .0.display())]
    Changed(PathBuf),
    #[error("The folder holds more than the {} MB that checkpoints may take.", .0 >> 20)]
    OverBudget(u64),
    #[error("The checkpoint was stopped.")]
    Stopped,
}

impl Error {
    /// For `map_err`.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.into(), source }
    }

    pub(crate) fn is_disk_full(&self) -> bool {
        match self {
            Self::Io { source, .. } => {
                matches!(source.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
            }
            Self::Store(error) => error.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull),
            _ => false,
        }
    }

    fn is_damage(&self) -> bool {
        matches!(self, Self::Damaged) || matches!(self, Self::Store(error) if tercet_datafile::is_damage(error))
    }

    pub(crate) fn is_busy(&self) -> bool {
        matches!(self, Self::Store(error) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use FailureCode::{Busy, Checkpoint, Damaged, NeedsConsent, Storage};
        let (code, hint) = match &error {
            error if error.is_disk_full() => (Checkpoint, "Free some disk space and try again."),
            error if error.is_damage() => (Damaged, "Try again: a new store takes its place."),
            Error::Io { .. } => (Checkpoint, "Check that it exists and that you may use it, then try again."),
            Error::Store(_) | Error::Record(_) | Error::Missing | Error::Damaged => {
                (Checkpoint, "Check that Tercet's data folder is writable and its disk has room, then try again.")
            }
            Error::Newer { .. } => (Storage, "Update Tercet."),
            Error::Changed(_) => (Busy, "Try again once nothing is writing to it."),
            Error::OverBudget(_) => (NeedsConsent, "Allow checkpoints of it anyway, or open a smaller folder."),
            Error::Stopped => (Checkpoint, "No file was changed. Start again when you are ready."),
        };
        Self::new(code, error.to_string(), hint)
    }
}
