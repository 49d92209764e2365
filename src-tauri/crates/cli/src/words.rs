//! Amounts, times and names, for people.

use jiff::tz::TimeZone;
use tercet_protocol::{Timestamp, Usage};

/// Enough of a thread's id to name it in `--thread`.
pub fn short_id(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

/// The name of an enum's variant, such as "fix".
pub fn name(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// A file's name may hold a line break, and could then pass for two rows.
pub fn path(path: impl std::fmt::Display) -> String {
    path.to_string().replace('\n', r"\n")
}

pub fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        1_000_000..1_000_000_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

pub fn usage(usage: &Usage) -> String {
    sum(usage, false)
}

/// With `lacks_costs`, some of the turns that were added up told none.
pub fn sum(usage: &Usage, lacks_costs: bool) -> String {
    let least = if lacks_costs { "at least " } else { "" };
    let tokens = usage.tokens.map_or("tokens unknown".into(), |tokens| match tokens.total() {
        total @ ..1000 => format!("{total} tokens"),
        total @ ..1_000_000 => format!("{:.1}k tokens", total as f64 / 1e3),
        total => format!("{:.2}M tokens", total as f64 / 1e6),
    });
    let cost = match usage.cost_usd {
        None => "cost unknown".into(),
        Some(cost) if cost < 0.1 => format!("{least}${cost:.4}"),
        Some(cost) => format!("{least}${cost:.2}"),
    };
    format!("{tokens}, {cost}")
}

pub fn duration(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        ..60 => format!("{:.1} s", milliseconds as f64 / 1e3),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

pub fn local_time(at: Timestamp) -> String {
    let time = jiff::Timestamp::from_millisecond(at.cast_signed()).unwrap_or(jiff::Timestamp::MAX);
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

/// The start of a text, on one line.
pub fn brief(text: &str) -> String {
    let text = text.trim();
    let start: String = text.lines().next().unwrap_or_default().chars().take(120).collect();
    if start.len() < text.len() { start + "…" } else { start }
}

pub fn indented(text: &str) -> String {
    text.trim_end().lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

/// The notes after a file's name.
pub fn marks(ignored: bool, may_be_yours: bool) -> &'static str {
    match (ignored, may_be_yours) {
        (true, true) => " (ignored, may be yours)",
        (true, false) => " (ignored)",
        (false, true) => " (may be yours)",
        (false, false) => "",
    }
}
