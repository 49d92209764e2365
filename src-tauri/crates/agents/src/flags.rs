//! The user's extra flags. Only those known to leave Ask, trust, approvals and the protocol alone get through.

use tercet_protocol::{Failure, FailureCode};

pub struct Flag {
    name: &'static str,
    takes_value: bool,
    /// It loads code, or writes a file.
    writing_only: bool,
}

pub const fn switch(name: &'static str) -> Flag {
    Flag { name, takes_value: false, writing_only: false }
}

pub const fn valued(name: &'static str) -> Flag {
    Flag { takes_value: true, ..switch(name) }
}

pub const fn writing(flag: Flag) -> Flag {
    Flag { writing_only: true, ..flag }
}

/// Joins each value to its flag, so that no value can be read as a flag or a prompt.
pub fn checked(agent: &str, known: &[Flag], flags: &str, read_only: bool) -> Result<Vec<String>, Failure> {
    let unclosed = || Failure::bad_input(format!("{agent}'s extra flags have an unclosed quote."), "Close it.");
    let mut words = crate::split_words(flags).ok_or_else(unclosed)?.into_iter();
    let allowed = || known.iter().filter(|flag| !(read_only && flag.writing_only));
    let mut checked = Vec::new();
    while let Some(word) = words.next() {
        let name = word.split('=').next().unwrap_or_default();
        let Some(flag) = allowed().find(|flag| flag.name == name) else {
            let mode = if read_only { "Ask" } else { "approvals or trust" };
            let names: Vec<_> = allowed().map(|flag| flag.name).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(Failure::new(
                FailureCode::Unsupported,
                format!("Tercet does not pass {name} to {agent}: it could loosen {mode}."),
                format!("Remove it from the extra flags. These are allowed: {names}."),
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
