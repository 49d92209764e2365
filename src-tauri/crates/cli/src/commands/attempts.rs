//! Naming, listing and discarding attempts.

use tercet_engine::count;
use tercet_protocol::{Attempt, AttemptState, Failure};

use crate::terminal::{self, BOLD, DIM, Line, PLAIN, RED, line};
use crate::{Context, Exit, words};

const HEADINGS: [&str; 8] = ["attempt", "agent", "state", "changes", "test", "time", "usage", "disk"];
const TEST_LINES: usize = 10;

pub async fn attempts(context: &Context) -> Result<Exit, Failure> {
    let mut attempts = context.project.attempts(None).await?;
    attempts.retain(|attempt| attempt.state.is_open());
    if context.json {
        terminal::print_json(&attempts);
    } else if attempts.is_empty() {
        line(PLAIN, "No attempt is waiting. Start some with `tercet compare` or `tercet fix --copy`.").tell();
    } else {
        attempt_table(&attempts, context.verbose).into_iter().for_each(Line::print);
        tell_attempt_choices();
    }
    Ok(Exit::Done)
}

pub async fn discard(context: &Context, name: &str) -> Result<Exit, Failure> {
    let attempt = find_attempt(context, name).await?;
    context.project.discard(&attempt.id).await?;
    if context.json {
        terminal::print_json(&Attempt { state: AttemptState::Discarded, ..attempt });
    } else {
        line(PLAIN, format!("Discarded attempt {} by {}.", attempt.id, attempt.choice)).tell();
    }
    Ok(Exit::Done)
}

/// By its id, or by its agent in the latest run that began any.
pub async fn find_attempt(context: &Context, name: &str) -> Result<Attempt, Failure> {
    let attempts = context.project.attempts(None).await?;
    let latest = attempts.iter().filter(|attempt| attempts.last().is_some_and(|last| last.run_id == attempt.run_id));
    let by_id = attempts.iter().filter(|attempt| attempt.id.eq_ignore_ascii_case(name));
    let by_agent = latest.filter(|attempt| {
        attempt.choice.agent.eq_ignore_ascii_case(name) || attempt.choice.to_string().eq_ignore_ascii_case(name)
    });
    let hint = "`tercet attempts` lists their ids.";
    match by_id.chain(by_agent).collect::<Vec<_>>()[..] {
        [attempt] => Ok(attempt.clone()),
        [] => Err(Failure::bad_input(format!("\"{name}\" is no attempt's id, and no agent of the latest ones."), hint)),
        _ => Err(Failure::bad_input(format!("{name} made several of the latest attempts."), hint)),
    }
}

pub fn attempt_table(attempts: &[Attempt], verbose: bool) -> Vec<Line> {
    let rows: Vec<[String; 8]> = [HEADINGS.map(String::from)].into_iter().chain(attempts.iter().map(cells)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let text = |row: &[String; 8]| {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column)));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    let mut table = vec![line(BOLD, text(&rows[0]))];
    for (attempt, row) in attempts.iter().zip(&rows[1..]) {
        table.push(line(PLAIN, text(row)));
        table.extend(attempt.error.iter().map(|failure| line(RED, words::indented(&failure.message))));
        if let Some(test) = attempt.test.as_ref().filter(|test| verbose || !test.success) {
            let lines: Vec<_> = test.output.trim_end().lines().collect();
            let first = if verbose { 0 } else { lines.len().saturating_sub(TEST_LINES) };
            table.extend(lines[first..].iter().map(|text| line(DIM, format!("    {text}"))));
        }
        table.extend(verbose.then(|| line(DIM, format!("    in {}", attempt.folder.display()))));
    }
    table
}

pub fn tell_attempt_choices() {
    line(DIM, "Next: `tercet diff --attempt ID`, `tercet apply ID` or `tercet discard ID`.").tell();
}

fn cells(attempt: &Attempt) -> [String; 8] {
    let (added, removed) = attempt.files.iter().fold((0, 0), |sum, file| (sum.0 + file.added, sum.1 + file.removed));
    let unfinished = attempt.state == AttemptState::Ready && attempt.error.is_some();
    [
        attempt.id.clone(),
        attempt.choice.to_string(),
        if unfinished { "unfinished".into() } else { words::name(attempt.state) },
        format!("{}, +{added} -{removed}", count(attempt.files.len(), "file")),
        attempt.test.as_ref().map_or("not run", |test| if test.success { "passed" } else { "failed" }).into(),
        words::duration(attempt.duration_ms),
        words::usage(&attempt.usage),
        words::size(attempt.disk_bytes),
    ]
}
