//! Claude Code's errors, named.

use tercet_protocol::{Failure, FailureCode, Timestamp};

use super::wire::{ResultLine, Retry};
use crate::failures::{named, signed_out};

const NAME: &str = "Claude Code";

/// `resets_at` is when the plan's limit lifts, if a request was refused for it.
pub fn of_result(result: &ResultLine, resets_at: Option<Timestamp>) -> Failure {
    let text = result.result.clone().unwrap_or_else(|| result.errors.join("\n"));
    let limit = |what: &str| {
        let message = format!("Claude Code reached the limit on {what}.");
        Failure::new(FailureCode::Limit, message, "Raise the limit, or send another message to go on.")
    };
    let cause = (result.terminal_reason.as_deref(), result.api_error.as_deref(), result.api_error_status);
    match cause {
        _ if result.subtype == "error_max_turns" => limit("turns").with_detail(text),
        _ if result.subtype == "error_max_budget_usd" => limit("spend").with_detail(text),
        (Some("prompt_too_long" | "blocking_limit"), ..) => named(NAME, FailureCode::ContextFull, &text),
        (_, Some("no_credential"), _) => signed_out(super::agent().profile()).with_detail(text),
        (.., Some(401 | 403)) => key_refused().with_detail(text),
        (.., Some(429)) => Failure { resets_at, ..named(NAME, FailureCode::RateLimited, &text) },
        (.., Some(500..)) => named(NAME, FailureCode::Overloaded, &text),
        (_, Some(error), None) if error.starts_with("connection") => Failure {
            hint: "Check the network, any proxy and ANTHROPIC_BASE_URL, then try again.".into(),
            ..named(NAME, FailureCode::Unreachable, &text)
        },
        _ => reported(&text),
    }
}

/// A result in place of a greeting means that the process gives up.
pub fn of_start(result: &ResultLine, resuming: bool) -> Failure {
    let errors = result.errors.join("\n");
    named(NAME, if resuming { FailureCode::SessionLost } else { FailureCode::Agent }, &errors)
}

pub fn of_stderr(stderr: &str) -> Option<Failure> {
    if stderr.contains("No conversation found") {
        return Some(named(NAME, FailureCode::SessionLost, stderr));
    }
    let refusal = stderr.lines().find(|line| line.starts_with("error: unknown option"))?;
    let message = "This version of Claude Code lacks a flag that it was given.";
    Some(Failure::new(FailureCode::TooOld, message, "Run `claude update`.").with_detail(refusal))
}

pub fn key_refused() -> Failure {
    let hint = "Check ANTHROPIC_API_KEY, or run `claude auth login` in a terminal.";
    Failure { hint: hint.into(), ..named(NAME, FailureCode::KeyRefused, "") }
}

pub fn reported(text: &str) -> Failure {
    named(NAME, FailureCode::Agent, text)
}

pub fn retry_notice(retry: &Retry) -> String {
    let cause = match retry.error_status {
        None => "The connection to the model failed".into(),
        Some(401) => "The key was refused".into(),
        Some(429) => "The model's rate limit was hit".into(),
        Some(529) => "The model is overloaded".into(),
        Some(status) => format!("The model service answered {status}"),
    };
    let seconds = (retry.retry_delay_ms / 1000.0).ceil();
    format!("{cause}. Retry {} of {} in {seconds} s.", retry.attempt, retry.max_retries)
}
