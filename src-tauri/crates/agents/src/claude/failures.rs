//! Claude Code's errors, named.

use tercet_protocol::{Failure, FailureCode, Timestamp};

use super::wire::{ResultLine, Retry};
use crate::session::signed_out;

/// `resets_at` is when the plan's limit lifts, if a request was refused for it.
pub fn of_result(result: &ResultLine, resets_at: Option<Timestamp>) -> Failure {
    let text = result.result.clone().unwrap_or_else(|| result.errors.join("\n"));
    let limit = |what: &str| {
        let message = format!("Claude Code reached the limit on {what}.");
        Failure::new(FailureCode::Limit, message, "Raise the limit, or send another message to go on.")
    };
    let cause = (result.terminal_reason.as_deref(), result.api_error.as_deref(), result.api_error_status);
    let failure = match cause {
        _ if result.subtype == "error_max_turns" => limit("turns"),
        _ if result.subtype == "error_max_budget_usd" => limit("spend"),
        (Some("prompt_too_long" | "blocking_limit"), ..) => Failure::new(
            FailureCode::ContextFull,
            "The conversation no longer fits in the model's context.",
            "Start a new thread, or send a shorter message.",
        ),
        (_, Some("no_credential"), _) => signed_out(super::agent().profile()),
        (.., Some(401 | 403)) => key_refused(),
        (.., Some(429)) => Failure {
            resets_at,
            ..Failure::new(
                FailureCode::RateLimited,
                "Claude Code hit a rate or usage limit.",
                "Wait until it resets, or use another agent.",
            )
        },
        (.., Some(500..)) => Failure::new(
            FailureCode::Overloaded,
            "Claude Code's model service is overloaded or failing.",
            "Try again in a moment, or use another agent.",
        ),
        (_, Some(error), None) if error.starts_with("connection") => Failure::new(
            FailureCode::Unreachable,
            "Claude Code cannot reach its model service.",
            "Check the network, any proxy and ANTHROPIC_BASE_URL, then try again.",
        ),
        _ => return reported(&text),
    };
    failure.with_detail(text)
}

/// A result in place of a greeting means that the process gives up.
pub fn of_start(result: &ResultLine, resuming: bool) -> Failure {
    let errors = result.errors.join("\n");
    if resuming { session_lost(&errors) } else { reported(&errors) }
}

pub fn of_stderr(stderr: &str) -> Option<Failure> {
    if stderr.contains("No conversation found") {
        return Some(session_lost(stderr));
    }
    let refusal = stderr.lines().find(|line| line.starts_with("error: unknown option"))?;
    let message = "This version of Claude Code lacks a flag that it was given.";
    Some(Failure::new(FailureCode::TooOld, message, "Run `claude update`.").with_detail(refusal))
}

pub fn key_refused() -> Failure {
    Failure::new(
        FailureCode::KeyRefused,
        "Claude Code's key or sign-in was refused.",
        "Check ANTHROPIC_API_KEY, or run `claude auth login` in a terminal.",
    )
}

pub fn reported(text: &str) -> Failure {
    let summary: String = text.lines().next().unwrap_or("no reason given").chars().take(300).collect();
    let message = format!("Claude Code failed: {}.", summary.trim_end_matches('.'));
    let failure = Failure::new(FailureCode::Agent, message, "Check its model and options, then try again.");
    if summary == text { failure } else { failure.with_detail(text) }
}

fn session_lost(detail: &str) -> Failure {
    Failure::new(FailureCode::SessionLost, "Claude Code does not have this session.", "Start a new one.")
        .with_detail(detail)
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
