//! How much of each agent's own session is in a thread already.

use rusqlite::{Connection, OptionalExtension, params};
use tercet_protocol::{Event, Failure, StreamEvent, ThreadId, Timestamp};

use crate::columns::unsigned;
use crate::runs::{add_batch, set_up_thread};
use crate::sessions::seat_session;
use crate::{History, SessionRecord, ThreadSetup};

/// A session that a thread continues in.
#[derive(Debug, Clone)]
pub struct SeatedSession {
    pub thread_id: ThreadId,
    pub seat: String,
    pub session: SessionRecord,
    /// What the session holds up to this time is in the thread.
    pub seen_at: Timestamp,
    /// How far its file has been looked at, in the caller's own terms.
    pub bookmark: Option<String>,
}

pub struct Import<'a> {
    /// As it was before. For a new thread, its `seen_at` is zero.
    pub into: &'a SeatedSession,
    pub new_thread: Option<ThreadSetup<'a>>,
    /// Whole runs, not yet numbered.
    pub runs: Vec<Vec<StreamEvent>>,
    /// The session has missed some of the thread's runs.
    pub is_behind: bool,
    pub bookmark: Option<String>,
}

impl History {
    /// Keeps a session that Tercet works in from being imported, even after its thread is gone.
    pub fn claim_session(&self, id: &str) -> Result<(), Failure> {
        self.write(|db| db.execute("INSERT OR IGNORE INTO known_sessions (id) VALUES (?)", [id]).map(drop))
    }

    pub fn knows_session(&self, id: &str) -> Result<bool, Failure> {
        self.read(|db| db.prepare_cached("SELECT 1 FROM known_sessions WHERE id = ?")?.exists([id]))
    }

    /// Those of one thread or of all, the latest to have spoken first.
    pub fn seated_sessions(&self, project: &str, thread: Option<&str>) -> Result<Vec<SeatedSession>, Failure> {
        let which = if thread.is_some() { "threads.id = ?2" } else { "?2 IS NULL" };
        let sql = format!(
            "SELECT thread_id, seat, session_id, seen_seq, seen_at, bookmark FROM threads
             JOIN sessions ON threads.id = thread_id JOIN known_sessions ON known_sessions.id = session_id
             WHERE threads.project_id = ?1 AND {which} AND deleted_at IS NULL ORDER BY seen_at DESC"
        );
        self.read(|db| {
            let mut statement = db.prepare_cached(&sql)?;
            let seated = statement.query_map(params![project, thread], |row| {
                Ok(SeatedSession {
                    thread_id: row.get("thread_id")?,
                    seat: row.get("seat")?,
                    session: SessionRecord { id: row.get("session_id")?, seen_seq: unsigned(row, "seen_seq")? },
                    seen_at: unsigned(row, "seen_at")?,
                    bookmark: row.get("bookmark")?,
                })
            });
            seated?.collect()
        })
    }

    /// Spares the next look the part of a file that had nothing new.
    pub fn note_session_read(&self, id: &str, bookmark: Option<String>) -> Result<(), Failure> {
        let sql = "UPDATE known_sessions SET bookmark = ? WHERE id = ?";
        self.write(|db| db.prepare_cached(sql)?.execute(params![bookmark, id]).map(drop))
    }

    /// Tells every process to let go of the session, until Tercet next takes a turn in it.
    pub fn lend_session(&self, id: &str) -> Result<(), Failure> {
        self.write(|db| db.execute("UPDATE known_sessions SET lent = 1 WHERE id = ?", [id]).map(drop))
    }

    pub fn lent_sessions(&self) -> Result<Vec<String>, Failure> {
        let sql = "SELECT id FROM known_sessions WHERE lent";
        self.read(|db| db.prepare_cached(sql)?.query_map([], |row| row.get(0))?.collect())
    }

    /// Adds all the runs, or none if another process was first. They are not unread, and book no spending.
    pub fn import(&self, Import { into, new_thread, mut runs, is_behind, bookmark }: Import) -> Result<bool, Failure> {
        let (thread, session) = (&into.thread_id, &into.session.id);
        self.write(|db| {
            let sql = "SELECT seen_at FROM known_sessions WHERE id = ?";
            let seen_at = db.query_row(sql, [session], |row| unsigned(row, "seen_at")).optional()?;
            if seen_at != new_thread.is_none().then_some(into.seen_at) {
                return Ok(false);
            }
            if let Some(setup) = &new_thread {
                set_up_thread(db, thread, setup)?;
                db.execute("INSERT INTO known_sessions (id, project_id) VALUES (?, ?)", [session, setup.project])?;
            }
            let mut seq: i64 = db.query_row("SELECT last_seq FROM threads WHERE id = ?", [thread], |row| row.get(0))?;
            let (mut first_seq, mut latest) = (0, 0);
            for events in &mut runs {
                let Some(run) = events.first().map(|first| first.run_id.clone()) else { continue };
                first_seq = seq + 1;
                for event in events.iter_mut() {
                    seq += 1;
                    (event.seq, latest) = (seq.cast_unsigned(), latest.max(event.at.cast_signed()));
                }
                db.prepare_cached("INSERT INTO runs (id, thread_id, first_seq, open) VALUES (?, ?, ?, 0)")?
                    .execute(params![run, thread, first_seq])?;
                add_batch(db, events)?;
            }
            let sql = "UPDATE threads SET last_seq = ?, updated_at = max(updated_at + 1, ?) WHERE id = ?";
            db.execute(sql, params![seq, latest, thread])?;
            let sql = "UPDATE known_sessions SET seen_at = ?, bookmark = ?, lent = 1 WHERE id = ?";
            db.execute(sql, params![latest, bookmark, session])?;
            if !is_behind {
                let record = SessionRecord { id: session.clone(), seen_seq: first_seq.cast_unsigned() };
                seat_session(db, thread, &into.seat, &record)?;
            }
            Ok(true)
        })
    }
}

/// What a turn has added to its agent's session must not come back as an import.
pub(crate) fn note_turn(db: &Connection, event: &StreamEvent) -> rusqlite::Result<()> {
    if matches!(event.event, Event::TurnEnd { .. }) {
        db.prepare_cached(
            "UPDATE known_sessions SET seen_at = max(seen_at, ?1), lent = 0 WHERE id IN
             (SELECT session_id FROM sessions WHERE thread_id = ?2 AND (seat = ?3 OR instr(seat, ?3 || ' in ') = 1))",
        )?
        .execute(params![event.at.cast_signed(), event.thread_id, event.agent])?;
    }
    Ok(())
}
