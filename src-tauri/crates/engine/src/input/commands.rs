//! An agent's own slash commands: which to list, and which to refuse.

use tercet_agents::{check_command, command_in};
use tercet_protocol::{AgentCommand, CommandUse, Failure, Mode, RunOptions};

use crate::Project;
use crate::roster::enabled_agent;

impl Project {
    /// Those that may run. This starts no process.
    pub fn agent_commands(&self, agent: &str) -> Result<Vec<AgentCommand>, Failure> {
        let mut commands = self.known_commands(agent)?.unwrap_or_default();
        commands.retain(|command| command.allowed != CommandUse::Never);
        Ok(commands)
    }

    /// From the agent's latest turn here, which knew the project's own too, or else from when it was found.
    fn known_commands(&self, agent: &str) -> Result<Option<Vec<AgentCommand>>, Failure> {
        Ok(self.history().agent_commands(&self.id, agent)?.or_else(|| self.engine.discovery.commands(agent)))
    }

    /// The session checks a command again, against its own list. One that may never run is refused even as plain text,
    /// since its writer would think that it had taken effect.
    pub(super) async fn check_command(&self, options: &RunOptions) -> Result<(), Failure> {
        let is_command = options.is_command();
        let is_for_one = matches!(options.mode, Mode::Ask | Mode::Fix) && options.agents.len() == 1;
        if is_command && !(is_for_one && options.files().is_empty()) {
            let message = "A command goes to one agent, in Ask or Fix, with no attachments.";
            return Err(Failure::bad_input(message, "Send it by itself."));
        }
        if !options.prompt.trim_start().starts_with('/') {
            return Ok(());
        }
        for choice in &options.agents {
            let agent = enabled_agent(&self.engine.settings()?, &choice.agent)?;
            let profile = agent.profile();
            if self.known_commands(&profile.id)?.is_none() {
                // What keeps the agent from starting is told by its turn.
                self.engine.refresh_models(&profile.id).await.ok();
            }
            if let Some(command) = command_in(&self.known_commands(&profile.id)?.unwrap_or_default(), &options.prompt) {
                check_command(&profile.name, command, !is_command || options.mode == Mode::Fix)?;
            }
        }
        Ok(())
    }
}
