//! Tokens and cost by day, agent and project.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tercet_history::DaySpending;
use tercet_protocol::{Failure, Tokens, UsageGroup, UsageReport};

use crate::Engine;

const MAX_DAYS: u32 = 3660;

impl Engine {
    /// The last `days` local days, today included.
    pub fn usage(&self, days: u32) -> Result<UsageReport, Failure> {
        if !(1..=MAX_DAYS).contains(&days) {
            return Err(Failure::bad_input(
                format!("Usage covers 1 to {MAX_DAYS} days."),
                "Choose a number in that range.",
            ));
        }
        let days = self.history.days(days)?;
        let spent = self.history.spending_since(&days[0])?;
        let largest_first = |mut groups: Vec<UsageGroup>| {
            groups.sort_by_key(|group| Reverse(group.total.usage.tokens.map(Tokens::total)));
            groups
        };
        let mut report = UsageReport {
            by_day: grouped(&spent, days, |row| &row.day),
            by_agent: largest_first(grouped(&spent, Vec::new(), |row| &row.agent)),
            by_project: largest_first(grouped(&spent, Vec::new(), |row| &row.project)),
            ..UsageReport::default()
        };
        spent.iter().for_each(|row| report.total += row.spending);
        Ok(report)
    }
}

/// In the order of their labels. Each of `labels` has a group, however empty.
fn grouped(spent: &[DaySpending], labels: Vec<String>, label: fn(&DaySpending) -> &String) -> Vec<UsageGroup> {
    let mut groups: BTreeMap<String, UsageGroup> =
        labels.into_iter().map(|label| (label, UsageGroup::default())).collect();
    for row in spent {
        let group = groups.entry(label(row).clone()).or_default();
        group.total += row.spending;
        *group.agents.entry(row.agent.clone()).or_default() += row.spending;
    }
    groups.into_iter().map(|(label, group)| UsageGroup { label, ..group }).collect()
}
