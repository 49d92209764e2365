use std::collections::BTreeMap;

use serde::Serialize;
use tercet_engine::{Engine, count};
use tercet_protocol::{AgentId, Failure, Quota, Spending, UsageGroup, UsageReport};

use crate::terminal::{self, BOLD, DIM, PLAIN, line};
use crate::{Exit, words};

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    usage: UsageReport,
    quotas: BTreeMap<AgentId, Quota>,
}

pub fn usage(engine: &Engine, days: u32, json: bool) -> Result<Exit, Failure> {
    let quotas = engine.agents()?.into_iter().filter_map(|agent| Some((agent.id, agent.quota?))).collect();
    let report = Report { usage: engine.usage(days)?, quotas };
    if json {
        terminal::print_json(&report);
        return Ok(Exit::Done);
    }
    let Report { usage, quotas } = report;
    let total = if usage.total.turns > 0 { spent(&usage.total) } else { "no turns".into() };
    line(BOLD, format!("Last {}: ", count(days as usize, "day"))).and(PLAIN, total).print();
    let rows = |groups: &[UsageGroup]| {
        let used = groups.iter().filter(|group| group.total.turns > 0);
        used.map(|group| (group.label.clone(), spent(&group.total))).collect()
    };
    section("By day", rows(&usage.by_day));
    section("By agent", rows(&usage.by_agent));
    section("By project", rows(&usage.by_project));
    let quota = |(agent, Quota { used_percent, resets_at })| {
        let resets = resets_at.map(|at| format!(", resets at {}", words::local_time(at)));
        (agent, format!("{used_percent:.0}% used{}", resets.unwrap_or_default()))
    };
    section("Quota, as last reported", quotas.into_iter().map(quota).collect());
    Ok(Exit::Done)
}

fn spent(Spending { turns, usage, turns_of_unknown_cost: unknown }: &Spending) -> String {
    let is_partial = usage.cost_usd.is_some() && *unknown > 0;
    let rest =
        if is_partial { format!(" and {} of unknown cost", count(*unknown as usize, "turn")) } else { "".into() };
    format!("{}, {}{rest}", count(*turns as usize, "turn"), words::usage(usage))
}

fn section(title: &str, rows: Vec<(String, String)>) {
    let Some(width) = rows.iter().map(|(label, _)| label.chars().count()).max() else { return };
    line(DIM, format!("\n{title}")).print();
    rows.iter().for_each(|(label, text)| line(PLAIN, format!("  {label:width$}  {text}")).print());
}
