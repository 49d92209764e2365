//! What a turn has spent, and what is left of the plan.

use tercet_protocol::{Quota, Tokens, Usage};

use super::wire::{ApiUsage, RateLimit, ResultLine};

/// Counts the main agent's requests as they stream, until a result replaces them with the full account.
#[derive(Default)]
pub struct Meter {
    settled: Usage,
    earlier_requests: Tokens,
    request: Option<Tokens>,
}

impl Meter {
    pub fn start_request(&mut self, usage: Option<ApiUsage>) {
        self.earlier_requests += self.request.take().unwrap_or_default();
        self.update_request(usage);
    }

    pub fn update_request(&mut self, usage: Option<ApiUsage>) {
        if let Some(usage) = usage {
            let tokens = usage.over(self.request.unwrap_or_default());
            self.request = Some(tokens);
            self.settled.context_used = Some(tokens.total());
        }
    }

    pub fn settle(&mut self, result: &ResultLine, main_model: &str) {
        let models = &result.model_usage_since_last_result;
        if models.is_empty() {
            return;
        }
        (self.earlier_requests, self.request) = (Tokens::default(), None);
        for model in models.values() {
            let tokens = Tokens {
                input: model.input_tokens,
                cache_read: model.cache_read_input_tokens,
                cache_write: model.cache_creation_input_tokens,
                output: model.output_tokens,
            };
            self.settled += Usage { tokens: Some(tokens), cost_usd: model.cost_usd, ..Usage::default() };
        }
        let main = models.get(main_model).or_else(|| models.values().next());
        self.settled.context_size = main.and_then(|model| model.context_window);
    }

    pub fn usage(&self) -> Usage {
        let mut usage = self.settled;
        let streamed = self.request.map(|mut tokens| {
            tokens += self.earlier_requests;
            tokens
        });
        usage += Usage { tokens: streamed, ..Usage::default() };
        usage
    }
}

/// The fullest of the plan's windows.
pub fn quota(limit: &RateLimit) -> Option<Quota> {
    let windows = limit.unified_windows.values().flatten().chain([limit]);
    let quotas = windows.filter_map(|window| {
        let used = if window.status == "rejected" { 1.0 } else { window.utilization?.clamp(0.0, 1.0) };
        Some(Quota { used_percent: used * 100.0, resets_at: window.resets_at.map(|at| at.saturating_mul(1000)) })
    });
    quotas.max_by(|a, b| a.used_percent.total_cmp(&b.used_percent))
}
