//! Full-text search. The index is of trigrams, so any script and any punctuation match as they are written.

use std::collections::BTreeSet;

use rusqlite::{Connection, Row, params};
use tercet_protocol::{AgentId, Failure, HitSource, RunId, ThreadId, Timestamp};

use crate::History;
use crate::columns::{Json, json, unsigned};

/// Ends every stored text, so that each of its characters begins a trigram.
const PADDING: &str = "  ";
/// Past either limit a short word is common, and reading the latest passages finds enough of it sooner.
const RARE_TRIGRAMS: usize = 300;
const RARE_PASSAGES: i64 = 5000;
/// Taking this much text out of the index in place takes as long as writing one of its pages anew.
const BYTES_WORTH_A_PAGE: i64 = 4;

/// Where passages are looked for, the latest first. `?2` is the query for the index.
const WORKING: (&str, &str, &str) = (
    "runs INDEXED BY unindexed_runs CROSS JOIN passages ON runs.id = run_id",
    "NOT indexed AND ?2 != ''",
    "passages.id",
);
const INDEXED: (&str, &str, &str) = (
    "passage_index CROSS JOIN passages ON passages.id = passage_index.rowid CROSS JOIN runs ON runs.id = run_id",
    "passage_index MATCH ?2",
    "passage_index.rowid",
);
const ALL: (&str, &str, &str) = ("passages CROSS JOIN runs ON runs.id = run_id", "?2 = ''", "passages.id");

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
                // It may have been deleted, or indexed by another process, since it was read.
                let mut claim = db.prepare_cached("UPDATE runs SET indexed = ? WHERE id = ? AND NOT indexed")?;
                if claim.execute(params![finished, run])? > 0 {
                    db.prepare_cached("DELETE FROM passages WHERE run_id = ?")?.execute([run])?;
                    present.extend(passages.iter().map(|passage| (run, finished, passage)));
                }
            }
            let last: i64 = db.query_row("SELECT ifnull(max(id), 0) FROM passages", [], |row| row.get(0))?;
            let mut add = db.prepare_cached("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)")?;
            for (run, finished, Passage { source, agent, at, text }) in present {
                add.execute(params![run, Json(source), agent, at.cast_signed(), finished, format!("{text}{PADDING}")])?;
            }
            // In one statement: from a trigger, the index would write and merge a segment for each passage.
            let sql = "INSERT INTO passage_index (rowid, text) SELECT id, text FROM passages WHERE id > ? AND in_index";
            db.execute(sql, [last]).map(drop)
        })
    }

    /// The latest passages that `matches` accepts, which must only be ones that hold all `words`, in any letter case.
    pub fn search(
        &self,
        project: &str,
        words: &[&str],
        matches: impl Fn(&str) -> bool,
        limit: usize,
    ) -> Result<Vec<Found>, Failure> {
        self.read(|db| {
            let query = query_for(db, words)?;
            let mut found = Vec::new();
            for (tables, condition, order) in if query.is_empty() { &[ALL][..] } else { &[WORKING, INDEXED] } {
                let mut statement = db.prepare_cached(&format!(
                    "SELECT passages.text, thread_id, title, run_id, source, agent, at
                     FROM {tables} CROSS JOIN threads ON threads.id = thread_id
                     WHERE project_id = ?1 AND deleted_at IS NULL AND rewound_to IS NULL AND {condition}
                     ORDER BY {order} DESC"
                ))?;
                let mut rows = statement.query([project, &query])?;
                while found.len() < limit
                    && let Some(row) = rows.next()?
                {
                    let text: String = row.get(0)?;
                    if matches(&text) {
                        found.push(found_in(row, &text)?);
                    }
                }
            }
            Ok(found)
        })
    }
}

fn found_in(row: &Row, text: &str) -> rusqlite::Result<Found> {
    let (source, at) = (json(row, "source")?, unsigned(row, "at")?);
    let passage = Passage { source, agent: row.get("agent")?, at, text: text.trim_end().to_owned() };
    Ok(Found { thread_id: row.get("thread_id")?, title: row.get("title")?, run_id: row.get("run_id")?, passage })
}

/// Removes the passages of the threads that have `id` in this column, and leaves no trace of them in the index.
pub(crate) fn erase(db: &Connection, column: &str, id: &str) -> rusqlite::Result<()> {
    let theirs = format!(
        "FROM passages WHERE run_id IN
         (SELECT runs.id FROM threads CROSS JOIN runs ON threads.id = thread_id WHERE threads.{column} = ?)"
    );
    let bytes: i64 =
        db.query_row(&format!("SELECT ifnull(sum(octet_length(text)), 0) {theirs}"), [id], |row| row.get(0))?;
    let pages: i64 = db.query_row("SELECT count(*) FROM passage_index_data", [], |row| row.get(0))?;
    // In the order of their ids, or the index would write a segment for each.
    let delete = || db.execute(&format!("DELETE FROM passages WHERE id IN (SELECT id {theirs})"), [id]);
    if bytes <= pages * BYTES_WORTH_A_PAGE {
        return delete().map(drop);
    }
    let in_place = |on| db.execute("INSERT INTO passage_index (passage_index, rank) VALUES ('secure-delete', ?)", [on]);
    in_place(0)?;
    delete()?;
    db.execute("INSERT INTO passage_index (passage_index) VALUES ('optimize')", [])?;
    in_place(1).map(drop)
}

/// What a passage with these words must match in the index. It is empty if any passage may.
fn query_for(db: &Connection, words: &[&str]) -> rusqlite::Result<String> {
    let mut terms = BTreeSet::new();
    for word in words {
        let letters: Vec<char> = word.chars().collect();
        terms.extend(letters.windows(3).map(|trigram| phrase(&String::from_iter(trigram))));
        if letters.len() < 3
            && let Some(trigrams) = rare_trigrams(db, word)?
        {
            // With the padded word itself, the list is never empty.
            terms.insert(format!("({})", [vec![phrase(&format!("{word:3}"))], trigrams].concat().join(" OR ")));
        }
    }
    Ok(Vec::from_iter(terms).join(" AND "))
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

/// The index keeps each letter in one of its cases.
fn spellings(word: &str) -> Vec<String> {
    let mut spellings = vec![String::new()];
    for letter in word.chars() {
        let mut cases = vec![letter.to_lowercase().to_string(), letter.to_uppercase().to_string()];
        cases.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
        spellings = spellings.iter().flat_map(|start| cases.iter().map(move |case| format!("{start}{case}"))).collect();
    }
    spellings
}
