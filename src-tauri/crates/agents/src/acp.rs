//! Any agent that speaks the Agent Client Protocol. What differs between them is a [`Row`] in `agents`.

mod actions;
mod agents;
mod copilot_events;
mod cursor_methods;
mod driver;
mod failures;
mod handshake;
mod opencode_plugin;
mod pause;
mod quirks;
mod requests;
mod results;
mod setup;
#[cfg(test)]
mod tests;
mod tools;
mod turn;
mod usage;
mod wire;

use std::path::Path;
use std::sync::Arc;

use tercet_protocol::{CustomAgent, Failure};

use crate::adapter::{Adapter, Launch, Purpose};
use crate::flags::{self, Flag};
use crate::{Agent, Profile, SessionConfig};
use driver::AcpDriver;
use quirks::Quirks;
use setup::Setup;

type Recipe = Box<dyn Fn(&mut Setup) -> Result<(), Failure> + Send + Sync>;

struct Row {
    profile: Profile,
    /// The arguments, variables and files that hold the agent to the configuration.
    recipe: Recipe,
    /// The extra flags that cannot loosen the recipe.
    flags: &'static [Flag],
    quirks: Quirks,
}

pub(crate) fn builtin() -> Vec<Agent> {
    use agents::*;
    [gemini::row(), cursor::row(), antigravity::row(), opencode::row(), copilot::row()].map(Row::into_agent).into()
}

pub(crate) fn custom(agent: &CustomAgent) -> Agent {
    agents::custom::row(agent).into_agent()
}

impl Row {
    fn into_agent(self) -> Agent {
        Agent(Arc::new(self))
    }
}

impl Adapter for Row {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn launch(&self, config: &SessionConfig, purpose: Purpose, scratch: &Path) -> Result<Launch, Failure> {
        let mut setup = Setup::new(&self.profile, config, purpose, scratch);
        let extra_flags = config.options.cli_flags.as_deref().unwrap_or_default();
        setup.args(flags::checked(&self.profile.name, self.flags, extra_flags, setup.wishes.read_only)?);
        (self.recipe)(&mut setup)?;
        let Setup { args, environment, state_paths, hidden_paths, wishes, .. } = setup;
        let driver = Box::new(AcpDriver::new(self.profile.clone(), self.quirks, wishes));
        Ok(Launch { args, environment, state_paths, hidden_paths, driver })
    }

    fn shuns_mcp(&self, config: &SessionConfig) -> Option<&'static str> {
        (self.quirks.shuns_mcp)(config)
    }
}
