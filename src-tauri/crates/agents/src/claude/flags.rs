//! The user's extra flags. Only those known to leave Ask, trust, approvals and the protocol alone get through.

use tercet_protocol::{Failure, FailureCode};

struct Flag {
    name: &'static str,
    takes_value: bool,
    /// It loads code, or writes a file.
    writing_only: bool,
}

const fn switch(name: &'static str) -> Flag {
    Flag { name, takes_value: false, writing_only: false }
}

const fn valued(name: &'static str) -> Flag {
    Flag { takes_value: true, ..switch(name) }
}

const fn writing(flag: Flag) -> Flag {
    Flag { writing_only: true, ..flag }
}

const ALLOWED: &[Flag] = &[
    switch("--allow-account-switch"),
    valued("--autocompact"),
    valued("--betas"),
    switch("--disable-slash-commands"),
    valued("--disallowed-tools"),
    valued("--disallowedTools"),
    valued("--effort"),
    switch("--exclude-dynamic-system-prompt-sections"),
    valued("--fallback-model"),
    valued("--max-budget-usd"),
    valued("--max-turns"),
    valued("--model"),
    valued("--name"),
    switch("--no-chrome"),
    switch("--strict-mcp-config"),
    valued("--system-prompt"),
    valued("--system-prompt-file"),
    switch("--verbose"),
    writing(valued("--agent")),
    writing(valued("--agents")),
    writing(switch("--chrome")),
    writing(valued("--debug-file")),
    writing(switch("--ide")),
    writing(valued("--plugin-dir")),
];

/// Joins each value to its flag, so that no value can be read as a flag or a prompt.
pub fn checked(flags: &str, read_only: bool) -> Result<Vec<String>, Failure> {
    let unclosed = || Failure::bad_input("Claude Code's extra flags have an unclosed quote.", "Close it.");
    let mut words = shlex::split(flags).ok_or_else(unclosed)?.into_iter();
    let allowed = || ALLOWED.iter().filter(|flag| !(read_only && flag.writing_only));
    let mut checked = Vec::new();
    while let Some(word) = words.next() {
        let name = word.split('=').next().unwrap_or_default();
        let Some(flag) = allowed().find(|flag| flag.name == name) else {
            let mode = if read_only { "Ask" } else { "approvals or trust" };
            let names: Vec<_> = allowed().map(|flag| flag.name).collect();
            return Err(Failure::new(
                FailureCode::Unsupported,
                format!("Tercet does not pass {name} to Claude Code: it could loosen {mode}."),
                format!("Remove it from the extra flags. These are allowed: {}.", names.join(", ")),
            ));
        };
        if flag.takes_value && word == name {
            let missing = || Failure::bad_input(format!("The extra flag {name} has no value."), "Add one after it.");
            checked.push(format!("{name}={}", words.next().ok_or_else(missing)?));
        } else {
            checked.push(word);
        }
    }
    Ok(checked)
}
