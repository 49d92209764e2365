use rusqlite::{Connection, OptionalExtension, Row, params};
use tercet_protocol::{AgentChoice, ApprovalLevel, Event, Failure, Mode, RunId, StreamEvent, ThreadId, Usage, now};

use crate::History;
use crate::columns::{Json, json, unsigned};

#[derive(Debug, Clone, PartialEq)]
pub struct RunRecord {
    pub id: RunId,
    pub thread_id: ThreadId,
    pub first_seq: u64,
}

/// What a new run makes of its thread.
pub struct ThreadSetup<'a> {
    pub project: &'a str,
    /// Used only for a new thread.
    pub title: &'a str,
    pub mode: Mode,
    pub agents: &'a [AgentChoice],
    pub approve: ApprovalLevel,
    /// Only agents that the user chose become the project's last used.
    pub chosen_by_user: bool,
}

fn record(row: &Row) -> rusqlite::Result<RunRecord> {
    Ok(RunRecord { id: row.get("id")?, thread_id: row.get("thread_id")?, first_seq: unsigned(row, "first_seq")? })
}

impl History {
    /// Stores a run with its first event, which gets the thread's next number. With no setup, the thread stays as it is.
    pub fn begin_run(&self, first: &mut StreamEvent, setup: Option<&ThreadSetup>) -> Result<RunRecord, Failure> {
        self.write(|db| {
            if let Some(setup) = setup {
                set_up_thread(db, &first.thread_id, setup)?;
            }
            let last_seq = db
                .prepare_cached("SELECT last_seq FROM threads WHERE id = ?")?
                .query_row([&first.thread_id], |row| unsigned(row, "last_seq"))?;
            first.seq = last_seq + 1;
            let run = db
                .prepare_cached("INSERT INTO runs (id, thread_id, first_seq) VALUES (?, ?, ?) RETURNING *")?
                .query_row(params![first.run_id, first.thread_id, first.seq.cast_signed()], record)?;
            append(db, std::slice::from_ref(first))?;
            Ok(run)
        })
    }

    /// Stores the next events of one run.
    pub fn append(&self, events: &[StreamEvent]) -> Result<(), Failure> {
        self.write(|db| append(db, events))?;
        // SQLite would keep megabytes of pages that no later run reads.
        let is_over = events.last().is_some_and(|last| matches!(last.event, Event::Done { .. }));
        self.read(|db| if is_over { db.execute_batch("PRAGMA shrink_memory") } else { Ok(()) })
    }

    pub fn run(&self, project: &str, id: &str) -> Result<Option<RunRecord>, Failure> {
        let sql = "SELECT runs.* FROM runs JOIN threads ON threads.id = thread_id WHERE project_id = ? AND runs.id = ?";
        self.read(|db| db.query_row(sql, [project, id], record).optional())
    }

    /// Runs with no `done` event: they are working, or their process died.
    pub fn open_runs(&self, project: &str) -> Result<Vec<RunRecord>, Failure> {
        let sql = "SELECT runs.* FROM runs CROSS JOIN threads ON threads.id = thread_id WHERE open AND project_id = ?";
        self.read(|db| db.prepare_cached(sql)?.query_map([project], record)?.collect())
    }

    /// The newest run that starts before `seq` and was not rewound.
    pub fn run_before(&self, thread: &str, seq: u64) -> Result<Option<RunRecord>, Failure> {
        let sql = "SELECT * FROM runs WHERE thread_id = ? AND first_seq < ? AND rewound_to IS NULL
                   ORDER BY first_seq DESC LIMIT 1";
        let seq = i64::try_from(seq).unwrap_or(i64::MAX);
        self.read(|db| db.prepare_cached(sql)?.query_row(params![thread, seq], record).optional())
    }

    /// The runs from `seq` on that were not rewound, oldest first.
    pub fn runs_from(&self, thread: &str, seq: u64) -> Result<Vec<RunRecord>, Failure> {
        let sql = "SELECT * FROM runs WHERE thread_id = ? AND first_seq >= ? AND rewound_to IS NULL ORDER BY first_seq";
        self.read(|db| db.prepare_cached(sql)?.query_map(params![thread, seq.cast_signed()], record)?.collect())
    }

