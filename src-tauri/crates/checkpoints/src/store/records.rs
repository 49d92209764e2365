use rusqlite::Params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use crate::{Error, Result};

/// A value that a caller keeps beside the checkpoints, so that one transaction covers both.
pub trait Record: Serialize + DeserializeOwned {
    const KIND: &'static str;

    /// Unique within its kind. A kind with one value needs none.
    fn key(&self) -> String {
        String::new()
    }

    /// Records of one owner are listed and deleted together.
    fn owner(&self) -> &str {
        ""
    }
}

impl Store {
    /// A record that is saved again keeps its place in the order.
    pub fn save<R: Record>(&self, record: &R) -> Result<()> {
        let upsert = "INSERT INTO records (kind, key, owner, body) VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body";
        let body = serde_json::to_string(record)?;
        self.db().prepare_cached(upsert)?.execute((R::KIND, record.key(), record.owner(), body))?;
        Ok(())
    }

    pub fn get<R: Record>(&self, key: &str) -> Result<Option<R>> {
        Ok(self.select("AND key = ?", (R::KIND, key))?.pop())
    }

    /// Oldest first.
    pub fn all<R: Record>(&self) -> Result<Vec<R>> {
        self.select("ORDER BY id", [R::KIND])
    }

    /// Oldest first.
    pub fn owned_by<R: Record>(&self, owner: &str) -> Result<Vec<R>> {
        self.select("AND owner = ? ORDER BY id", (R::KIND, owner))
    }

    pub fn newest<R: Record>(&self) -> Result<Option<R>> {
        Ok(self.select("ORDER BY id DESC LIMIT 1", [R::KIND])?.pop())
    }

    pub fn delete<R: Record>(&self, key: &str) -> Result<()> {
        self.db().execute("DELETE FROM records WHERE kind = ? AND key = ?", (R::KIND, key))?;
        Ok(())
    }

    /// Returns how many there were.
    pub fn delete_owned_by(&self, owner: &str) -> Result<usize> {
        Ok(self.db().execute("DELETE FROM records WHERE owner = ? AND owner != ''", [owner])?)
    }

    fn select<R: Record>(&self, clauses: &str, parameters: impl Params) -> Result<Vec<R>> {
        let db = self.db();
        let mut statement = db.prepare_cached(&format!("SELECT body FROM records WHERE kind = ? {clauses}"))?;
        let read = |row: &rusqlite::Row| Ok(serde_json::from_slice(row.get_ref(0)?.as_bytes().unwrap_or_default()));
        statement.query_map(parameters, read)?.map(|record| record?.map_err(|_| Error::Damaged)).collect()
    }
}
