//! Codex, driven through `codex app-server`.

mod archive;
mod calls;
mod driver;
mod failures;
mod flags;
mod handshake;
mod launch;
mod notices;
mod prose;
mod requests;
mod rollout;
mod rules;
mod settings;
mod shell;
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

const KEY_VARIABLES: [&str; 2] = ["CODEX_API_KEY", "OPENAI_API_KEY"];

struct Codex(Profile);

pub(crate) fn agent() -> Agent {
    Agent(Arc::new(Codex(Profile {
        id: "codex".into(),
        name: "Codex".into(),
        short_name: "Codex".into(),
        commands: vec!["codex".into()],
        install_hint: "npm install -g @openai/codex".into(),
        sign_in_hint: "codex login".into(),
        min_version: Some("0.177.0".into()),
        key_variables: KEY_VARIABLES.map(String::from).into(),
        project_config: vec![".codex".into()],
        options: vec![
            OptionName::Model,
            OptionName::Effort,
            OptionName::McpServers,
            OptionName::AllowedTools,
            OptionName::DeniedTools,
            OptionName::ExtraDirs,
        ],
        holds_itself: true,
        sandboxes_itself: true,
        // Otherwise it would keep the rights of Tercet's last turn, and after an Ask refuse to start.
        resume_arguments: &["resume", "--sandbox", "read-only", "--ask-for-approval", "on-request"],
        ..Profile::default()
    })))
}

impl Adapter for Codex {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn launch(&self, config: &SessionConfig, purpose: Purpose, scratch: &Path) -> Result<Launch, Failure> {
        launch::launch(config, purpose, scratch)
    }

    fn archive(&self) -> Option<&'static dyn Archive> {
        Some(&archive::Rollouts)
    }
}
