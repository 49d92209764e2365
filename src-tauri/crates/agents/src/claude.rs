//! Claude Code, over stream-json and its control protocol.

mod approvals;
mod archive;
mod calls;
mod control;
mod driver;
mod failures;
mod flags;
mod greeting;
mod launch;
mod stream;
#[cfg(test)]
mod tests;
mod tools;
mod turn;
mod usage;
mod wire;

use std::path::Path;
use std::sync::Arc;

use tercet_protocol::{Failure, OptionName};

use crate::adapter::{Adapter, Launch, Purpose};
use crate::{Agent, Archive, Profile, SessionConfig};

struct Claude(Profile);

pub(crate) fn agent() -> Agent {
    use OptionName::*;
    Agent(Arc::new(Claude(Profile {
        id: "claude".into(),
        name: "Claude Code".into(),
        short_name: "Claude".into(),
        commands: vec!["claude".into()],
        install_hint: "npm install -g @anthropic-ai/claude-code".into(),
        sign_in_hint: "claude auth login".into(),
        // The oldest that has been run. Approvals and the end of a turn rest on recent parts of the protocol.
        min_version: Some("2.1.358".into()),
        key_variables: vec!["ANTHROPIC_API_KEY".into()],
        project_config: vec![".claude".into(), ".mcp.json".into()],
        config_above: &[".mcp.json"],
        options: vec![
            Model,
            Effort,
            ThinkingBudget,
            McpServers,
            AllowedTools,
            DeniedTools,
            ExtraDirs,
            MaxTurns,
            MaxBudgetUsd,
        ],
        holds_itself: true,
        hears_denial_reason: true,
        resume_arguments: &["--resume"],
        ..Profile::default()
    })))
}

impl Adapter for Claude {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn launch(&self, config: &SessionConfig, purpose: Purpose, scratch: &Path) -> Result<Launch, Failure> {
        launch::launch(config, purpose, scratch)
    }

    fn archive(&self) -> Option<&'static dyn Archive> {
        Some(&archive::Transcripts)
    }
}
