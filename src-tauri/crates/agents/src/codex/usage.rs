//! A turn's tokens, from counts that Codex keeps for whole threads, and the plan's quota.

use std::collections::HashMap;

use serde::Deserialize;
use tercet_protocol::{Quota, Tokens, Usage};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UsageNotice {
    pub thread_id: String,
    pub turn_id: String,
    token_usage: ThreadUsage,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadUsage {
    total: Counts,
    /// The latest model request.
    last: Counts,
    model_context_window: Option<u64>,
}

#[derive(Deserialize, Default, Clone, Copy, PartialEq)]
#[serde(rename_all = "camelCase", default)]
struct Counts {
    total_tokens: u64,
    /// With both kinds of cached input.
    input_tokens: u64,
    cached_input_tokens: u64,
    cache_write_input_tokens: u64,
    output_tokens: u64,
}

#[derive(Default)]
pub struct Meter {
    totals: HashMap<String, Counts>,
}

impl Meter {
    /// What the notice adds. Codex repeats its latest counts after a resume and after a failed request.
    pub fn read(&mut self, notice: UsageNotice, is_main_thread: bool) -> Usage {
        let ThreadUsage { total, last, model_context_window } = notice.token_usage;
        let is_new = self.totals.insert(notice.thread_id, total) != Some(total);
        let (cache_read, cache_write) = (last.cached_input_tokens, last.cache_write_input_tokens);
        let input = last.input_tokens.saturating_sub(cache_read).saturating_sub(cache_write);
        Usage {
            tokens: is_new.then_some(Tokens { input, cache_read, cache_write, output: last.output_tokens }),
            cost_usd: None,
            context_used: is_main_thread.then_some(last.total_tokens),
            context_size: model_context_window.filter(|_| is_main_thread),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LimitsNotice {
    rate_limits: Limits,
}

#[derive(Deserialize)]
struct Limits {
    primary: Option<Window>,
    secondary: Option<Window>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Window {
    used_percent: f64,
    /// In seconds.
    resets_at: Option<u64>,
}

impl LimitsNotice {
    /// The fullest window, or the longer of two full ones.
    pub fn quota(self) -> Option<Quota> {
        let windows = self.rate_limits.primary.into_iter().chain(self.rate_limits.secondary);
        let window = windows.max_by(|one, other| one.used_percent.total_cmp(&other.used_percent))?;
        let resets_at = window.resets_at.map(|seconds| seconds.saturating_mul(1000));
        Some(Quota { used_percent: window.used_percent, resets_at })
    }
}
