//! One SQLite file for a project: compressed contents by hash, the stat cache, and the caller's records.

mod objects;
mod records;
mod sweep;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
pub use records::Record;
use rusqlite::Connection;
pub use sweep::Roots;
use tercet_datafile::{Share, leave_as_it_is};

use crate::{Error, Result};

const VERSION: u32 = 1;

const SCHEMA: &str = "
    CREATE TABLE objects (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
    CREATE TABLE folders (id INTEGER PRIMARY KEY, root TEXT NOT NULL, path BLOB NOT NULL, hash BLOB NOT NULL,
        listing BLOB NOT NULL, stamps BLOB NOT NULL, UNIQUE (root, path));
    CREATE TABLE records (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL, owner TEXT NOT NULL,
        body TEXT NOT NULL, UNIQUE (kind, key));
    CREATE INDEX records_in_order ON records (kind, id);
    CREATE INDEX records_by_owner ON records (owner, kind, id);";

/// How long SQLite waits for another connection before a write looks at its stop flag.
const PATIENCE: Duration = Duration::from_millis(50);
/// A read waits only while another connection folds its journal into the file.
const READ_PATIENCE: Duration = Duration::from_secs(60);
const SMALL_JOURNAL_BYTES: u64 = 2 << 20;

/// A connection to a store. Each thread or process that works at the same time opens its own.
pub struct Store {
    connection: Mutex<Connection>,
    _share: Share,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        let share = Share::of(path).map_err(Error::at(path))?;
        let store = Self { connection: Mutex::new(Connection::open(path)?), _share: share };
        let never = AtomicBool::new(false);
        let settings = "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8000000";
        store.when_free(settings, &never)?;
        if store.version()? == 0 {
            store.when_free("PRAGMA page_size = 8192; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL", &never)?;
            store.write(|| match store.version()? {
                0 => Ok(store.db().execute_batch(&format!("{SCHEMA} PRAGMA user_version = {VERSION}"))?),
                _ => Ok::<_, Error>(()),
            })?;
        }
        match store.version()? {
            VERSION => Ok(store),
            found => Err(Error::Newer { path: path.into(), found }),
        }
    }

    /// Closes a damaged store without writing to it.
    pub fn abandon(self) {
        leave_as_it_is(&self.db());
    }

    /// Runs `work` in one transaction, which is on the disk when this returns.
    pub fn write<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.write_unless(&AtomicBool::new(false), work)
    }

    /// Like `write`, but gives up waiting for another writer once `stop` is set.
    pub fn write_unless<T, E: From<Error>>(
        &self,
        stop: &AtomicBool,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.when_free("BEGIN IMMEDIATE", stop)?;
        let _rollback = Rollback(self);
        let value = work()?;
        // SQLite would keep megabytes of contents that are seldom read again.
        self.db().execute_batch("COMMIT; PRAGMA shrink_memory").map_err(Error::from)?;
        Ok(value)
    }

    /// Bytes in use.
    pub fn size(&self) -> Result<u64> {
        let query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        Ok(self.db().query_row(query, [], |row| row.get::<_, i64>(0))? as u64)
    }

    /// Empties the journal, which may still hold copies of deleted bytes.
    pub fn erase_journal(&self) -> Result<()> {
        Ok(self.db().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    pub fn clear(&self) -> Result<()> {
        Ok(self.db().execute_batch("DELETE FROM objects; DELETE FROM folders; DELETE FROM records")?)
    }

    fn when_free(&self, statements: &str, stop: &AtomicBool) -> Result<()> {
        self.db().busy_timeout(PATIENCE)?;
        let result = loop {
            match self.db().execute_batch(statements).map_err(Error::from) {
                Err(error) if error.is_busy() && stop.load(Ordering::Relaxed) => break Err(Error::Stopped),
                Err(error) if error.is_busy() => std::thread::sleep(PATIENCE),
                result => break result,
            }
        };
        self.db().busy_timeout(READ_PATIENCE)?;
        result
    }

    fn version(&self) -> Result<u32> {
        Ok(self.db().pragma_query_value(None, "user_version", |row| row.get(0))?)
    }

    pub(crate) fn db(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock()
    }
}

impl Drop for Store {
    /// A small journal is left for the next connection: folding it in would wait for the disk three more times.
    fn drop(&mut self) {
        let db = self.connection.get_mut();
        let journal = db.path().and_then(|path| std::fs::metadata(format!("{path}-wal")).ok());
        if journal.is_some_and(|journal| journal.len() < SMALL_JOURNAL_BYTES) {
            leave_as_it_is(db);
        }
    }
}

struct Rollback<'a>(&'a Store);

impl Drop for Rollback<'_> {
    fn drop(&mut self) {
        let db = self.0.db();
        if !db.is_autocommit()
            && let Err(error) = db.execute_batch("ROLLBACK")
        {
            tracing::warn!("a checkpoint transaction was not rolled back: {error}");
        }
    }
}
