//! Each shell's script, and the candidates that those scripts ask for.

use std::ffi::{OsStr, OsString};

use clap::{Command, CommandFactory, ValueHint};
use clap_complete::engine::{ArgValueCompleter, CompletionCandidate, complete};
use tercet_demo::Demo;
use tercet_engine::{Engine, Environment};
use tercet_protocol::{AgentStatus, Failure};

use crate::Exit;
use crate::args::{Cli, Shell};
use crate::terminal::{self, PLAIN, line};

/// With the `words` of a command line up to the cursor, prints a candidate, a tab and its meaning on each line.
pub fn completions(shell: Shell, words: &[OsString]) -> Exit {
    let Some(current) = words.last() else {
        terminal::print_document(match shell {
            Shell::Bash => include_bytes!("../../completions/tercet.bash"),
            Shell::Zsh => include_bytes!("../../completions/_tercet"),
            Shell::Fish => include_bytes!("../../completions/tercet.fish"),
        });
        return Exit::Done;
    };
    let (wants_flags, index) = (current.as_encoded_bytes().starts_with(b"-"), words.len() - 1);
    let mut command = with_agents(Cli::command(), words.iter().any(|word| word == "--demo"));
    for candidate in complete(&mut command, words.to_vec(), index, None).unwrap_or_default() {
        let value = candidate.get_value().to_string_lossy();
        let meaning = candidate.get_help().map(ToString::to_string).unwrap_or_default();
        if (wants_flags || !value.starts_with('-')) && !value.contains(char::is_control) {
            line(PLAIN, format!("{value}\t{}", meaning.lines().next().unwrap_or_default())).print();
        }
    }
    Exit::Done
}

/// Paths are left to the shell, which knows how to quote them.
fn with_agents(command: Command, demo: bool) -> Command {
    let command =
        command.mut_args(|arg| match arg.get_value_names().and_then(<[_]>::first).map(|name| name.as_str()) {
            Some("AGENT[:MODEL]" | "REVIEWER") => arg.add(ArgValueCompleter::new(move |typed: &OsStr| {
                choices(&known_agents(demo).unwrap_or_default(), &typed.to_string_lossy())
            })),
            _ if arg.get_action().takes_values() => arg.value_hint(ValueHint::Other),
            _ => arg,
        });
    command.mut_subcommands(|command| with_agents(command, demo))
}

/// As they were last seen. No agent is started.
fn known_agents(demo: bool) -> Result<Vec<AgentStatus>, Failure> {
    let engine = Engine::open(Environment::inherited())?;
    if demo { Demo::open(&engine, Environment::inherited())?.engine.agents() } else { engine.agents() }
}

/// Agents, or after a colon that agent's models.
fn choices(agents: &[AgentStatus], typed: &str) -> Vec<CompletionCandidate> {
    let usable = agents.iter().filter(|agent| agent.is_offered());
    let all = usable.flat_map(|agent| match typed.contains(':') {
        true => agent.models.iter().map(|model| (format!("{}:{}", agent.id, model.id), &model.name)).collect(),
        false => vec![(agent.id.clone(), &agent.name)],
    });
    let fitting = all.filter(|(value, _)| value.starts_with(typed));
    fitting.map(|(value, name)| CompletionCandidate::new(value).help(Some(name.into()))).collect()
}
