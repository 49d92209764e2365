//! What the user has put in: queued messages, attached files, earlier prompts, and the commands to choose from.

use rusqlite::{OptionalExtension, params};
use tercet_protocol::{AgentCommand, Attachment, Failure, RunOptions, now};

use crate::History;
use crate::columns::{Json, json};

/// How long a file is kept that belongs to no draft and no thread, since its message was refused.
const ORPHAN_MS: u64 = 24 * 60 * 60 * 1000;

impl History {
    /// Ids and messages, the next first.
    pub fn queued(&self, thread: &str) -> Result<Vec<(String, RunOptions)>, Failure> {
        self.read(|db| {
            db.prepare_cached("SELECT id, options FROM queued WHERE thread_id = ? ORDER BY urgent DESC, rowid")?
                .query_map([thread], |row| Ok((row.get("id")?, json(row, "options")?)))?
                .collect()
        })
    }

    /// A message that is queued already keeps its place.
    pub fn save_queued(&self, thread: &str, id: &str, options: &RunOptions) -> Result<(), Failure> {
        let sql = "INSERT INTO queued (id, thread_id, options) VALUES (?1, ?2, ?3)
                   ON CONFLICT (id) DO UPDATE SET options = ?3";
        self.write(|db| db.execute(sql, params![id, thread, Json(options)]).map(drop))
    }

    /// Puts a message ahead of all that were not hurried.
    pub fn hurry_queued(&self, id: &str) -> Result<(), Failure> {
        self.write(|db| db.execute("UPDATE queued SET urgent = 1 WHERE id = ?", [id]).map(drop))
    }

    pub fn remove_queued(&self, id: &str) -> Result<(), Failure> {
        self.write(|db| db.execute("DELETE FROM queued WHERE id = ?", [id]).map(drop))
    }

    /// `draft` is the thread whose draft holds the file, or empty for a new thread's.
    pub fn add_attachment(
        &self,
        project: &str,
        draft: Option<&str>,
        file: &Attachment,
        content: &[u8],
    ) -> Result<(), Failure> {
        let sweep = "DELETE FROM attachments WHERE draft IS NULL AND thread_id IS NULL AND added_at < ?";
        let add = "INSERT INTO attachments VALUES (?1, ?2, nullif(?3, ''), ?3, ?4, ?5, ?6)";
        self.write(|db| {
            db.execute(sweep, [now().saturating_sub(ORPHAN_MS).cast_signed()])?;
            db.execute(add, params![file.id, project, draft, now().cast_signed(), Json(file), content]).map(drop)
        })
    }

    pub fn attachment(&self, project: &str, id: &str) -> Result<Option<Vec<u8>>, Failure> {
        let sql = "SELECT content FROM attachments WHERE project_id = ? AND id = ?";
        self.read(|db| db.query_row(sql, [project, id], |row| row.get(0)).optional())
    }

    pub fn draft_attachments(&self, project: &str, draft: &str) -> Result<Vec<Attachment>, Failure> {
        self.read(|db| {
            db.prepare_cached("SELECT facts FROM attachments WHERE project_id = ? AND draft = ? ORDER BY rowid")?
                .query_map([project, draft], |row| json(row, "facts"))?
                .collect()
        })
    }

    /// A file that has been sent stays.
    pub fn remove_draft_attachment(&self, project: &str, id: &str) -> Result<(), Failure> {
        let sql = "DELETE FROM attachments WHERE project_id = ? AND id = ? AND draft IS NOT NULL";
        self.write(|db| db.execute(sql, [project, id]).map(drop))
    }

    /// From now on the files are deleted with the thread.
    pub fn bind_attachments(&self, project: &str, thread: &str, files: &[Attachment]) -> Result<(), Failure> {
        let sql = "UPDATE attachments SET draft = NULL, thread_id = iif(draft IS NULL, coalesce(thread_id, ?1), ?1)
                   WHERE project_id = ?2 AND id = ?3";
        files.iter().try_for_each(|file| self.write(|db| db.execute(sql, [thread, project, &file.id]).map(drop)))
    }

    /// Those that the user wrote, the newest first, and `thread`'s before the rest of the project's.
    pub fn prompts(&self, project: &str, thread: Option<&str>, most: u32) -> Result<Vec<String>, Failure> {
        let sql = "SELECT (SELECT iif(events ->> '$[0].errand', NULL, events ->> '$[0].prompt') FROM event_batches
                           WHERE run_id = latest.id ORDER BY last_seq LIMIT 1)
                   FROM (SELECT * FROM (SELECT runs.id, 1 AS own, first_seq AS place
                                        FROM threads CROSS JOIN runs ON threads.id = thread_id
                                        WHERE project_id = ?1 AND threads.id = ?2 ORDER BY first_seq DESC LIMIT ?3)
                         UNION ALL
                         SELECT * FROM (SELECT runs.id, 0, runs.rowid
                                        FROM runs CROSS JOIN threads ON threads.id = thread_id
                                        WHERE project_id = ?1 AND thread_id IS NOT ?2 AND deleted_at IS NULL
                                        ORDER BY runs.rowid DESC LIMIT ?3)
                         ORDER BY own DESC, place DESC LIMIT ?3) AS latest
                   ORDER BY own DESC, place DESC";
        self.read(|db| {
            db.prepare_cached(sql)?
                .query_map(params![project, thread, most], |row| row.get::<_, Option<String>>(0))?
                .filter_map(Result::transpose)
                .collect()
        })
    }

    /// As the agent last listed them in this project.
    pub fn agent_commands(&self, project: &str, agent: &str) -> Result<Option<Vec<AgentCommand>>, Failure> {
        self.read(|db| {
            db.prepare_cached("SELECT commands FROM agent_commands WHERE project_id = ? AND agent = ?")?
                .query_row([project, agent], |row| json(row, "commands"))
                .optional()
        })
    }

    pub fn note_agent_commands(&self, project: &str, agent: &str, commands: &[AgentCommand]) -> Result<(), Failure> {
        if self.agent_commands(project, agent)?.as_deref() == Some(commands) {
            return Ok(());
        }
        let sql = "INSERT OR REPLACE INTO agent_commands VALUES (?, ?, ?)";
        self.write(|db| db.execute(sql, params![project, agent, Json(commands)]).map(drop))
    }
}
