//! From `initialize` to a session that is in the wanted mode, with the wanted model.

use serde_json::{Value, json};
use tercet_protocol::{Event, Failure, FailureCode, McpServer, Model, SignIn};

use super::copilot_events;
use super::driver::{AcpDriver, Call};
use super::failures::{self, AUTH_REQUIRED};
use super::wire::{Choice, ConfigOption, Initialized, SessionState};
use crate::driver::Outbox;
use crate::failures::{named, signed_out};
use crate::rpc::{self, Payload};
use crate::{Greeting, Update};

const PROTOCOL_VERSION: u64 = 1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    Initialize,
    Open,
    Authenticate,
    Mode,
    Approvals,
    Model,
    Effort,
}

/// What follows `Open`, each only if it is needed. The efforts depend on the model.
const SETTINGS: [Step; 5] = [Step::Authenticate, Step::Mode, Step::Approvals, Step::Model, Step::Effort];

impl AcpDriver {
    pub(super) fn initialize(&mut self, out: &mut Outbox) {
        let files = json!({ "readTextFile": false, "writeTextFile": false });
        let params = json!({
            "protocolVersion": PROTOCOL_VERSION,
            "clientCapabilities": { "fs": files, "terminal": false, "_meta": copilot_events::subscription() },
            "clientInfo": { "name": "tercet", "version": env!("CARGO_PKG_VERSION") },
        });
        out.send(self.client.request(Call::Handshake(Step::Initialize), "initialize", params));
    }

    pub(super) fn step_done(&mut self, step: Step, result: Result<Payload, rpc::Error>, out: &mut Outbox) {
        let next = match result {
            Err(error) => Err(self.refusal(step, &error)),
            Ok(answer) if step == Step::Initialize => self.opening(answer).map(Some),
            Ok(answer) => self.note(step, answer).and_then(|()| self.next_setting(step, out)),
        };
        match next {
            Ok(Some((step, method, params))) => out.send(self.client.request(Call::Handshake(step), method, params)),
            Ok(None) => self.greet(Ok(self.greeting()), out),
            Err(failure) => self.greet(Err(failure), out),
        }
    }

    pub(super) fn greet(&mut self, greeting: Result<Greeting, Failure>, out: &mut Outbox) {
        if std::mem::replace(&mut self.greeted, true) {
            return;
        }
        if greeting.is_ok() {
            out.update(Update::SessionId(self.session_id.clone()));
            self.wishes.notices.drain(..).for_each(|notice| out.event(Event::warning(notice)));
        }
        out.greeting = Some(match greeting {
            Err(failure) if failure.code == FailureCode::SignedOut => {
                Ok(Greeting { sign_in: SignIn::SignedOut, models: Vec::new() })
            }
            greeting => greeting,
        });
    }

    fn opening(&mut self, answer: Payload) -> Result<(Step, &'static str, Value), Failure> {
        let agent: Initialized = answer.parse().map_err(|error| self.unreadable(&error))?;
        if let Some(version) = agent.protocol_version.filter(|&version| version != PROTOCOL_VERSION) {
            return Err(self.unsupported(&format!("speaks version {version} of the protocol, not {PROTOCOL_VERSION}")));
        }
        let can = agent.agent_capabilities;
        self.takes_images = can.prompt_capabilities.image;
        let is_http = |server: &McpServer| matches!(server, McpServer::Http { .. });
        if !can.mcp_capabilities.http && self.wishes.mcp_servers.values().any(is_http) {
            return Err(self.unsupported("cannot use MCP servers over HTTP"));
        }
        let servers: Vec<Value> = self.wishes.mcp_servers.iter().map(mcp_server).collect();
        let mut params = json!({ "cwd": self.wishes.folder.to_string_lossy(), "mcpServers": servers });
        let Some(session_id) = &self.wishes.resume else { return Ok((Step::Open, "session/new", params)) };
        params["sessionId"] = json!(session_id);
        match (can.session_capabilities.resume, can.load_session) {
            (Some(_), _) => Ok((Step::Open, "session/resume", params)),
            (None, true) => Ok((Step::Open, "session/load", params)),
            (None, false) => Err(named(&self.profile.name, FailureCode::SessionLost, "It cannot resume any.")),
        }
    }

