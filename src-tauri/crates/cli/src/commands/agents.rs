use tercet_engine::Engine;
use tercet_protocol::{AgentStatus, Failure, ReadOnlyHold, SignIn};

use crate::Exit;
use crate::args::Common;
use crate::terminal::{self, AMBER, BOLD, DIM, GREEN, Line, PLAIN, line};

pub async fn agents(engine: &Engine, refresh: bool, common: &Common) -> Result<Exit, Failure> {
    let agents = engine.refresh_agents(refresh, || {}).await?;
    if common.json {
        terminal::print_json(&agents);
        return Ok(Exit::Done);
    }
    let version = |agent: &AgentStatus| agent.version.clone().unwrap_or_else(|| "-".into());
    let id_width = agents.iter().map(|agent| agent.id.len()).max().unwrap_or(0);
    let version_width = agents.iter().map(|agent| version(agent).len()).max().unwrap_or(0);
    for agent in &agents {
        let name = line(BOLD, format!("{:id_width$}", agent.id));
        name.and(PLAIN, format!("  {:version_width$}  ", version(agent))).then(state(agent)).print();
        if common.verbose {
            details(agent)
                .iter()
                .for_each(|(label, text)| line(DIM, format!("    {label:8}")).and(PLAIN, text).print());
        }
    }
    Ok(Exit::Done)
}

fn state(agent: &AgentStatus) -> Line {
    match (&agent.path, &agent.needs_version, &agent.sign_in) {
        _ if !agent.enabled => line(DIM, "switched off"),
        (None, ..) => line(DIM, format!("not installed: {}", agent.install_hint)),
        (_, Some(needed), _) => {
            line(AMBER, format!("too old, needs {needed}")).and(PLAIN, format!(": {}", agent.install_hint))
        }
        (.., SignIn::SignedOut) => line(AMBER, "signed out").and(PLAIN, format!(": {}", agent.sign_in_hint)),
        (.., SignIn::SignedIn { credential }) => line(GREEN, "signed in").and(PLAIN, format!(": {credential}")),
        (.., SignIn::Unknown) => line(PLAIN, "installed, sign-in unknown"),
    }
}

fn details(agent: &AgentStatus) -> Vec<(&'static str, String)> {
    let Some(path) = &agent.path else { return Vec::new() };
    let ask = match &agent.read_only {
        ReadOnlyHold::Held { by_agent: true, by_system: true } => "held by the agent and the system's sandbox",
        ReadOnlyHold::Held { by_agent: true, .. } => "held by the agent",
        ReadOnlyHold::Held { .. } => "held by the system's sandbox",
        ReadOnlyHold::NotHeld { reason } => reason,
    };
    let mut efforts: Vec<&str> = Vec::new();
    for effort in agent.models.iter().flat_map(|model| &model.efforts) {
        if !efforts.contains(&effort.as_str()) {
            efforts.push(effort);
        }
    }
    let models: Vec<_> = agent.models.iter().map(|model| model.id.as_str()).collect();
    let details = [
        ("path", path.display().to_string()),
        ("ask", ask.into()),
        ("models", models.join(", ")),
        ("efforts", efforts.join(", ")),
    ];
    details.into_iter().filter(|(_, text)| !text.is_empty()).collect()
}
