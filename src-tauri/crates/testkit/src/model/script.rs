use std::path::Path;

use super::step::Kind;
use super::tools::{self, Call};
use super::{Request, Step};
use crate::Cli;

/// What the model says when no script applies.
pub const DEFAULT_REPLY: &str = "Hello from the scripted model.";
/// What the model says after a script that ends with a tool step.
pub const CLOSING_REPLY: &str = "Done.";
const NEW_MESSAGE: &str = "The user's new message follows.";

/// The requests that a script answers, for prompts that a test does not write itself.
#[derive(Clone, Default)]
pub struct When {
    cli: Option<Cli>,
    texts: Vec<String>,
}

impl When {
    /// Every request from this CLI.
    pub fn cli(cli: Cli) -> Self {
        Self { cli: Some(cli), texts: Vec::new() }
    }

    /// Every request whose newest user message holds `text`.
    pub fn text(text: impl Into<String>) -> Self {
        Self::default().and(text)
    }

    /// The newest user message must hold `text` too.
    pub fn and(mut self, text: impl Into<String>) -> Self {
        self.texts.push(text.into());
        self
    }

    fn holds(&self, request: &Request) -> bool {
        self.cli.is_none_or(|cli| cli == request.cli) && self.texts.iter().all(|text| request.prompt().contains(text))
    }
}

#[derive(Default)]
pub(super) struct Scripts {
    pub marked: Vec<(String, Vec<Step>)>,
    pub rules: Vec<(When, Vec<Step>)>,
}

/// The steps of one response, and the tool calls that end it.
pub(super) struct Reply {
    pub steps: Vec<Kind>,
    pub calls: Vec<Call>,
}

impl Reply {
    pub fn text(text: &str) -> Self {
        Self { steps: vec![Step::text(text).kind], calls: Vec::new() }
    }
}

impl Scripts {
    /// The place in a script is the number of tool calls since the prompt, so retries and resumes need no state.
    pub fn reply(&self, request: &Request, project: &Path) -> Reply {
        let Some(script) = self.choose(request) else { return Reply::text(DEFAULT_REPLY) };
        let mut made = request.calls_made();
        for steps in script.split_inclusive(|step| matches!(step.kind, Kind::Tools(_))) {
            let calls: Vec<Call> = match steps.last().map(|step| &step.kind) {
                Some(Kind::Tools(wanted)) => {
                    wanted.iter().flat_map(|tool| tools::calls(tool, request, project)).collect()
                }
                _ => Vec::new(),
            };
            if made == 0 {
                let steps = steps.iter().filter(|step| step.take_attempt()).map(|step| step.kind.clone()).collect();
                return Reply { steps, calls };
            }
            made = made.saturating_sub(calls.len());
        }
        Reply::text(CLOSING_REPLY)
    }

    /// The newest rule that holds, or else the last marker in the prompt.
    fn choose(&self, request: &Request) -> Option<&[Step]> {
        if let Some((_, steps)) = self.rules.iter().rfind(|(when, _)| when.holds(request)) {
            return Some(steps);
        }
        // A marker in a hand-off's transcript belongs to an earlier message, and whether one comes can be a matter of timing.
        let message = request.prompt().rsplit(NEW_MESSAGE).next()?;
        let found = self.marked.iter().filter_map(|(marker, steps)| Some((message.rfind(marker)?, steps)));
        found.max_by_key(|(position, _)| *position).map(|(_, steps)| steps.as_slice())
    }
}
