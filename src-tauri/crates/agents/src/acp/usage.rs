//! Turns each agent's way of counting into the usage of one turn.

use tercet_protocol::{Tokens, Usage};

use super::quirks::Counting;
use super::wire::{ContextFill, TokenCounts};

pub struct Meter {
    counting: Counting,
    pub turn: Usage,
    process_tokens: Tokens,
    /// Unknown in a resumed session, until the agent has named a total.
    session_cost: Option<f64>,
}

impl Meter {
    pub fn new(counting: Counting, resumed: bool) -> Self {
        let session_cost = (!resumed).then_some(0.0);
        Self { counting, turn: Usage::default(), process_tokens: Tokens::default(), session_cost }
    }

    pub fn fill(&mut self, fill: ContextFill) {
        self.turn.context_used = Some(fill.used);
        self.turn.context_size = Some(fill.size);
        // Where requests are counted one by one, their costs are too.
        let total = fill.cost.filter(|cost| cost.currency == "USD" && self.counting != Counting::LastRequest);
        if let Some(total) = total
            && let Some(before) = self.session_cost.replace(total.amount)
        {
            self.spend(None, total.amount - before);
        }
    }

    /// Agents say that a model costs nothing when they do not know its price.
    pub fn spend(&mut self, tokens: Option<Tokens>, cost: f64) {
        self.turn += Usage { tokens, cost_usd: (cost > 0.0).then_some(cost), ..Usage::default() };
    }

    pub fn finish(&mut self, counts: &TokenCounts) {
        let mut tokens = disjoint(counts, self.counting);
        match self.counting {
            Counting::LastRequest => return,
            Counting::Turn | Counting::TurnWithoutThoughts => {}
            Counting::Process => {
                let before = std::mem::replace(&mut self.process_tokens, tokens);
                tokens = Tokens {
                    input: tokens.input.saturating_sub(before.input),
                    cache_read: tokens.cache_read.saturating_sub(before.cache_read),
                    cache_write: tokens.cache_write.saturating_sub(before.cache_write),
                    output: tokens.output.saturating_sub(before.output),
                };
            }
        }
        self.turn.tokens = Some(tokens).filter(|tokens| tokens.total() > 0);
    }
}

/// Agents differ on whether the cache is part of the input, and thoughts part of the output. The total tells.
fn disjoint(counts: &TokenCounts, counting: Counting) -> Tokens {
    let cache_read = counts.cached_read_tokens.unwrap_or(0);
    let cache_write = counts.cached_write_tokens.unwrap_or(0);
    let cached = cache_read.saturating_add(cache_write);
    let thoughts = counts.thought_tokens.unwrap_or(0);
    let named = counts.input_tokens.saturating_add(counts.output_tokens);
    let beside = counts.total_tokens.unwrap_or(0).saturating_sub(named);

    let cache_beside = beside == cached || beside == cached.saturating_add(thoughts);
    let beside_cache = if cache_beside { beside - cached } else { beside };
    let thoughts_beside = counting == Counting::TurnWithoutThoughts || beside_cache == thoughts;
    Tokens {
        input: counts.input_tokens.saturating_sub(if cache_beside { 0 } else { cached }),
        cache_read,
        cache_write,
        output: counts.output_tokens.saturating_add(if thoughts_beside { thoughts } else { 0 }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_count_the_same_request_gives_the_same_tokens() {
        let ways = [
            (100, 25, 125, Counting::Turn),
            (90, 20, 125, Counting::Turn),
            (90, 25, 125, Counting::Turn),
            (100, 20, 125, Counting::Turn),
            (100, 20, 120, Counting::TurnWithoutThoughts),
        ];
        for (input_tokens, output_tokens, total, counting) in ways {
            let counts = TokenCounts {
                input_tokens,
                output_tokens,
                total_tokens: Some(total),
                thought_tokens: Some(5),
                cached_read_tokens: Some(10),
                cached_write_tokens: None,
            };
            assert_eq!(disjoint(&counts, counting), Tokens { input: 90, cache_read: 10, cache_write: 0, output: 25 });
        }
    }
}
