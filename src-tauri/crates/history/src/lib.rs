//! Threads and their events, in one SQLite file that several processes may share.

mod columns;
mod fork;
mod input;
mod projects;
mod runs;
mod search;
mod sessions;
mod spending;
mod terminal;
mod threads;

use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use tercet_protocol::{Failure, FailureCode};

pub use projects::ProjectRecord;
pub use runs::{RunRecord, ThreadSetup};
pub use search::{Found, Passage};
pub use sessions::SessionRecord;
pub use spending::DaySpending;
pub use terminal::{Import, SeatedSession};

/// Each entry takes the file one version further. A released entry never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

pub struct History {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl History {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let connection = Connection::open(path).map_err(|error| storage_failure(path, &error))?;
        let history = Self { path: path.to_owned(), connection: Mutex::new(connection) };
        let version = history.read(|db| {
            db.busy_timeout(BUSY_TIMEOUT)?;
            db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")?;
            schema_version(db)
        })?;
        if version > MIGRATIONS.len() {
            return Err(Failure::new(
                FailureCode::Storage,
                format!("{} was written by a newer Tercet.", path.display()),
                "Update Tercet to open it.",
            ));
        }
        if version < MIGRATIONS.len() {
            history.migrate()?;
        }
        Ok(history)
    }

    /// A number that changes when another process writes.
    pub fn outside_writes(&self) -> Result<i64, Failure> {
        self.read(|db| db.pragma_query_value(None, "data_version", |row| row.get(0)))
    }

    fn migrate(&self) -> Result<(), Failure> {
        // SQLite does not wait for another process while it changes the journal mode, so two first starts take turns.
        let turn = std::fs::File::create(self.path.with_extension("lock")).and_then(|file| file.lock().map(|()| file));
        let _turn = turn.map_err(|error| storage_failure(&self.path, &error))?;
        self.read(|db| db.pragma_update(None, "journal_mode", "WAL"))?;
        self.write(|db| {
            for migration in MIGRATIONS.iter().skip(schema_version(db)?) {
                db.execute_batch(migration)?;
            }
            db.pragma_update(None, "user_version", MIGRATIONS.len() as u32)
        })
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Failure> {
        work(&self.connection.lock()).map_err(|error| storage_failure(&self.path, &error))
    }

    fn write<T>(&self, work: impl FnOnce(&Transaction) -> rusqlite::Result<T>) -> Result<T, Failure> {
        self.read(|db| {
            let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let value = work(&transaction)?;
            transaction.commit().map(|()| value)
        })
    }
}

fn schema_version(db: &Connection) -> rusqlite::Result<usize> {
    db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|version| version as usize)
}

fn storage_failure(path: &Path, error: &dyn std::error::Error) -> Failure {
    Failure::new(
        FailureCode::Storage,
        format!("Tercet cannot use its history in {}: {error}.", path.display()),
        "Check that the disk has room and that you can write there. If the file is damaged, move it aside.",
    )
}
