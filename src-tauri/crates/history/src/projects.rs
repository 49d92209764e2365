use std::path::{Path, PathBuf};

use rusqlite::{OptionalExtension, Row, params};
use tercet_protocol::{AgentChoice, Failure, Timestamp, now};

use crate::History;
use crate::columns::{json, unsigned};

const FRESH_MS: u64 = 60_000;

#[derive(Debug, Clone, PartialEq)]
pub struct ProjectRecord {
    /// Also names the project's own data folder.
    pub id: String,
    pub path: PathBuf,
    pub opened_at: Timestamp,
    pub last_agents: Vec<AgentChoice>,
    pub last_reviewers: Vec<AgentChoice>,
    /// The hash of the agent configuration that the user trusted.
    pub trusted_hash: Option<String>,
}

pub(crate) fn record(row: &Row) -> rusqlite::Result<ProjectRecord> {
    Ok(ProjectRecord {
        id: row.get("id")?,
        path: row.get::<_, String>("path")?.into(),
        opened_at: unsigned(row, "opened_at")?,
        last_agents: json(row, "last_agents")?,
        last_reviewers: json(row, "last_reviewers")?,
        trusted_hash: row.get("trusted_hash")?,
    })
}

impl History {
    /// Finds or adds the project at `path`, and makes it the most recent.
    pub fn open_project(&self, path: &str) -> Result<ProjectRecord, Failure> {
        // Most commands follow another in the same project, and need not wait for the disk to note that.
        let sql = "SELECT * FROM projects ORDER BY opened_at DESC LIMIT 1";
        let latest = self.read(|db| db.query_row(sql, [], record).optional())?;
        let is_fresh = |project: &ProjectRecord| now().abs_diff(project.opened_at) < FRESH_MS;
        if let Some(project) = latest.filter(|project| project.path == Path::new(path) && is_fresh(project)) {
            return Ok(project);
        }
        self.write(|db| {
            db.query_row(
                "INSERT INTO projects (id, path, opened_at) VALUES (lower(hex(randomblob(8))), ?1, ?2)
                 ON CONFLICT (path) DO UPDATE SET opened_at = ?2 RETURNING *",
                params![path, now().cast_signed()],
                record,
            )
        })
    }

    pub fn project(&self, id: &str) -> Result<ProjectRecord, Failure> {
        self.read(|db| db.prepare_cached("SELECT * FROM projects WHERE id = ?")?.query_row([id], record).optional())?
            .ok_or_else(|| Failure::bad_input("This project was removed from Tercet.", "Open its folder again."))
    }

    /// The most recent first.
    pub fn projects(&self) -> Result<Vec<ProjectRecord>, Failure> {
        self.read(|db| db.prepare("SELECT * FROM projects ORDER BY opened_at DESC")?.query_map([], record)?.collect())
    }

    pub fn move_project(&self, id: &str, path: &str) -> Result<(), Failure> {
        self.write(|db| db.execute("UPDATE projects SET path = ?2 WHERE id = ?1", [id, path]).map(drop))
    }

    pub fn delete_project(&self, id: &str) -> Result<(), Failure> {
        self.write(|db| {
            crate::search::erase(db, "project_id", id)?;
            db.execute("DELETE FROM projects WHERE id = ?", [id]).map(drop)
        })
    }

    pub fn set_trusted_hash(&self, project: &str, hash: Option<&str>) -> Result<(), Failure> {
        self.write(|db| {
            db.execute("UPDATE projects SET trusted_hash = ?2 WHERE id = ?1", params![project, hash]).map(drop)
        })
    }

    /// With no thread, the draft of a new one.
    pub fn draft(&self, project: &str, thread: Option<&str>) -> Result<String, Failure> {
        let sql = "SELECT text FROM drafts WHERE project_id = ? AND thread_id = ?";
        let text = self.read(|db| db.query_row(sql, [project, thread.unwrap_or("")], |row| row.get(0)).optional())?;
        Ok(text.unwrap_or_default())
    }

    pub fn save_draft(&self, project: &str, thread: Option<&str>, text: &str) -> Result<(), Failure> {
        let sql = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)";
        self.write(|db| db.prepare_cached(sql)?.execute([project, thread.unwrap_or(""), text]).map(drop))
    }
}
