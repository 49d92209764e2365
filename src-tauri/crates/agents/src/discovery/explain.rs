//! Why an agent was not found, did not answer, or is not sandboxed.

use std::path::{Path, PathBuf};

use super::folders::Folders;
use super::{Discovery, namesakes};
use crate::Agent;
use crate::sandbox::Sandbox;

impl Discovery {
    /// The folders in which agents are looked for, in order, by where they come from.
    pub fn searched_folders(&self) -> Vec<(&'static str, Vec<PathBuf>)> {
        Folders::new(&self.environment, &self.cache.read().login_path).by_source()
    }

    /// What was looked for, and what was passed over, as sentences. For an agent that [`locate`](Self::locate) misses.
    pub fn why_missing(&self, agent: &Agent, explicit: Option<&Path>) -> Vec<String> {
        let (profile, known) = (agent.profile(), self.cache.read());
        let folders = Folders::new(&self.environment, &known.login_path);
        let usual = profile.commands.iter().chain(profile.ambiguous_command.iter().map(|(name, _)| name));
        let names: Vec<&Path> = explicit.map_or(usual.map(Path::new).collect(), |path| vec![path]);
        let others = if explicit.is_none() { namesakes(profile, &folders) } else { Vec::new() };
        let mut reasons = Vec::new();
        if let Some(path) = explicit {
            reasons.push(format!("Its path is set to {} in Settings, so nothing else is tried.", path.display()));
        }
        for name in names {
            let places = self.full_path(name).map_or_else(|| folders.places(name).collect(), |path| vec![path]);
            let mut present = places.iter().filter(|place| place.symlink_metadata().is_ok()).peekable();
            if present.peek().is_none() {
                let searched = if name.components().count() > 1 { "" } else { " in the folders above" };
                reasons.push(format!("There is no {}{searched}.", name.display()));
            }
            reasons.extend(present.map(|place| {
                let flaw = match place.metadata() {
                    Err(_) => "is a broken link",
                    Ok(_) if others.contains(place) => "has not shown by its --help that it is this agent",
                    Ok(file) if file.is_dir() => "is a folder",
                    Ok(_) => "is not executable",
                };
                format!("{} {flaw}.", place.display())
            }));
        }
        reasons.dedup();
        reasons
    }

    /// Keeps the reason why [`probe`](Self::probe) failed, until the agent next answers.
    pub fn note_problem(&self, agent: &Agent, problem: String) {
        self.cache.update(|known| known.agents.entry(agent.profile().id.clone()).or_default().problem = Some(problem));
    }

    /// What was last [noted](Self::note_problem) of this agent.
    pub fn problem(&self, agent: &Agent) -> Option<String> {
        self.cache.read().agents.get(&agent.profile().id)?.problem.clone()
    }

    /// The program that confines agents here, or why there is none.
    pub fn sandbox(&self) -> Result<PathBuf, String> {
        let known = self.cache.read();
        let environment = Folders::new(&self.environment, &known.login_path).environment_for(Path::new(""));
        Sandbox::check(&environment).map(|sandbox| sandbox.0)
    }
}
