use rusqlite::params;
use tercet_protocol::{ApprovalLevel, Event, Failure, StreamEvent, now};

use crate::columns::{Json, json};
use crate::runs::add_batch;
use crate::{History, RunRecord};

impl History {
    /// Copies a thread, up to and including `last`, to a new one that has spent nothing and allows nothing yet.
    ///
    /// Turns keep their ids, and so their checkpoints.
    pub fn fork(&self, last: &RunRecord, thread: &str, new_run_id: impl Fn() -> String) -> Result<(), Failure> {
        self.write(|db| {
            db.execute(
                "INSERT INTO threads (id, project_id, title, updated_at, last_seq, mode, agents, approve)
                 SELECT ?1, project_id, 'Fork: ' || title, ?2,
                        (SELECT max(last_seq) FROM event_batches WHERE run_id = ?3), mode, agents, iif(approve = ?6, ?5, approve)
                 FROM threads WHERE id = ?4",
                params![thread, now().cast_signed(), last.id, last.thread_id, Json(ApprovalLevel::default()), Json(ApprovalLevel::All)],
            )?;
            let mut runs = db.prepare("SELECT id FROM runs WHERE thread_id = ? AND first_seq <= ? AND rewound_to IS NULL")?;
            let runs = runs.query_map(params![last.thread_id, last.first_seq.cast_signed()], |row| row.get(0))?;
            for old in runs.collect::<rusqlite::Result<Vec<String>>>()? {
                let new = new_run_id();
                db.execute("INSERT INTO runs SELECT ?, ?, first_seq, 0, NULL, 0 FROM runs WHERE id = ?", [&new, thread, &old])?;
                db.execute("INSERT INTO reviews SELECT ?, state FROM reviews WHERE run_id = ?", [&new, &old])?;
                let mut batches = db.prepare_cached("SELECT events FROM event_batches WHERE run_id = ?")?;
                let batches = batches.query_map([&old], |row| json(row, "events"))?;
                for mut events in batches.collect::<rusqlite::Result<Vec<Vec<StreamEvent>>>>()? {
                    for event in &mut events {
                        (event.thread_id, event.run_id) = (thread.to_owned(), new.clone());
                        if let Event::Done { result } = &mut event.event {
                            result.thread_id = thread.to_owned();
                        }
                    }
                    add_batch(db, &events)?;
                }
            }
            Ok(())
        })
    }
}