    fn note(&mut self, step: Step, answer: Payload) -> Result<(), Failure> {
        let state = answer.parse::<Option<SessionState>>().map_err(|error| self.unreadable(&error))?;
        let state = state.unwrap_or_default();
        if step == Step::Open {
            let id = self.wishes.resume.clone().or(state.session_id.clone());
            self.session_id = id.ok_or_else(|| self.unreadable(&"The session has no id."))?;
            self.state = state;
        } else if state.config_options.is_some() {
            self.state.config_options = state.config_options;
        }
        Ok(())
    }

    fn next_setting(&self, after: Step, out: &mut Outbox) -> Result<Option<(Step, &'static str, Value)>, Failure> {
        let done = SETTINGS.iter().position(|&step| step == after).map_or(0, |index| index + 1);
        for &step in &SETTINGS[done..] {
            if let Some((method, params)) = self.setting(step, out)? {
                return Ok(Some((step, method, params)));
            }
        }
        Ok(None)
    }

    fn setting(&self, step: Step, out: &mut Outbox) -> Result<Option<(&'static str, Value)>, Failure> {
        let set = |option: &ConfigOption, value: &str| {
            let params = json!({ "sessionId": self.session_id, "configId": option.id, "value": value });
            (option.current_value != value).then_some(("session/set_config_option", params))
        };
        Ok(match step {
            Step::Initialize | Step::Open => None,
            Step::Authenticate => self.quirks.authenticate.map(|id| ("authenticate", json!({ "methodId": id }))),
            Step::Mode => match (self.wishes.mode, &self.state.modes, self.option("mode")) {
                (Some(mode), None, Some(option)) => set(option, mode),
                (Some(mode), Some(modes), _) if modes.current_mode_id == mode => None,
                (mode, ..) => mode.map(|mode| self.set_mode(mode)),
            },
            // Copilot keeps "allow all" in a session that is resumed.
            Step::Approvals => self.options().find(|option| option.id == "allow_all").and_then(|all| set(all, "off")),
            Step::Model => self.wanted_model(out)?.and_then(|model| match self.option("model") {
                Some(option) => set(option, &model),
                None => Some(("session/set_model", json!({ "sessionId": self.session_id, "modelId": model }))),
            }),
            Step::Effort => match (&self.wishes.effort, self.option("thought_level")) {
                (Some(effort), Some(option)) => set(option, effort),
                (Some(_), None) => return Err(self.unsupported("has no effort levels for this model")),
                (None, _) => None,
            },
        })
    }

    pub(super) fn set_mode(&self, mode: &str) -> (&'static str, Value) {
        ("session/set_mode", json!({ "sessionId": self.session_id, "modeId": mode }))
    }

    fn wanted_model(&self, out: &mut Outbox) -> Result<Option<String>, Failure> {
        let Some(prefix) = self.anonymous_prefix() else { return Ok(self.wishes.model.clone()) };
        let usable = self.models().into_iter().next().ok_or_else(|| signed_out(&self.profile))?;
        let current = self.option("model").and_then(|option| option.current_value.as_str());
        if self.wishes.model.as_ref().is_some_and(|model| model.starts_with(prefix)) {
            return Err(signed_out(&self.profile));
        }
        if self.wishes.model.is_some() || current.is_some_and(|model| !model.starts_with(prefix)) {
            return Ok(self.wishes.model.clone());
        }
        let name = &self.profile.name;
        out.event(Event::info(format!("{name} would use a free hosted model. Tercet chose {} instead.", usable.id)));
        Ok(Some(usable.id))
    }

