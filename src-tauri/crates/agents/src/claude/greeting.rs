//! The reply to `initialize`: who pays, and which models and commands there are.

use serde::Deserialize;
use tercet_protocol::{AgentCommand, AgentOptions, Model, SignIn};

use crate::commands;
use crate::driver::Greeting;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Initialized {
    account: Account,
    models: Vec<ListedModel>,
    commands: Vec<ListedCommand>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct ListedCommand {
    name: String,
    description: String,
    aliases: Vec<String>,
    builtin: bool,
    /// Such as "user" or "project".
    source: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Account {
    subscription_type: Option<String>,
    token_source: Option<String>,
    api_key_source: Option<String>,
    api_provider: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct ListedModel {
    value: String,
    resolved_model: String,
    display_name: String,
    supported_effort_levels: Vec<String>,
    supports_adaptive_thinking: bool,
}

impl Initialized {
    pub fn greeting(&self) -> Greeting {
        let models = self.models.iter().map(|model| Model {
            id: model.value.clone(),
            name: model.display_name.clone(),
            efforts: model.supported_effort_levels.clone(),
        });
        let sign_in = self.account.credential().map_or(SignIn::SignedOut, |credential| SignIn::SignedIn { credential });
        Greeting { sign_in, models: models.collect() }
    }

    /// An alias is rated by its own name.
    pub fn commands(&self) -> Vec<AgentCommand> {
        let rated = self.commands.iter().flat_map(|command| {
            let is_users_own = !command.builtin && command.source.is_some();
            let rate =
                move |name: &String| commands::rate("claude", name.clone(), command.description.clone(), is_users_own);
            std::iter::once(&command.name).chain(&command.aliases).map(rate)
        });
        rated.collect()
    }

    /// Claude Code accepts these options for any model, and drops them without a word where they do not apply.
    pub fn unused_options(&self, model: &str, options: &AgentOptions) -> Vec<String> {
        let Some(listed) = self.models.iter().find(|listed| listed.resolved_model == model) else { return Vec::new() };
        let budget = (options.thinking_budget.is_some() && listed.supports_adaptive_thinking)
            .then(|| format!("{model} takes no thinking budget. Set its effort instead."));
        let effort = (options.effort.as_ref().filter(|effort| !listed.supported_effort_levels.contains(effort)))
            .map(|effort| format!("{model} has no effort \"{effort}\", so it uses its own."));
        budget.into_iter().chain(effort).collect()
    }
}

impl Account {
    fn credential(&self) -> Option<String> {
        let source = |source: &Option<String>| source.clone().filter(|source| source != "none");
        let provider = self.api_provider.as_ref().filter(|provider| *provider != "firstParty");
        (provider.map(|provider| format!("Cloud provider ({provider})")))
            .or_else(|| source(&self.api_key_source).map(|source| format!("API key ({source})")))
            .or_else(|| self.subscription_type.as_ref().map(|plan| format!("Subscription ({plan})")))
            .or_else(|| source(&self.token_source).map(|source| format!("Token ({source})")))
    }
}
