//! What each turn spent, and what agents last said of their quota.

use rusqlite::{Connection, OptionalExtension, params};
use tercet_protocol::{AgentId, Event, Failure, Outcome, Quota, Spending, StreamEvent, Tokens, Usage};

use crate::History;
use crate::columns::{Json, json, unsigned};

/// One agent's turns in one project on one local day.
pub struct DaySpending {
    pub day: String,
    pub agent: AgentId,
    pub project: String,
    pub spending: Spending,
}

impl History {
    /// The last `count` local days as YYYY-MM-DD, oldest first.
    pub fn days(&self, count: u32) -> Result<Vec<String>, Failure> {
        let sql = "WITH RECURSIVE back (days) AS (SELECT ? - 1 UNION ALL SELECT days - 1 FROM back WHERE days > 0)
                   SELECT date('now', 'localtime', -days || ' days') FROM back";
        self.read(|db| db.prepare(sql)?.query_map([count], |row| row.get(0))?.collect())
    }

    pub fn spending_since(&self, first_day: &str) -> Result<Vec<DaySpending>, Failure> {
        let sql = "SELECT day, agent, path, count(*) AS turns, count(*) - count(cost_usd) AS unknown, count(input) AS counted,
                          sum(input) AS input, sum(cache_read) AS cache_read, sum(cache_write) AS cache_write,
                          sum(output) AS output, sum(cost_usd) AS cost
                   FROM spending JOIN projects ON projects.id = project_id WHERE day >= ? GROUP BY day, agent, path";
        self.read(|db| {
            let mut statement = db.prepare(sql)?;
            let days = statement.query_map([first_day], |row| {
                let tokens = || {
                    let (input, output) = (unsigned(row, "input")?, unsigned(row, "output")?);
                    Ok::<_, rusqlite::Error>(Tokens {
                        input,
                        cache_read: unsigned(row, "cache_read")?,
                        cache_write: unsigned(row, "cache_write")?,
                        output,
                    })
                };
                let tokens = (unsigned(row, "counted")? > 0).then(tokens).transpose()?;
                let usage = Usage { tokens, cost_usd: row.get("cost")?, ..Usage::default() };
                let spending = Spending { turns: row.get("turns")?, usage, turns_of_unknown_cost: row.get("unknown")? };
                Ok(DaySpending { day: row.get("day")?, agent: row.get("agent")?, project: row.get("path")?, spending })
            });
            days?.collect()
        })
    }

    pub fn quota(&self, agent: &str) -> Result<Option<Quota>, Failure> {
        let sql = "SELECT quota FROM quotas WHERE agent = ?";
        self.read(|db| db.prepare_cached(sql)?.query_row([agent], |row| json(row, "quota")).optional())
    }
}

/// Books what an event says of spending. A turn with no figures counts as unknown if an agent finished it.
pub(crate) fn book(db: &Connection, event: &StreamEvent) -> rusqlite::Result<()> {
    match &event.event {
        Event::TurnEnd { usage: Usage { tokens, cost_usd, .. }, outcome, .. } => {
            let has_figures = tokens.is_some() || cost_usd.is_some();
            if !has_figures && (*outcome != Outcome::Finished || is_apply(db, &event.run_id)?) {
                return Ok(());
            }
            let count = |pick: fn(Tokens) -> u64| tokens.map(|tokens| u32::try_from(pick(tokens)).unwrap_or(u32::MAX));
            db.prepare_cached(
                "INSERT INTO spending SELECT project_id, date(? / 1000, 'unixepoch', 'localtime'), ?, ?, ?, ?, ?, ?
                 FROM threads WHERE id = ?",
            )?
            .execute(params![
                event.at.cast_signed(),
                event.agent,
                count(|tokens| tokens.input),
                count(|tokens| tokens.cache_read),
                count(|tokens| tokens.cache_write),
                count(|tokens| tokens.output),
                cost_usd,
                event.thread_id,
            ])
            .map(drop)
        }
        Event::Quota { quota } => db
            .prepare_cached("INSERT OR REPLACE INTO quotas VALUES (?, ?)")?
            .execute(params![event.agent, Json(quota)])
            .map(drop),
        _ => Ok(()),
    }
}

/// The one kind of run that no model takes part in.
fn is_apply(db: &Connection, run: &str) -> rusqlite::Result<bool> {
    let sql = "SELECT 1 FROM runs JOIN event_batches ON run_id = id AND last_seq = first_seq
               WHERE id = ? AND events ->> '$[0].errand' AND events ->> '$[0].mode' = 'fix'";
    db.prepare_cached(sql)?.exists([run])
}
