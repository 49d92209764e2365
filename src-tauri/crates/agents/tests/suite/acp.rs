//! What is particular to the agents that speak the Agent Client Protocol.

mod hooks;
mod options;
mod quirks;
mod scripted;

use serde_json::json;
use tercet_agents::Update;
use tercet_protocol::{Event, Permission, Usage};
use tercet_testkit::Cli;

use crate::rig::{Rig, Turn};

/// Makes one test for each real ACP agent.
macro_rules! on_acp_clis {
    ($($test:ident),+) => {
        $(tercet_testkit::on_every_cli!($test: gemini = Gemini, opencode = OpenCode, copilot = Copilot);)+
    };
}
use on_acp_clis;

fn permissions(turn: &Turn) -> Vec<&Permission> {
    let asked = turn.updates.iter().filter_map(|update| match update {
        Update::Permission(_, permission) => Some(&**permission),
        _ => None,
    });
    asked.collect()
}

fn usage(turn: &Turn) -> Usage {
    let reports = turn.events().filter_map(|event| match event {
        Event::Usage { usage } => Some(*usage),
        _ => None,
    });
    reports.last().unwrap_or_default()
}

/// Gives OpenCode a model with a size, a price and effort levels.
fn described(rig: Rig) -> Rig {
    let model = json!({
        "limit": { "context": 100_000, "output": 1000 },
        "cost": { "input": 1, "output": 1 },
        "variants": { "low": { "reasoningEffort": "low" }, "high": { "reasoningEffort": "high" } },
    });
    rig.world.configure(Cli::OpenCode, json!({ "provider": { "scripted": { "models": { "m2": model } } } }));
    rig.world.configure(Cli::OpenCode, json!({ "model": "scripted/m2" }));
    rig
}
