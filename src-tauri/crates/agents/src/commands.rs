//! Which of an agent's own slash commands may run.
//!
//! A built-in command runs inside the agent, where no approval sees it. Some switch approvals off, write the agent's
//! configuration or swap the session, and each release adds more. So one runs only if it is named here.

use tercet_protocol::{AgentCommand, CommandUse, Failure};

struct Known {
    agent: &'static str,
    /// These report on the session, or compact it.
    harmless: &'static [&'static str],
    /// These are prompts that set the model to work.
    writing: &'static [&'static str],
}

const KNOWN: [Known; 4] = [
    Known {
        agent: "claude",
        harmless: &["compact", "context", "recap", "usage"],
        writing: &["init", "security-review", "simplify", "verify"],
    },
    Known { agent: "copilot", harmless: &["compact", "context", "env", "list-dirs", "usage"], writing: &[] },
    Known {
        agent: "gemini",
        harmless: &["about", "extensions list", "memory list", "memory refresh", "memory show"],
        writing: &[],
    },
    Known { agent: "opencode", harmless: &[], writing: &["init"] },
];

/// Whether the agent is sure to list its commands when it starts.
pub(crate) fn are_listed_by(agent: &str) -> bool {
    KNOWN.iter().any(|known| known.agent == agent)
}

/// `is_users_own` means that the agent says it read the command from the user's files or a trusted project's.
pub(crate) fn rate(agent: &str, name: String, description: String, is_users_own: bool) -> AgentCommand {
    let allowed = match KNOWN.iter().find(|known| known.agent == agent) {
        _ if is_users_own => CommandUse::InFix,
        Some(known) if known.harmless.contains(&&*name) => CommandUse::Always,
        Some(known) if known.writing.contains(&&*name) => CommandUse::InFix,
        _ => CommandUse::Never,
    };
    AgentCommand { name, description, allowed }
}

/// The command that `text` begins with. Of several, the one with the longest name, and then the strictest.
pub fn command_in<'a>(commands: &'a [AgentCommand], text: &str) -> Option<&'a AgentCommand> {
    let text = text.trim_start().strip_prefix('/')?;
    let is_named = |command: &&AgentCommand| {
        text.strip_prefix(&command.name).is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
    };
    commands.iter().filter(is_named).max_by_key(|command| (command.name.len(), command.allowed as u8))
}

/// Refuses a command that may not run with these rights. `agent` is its name for the user.
pub fn check_command(agent: &str, command: &AgentCommand, may_write: bool) -> Result<(), Failure> {
    let name = &command.name;
    match command.allowed {
        CommandUse::Never => Err(Failure::bad_input(
            format!(
                "Tercet does not run {agent}'s /{name}: it is not known to leave the agent's rights, configuration and session alone."
            ),
            "Use Tercet's own settings or a new thread. To send this as text, put a word before it.",
        )),
        CommandUse::InFix if !may_write => {
            Err(Failure::bad_input(format!("{agent}'s /{name} may change files."), "Run it in Fix."))
        }
        CommandUse::Always | CommandUse::InFix => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_known_name_is_allowed() {
        let listed = ["memory", "memory show", "brand-new"].map(|name| rate("gemini", name.into(), "".into(), false));
        let allowed = |text| command_in(&listed, text).map(|command| command.allowed);
        assert_eq!(allowed(" /memory show\nall"), Some(CommandUse::Always));
        assert_eq!(allowed("/memory showy"), Some(CommandUse::Never));
        assert_eq!(allowed("/brand-new"), Some(CommandUse::Never));
        assert_eq!(allowed("/memory.rs is slow"), None);
    }
}
