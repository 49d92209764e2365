//! The settings as one project's window sees them: what all projects share, and its own entry.

use std::collections::BTreeSet;

use tercet_protocol::{Failure, Settings};

use crate::Project;

impl Project {
    pub fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = self.engine.settings()?;
        settings.projects.retain(|path, _| *path == self.folder.to_string_lossy());
        Ok(settings)
    }

    /// Puts an edited view in place. Other projects lose only their options for an agent that was removed.
    pub fn merge_settings(&self, mut view: Settings, stored: &mut Settings) {
        let own = self.folder.to_string_lossy().into_owned();
        let mut removed: BTreeSet<&String> = stored.custom_agents.iter().map(|agent| &agent.id).collect();
        removed.retain(|id| view.custom_agents.iter().all(|kept| kept.id != **id));

        let mut projects = std::mem::take(&mut stored.projects);
        projects.remove(&own);
        projects.extend(view.projects.remove_entry(&own));
        projects.values_mut().for_each(|project| project.agents.retain(|id, _| !removed.contains(id)));
        *stored = Settings { projects, ..view };
    }
}
