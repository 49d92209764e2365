//! Threads and their events, in one SQLite file that several processes may share.

mod columns;
mod file;
mod fork;
mod input;
mod projects;
mod runs;
mod salvage;
mod search;
mod sessions;
mod spending;
mod terminal;
mod threads;

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use tercet_protocol::{Failure, FailureCode};

use self::file::{Error, OpenFile};

pub use projects::ProjectRecord;
pub use runs::{RunRecord, ThreadSetup};
pub use search::{Found, Passage};
pub use sessions::SessionRecord;
pub use spending::DaySpending;
pub use terminal::{Import, SeatedSession};

pub struct History {
    path: PathBuf,
    /// Absent after damage, until it is next needed.
    file: Mutex<Option<OpenFile>>,
    damage_report: Mutex<Option<String>>,
}

impl History {
    /// A file that is found damaged, now or later, is set aside for a new one with all of it that can be read.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let history = Self { path: path.to_owned(), file: Mutex::default(), damage_report: Mutex::default() };
        let open = || history.read(|_| Ok(()));
        open().or_else(|failure| if history.has_damage_report() { open() } else { Err(failure) })?;
        Ok(history)
    }

    /// A number that changes when another process writes.
    pub fn outside_writes(&self) -> Result<i64, Failure> {
        self.read(|db| db.pragma_query_value(None, "data_version", |row| row.get(0)))
    }

    /// Does now the writing that closing the file would do. Nothing is lost if it fails.
    pub fn fold_journal(&self) {
        if let Some(file) = &*self.file.lock() {
            file.db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)").ok();
        }
    }

    pub fn has_damage_report(&self) -> bool {
        self.damage_report.lock().is_some()
    }

    /// What the user has yet to hear of a file that was set aside.
    pub fn take_damage_report(&self) -> Option<String> {
        self.damage_report.lock().take()
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Failure> {
        let mut file = self.file.lock();
        let opened = file.take().map_or_else(|| OpenFile::at(&self.path), Ok);
        opened.and_then(|opened| Ok(work(&file.insert(opened).db)?)).map_err(|error| self.explain(error, &mut file))
    }

    fn write<T>(&self, work: impl FnOnce(&Transaction) -> rusqlite::Result<T>) -> Result<T, Failure> {
        self.read(|db| {
            let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let value = work(&transaction)?;
            transaction.commit().map(|()| value)
        })
    }

    fn explain(&self, error: Error, file: &mut Option<OpenFile>) -> Failure {
        if !error.suggests_damage() {
            return error.at(&self.path);
        }
        if let Some(damaged) = file.take() {
            tercet_datafile::leave_as_it_is(&damaged.db);
        }
        match file::replace_damaged(&self.path, error) {
            Ok(report) => {
                *self.damage_report.lock() = Some(report);
                Failure::new(FailureCode::Damaged, "The history was damaged, and has been mended.", "Try again.")
            }
            Err(error) => error.at(&self.path),
        }
    }
}
