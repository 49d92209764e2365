//! Names an agent's errors. The protocol has one code, for being signed out; the rest is HTTP statuses and prose.

use tercet_protocol::{Failure, FailureCode, now};

use crate::failures::{named, signed_out};
use crate::{Profile, rpc};

pub const AUTH_REQUIRED: i64 = -32000;

/// In order: a limit's message often speaks of keys, and a full context is a bad request.
const SIGNS: &[(FailureCode, &[&str])] = &[
    (
        FailureCode::ContextFull,
        &[
            "context length",
            "context_length",
            "context window",
            "contextoverflow",
            "prompt is too long",
            "prompt budget",
            "input token count",
            "too large to compact",
        ],
    ),
    (
        FailureCode::RateLimited,
        &["429", "rate limit", "rate_limit", "too many requests", "quota", "usage limit", "resource_exhausted"],
    ),
    (
        FailureCode::KeyRefused,
        &[
            "401",
            "403",
            "unauthorized",
            "unauthenticated",
            "authentication",
            "api key",
            "api_key",
            "api-key",
            "invalid key",
        ],
    ),
    (
        FailureCode::Unreachable,
        &[
            "fetch failed",
            "terminated",
            "econnrefused",
            "econnreset",
            "enotfound",
            "etimedout",
            "eai_again",
            "cannot connect",
            "could not connect",
            "unable to connect",
            "connection re",
            "connection error",
            "network error",
        ],
    ),
    (
        FailureCode::Overloaded,
        &["500", "502", "503", "504", "529", "overloaded", "server error", "service unavailable", "high demand"],
    ),
];

pub fn of_error(agent: &Profile, error: &rpc::Error) -> Failure {
    let text = error_text(error);
    match error.code {
        AUTH_REQUIRED => signed_out(agent).with_detail(text),
        400..600 => of_status(agent, u16::try_from(error.code).ok(), &text),
        _ => of_status(agent, None, &text),
    }
}

pub fn error_text(error: &rpc::Error) -> String {
    let detail = error.data.as_str().or(error.data["details"].as_str()).or(error.data["message"].as_str());
    let message = error.message.strip_prefix("Internal error: ").unwrap_or(&error.message);
    detail.map_or_else(|| message.to_owned(), |detail| format!("{message}: {detail}"))
}

/// `status` is the model service's HTTP status, where the agent tells it.
pub fn of_status(agent: &Profile, status: Option<u16>, text: &str) -> Failure {
    let lower = text.to_lowercase();
    let shows = |sign: &&str| {
        let is_status = sign.bytes().all(|byte| byte.is_ascii_digit());
        if is_status { lower.split([' ', '(', ')', ',', '\n']).any(|word| word == *sign) } else { lower.contains(sign) }
    };
    let said = SIGNS.iter().find(|(_, signs)| signs.iter().any(shows)).map(|(code, _)| *code);
    let code = match (status, said) {
        (Some(401 | 403), _) => FailureCode::KeyRefused,
        (Some(429), _) => FailureCode::RateLimited,
        // Gemini gives 500 to any error that has no status.
        (Some(500..), Some(FailureCode::Unreachable)) => FailureCode::Unreachable,
        (Some(500..), _) => FailureCode::Overloaded,
        (_, said) => said.unwrap_or(FailureCode::Agent),
    };
    let resets_at = wait_millis(&lower).filter(|_| code == FailureCode::RateLimited);
    Failure { resets_at: resets_at.map(|wait| now().saturating_add(wait)), ..named(&agent.name, code, text) }
}

/// Reads "reset after 1h2m3s", "retry in 20.5s" or "try again in 2 minutes".
fn wait_millis(text: &str) -> Option<u64> {
    let leads = ["reset after ", "reset in ", "resets in ", "retry in ", "retry after ", "again in "];
    let mut rest = leads.iter().find_map(|lead| Some(text.split_once(lead)?.1))?;
    let mut millis = 0.0;
    loop {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()));
        let after = after.trim_start();
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let scale = match unit {
            "ms" => 1.0,
            "s" | "second" | "seconds" => 1e3,
            "m" | "minute" | "minutes" => 60e3,
            "h" | "hour" | "hours" => 3600e3,
            _ => break,
        };
        millis += number.parse::<f64>().ok()? * scale;
        rest = after.trim_start();
    }
    (millis > 0.0).then_some(millis as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_in_each_services_words() {
        assert_eq!(wait_millis("your quota will reset after 1h2m3s."), Some(3_723_000));
        assert_eq!(wait_millis("please retry in 20.5s"), Some(20_500));
        assert_eq!(wait_millis("try again in 2 minutes"), Some(120_000));
        assert_eq!(wait_millis("try again in a while"), None);
    }

    #[test]
    fn a_services_json_is_kept_out_of_the_message() {
        let body = r#"{"error":{"code":400,"message":"No such field"}}"#;
        let failure = of_status(&Profile { name: "It".into(), ..Profile::default() }, Some(400), body);
        assert_eq!((failure.message.as_str(), failure.detail.as_deref()), ("It failed: No such field.", Some(body)));
    }

    #[test]
    fn a_status_counts_only_as_a_word_of_its_own() {
        let code = |text| of_status(&Profile::default(), None, text).code;
        assert_eq!(code("Refused by the provider (HTTP 401)."), FailureCode::KeyRefused);
        assert_eq!(code("No such model at http://localhost:4010/v1"), FailureCode::Agent);
    }
}