    fn greeting(&self) -> Greeting {
        let credential = self.wishes.credential.clone().or_else(|| self.provider());
        let sign_in = credential.map_or(SignIn::Unknown, |credential| SignIn::SignedIn { credential });
        Greeting { sign_in, models: self.models() }
    }

    /// Where models are named "provider/model", that provider pays.
    fn provider(&self) -> Option<String> {
        let (provider, _) = self.option("model")?.current_value.as_str()?.split_once('/')?;
        Some(format!("Provider ({provider})"))
    }

    fn models(&self) -> Vec<Model> {
        let levels = self.option("thought_level").into_iter().flat_map(ConfigOption::choices);
        let efforts: Vec<String> = levels.filter_map(|level| level.value.clone()).collect();
        let current = self.option("model").map(|option| &option.current_value);
        let anonymous = self.anonymous_prefix();
        let model = |choice: &Choice| {
            let id = choice.value.clone().filter(|id| anonymous.is_none_or(|prefix| !id.starts_with(prefix)))?;
            // The agent tells the levels of its current model only.
            let efforts = if current.is_some_and(|current| *current == id) { efforts.clone() } else { Vec::new() };
            Some(Model { id, name: choice.name.clone(), efforts })
        };
        self.listed_models().into_iter().filter_map(model).collect()
    }

    fn listed_models(&self) -> Vec<&Choice> {
        match self.option("model") {
            Some(option) => option.choices().collect(),
            None => self.state.models.iter().flat_map(|models| &models.available_models).collect(),
        }
    }

    fn anonymous_prefix(&self) -> Option<&'static str> {
        let ids: Vec<&str> = self.listed_models().into_iter().filter_map(|model| model.value.as_deref()).collect();
        (self.quirks.anonymous_models)(&ids)
    }

    fn options(&self) -> impl Iterator<Item = &ConfigOption> {
        self.state.config_options.iter().flatten()
    }

    fn option(&self, category: &str) -> Option<&ConfigOption> {
        self.options().find(|option| option.category.as_deref().unwrap_or(&option.id) == category)
    }

    fn refusal(&self, step: Step, error: &rpc::Error) -> Failure {
        let text = failures::error_text(error);
        let wish = |name: &str, value: &Option<String>| {
            let message = format!("{} has no {name} \"{}\".", self.profile.name, value.as_deref().unwrap_or_default());
            Failure::new(FailureCode::Unsupported, message, format!("Choose another {name}.")).with_detail(&text)
        };
        match step {
            _ if error.code == AUTH_REQUIRED => signed_out(&self.profile),
            Step::Authenticate => signed_out(&self.profile),
            Step::Open if self.wishes.resume.is_some() => named(&self.profile.name, FailureCode::SessionLost, &text),
            Step::Initialize | Step::Open => failures::of_error(&self.profile, error),
            Step::Mode | Step::Approvals => self.unsupported("refused the mode that holds it").with_detail(&text),
            Step::Model => wish("model", &self.wishes.model),
            Step::Effort => wish("effort", &self.wishes.effort),
        }
    }

    fn unsupported(&self, fault: &str) -> Failure {
        let message = format!("{} {fault}.", self.profile.name);
        Failure::new(FailureCode::Unsupported, message, "Check its version and options, or choose another agent.")
    }

    fn unreadable(&self, cause: &dyn ToString) -> Failure {
        self.unsupported("gave an answer that the protocol does not allow").with_detail(cause.to_string())
    }
}

fn mcp_server((name, server): (&String, &McpServer)) -> Value {
    let pairs = |map: &std::collections::BTreeMap<String, String>| -> Vec<Value> {
        map.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
    };
    match server {
        McpServer::Stdio { command, args, env } => {
            json!({ "name": name, "command": command, "args": args, "env": pairs(env) })
        }
        McpServer::Http { url, headers } => {
            json!({ "type": "http", "name": name, "url": url, "headers": pairs(headers) })
        }
    }
}
