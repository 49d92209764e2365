//! What only Codex does, on the real CLI.

mod approvals;
mod failures;
mod options;
mod read_only;
mod stream;

use tercet_agents::{Access, SessionConfig, Update};
use tercet_protocol::{AgentOptions, ApprovalLevel, Event, Permission};
use tercet_testkit::Cli;

use crate::rig::{Rig, Turn};

const FIX_EDITS: Access = Access::Write(ApprovalLevel::Edits);
/// The one model that calls its tools directly. The others write JavaScript that does.
const DIRECT_MODEL: &str = "model = 'gpt-5.5'";

fn rig(user_config: &str) -> Rig {
    let rig = Rig::new(Cli::Codex);
    rig.world.configure_codex(user_config);
    rig
}

fn with_options(rig: &Rig, access: Access, options: AgentOptions) -> SessionConfig {
    SessionConfig { options, ..rig.config(access) }
}

/// The kit's MCP server under the name `notes`, with more fields.
fn notes_server(rig: &Rig, fields: &str) -> String {
    let (command, args) = rig.world.mcp_command();
    format!("mcp_servers.notes = {{ command = '{command}', args = {args:?}, {fields} }}")
}

fn permissions(turn: &Turn) -> Vec<&Permission> {
    let permissions = turn.updates.iter().filter_map(|update| match update {
        Update::Permission(_, permission) => Some(&**permission),
        _ => None,
    });
    permissions.collect()
}

fn blocked(turn: &Turn) -> Vec<&str> {
    let attempts = turn.events().filter_map(|event| match event {
        Event::Blocked { what, .. } => Some(what.as_str()),
        _ => None,
    });
    attempts.collect()
}
