//! The limits that a user may set on a turn, all off by default, and the one that keeps memory bounded.

use std::time::Duration;

use tercet_protocol::{AgentOptions, Failure, FailureCode};
use tokio::time::Instant;

use super::tally::Tally;
use super::{Halt, Turn};

/// Far beyond what a model can write in one turn.
const MAX_TURN_TEXT_BYTES: usize = 64 << 20;
const RAISE: &str = "Resume to carry on, or raise the limit in the agent's options.";

/// When a time limit falls due, and what it ends the turn with.
pub(super) struct Deadline {
    pub at: Instant,
    message: String,
}

impl Deadline {
    fn after(start: Instant, seconds: Option<u64>, describe: impl Fn(u64) -> String) -> Option<Self> {
        let seconds = seconds.filter(|seconds| *seconds > 0)?;
        Some(Self { at: start.checked_add(Duration::from_secs(seconds))?, message: describe(seconds) })
    }

    pub fn total(turn: &Turn<'_>, options: &AgentOptions) -> Option<Self> {
        Self::after(turn.run.started, options.timeout_secs, |seconds| {
            format!("The run reached its limit of {seconds} s.")
        })
    }

    pub fn idle(last_heard: Instant, options: &AgentOptions) -> Option<Self> {
        Self::after(last_heard, options.idle_timeout_secs, |seconds| format!("The agent was silent for {seconds} s."))
    }

    /// Never, if there is no deadline.
    pub async fn reached(deadline: Option<Self>) -> Halt {
        let Some(deadline) = deadline else { return std::future::pending().await };
        tokio::time::sleep_until(deadline.at).await;
        Halt::TimedOut(Failure::new(FailureCode::Limit, deadline.message, RAISE))
    }
}

/// Gives up on `work` when the turn is stopped or out of time.
pub(super) async fn within_time<T>(
    turn: &Turn<'_>,
    options: &AgentOptions,
    work: impl Future<Output = T>,
) -> Result<T, Halt> {
    tokio::select! {
        biased;
        () = turn.stop.cancelled() => Err(Halt::Cancelled),
        halt = Deadline::reached(Deadline::total(turn, options)) => Err(halt),
        value = work => Ok(value),
    }
}

pub(super) fn exceeded(tally: &Tally, options: &AgentOptions) -> Option<Halt> {
    let (message, hint) = if tally.streamed_bytes > MAX_TURN_TEXT_BYTES {
        ("The agent wrote over 64 MB of text in one turn.".to_owned(), "Ask for less, or have it write to a file.")
    } else {
        let limit = options.max_tool_failures.filter(|limit| *limit > 0 && tally.failures_in_a_row >= *limit)?;
        (format!("{} failed in a row.", crate::text::count(limit as usize, "tool call")), RAISE)
    };
    Some(Failure::new(FailureCode::Limit, message, hint).into())
}
