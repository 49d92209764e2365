//! What Codex is asked before any thread: who pays, which models there are, and what the user has configured.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use serde_with::{DefaultOnNull, serde_as};
use tercet_protocol::{Model, SignIn};

use super::settings::Setup;
use crate::Greeting;
use crate::rpc::Payload;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Inquiry {
    Account,
    SignInWithKey,
    Config,
    Hooks,
    Models,
}

/// The parts of the effective configuration that a thread's settings depend on.
#[serde_as]
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct UserConfig {
    model_provider: Option<String>,
    #[serde_as(as = "DefaultOnNull")]
    model_providers: HashMap<String, Provider>,
    pub model_reasoning_summary: Option<String>,
    #[serde_as(as = "DefaultOnNull")]
    pub mcp_servers: Map<String, Value>,
    #[serde_as(as = "DefaultOnNull")]
    pub apps: Map<String, Value>,
    #[serde_as(as = "DefaultOnNull")]
    pub plugins: Map<String, Value>,
    /// Hooks that could answer an approval in the user's place.
    #[serde(skip)]
    pub approving_hooks: Vec<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Provider {
    env_key: Option<String>,
    supports_websockets: bool,
}

#[derive(Deserialize)]
struct ConfigReply {
    config: UserConfig,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct AccountReply {
    account: Option<Account>,
    requires_openai_auth: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Account {
    r#type: String,
    plan_type: Option<String>,
}

#[derive(Deserialize)]
struct List<T> {
    data: Vec<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedModel {
    model: String,
    display_name: String,
    supported_reasoning_efforts: Vec<Effort>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Effort {
    reasoning_effort: String,
}

#[derive(Deserialize)]
struct FolderHooks {
    hooks: Vec<Hook>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hook {
    key: String,
    event_name: String,
}

#[derive(Default)]
pub struct Handshake {
    pub user: UserConfig,
    unanswered: Vec<Inquiry>,
    account: AccountReply,
    approving_hooks: Vec<String>,
    models: Vec<Model>,
}

impl Inquiry {
    pub fn request(self, setup: &Setup) -> (&'static str, Value) {
        let folder = setup.config.folder.to_string_lossy();
        match self {
            Self::Account => ("account/read", json!({})),
            Self::SignInWithKey => {
                let key = setup.key.and_then(|name| setup.config.environment.get(name)).unwrap_or_default();
                ("account/login/start", json!({ "type": "apiKey", "apiKey": key.to_string_lossy() }))
            }
            Self::Config => ("config/read", json!({ "cwd": folder })),
            Self::Hooks => ("hooks/list", json!({ "cwds": [folder] })),
            Self::Models => ("model/list", json!({})),
        }
    }
}

impl Handshake {
    pub fn begin(&mut self, setup: &Setup) -> Vec<Inquiry> {
        self.unanswered = vec![Inquiry::Config, Inquiry::Account, Inquiry::Models];
        self.unanswered.extend((!setup.is_read_only()).then_some(Inquiry::Hooks));
        self.unanswered.clone()
    }

    /// Returns the inquiry that this answer calls for.
    pub fn hear(&mut self, inquiry: Inquiry, reply: Payload, setup: &Setup) -> serde_json::Result<Option<Inquiry>> {
        match inquiry {
            Inquiry::Account => self.account = reply.parse()?,
            Inquiry::SignInWithKey => self.account.account = Some(Account { r#type: "apiKey".into(), plan_type: None }),
            Inquiry::Config => {
                self.user = reply.parse::<ConfigReply>()?.config;
                self.user.mcp_servers.retain(|_, server| server.is_object());
            }
            Inquiry::Hooks => {
                let hooks = reply.parse::<List<FolderHooks>>()?.data.into_iter().flat_map(|folder| folder.hooks);
                let approving = hooks.filter(|hook| hook.event_name == "permissionRequest");
                self.approving_hooks = approving.map(|hook| hook.key).collect();
            }
            Inquiry::Models => self.models = reply.parse::<List<ListedModel>>()?.data.into_iter().map(model).collect(),
        }
        self.unanswered.retain(|open| *open != inquiry);
        // Last, since signing in makes Codex fail whatever it is still answering.
        let needs_key = self.unanswered.is_empty() && self.is_signed_out() && setup.key.is_some();
        let next = needs_key.then_some(Inquiry::SignInWithKey);
        self.unanswered.extend(next);
        Ok(next)
    }

    /// The greeting, once everything is answered.
    pub fn finish(&mut self, setup: &Setup) -> Option<Greeting> {
        if !self.unanswered.is_empty() {
            return None;
        }
        self.user.approving_hooks = std::mem::take(&mut self.approving_hooks);
        let sign_in = self.credential(setup).map_or(SignIn::SignedOut, |credential| SignIn::SignedIn { credential });
        Some(Greeting { sign_in, models: std::mem::take(&mut self.models) })
    }

    /// Over a WebSocket, opening a thread already sends the model a request.
    pub fn can_open_thread_early(&self) -> bool {
        self.custom_provider().is_some_and(|provider| !provider.supports_websockets)
    }

    pub fn uses_subscription(&self) -> bool {
        self.account.account.as_ref().is_some_and(|account| account.r#type == "chatgpt")
    }

    fn is_signed_out(&self) -> bool {
        self.account.requires_openai_auth && self.account.account.is_none()
    }

    fn custom_provider(&self) -> Option<&Provider> {
        self.user.model_providers.get(self.user.model_provider.as_ref()?)
    }

    fn credential(&self, setup: &Setup) -> Option<String> {
        if let Some(name) = self.custom_provider().and_then(|provider| provider.env_key.as_ref()) {
            return setup.config.environment.get(name).map(|_| format!("API key ({name})"));
        }
        let Some(account) = &self.account.account else {
            let provider = self.user.model_provider.as_deref().unwrap_or_default();
            return (!self.is_signed_out()).then(|| format!("The provider \"{provider}\""));
        };
        Some(match (account.r#type.as_str(), &account.plan_type) {
            ("chatgpt", Some(plan)) => format!("ChatGPT subscription ({plan})"),
            ("apiKey", _) => format!("API key ({})", setup.key.unwrap_or("saved by Codex")),
            ("amazonBedrock", _) => "Amazon Bedrock".into(),
            ("gcp", _) => "Google Cloud".into(),
            (other, _) => other.into(),
        })
    }
}

fn model(listed: ListedModel) -> Model {
    let efforts = listed.supported_reasoning_efforts.into_iter().map(|effort| effort.reasoning_effort).collect();
    Model { id: listed.model, name: listed.display_name, efforts }
}
