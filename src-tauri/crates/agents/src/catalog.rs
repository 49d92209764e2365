use tercet_protocol::CustomAgent;

use crate::{Agent, acp, claude, codex};

/// Every agent that Tercet knows, in the order in which a default is chosen.
pub fn catalog(custom: &[CustomAgent]) -> Vec<Agent> {
    let mut agents = vec![claude::agent(), codex::agent()];
    agents.extend(acp::builtin());
    for entry in custom {
        if agents.iter().all(|agent| agent.profile().id != entry.id) {
            agents.push(acp::custom(entry));
        }
    }
    agents
}
