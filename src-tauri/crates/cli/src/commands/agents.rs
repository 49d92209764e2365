use tercet_engine::{Engine, standing};
use tercet_protocol::{AgentStatus, Failure, SignIn};

use crate::Exit;
use crate::args::Common;
use crate::terminal::{self, AMBER, BOLD, DIM, GREEN, PLAIN, line};

pub async fn agents(engine: &Engine, refresh: bool, common: &Common) -> Result<Exit, Failure> {
    let agents = engine.refresh_agents(refresh, || {}).await?;
    if common.json {
        terminal::print_json(&agents);
    } else if common.verbose {
        line(PLAIN, engine.diagnostics()?).print_part();
    } else {
        list(&agents);
    }
    Ok(Exit::Done)
}

fn list(agents: &[AgentStatus]) {
    let version = |agent: &AgentStatus| agent.version.clone().unwrap_or_else(|| "-".into());
    let id_width = agents.iter().map(|agent| agent.id.len()).max().unwrap_or(0);
    let version_width = agents.iter().map(|agent| version(agent).len()).max().unwrap_or(0);
    for agent in agents {
        let style = match agent.sign_in {
            _ if !agent.is_offered() => DIM,
            SignIn::SignedIn { .. } if agent.needs_version.is_none() => GREEN,
            _ => AMBER,
        };
        let name = line(BOLD, format!("{:id_width$}", agent.id));
        name.and(PLAIN, format!("  {:version_width$}  ", version(agent))).and(style, standing(agent)).print();
    }
}
