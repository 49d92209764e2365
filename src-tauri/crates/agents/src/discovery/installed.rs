//! Discovery in one call, for a program that keeps no cache.

use tercet_protocol::{Failure, FailureCode};

use super::{Discovery, Installation, ask, version};
use crate::session::scratch_folder;
use crate::{Agent, Environment, Profile, catalog};

/// An agent that [`discover`] found. Give it a [`task`](Self::task).
#[derive(Clone)]
pub struct Installed {
    pub(crate) agent: Agent,
    pub(crate) installation: Installation,
}

/// The agents on this machine, in the order of the [`catalog`]. It fails if there is none.
///
/// It looks where the user's terminal would, or only in `TERCET_AGENT_PATH` if that is set.
pub async fn discover() -> Result<Vec<Installed>, Failure> {
    let environment = Environment::inherited();
    let scratch = scratch_folder(&environment, None)?;
    let discovery = Discovery::new(environment, scratch.path().join("agents.json"));
    discovery.rescan().await;
    let (agents, mut found) = (catalog(&[]), Vec::new());
    for agent in &agents {
        let installation = discovery.locate_or_identify(agent, None, scratch.path()).await;
        found.extend(installation.map(|installation| Installed { agent: agent.clone(), installation }));
    }
    if found.is_empty() {
        let names: Vec<&str> = agents.iter().map(|agent| agent.profile().name.as_str()).collect();
        let hint = format!("Install one of: {}.", names.join(", "));
        return Err(Failure::new(FailureCode::NotInstalled, "No coding agent is installed.", hint));
    }
    Ok(found)
}

impl Installed {
    /// Its id, its name and what it can do.
    pub fn profile(&self) -> &Profile {
        self.agent.profile()
    }

    /// An older program may ignore the settings that hold it, without a word.
    pub(crate) async fn check_version(&self) -> Result<(), Failure> {
        let (Installation { program, environment }, profile) = (&self.installation, self.profile());
        let Some(needed) = &profile.min_version else { return Ok(()) };
        let empty = scratch_folder(environment, None)?;
        let answer = ask(program, "--version", empty.path(), environment.clone()).await;
        match answer.as_deref().and_then(version::find) {
            Some(found) if version::is_older(&found, needed) => Err(profile.too_old(&found, needed)),
            _ => Ok(()),
        }
    }
}
