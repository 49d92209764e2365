//! Copies the rows that can still be read out of a damaged file.

use std::path::Path;

use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, ErrorCode, OpenFlags, Result, Row, Statement, params_from_iter};
use tercet_protocol::{AgentCommand, Attachment, Quota, RunOptions, StreamEvent};

use crate::columns::json;

/// Each table comes after those that it refers to. Search makes its passages again.
const TABLES: &str = "
    SELECT name FROM sqlite_schema JOIN pragma_table_list USING (name)
    WHERE pragma_table_list.type = 'table' AND name != 'passages' ORDER BY sqlite_schema.rowid";

/// A run without its first or last event cannot be shown.
const TIDY: &str = "
    UPDATE runs SET indexed = 0;
    DELETE FROM runs
    WHERE NOT EXISTS (SELECT 1 FROM event_batches WHERE run_id = id AND events ->> '$[0].type' = 'run_start')
       OR NOT (open OR EXISTS (SELECT 1 FROM event_batches WHERE run_id = id AND events ->> '$[#-1].type' = 'done'))";

/// A search for the next readable row doubles its step after this many misses.
const MISSES_A_STEP: u32 = 1000;

pub(crate) struct Salvaged {
    pub messages: u32,
    /// Every row could be read.
    pub is_whole: bool,
}

pub(crate) fn salvage(damaged: &Path, new: &Connection) -> Result<Salvaged> {
    let old = Connection::open_with_flags(damaged, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // With this, SQLite also reads a file that has lost its end. It fails if the header is gone, as all else will.
    old.execute_batch("PRAGMA writable_schema = ON").ok();
    let transaction = new.unchecked_transaction()?;
    let mut is_whole = true;
    for table in new.prepare(TABLES)?.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>>>()? {
        is_whole &= copy_table(&old, new, &table)?;
    }
    new.execute_batch(TIDY)?;
    transaction.commit()?;
    Ok(Salvaged { messages: new.query_row("SELECT count(*) FROM runs", [], |row| row.get(0))?, is_whole })
}

/// Says whether every row was copied.
fn copy_table(old: &Connection, new: &Connection, table: &str) -> Result<bool> {
    let select = format!("SELECT *, rowid FROM {table} WHERE rowid >= ? ORDER BY rowid");
    let Ok(mut select) = old.prepare(&select) else { return Ok(false) };
    let columns = select.column_count() - 1;
    let mut insert = new.prepare(&format!("INSERT INTO {table} VALUES ({})", vec!["?"; columns].join(", ")))?;
    let (mut next, mut misses, mut is_whole) = (0_i64, 0, true);
    loop {
        let mut rows = select.query([next])?;
        loop {
            match rows.next() {
                Ok(Some(row)) => {
                    (next, misses) = (next.max(row.get(columns)?).saturating_add(1), 0);
                    is_whole &= is_readable(table, row) && copy_row(row, &mut insert)?;
                }
                Ok(None) => return Ok(is_whole),
                Err(_) => break,
            }
        }
        let Some(further) = 2_i64.checked_pow(misses / MISSES_A_STEP).and_then(|step| next.checked_add(step)) else {
            return Ok(false);
        };
        (next, misses, is_whole) = (further, misses + 1, false);
    }
}

/// A row whose parent is lost stays behind too.
fn copy_row(row: &Row, insert: &mut Statement) -> Result<bool> {
    let value = |column| match row.get_ref(column).ok()? {
        ValueRef::Text(bytes) => str::from_utf8(bytes).ok().map(|text| Value::Text(text.into())),
        _ => row.get(column).ok(),
    };
    let Some(values) = (0..insert.parameter_count()).map(value).collect::<Option<Vec<_>>>() else { return Ok(false) };
    match insert.execute(params_from_iter(values)) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => Ok(false),
        inserted => inserted.map(|_| true),
    }
}

fn is_readable(table: &str, row: &Row) -> bool {
    match table {
        "projects" => crate::projects::record(row).is_ok(),
        "threads" => crate::threads::summary(row).is_ok(),
        "event_batches" => json::<Vec<StreamEvent>>(row, "events").is_ok(),
        "reviews" => json::<serde_json::Value>(row, "state").is_ok(),
        "queued" => json::<RunOptions>(row, "options").is_ok(),
        "attachments" => json::<Attachment>(row, "facts").is_ok(),
        "agent_commands" => json::<Vec<AgentCommand>>(row, "commands").is_ok(),
        "quotas" => json::<Quota>(row, "quota").is_ok(),
        _ => true,
    }
}
