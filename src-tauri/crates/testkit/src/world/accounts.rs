//! Points each CLI at the scripted model, with a dummy key.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{Cli, World};

const KEY: &str = "dummy-key";

impl World {
    /// The CLI's settings file in the home.
    pub fn settings_file(&self, cli: Cli) -> PathBuf {
        self.home().join(match cli {
            Cli::Claude => ".claude/settings.json",
            Cli::Codex => ".codex/config.toml",
            Cli::Gemini => ".gemini/settings.json",
            Cli::OpenCode => ".config/opencode/opencode.json",
            Cli::Copilot => ".copilot/settings.json",
        })
    }

    /// Merges `settings` into the user's own, where null removes a key. For Codex, see [`World::configure_codex`].
    pub fn configure(&self, cli: Cli, settings: Value) {
        assert_ne!(cli, Cli::Codex, "Codex's settings are TOML: use configure_codex");
        let file = self.settings_file(cli);
        let mut merged = fs::read(&file).map_or(json!({}), |bytes| serde_json::from_slice(&bytes).unwrap());
        merge(&mut merged, settings);
        self.write(file, merged.to_string());
    }

    /// Appends to the user's `config.toml`, which has no table header of its own.
    pub fn configure_codex(&self, toml: &str) {
        let file = self.settings_file(Cli::Codex);
        self.write(&file, format!("{}{toml}\n", fs::read_to_string(&file).unwrap_or_default()));
    }

    /// Takes away the CLI's credential. For Claude, Gemini and Copilot that changes [`World::env`].
    pub fn sign_out(&self, cli: Cli) {
        match cli {
            Cli::Codex => fs::remove_file(self.codex_login()).unwrap(),
            Cli::OpenCode => self.configure(cli, json!({ "model": null, "provider": null })),
            Cli::Claude | Cli::Gemini | Cli::Copilot => {}
        }
        for (name, _) in self.credential_variables(cli) {
            self.remove_var(name);
        }
    }

    pub fn sign_in(&self, cli: Cli) {
        match cli {
            Cli::Codex => self.write(self.codex_login(), json!({ "OPENAI_API_KEY": KEY }).to_string()),
            Cli::OpenCode => {
                let options = json!({ "baseURL": format!("{}/v1", self.model_url(cli)), "apiKey": KEY });
                let models =
                    json!({ "m1": { "modalities": { "input": ["text", "image"], "output": ["text"] } }, "m2": {} });
                let provider = json!({ "npm": "@ai-sdk/openai-compatible", "options": options, "models": models });
                self.configure(cli, json!({ "model": "scripted/m1", "provider": { "scripted": provider } }));
            }
            Cli::Claude | Cli::Gemini | Cli::Copilot => {}
        }
        for (name, value) in self.credential_variables(cli) {
            self.set_var(name, value);
        }
    }

    pub(super) fn set_up(&self, cli: Cli) {
        let url = self.model_url(cli);
        match cli {
            Cli::Claude => {
                self.set_var("ANTHROPIC_BASE_URL", url);
                self.set_var("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
            }
            Cli::Codex => self.configure_codex(&format!(
                "model_provider = 'scripted'\n\
                 model_providers.scripted.name = 'Scripted'\n\
                 model_providers.scripted.base_url = '{url}/v1'\n\
                 model_providers.scripted.wire_api = 'responses'\n\
                 model_providers.scripted.requires_openai_auth = true\n\
                 features.plugins = false"
            )),
            Cli::Gemini => {
                self.set_var("GOOGLE_GEMINI_BASE_URL", url);
                let security = json!({ "auth": { "selectedType": "gemini-api-key" } });
                self.configure(cli, json!({ "security": security, "privacy": { "usageStatisticsEnabled": false } }));
            }
            Cli::OpenCode => self.set_var("OPENCODE_DISABLE_MODELS_FETCH", "1"),
            Cli::Copilot => {}
        }
        self.sign_in(cli);
    }

    fn codex_login(&self) -> PathBuf {
        self.home().join(".codex/auth.json")
    }

    fn credential_variables(&self, cli: Cli) -> Vec<(&'static str, String)> {
        match cli {
            Cli::Claude => vec![("ANTHROPIC_API_KEY", KEY.into())],
            Cli::Gemini => vec![("GEMINI_API_KEY", KEY.into())],
            Cli::Copilot => vec![
                ("COPILOT_OFFLINE", "true".into()),
                ("COPILOT_PROVIDER_BASE_URL", format!("{}/v1", self.model_url(cli))),
                ("COPILOT_MODEL", "m1".into()),
            ],
            Cli::Codex | Cli::OpenCode => Vec::new(),
        }
    }
}

fn merge(target: &mut Value, patch: Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                if value.is_null() {
                    target.remove(&key);
                } else {
                    merge(target.entry(key).or_insert(Value::Null), value);
                }
            }
        }
        (target, patch) => *target = patch,
    }
}
