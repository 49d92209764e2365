use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tercet_protocol::{Failure, ThreadChange, ThreadId, ThreadState, ThreadSummary, Timestamp};

use crate::History;
use crate::columns::{Json, json, unsigned};

/// The state is always idle: only the engine can tell whether a run is alive.
pub(crate) fn summary(row: &Row) -> rusqlite::Result<ThreadSummary> {
    Ok(ThreadSummary {
        id: row.get("id")?,
        title: row.get("title")?,
        updated_at: unsigned(row, "updated_at")?,
        state: ThreadState::Idle,
        mode: json(row, "mode")?,
        agents: json(row, "agents")?,
        approve: json(row, "approve")?,
        usage: json(row, "usage")?,
        pinned: row.get("pinned")?,
        archived: row.get("archived")?,
        unread: row.get("unread")?,
    })
}

impl History {
    /// The newest first.
    pub fn threads(&self, project: &str) -> Result<Vec<ThreadSummary>, Failure> {
        let sql = "SELECT * FROM threads WHERE project_id = ? AND deleted_at IS NULL ORDER BY updated_at DESC";
        self.read(|db| db.prepare_cached(sql)?.query_map([project], summary)?.collect())
    }

    /// Up to two of the newest threads whose id starts with `prefix`: enough to tell none, one and several apart.
    pub fn threads_starting_with(&self, project: &str, prefix: &str) -> Result<Vec<ThreadSummary>, Failure> {
        // The plus sign keeps SQLite from going through all of the project's threads.
        let which = match prefix {
            "" => "project_id = ?1 AND ?2 = ''",
            _ => "+project_id = ?1 AND id BETWEEN ?2 AND ?2 || char(0x10FFFF)",
        };
        let sql =
            format!("SELECT * FROM threads WHERE {which} AND deleted_at IS NULL ORDER BY updated_at DESC LIMIT 2");
        self.read(|db| db.prepare_cached(&sql)?.query_map([project, prefix], summary)?.collect())
    }

    pub fn change_thread(&self, thread: &str, change: &ThreadChange) -> Result<(), Failure> {
        let sql = "UPDATE threads SET title = ifnull(?, title), pinned = ifnull(?, pinned),
                   archived = ifnull(?, archived), unread = ifnull(?, unread) WHERE id = ?";
        self.write(|db| {
            db.execute(sql, params![change.title, change.pinned, change.archived, change.unread, thread]).map(drop)
        })
    }

    /// Hides a thread, or with no time shows it again. Says whether there is such a thread.
    pub fn set_deleted(&self, project: &str, thread: &str, at: Option<Timestamp>) -> Result<bool, Failure> {
        let sql = "UPDATE threads SET deleted_at = ? WHERE project_id = ? AND id = ?";
        self.write(|db| db.execute(sql, params![at.map(u64::cast_signed), project, thread])).map(|rows| rows > 0)
    }

    pub fn threads_deleted_before(&self, project: &str, at: Timestamp) -> Result<Vec<ThreadId>, Failure> {
        let sql = "SELECT id FROM threads WHERE project_id = ? AND deleted_at < ?";
        self.read(|db| {
            db.prepare_cached(sql)?.query_map(params![project, at.cast_signed()], |row| row.get(0))?.collect()
        })
    }

    pub fn delete_thread(&self, thread: &str) -> Result<(), Failure> {
        self.write(|db| {
            crate::search::erase(db, "id", thread)?;
            db.execute("DELETE FROM drafts WHERE thread_id = ?", [thread])?;
            db.execute("DELETE FROM threads WHERE id = ?", [thread])
        })?;
        // Until then the deleted text would stay in the write-ahead log.
        self.read(|db| db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"))
    }

    /// Records "allow in this thread".
    pub fn grant(&self, thread: &str, action: &str) -> Result<(), Failure> {
        self.write(|db| db.execute("INSERT OR IGNORE INTO grants VALUES (?, ?)", [thread, action]).map(drop))
    }

    pub fn is_granted(&self, thread: &str, action: &str) -> Result<bool, Failure> {
        self.read(|db| {
            db.prepare_cached("SELECT 1 FROM grants WHERE thread_id = ? AND action = ?")?.exists([thread, action])
        })
    }

    pub fn save_review(&self, run: &str, state: &impl Serialize) -> Result<(), Failure> {
        self.write(|db| db.execute("INSERT OR REPLACE INTO reviews VALUES (?, ?)", params![run, Json(state)]).map(drop))
    }

    /// The review as this run left it.
    pub fn review_after<T: DeserializeOwned>(&self, run: &str) -> Result<Option<T>, Failure> {
        self.read(|db| {
            db.query_row("SELECT state FROM reviews WHERE run_id = ?", [run], |row| json(row, "state")).optional()
        })
    }

    /// The thread's latest review.
    pub fn review<T: DeserializeOwned>(&self, thread: &str) -> Result<Option<T>, Failure> {
        Ok(self.read(|db| latest_review(db, thread))?.map(|(_, state)| state))
    }

    /// Changes the thread's latest review, if it has one, with no other process in between.
    pub fn change_review<S: Serialize + DeserializeOwned, T>(
        &self,
        thread: &str,
        change: impl FnOnce(&mut S) -> T,
    ) -> Result<Option<T>, Failure> {
        self.write(|db| {
            let Some((run, mut state)) = latest_review(db, thread)? else { return Ok(None) };
            let value = change(&mut state);
            db.execute("UPDATE reviews SET state = ? WHERE run_id = ?", params![Json(state), run]).map(|_| Some(value))
        })
    }
}

fn latest_review<T: DeserializeOwned>(db: &Connection, thread: &str) -> rusqlite::Result<Option<(String, T)>> {
    let sql = "SELECT run_id, state FROM runs CROSS JOIN reviews ON runs.id = run_id
               WHERE thread_id = ? AND rewound_to IS NULL ORDER BY first_seq DESC LIMIT 1";
    db.prepare_cached(sql)?.query_row([thread], |row| Ok((row.get("run_id")?, json(row, "state")?))).optional()
}
