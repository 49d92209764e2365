use tercet_protocol::CustomAgent;

use crate::{Agent, claude};

/// Every agent that Tercet knows, in the order in which a default is chosen.
pub fn catalog(_custom: &[CustomAgent]) -> Vec<Agent> {
    vec![claude::agent()]
}
