//! Agents that stream faster, and at a steadier pace, than a real CLI can be made to.

use serde_json::{Value, json};
use tercet_protocol::{AgentChoice, CustomAgent, Mode, RunOptions, Settings};
use tercet_testkit::World;

const AGENTS: [&str; 4] = ["one", "two", "three", "four"];

/// A world with these agents and no other.
pub fn world() -> World {
    let world = World::offering(&[]);
    world.install_acp_agent("scripted", &json!({}));
    let command = world.agent_path().join("scripted").display().to_string();
    let agent =
        |id: &str| CustomAgent { id: id.into(), name: id.into(), command: command.clone(), ..Default::default() };
    let settings = Settings { custom_agents: AGENTS.map(agent).into(), ..Settings::default() };
    world.write(world.tercet_home().join("settings.json"), json!(settings).to_string());
    world
}

/// A question on which the first `agents` take these steps.
pub fn ask(agents: usize, steps: &[Value]) -> RunOptions {
    let agents = AGENTS[..agents].iter().map(|&id| AgentChoice { agent: id.into(), model: None }).collect();
    RunOptions { mode: Mode::Ask, agents, prompt: format!("Go on.\n{}", json!(steps)), ..RunOptions::default() }
}

pub fn play(world: &World, name: &str, pieces: &[impl serde::Serialize], per_second: usize) -> Value {
    let file = world.outside().join(name);
    world.write(&file, json!(pieces).to_string());
    json!({ "play": { "file": file, "perSecond": per_second } })
}

/// Holds the agents until [`open_gate`].
pub fn gate(world: &World, name: &str) -> Value {
    json!({ "await": world.outside().join(format!("{name}.gate")) })
}

pub fn open_gate(world: &World, name: &str) {
    world.write(world.outside().join(format!("{name}.gate")), "");
}
