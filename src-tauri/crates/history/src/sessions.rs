use rusqlite::{Connection, OptionalExtension, params};
use tercet_protocol::{AgentChoice, Failure};

use crate::History;
use crate::columns::unsigned;

/// An agent's own session behind one seat of a thread, such as "claude" or a review's second reviewer.
#[derive(Debug, Clone, PartialEq)]
pub struct SessionRecord {
    pub id: String,
    /// The first event of the latest run that the session took part in.
    pub seen_seq: u64,
}

impl History {
    pub fn session(&self, thread: &str, seat: &str) -> Result<Option<SessionRecord>, Failure> {
        self.read(|db| {
            db.prepare_cached("SELECT * FROM sessions WHERE thread_id = ? AND seat = ?")?
                .query_row([thread, seat], |row| {
                    Ok(SessionRecord { id: row.get("session_id")?, seen_seq: unsigned(row, "seen_seq")? })
                })
                .optional()
        })
    }

    pub fn save_session(&self, thread: &str, seat: &str, session: &SessionRecord) -> Result<(), Failure> {
        self.write(|db| seat_session(db, thread, seat, session))
    }

    /// Has every seat whose name starts with `prefix` begin a new session.
    pub fn forget_sessions(&self, thread: &str, prefix: &str) -> Result<(), Failure> {
        let sql = "DELETE FROM sessions WHERE thread_id = ?1 AND substr(seat, 1, length(?2)) = ?2";
        self.write(|db| db.execute(sql, [thread, prefix]).map(drop))
    }

    /// The size in tokens of the context window, if the agent has ever told it for this model.
    pub fn context_size(&self, choice: &AgentChoice) -> Result<Option<u64>, Failure> {
        self.read(|db| {
            db.prepare_cached("SELECT tokens FROM context_sizes WHERE agent = ? AND model = ?")?
                .query_row([&choice.agent, choice.model.as_deref().unwrap_or("")], |row| unsigned(row, "tokens"))
                .optional()
        })
    }

    pub fn note_context_size(&self, choice: &AgentChoice, tokens: u64) -> Result<(), Failure> {
        if self.context_size(choice)? == Some(tokens) {
            return Ok(());
        }
        let values = params![choice.agent, choice.model.as_deref().unwrap_or(""), tokens.cast_signed()];
        self.write(|db| db.execute("INSERT OR REPLACE INTO context_sizes VALUES (?, ?, ?)", values).map(drop))
    }
}

pub(crate) fn seat_session(db: &Connection, thread: &str, seat: &str, session: &SessionRecord) -> rusqlite::Result<()> {
    let values = params![thread, seat, session.id, session.seen_seq.cast_signed()];
    db.prepare_cached("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?)")?.execute(values).map(drop)
}
