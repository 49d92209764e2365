//! The words for what goes wrong with every agent. Each driver finds the cause in its own way.

use serde_json::Value;
use tercet_protocol::{Failure, FailureCode};

use crate::Profile;

/// `text` is what the agent said. It goes in the detail, unless the message holds all of it.
pub(crate) fn named(name: &str, code: FailureCode, text: &str) -> Failure {
    let (message, hint) = match code {
        FailureCode::ContextFull => (
            format!("The conversation no longer fits in {name}'s context."),
            "Start a new thread, or send a shorter message.",
        ),
        FailureCode::RateLimited => {
            (format!("{name} hit a rate or usage limit."), "Wait until it resets, or use another agent.")
        }
        FailureCode::KeyRefused => {
            (format!("{name}'s key or sign-in was refused."), "Check its key, or sign in again in a terminal.")
        }
        FailureCode::Unreachable => {
            (format!("{name} cannot reach its model service."), "Check the network and any proxy, then try again.")
        }
        FailureCode::Overloaded => (
            format!("{name}'s model service is overloaded or failing."),
            "Try again in a moment, or use another agent.",
        ),
        FailureCode::SessionLost => (format!("{name} does not have this session."), "Start a new one."),
        _ => {
            let words = service_message(text);
            let summary: String = words.lines().next().unwrap_or("no reason given").chars().take(300).collect();
            let message = format!("{name} failed: {}.", summary.trim_end_matches('.'));
            (message, "Check its model and options, then try again.")
        }
    };
    let failure = Failure::new(code, message, hint);
    if failure.message.contains(text) { failure } else { failure.with_detail(text) }
}

pub(crate) fn signed_out(profile: &Profile) -> Failure {
    let hint = format!("Sign in from a terminal, then try again: {}", profile.sign_in_hint);
    Failure::new(FailureCode::SignedOut, format!("{} is not signed in.", profile.name), hint)
}

/// The message in a model API's error, for agents that pass on its whole body. Any other text stays as it is.
fn service_message(text: &str) -> String {
    let body = serde_json::from_str::<Value>(text).unwrap_or_default();
    body["error"]["message"].as_str().unwrap_or(text).trim().to_owned()
}
