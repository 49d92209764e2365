use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AgentId, Usage};

/// What was spent in all projects. Deleting a thread does not change it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UsageReport {
    /// Each local day of the period as YYYY-MM-DD, oldest first, also those with no turn.
    pub by_day: Vec<UsageGroup>,
    /// The most tokens first.
    pub by_agent: Vec<UsageGroup>,
    /// By the project's full path, the most tokens first.
    pub by_project: Vec<UsageGroup>,
    pub total: Spending,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UsageGroup {
    pub label: String,
    pub total: Spending,
    pub agents: BTreeMap<AgentId, Spending>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Spending {
    pub turns: u32,
    /// The sum of what is known.
    pub usage: Usage,
    /// Turns whose agent did not say what they cost.
    pub turns_of_unknown_cost: u32,
}

impl AddAssign for Spending {
    fn add_assign(&mut self, other: Self) {
        self.turns += other.turns;
        self.usage += other.usage;
        self.turns_of_unknown_cost += other.turns_of_unknown_cost;
    }
}
