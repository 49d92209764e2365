//! Full-text search. The index is of trigrams, so any script and any punctuation match as they are written.

use rusqlite::{ToSql, params, params_from_iter};
use tercet_protocol::{AgentId, Failure, HitSource, RunId, ThreadId, Timestamp};

use crate::History;
use crate::columns::{Json, json, unsigned};

/// One searchable text of a run.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub source: HitSource,
    pub agent: Option<AgentId>,
    pub at: Timestamp,
    pub text: String,
}

pub struct Found {
    pub thread_id: ThreadId,
    pub title: String,
    pub run_id: RunId,
    pub passage: Passage,
}

impl History {
    /// Runs with events that search does not know yet, oldest first.
    pub fn unindexed_runs(&self, project: &str) -> Result<Vec<RunId>, Failure> {
        let sql = "SELECT runs.id FROM runs INDEXED BY unindexed_runs CROSS JOIN threads ON threads.id = thread_id
                   WHERE NOT indexed AND project_id = ? ORDER BY runs.rowid";
        self.read(|db| db.prepare_cached(sql)?.query_map([project], |row| row.get(0))?.collect())
    }

    /// Replaces the passages of these runs. One that is not `finished` is indexed again next time.
    pub fn index(&self, runs: &[(RunId, bool, Vec<Passage>)]) -> Result<(), Failure> {
        self.write(|db| {
            for (run, finished, passages) in runs {
                // It may have been deleted since it was read.
                if db.prepare_cached("UPDATE runs SET indexed = ? WHERE id = ?")?.execute(params![finished, run])? == 0
                {
                    continue;
                }
                db.prepare_cached("DELETE FROM passages WHERE run_id = ?")?.execute([run])?;
                for Passage { source, agent, at, text } in passages {
                    db.prepare_cached("INSERT INTO passages (run_id, source, agent, at, text) VALUES (?, ?, ?, ?, ?)")?
                        .execute(params![run, Json(source), agent, at.cast_signed(), text])?;
                }
            }
            Ok(())
        })
    }

    /// The latest passages that hold every one of `words`, in any letter case.
    pub fn search(&self, project: &str, words: &[&str], limit: usize) -> Result<Vec<Found>, Failure> {
        // The index cannot find what is shorter than a trigram, so that is looked for in the text itself.
        let (long, short): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| word.chars().count() >= 3);
        let mut values = vec![project.to_owned()];
        let (mut from, mut order) = ("passages", "passages.id");
        let mut conditions = "project_id = ? AND deleted_at IS NULL AND rewound_to IS NULL".to_owned();
        if !long.is_empty() {
            (from, order) =
                ("passage_index CROSS JOIN passages ON passages.id = passage_index.rowid", "passage_index.rowid");
            conditions += " AND passage_index MATCH ?";
            values.push(
                long.iter().map(|word| format!("\"{}\"", word.replace('"', "\"\""))).collect::<Vec<_>>().join(" "),
            );
        }
        for word in short {
            let spellings = spellings(word);
            conditions += &format!(" AND ({})", vec![r"passages.text LIKE ? ESCAPE '\'"; spellings.len()].join(" OR "));
            let pattern =
                |word: &String| format!("%{}%", word.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_"));
            values.extend(spellings.iter().map(pattern));
        }
        let sql = format!(
            "SELECT thread_id, title, run_id, source, agent, at, passages.text FROM {from}
             CROSS JOIN runs ON runs.id = run_id CROSS JOIN threads ON threads.id = thread_id
             WHERE {conditions} ORDER BY {order} DESC LIMIT {limit}"
        );
        self.read(|db| {
            let mut statement = db.prepare_cached(&sql)?;
            let found = statement.query_map(params_from_iter(values.iter().map(|value| value as &dyn ToSql)), |row| {
                let (source, at) = (json(row, "source")?, unsigned(row, "at")?);
                let passage = Passage { source, agent: row.get("agent")?, at, text: row.get("text")? };
                Ok(Found {
                    thread_id: row.get("thread_id")?,
                    title: row.get("title")?,
                    run_id: row.get("run_id")?,
                    passage,
                })
            });
            found?.collect()
        })
    }
}

/// SQLite's LIKE knows the cases of ASCII letters only.
fn spellings(word: &str) -> Vec<String> {
    let mut spellings = vec![String::new()];
    for letter in word.chars() {
        let mut cases = vec![letter.to_lowercase().to_string(), letter.to_uppercase().to_string()];
        cases.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
        spellings = spellings.iter().flat_map(|start| cases.iter().map(move |case| format!("{start}{case}"))).collect();
    }
    spellings
}
