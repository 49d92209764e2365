//! Accepts two orders of arguments that clap refuses.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use super::Cli;

/// Only what would be an error is rearranged, and the error that is shown is about the line as it was typed.
pub fn parse(typed: Vec<OsString>) -> Result<Cli, clap::Error> {
    Cli::try_parse_from(&typed).or_else(|error| {
        if !error.use_stderr() {
            return Err(error);
        }
        command_at(&typed).and_then(|at| Cli::try_parse_from(rearranged(&typed, at)).ok()).ok_or(error)
    })
}

/// The first word that is neither a flag nor the value of one that every run takes.
fn command_at(typed: &[OsString]) -> Option<usize> {
    let cli = Cli::command();
    let flags = cli.get_arguments().chain(cli.find_subcommand("ask")?.get_arguments());
    let with_value: Vec<String> = flags
        .filter(|flag| flag.get_action().takes_values())
        .flat_map(|flag| {
            [flag.get_short().map(|name| format!("-{name}")), flag.get_long().map(|name| format!("--{name}"))]
        })
        .flatten()
        .collect();
    let mut at = 1;
    while let Some(flag) = typed.get(at)?.to_str().filter(|word| word.starts_with('-')) {
        at += 1 + usize::from(with_value.iter().any(|name| name == flag));
    }
    cli.find_subcommand(&typed[at]).map(|_| at)
}

/// Puts the command ahead of its flags, and a message that starts like a list or a rule after `--`.
fn rearranged(typed: &[OsString], command: usize) -> Vec<OsString> {
    let mut args = typed.to_vec();
    args[1..=command].rotate_right(1);
    let is_text = |arg: &OsString| arg.to_str().is_some_and(|arg| arg.starts_with("- ") || arg.starts_with("---"));
    if let Some(at) = args.iter().position(is_text).filter(|_| !args.contains(&"--".into())) {
        let message = args.remove(at);
        args.extend(["--".into(), message]);
    }
    args
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::args::Command;

    #[test]
    fn flags_may_lead_and_a_message_may_be_a_list_but_a_mistyped_flag_is_no_message() {
        let parse = |args: &[&str]| parse(["tercet"].iter().chain(args).map(OsString::from).collect());
        let cli = parse(&["--system", "fix", "-a", "codex", "ask", "- one\n- two", "--json"]).unwrap();
        let Command::Ask { args, .. } = cli.command else { panic!("not an ask") };
        assert_eq!((args.prompt.as_str(), args.run.agents.len(), cli.common.json), ("- one\n- two", 1, true));
        assert!(parse(&["ask", "--resum"]).is_err());
        assert!(parse(&["--json", "undo", "fix"]).is_err(), "no other command is guessed");
    }
}
