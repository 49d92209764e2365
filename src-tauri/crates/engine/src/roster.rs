//! Which agents there are, and which of them may be used.

use std::path::Path;

use futures_util::future::join_all;
use tercet_agents::{Agent, Installation, catalog};
use tercet_protocol::{AgentOptions, AgentStatus, Failure, FailureCode, Model, Settings, now};

use crate::Engine;

pub(crate) fn explicit_path<'a>(settings: &'a Settings, agent: &Agent) -> Option<&'a Path> {
    settings.agents.get(&agent.profile().id)?.path.as_deref()
}

pub(crate) fn global_options(settings: &Settings, agent: &str) -> AgentOptions {
    settings.agents.get(agent).and_then(|agent| agent.options.clone()).unwrap_or_default()
}

/// The agent with this id, in any letter case, if it is switched on.
pub(crate) fn enabled_agent(settings: &Settings, id: &str) -> Result<Agent, Failure> {
    let agents = catalog(&settings.custom_agents);
    let Some(agent) = agents.iter().find(|agent| agent.profile().id.eq_ignore_ascii_case(id.trim())) else {
        let ids: Vec<&str> = agents.iter().map(|agent| agent.profile().id.as_str()).collect();
        let hint = format!("Choose from {}.", ids.join(", "));
        return Err(Failure::new(FailureCode::UnknownAgent, format!("There is no agent \"{id}\"."), hint));
    };
    if !settings.is_enabled(&agent.profile().id) {
        return Err(Failure::new(
            FailureCode::AgentDisabled,
            format!("{} is switched off.", agent.profile().name),
            "Switch it on in the window's list of agents, or choose another agent.",
        ));
    }
    Ok(agent.clone())
}

impl Engine {
    /// What is known of every agent. This starts no process.
    pub fn agents(&self) -> Result<Vec<AgentStatus>, Failure> {
        let settings = self.settings()?;
        Ok(catalog(&settings.custom_agents).iter().map(|agent| self.status(&settings, agent)).collect())
    }

    /// Looks for agents, and asks the enabled ones for their version, sign-in and models: all of them if `again`, or
    /// else only those that are new or changed. Calls `progress` whenever [`Engine::agents`] may have changed.
    pub async fn refresh_agents(&self, again: bool, progress: impl Fn()) -> Result<Vec<AgentStatus>, Failure> {
        let settings = self.settings()?;
        self.discovery.rescan().await;
        progress();
        let agents = catalog(&settings.custom_agents);
        let due = agents.iter().filter(|agent| {
            settings.is_enabled(&agent.profile().id)
                && (again || self.discovery.is_stale(agent, explicit_path(&settings, agent)))
        });
        join_all(due.map(async |agent| {
            if let Err(failure) = self.probe(&settings, agent).await {
                self.note_failed_probe(&settings, agent, &failure);
            }
            progress();
        }))
        .await;
        self.agents()
    }

    pub(crate) async fn refresh_models(&self, agent: &str) -> Result<Vec<Model>, Failure> {
        let settings = self.settings()?;
        Ok(self.probe(&settings, &enabled_agent(&settings, agent)?).await?.models)
    }

    pub(crate) fn status(&self, settings: &Settings, agent: &Agent) -> AgentStatus {
        let status = self.discovery.status(agent, explicit_path(settings, agent));
        let quota =
            self.history.quota(&status.id).ok().flatten().filter(|quota| quota.resets_at.is_none_or(|at| at > now()));
        AgentStatus { enabled: settings.is_enabled(&status.id), quota, ..status }
    }

    pub(crate) async fn installation(&self, settings: &Settings, agent: &Agent) -> Result<Installation, Failure> {
        let explicit = explicit_path(settings, agent);
        if let Some(installation) = self.discovery.locate(agent, explicit) {
            return Ok(installation);
        }
        self.discovery.rescan().await;
        self.discovery.locate(agent, explicit).ok_or_else(|| {
            let name = &agent.profile().name;
            let (message, hint) = match explicit {
                Some(path) => (format!("{name} is not at {}.", path.display()), "Correct its path in Settings.".into()),
                None => (format!("{name} is not installed."), format!("Install it: {}", agent.profile().install_hint)),
            };
            Failure::new(FailureCode::NotInstalled, message, hint)
        })
    }

    async fn probe(&self, settings: &Settings, agent: &Agent) -> Result<AgentStatus, Failure> {
        let options = global_options(settings, &agent.profile().id);
        self.discovery.probe(agent, explicit_path(settings, agent), &options).await
    }
}
