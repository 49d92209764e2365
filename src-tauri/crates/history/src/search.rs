//! Full-text search. The index is of trigrams, so any script and any punctuation match as they are written.

use rusqlite::{Connection, ToSql, params, params_from_iter};
use tercet_protocol::{AgentId, Failure, HitSource, RunId, ThreadId, Timestamp};

use crate::History;
use crate::columns::{Json, json, unsigned};

/// Ends every stored text, so that each of its characters begins a trigram.
const PADDING: &str = "  ";
/// Past either limit a short word is common, and reading the latest passages finds enough of it sooner.
const RARE_TRIGRAMS: usize = 300;
const RARE_PASSAGES: i64 = 5000;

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
            let mut present = Vec::new();
            for (run, finished, passages) in runs {
                // It may have been deleted since it was read.
                if db.prepare_cached("UPDATE runs SET indexed = ? WHERE id = ?")?.execute(params![finished, run])? > 0 {
                    db.prepare_cached("DELETE FROM passages WHERE run_id = ?")?.execute([run])?;
                    present.extend(passages.iter().map(|passage| (run, passage)));
                }
            }
            let last: i64 = db.query_row("SELECT ifnull(max(id), 0) FROM passages", [], |row| row.get(0))?;
            let mut add =
                db.prepare_cached("INSERT INTO passages (run_id, source, agent, at, text) VALUES (?, ?, ?, ?, ?)")?;
            for (run, Passage { source, agent, at, text }) in present {
                add.execute(params![run, Json(source), agent, at.cast_signed(), format!("{text}{PADDING}")])?;
            }
            // In one statement: from a trigger, the index would write and merge a segment for each passage.
            db.execute("INSERT INTO passage_index (rowid, text) SELECT id, text FROM passages WHERE id > ?", [last])
                .map(drop)
        })
    }

    /// The latest passages that hold every one of `words`, in any letter case.
    pub fn search(&self, project: &str, words: &[&str], limit: usize) -> Result<Vec<Found>, Failure> {
        let (long, short): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| word.chars().count() >= 3);
        let mut terms: Vec<String> = long.into_iter().map(phrase).collect();
        for word in &short {
            match self.read(|db| rare_trigrams(db, word))? {
                Some(trigrams) if trigrams.is_empty() => return Ok(Vec::new()),
                Some(trigrams) => terms.push(format!("({})", trigrams.join(" OR "))),
                None => {}
            }
        }
        let mut values = vec![project.to_owned()];
        let (mut from, mut order) = ("passages", "passages.id");
        let mut conditions = "project_id = ? AND deleted_at IS NULL AND rewound_to IS NULL".to_owned();
        if !terms.is_empty() {
            (from, order) =
                ("passage_index CROSS JOIN passages ON passages.id = passage_index.rowid", "passage_index.rowid");
            conditions += " AND passage_index MATCH ?";
            values.push(terms.join(" AND "));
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
                let text = row.get::<_, String>("text")?.trim_end().to_owned();
                let passage = Passage { source, agent: row.get("agent")?, at, text };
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

fn phrase(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// The index knows nothing shorter than a trigram. These are the ones that begin with `word`, unless it is common.
fn rare_trigrams(db: &Connection, word: &str) -> rusqlite::Result<Option<Vec<String>>> {
    let mut statement = db.prepare_cached("SELECT term, doc FROM trigrams WHERE term >= ? AND term <= ?")?;
    let (mut trigrams, mut passages) = (Vec::new(), 0);
    for start in spellings(word) {
        let mut rows = statement.query(params![start, format!("{start}{0}{0}", char::MAX)])?;
        while let Some(row) = rows.next()? {
            trigrams.push(phrase(&row.get::<_, String>("term")?));
            passages += row.get::<_, i64>("doc")?;
            if trigrams.len() > RARE_TRIGRAMS || passages > RARE_PASSAGES {
                return Ok(None);
            }
        }
    }
    Ok(Some(trigrams))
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
