//! The agent in `fake-agent.cjs`.

use tercet_agents::{Agent, catalog};
use tercet_protocol::CustomAgent;
use tercet_testkit::World;

use crate::rig::Rig;

/// No machine has a program of this name, so discovery can look anywhere for it.
pub const NAME: &str = "tercet-fake-agent";
pub const SOURCE: &str = include_str!("fake-agent.cjs");

pub fn agent() -> Agent {
    let entry = CustomAgent { id: NAME.into(), name: "Fake".into(), command: NAME.into(), ..CustomAgent::default() };
    catalog(&[entry]).pop().unwrap()
}

pub fn rig() -> Rig {
    let world = World::offering(&[]);
    world.write_program(world.agent_path().join(NAME), SOURCE);
    Rig { world, agent: agent() }
}

/// A prompt that makes the agent run this code.
pub fn js(code: &str) -> String {
    format!("<js>{code}</js>")
}
