//! Ends each command's help with the lines of `examples.txt` that use it.

use clap::Command;

pub fn add(command: Command) -> Command {
    add_below("tercet", command)
}

fn add_below(parent: &str, command: Command) -> Command {
    let name = format!("{parent} {}", command.get_name());
    let uses_it =
        |line: &&str| line.split_once(&name).is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with(' '));
    let lines = include_str!("examples.txt").lines().filter(uses_it);
    let help = lines.fold(String::from("Examples:"), |help, line| help + "\n  " + line);
    command.after_help(help).mut_subcommands(|command| add_below(&name, command))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::args::{Cli, parse};

    fn check(command: &Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<&str> = help.lines().filter(|line| line.contains("tercet ")).collect();
        assert!(!examples.is_empty(), "{} has no example", command.get_name());
        for example in examples {
            let words = shlex::split(example).unwrap();
            let parts = words.split(|word| ["&&", "--", "<", ">"].contains(&word.as_str()));
            let calls: Vec<_> = parts.filter(|part| part[0] == "tercet").collect();
            assert!(!calls.is_empty(), "{example}");
            for call in calls {
                parse(call.iter().map(Into::into).collect()).unwrap_or_else(|error| panic!("{example}\n{error}"));
            }
        }
        command.get_subcommands().for_each(check);
    }

    #[test]
    fn every_command_has_examples_and_they_parse() {
        check(&Cli::command());
    }
}
