//! The history's file: opened, brought up to this version, and replaced when it is damaged.

use std::io;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, Transaction, TransactionBehavior};
use tercet_datafile::{Monopoly, STILL_SHARED, Share, is_damage, leave_as_it_is};
use tercet_protocol::{Failure, FailureCode};

use crate::salvage::salvage;

/// Each entry takes the file one version further. A released entry never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it was written by a newer Tercet")]
    Newer,
    #[error("it is damaged")]
    StillShared,
}

impl Error {
    /// SQLite checks its structure, but not the values in it.
    pub fn suggests_damage(&self) -> bool {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, Utf8Error};
        self.is_broken_structure()
            || matches!(self, Self::Sqlite(FromSqlConversionFailure(..) | InvalidColumnType(..) | Utf8Error(..)))
    }

    fn is_broken_structure(&self) -> bool {
        matches!(self, Self::Sqlite(error) if is_damage(error))
    }

    pub fn at(&self, path: &Path) -> Failure {
        let (code, hint) = match self {
            Self::Newer => (FailureCode::Storage, "Update Tercet to open it."),
            Self::StillShared => (FailureCode::Damaged, STILL_SHARED),
            Self::Sqlite(_) | Self::Io(_) => (
                FailureCode::Storage,
                "Check that the disk has room and that you can write there, or set TERCET_HOME to another folder.",
            ),
        };
        Failure::new(code, format!("Tercet cannot use its history in {}: {self}.", path.display()), hint)
    }
}

pub(crate) struct OpenFile {
    pub db: Connection,
    _share: Share,
}

impl OpenFile {
    pub fn at(path: &Path) -> Result<Self, Error> {
        let share = Share::of(path)?;
        let db = Connection::open(path)?;
        set_up(&db, path).inspect_err(|_| leave_as_it_is(&db))?;
        Ok(Self { db, _share: share })
    }
}

fn set_up(db: &Connection, path: &Path) -> Result<(), Error> {
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")?;
    match schema_version(db)? {
        version if version > MIGRATIONS.len() => Err(Error::Newer),
        version if version < MIGRATIONS.len() => {
            // SQLite does not wait for another process while it changes the journal mode, so first starts take turns.
            let turn = std::fs::File::create(path.with_extension("lock"))?;
            turn.lock()?;
            Ok(migrate(db)?)
        }
        _ => Ok(()),
    }
}

fn migrate(db: &Connection) -> rusqlite::Result<()> {
    db.pragma_update(None, "journal_mode", "WAL")?;
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    for migration in MIGRATIONS.iter().skip(schema_version(db)?) {
        db.execute_batch(migration)?;
    }
    db.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    transaction.commit()
}

fn schema_version(db: &Connection) -> rusqlite::Result<usize> {
    db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|version| version as usize)
}

/// Puts all that can still be read in the place of a file that gave the error `sign`, and reports that for the user.
///
/// The damaged file moves only once its successor is whole, so a crash or a full disk in here changes nothing.
pub(crate) fn replace_damaged(path: &Path, sign: Error) -> Result<String, Error> {
    let monopoly = Monopoly::of(path)?.ok_or(Error::StillShared)?;
    let scratch = tempfile::tempdir_in(path.parent().unwrap_or(path))?;
    let successor = scratch.path().join("history.db");
    tercet_datafile::reserve(&successor)?;
    let db = Connection::open(&successor)?;
    migrate(&db)?;
    let salvaged = salvage(path, &db)?;
    if salvaged.is_whole && !sign.is_broken_structure() {
        return Err(sign);
    }
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    db.close().map_err(|(_, error)| error)?;
    let folder = monopoly.set_aside()?;
    std::fs::rename(successor, path)?;
    Ok(format!(
        "Tercet's history was damaged, and is kept as it was in {}. Messages that could be carried over: {}.",
        folder.display(),
        salvaged.messages
    ))
}
