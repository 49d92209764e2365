//! Names the cause of Codex's errors.

use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use serde_json::Value;
use tercet_protocol::{Failure, FailureCode, Quota, Timestamp};

use super::wire::TurnError;
use crate::Environment;
use crate::failures::named;

const NAME: &str = "Codex";

/// What is known around an error.
pub struct Circumstances<'a> {
    pub uses_subscription: bool,
    pub quota: Option<&'a Quota>,
    pub environment: &'a Environment,
}

pub fn of_turn(error: &TurnError, around: &Circumstances) -> Failure {
    let (name, status) = match &error.codex_error_info {
        Value::Object(info) => {
            info.iter().next().map_or(("", None), |(name, fields)| (name.as_str(), fields["httpStatusCode"].as_u64()))
        }
        info => (info.as_str().unwrap_or_default(), None),
    };
    let detail = format!("{}\n{}", error.message, error.additional_details.as_deref().unwrap_or_default());
    let usual = |code| named(NAME, code, "");
    let failure = match (name, status) {
        ("unauthorized", _) | (_, Some(401)) if around.uses_subscription => Failure::new(
            FailureCode::SignedOut,
            "Codex's sign-in is no longer valid.",
            "Run `codex login` in a terminal.",
        ),
        ("unauthorized", _) | (_, Some(401)) => Failure {
            hint: "Check the key, or run `codex login` in a terminal.".into(),
            ..usual(FailureCode::KeyRefused)
        },
        ("usageLimitExceeded" | "rateLimitExceeded", _) | (_, Some(429)) => {
            let full = around.quota.filter(|quota| quota.used_percent >= 100.0).and_then(|quota| quota.resets_at);
            let resets_at = full.or_else(|| reset_time(&error.message, around.environment));
            Failure { resets_at, ..usual(FailureCode::RateLimited) }
        }
        _ if name.ends_with("SpendLimitExceeded") => Failure::new(
            FailureCode::RateLimited,
            "Codex's account has reached its spending limit.",
            "Raise the limit with the provider, or choose another agent.",
        ),
        ("serverOverloaded" | "internalServerError" | "flexUnavailable", _) | (_, Some(500..)) => {
            usual(FailureCode::Overloaded)
        }
        ("contextWindowExceeded", _) => usual(FailureCode::ContextFull),
        ("modelNotFound", _) => {
            Failure::new(FailureCode::Agent, "Codex's provider does not have that model.", "Choose another model.")
        }
        ("httpConnectionFailed" | "responseStreamConnectionFailed" | "responseStreamDisconnected", None) => {
            usual(FailureCode::Unreachable)
        }
        _ if error.message.starts_with("stream disconnected") => usual(FailureCode::Unreachable),
        _ => return refused(&error.message),
    };
    failure.with_detail(detail.trim())
}

/// A request that Codex answered with an error.
pub fn refused(message: &str) -> Failure {
    let lost = ["no rollout found", "invalid session id", "already has an active writer", "is archived"];
    if lost.iter().any(|sign| message.contains(sign)) {
        let hint = "Send the message again to start a new session.";
        return Failure::new(FailureCode::SessionLost, "Codex cannot continue this session.", hint)
            .with_detail(message);
    }
    let hint = "Check Codex's configuration and options, then send the message again.";
    Failure { hint: hint.into(), ..named(NAME, FailureCode::Agent, message) }
}

pub fn not_understood(error: &serde_json::Error) -> Failure {
    let message = "Codex gave a reply that Tercet does not understand.";
    Failure::new(FailureCode::Agent, message, "Update Codex and Tercet.").with_detail(error.to_string())
}

/// Reads "try again at Jan 15th, 2027 8:00 AM." in Codex's time zone. Today's date is left out.
fn reset_time(message: &str, environment: &Environment) -> Option<Timestamp> {
    let when = message.rsplit_once("again at ")?.1.trim_end_matches('.');
    let when = ["st,", "nd,", "rd,", "th,"].iter().fold(when.to_owned(), |when, ending| when.replace(ending, ","));
    let named = environment.get("TZ").and_then(|name| TimeZone::get(name.to_str()?).ok());
    let zone = named.unwrap_or_else(TimeZone::system);
    let today = zone.to_datetime(jiff::Timestamp::now()).date();
    let time = DateTime::strptime("%b %d, %Y %I:%M %p", &when)
        .or_else(|_| Time::strptime("%I:%M %p", &when).map(|time| today.to_datetime(time)));
    zone.to_timestamp(time.ok()?).ok()?.as_millisecond().try_into().ok()
}
