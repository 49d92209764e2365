//! What is peculiar to Claude Code.

mod approvals;
mod options;
mod stream;

use tercet_protocol::{Event, Permission};
use tercet_testkit::Cli;

use crate::rig::{Rig, Turn};

fn rig() -> Rig {
    Rig::new(Cli::Claude)
}

fn permissions(turn: &Turn) -> Vec<&Permission> {
    let asked = turn.updates.iter().filter_map(|update| match update {
        tercet_agents::Update::Permission(_, permission) => Some(&**permission),
        _ => None,
    });
    asked.collect()
}

fn asked_tools(turn: &Turn) -> Vec<&str> {
    permissions(turn).into_iter().map(|permission| permission.tool_name.as_str()).collect()
}

#[track_caller]
fn understood(turn: Turn) -> Turn {
    assert!(!turn.events().any(|event| matches!(event, Event::Raw { .. })), "{turn:#?}");
    turn.finished()
}