    pub fn events(&self, run: &str) -> Result<Vec<StreamEvent>, Failure> {
        self.read(|db| {
            let mut statement =
                db.prepare_cached("SELECT events FROM event_batches WHERE run_id = ? ORDER BY last_seq")?;
            let mut events: Vec<StreamEvent> = Vec::new();
            for batch in statement.query_map([run], |row| json::<Vec<StreamEvent>>(row, "events"))? {
                for event in batch? {
                    if !events.last_mut().is_some_and(|last| last.absorb(&event)) {
                        events.push(event);
                    }
                }
            }
            Ok(events)
        })
    }

    /// Hides `run` and all later ones, or shows them again. The agents' own sessions no longer match, so they go.
    pub fn set_rewound(&self, run: &RunRecord, rewound: bool) -> Result<(), Failure> {
        let sql = if rewound {
            "UPDATE runs SET rewound_to = ?1 WHERE thread_id = ?2 AND first_seq >= ?3 AND rewound_to IS NULL"
        } else {
            "UPDATE runs SET rewound_to = NULL WHERE thread_id = ?2 AND first_seq >= ?3 AND rewound_to = ?1"
        };
        self.write(|db| {
            db.execute(sql, params![run.id, run.thread_id, run.first_seq.cast_signed()])?;
            db.execute("DELETE FROM sessions WHERE thread_id = ?", [&run.thread_id]).map(drop)
        })
    }
}

pub(crate) fn set_up_thread(db: &Connection, thread: &str, setup: &ThreadSetup) -> rusqlite::Result<()> {
    db.prepare_cached(
        "INSERT INTO threads (id, project_id, title, updated_at, mode, agents, approve) VALUES (?1, ?2, ?3, 0, ?4, ?5, ?6)
         ON CONFLICT (id) DO UPDATE SET mode = ?4, agents = ?5, approve = ?6, archived = 0",
    )?
    .execute(params![thread, setup.project, setup.title, Json(setup.mode), Json(setup.agents), Json(setup.approve)])?;
    let remember = match setup.mode {
        _ if !setup.chosen_by_user => return Ok(()),
        Mode::Review => "UPDATE projects SET last_reviewers = ? WHERE id = ?",
        Mode::Ask | Mode::Fix | Mode::Delegate => "UPDATE projects SET last_agents = ? WHERE id = ?",
        Mode::Compare => return Ok(()),
    };
    db.prepare_cached(remember)?.execute(params![Json(setup.agents), setup.project]).map(drop)
}

pub(crate) fn add_batch(db: &Connection, events: &[StreamEvent]) -> rusqlite::Result<()> {
    let Some(last) = events.last() else { return Ok(()) };
    let values = params![last.run_id, last.seq.cast_signed(), Json(events)];
    db.prepare_cached("INSERT INTO event_batches VALUES (?, ?, ?)")?.execute(values).map(drop)
}

fn append(db: &Connection, events: &[StreamEvent]) -> rusqlite::Result<()> {
    let Some(last) = events.last() else { return Ok(()) };
    let seq = last.seq.cast_signed();
    add_batch(db, events)?;
    if matches!(last.event, Event::Done { .. }) {
        db.prepare_cached("UPDATE runs SET open = 0 WHERE id = ?")?.execute([&last.run_id])?;
        db.prepare_cached("UPDATE threads SET unread = 1 WHERE id = ?")?.execute([&last.thread_id])?;
    }
    let mut total: Usage = db
        .prepare_cached("SELECT usage FROM threads WHERE id = ?")?
        .query_row([&last.thread_id], |row| json(row, "usage"))?;
    for event in events {
        crate::spending::book(db, event)?;
        crate::terminal::note_turn(db, event)?;
        if let Event::TurnEnd { usage, .. } = event.event {
            total += usage;
        }
    }
    db.prepare_cached("UPDATE threads SET last_seq = ?, updated_at = ?, usage = ? WHERE id = ?")?
        .execute(params![seq, now().cast_signed(), Json(total), last.thread_id])
        .map(drop)
}
