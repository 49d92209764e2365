//! Follows tool calls, which agents describe piece by piece, from their first mention to their result.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use tercet_protocol::{Action, Event, ToolKind};

use super::actions::lay_over;
use super::copilot_events;
use super::quirks::{Identity, Quirks};
use super::results::RawOutput;
use super::wire::{Plan, ToolCall, plan_steps};
use crate::driver::Outbox;

/// Far more than any model starts at once. Further calls are not followed.
const MAX_OPEN_CALLS: usize = 1024;

pub struct Call {
    pub name: String,
    pub args: Value,
    pub action: Action,
    /// What it did when the caller allowed it.
    pub allowed: Option<Action>,
    pub blocked: bool,
    pub started: bool,
    parent_id: Option<String>,
    /// Agents repeat all of the output so far in each update.
    output: String,
    /// OpenCode passes a call to a missing tool on to one named "invalid", which succeeds.
    invalid: bool,
}

pub struct Ended {
    pub id: String,
    pub call: Call,
    /// The agent carried it out, whatever its exit code.
    pub ran: bool,
}

pub struct Tools {
    quirks: Quirks,
    folder: PathBuf,
    open: BTreeMap<String, Call>,
    /// Copilot's running sub-agents, each with the call that started it.
    sub_agents: BTreeMap<String, String>,
    left_commands: bool,
}

impl Tools {
    pub fn new(quirks: Quirks, folder: PathBuf) -> Self {
        Self { quirks, folder, open: BTreeMap::new(), sub_agents: BTreeMap::new(), left_commands: false }
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Call> {
        self.open.get_mut(id)
    }

    pub fn sub_agent_started(&mut self, agent: String, tool_id: String) {
        if self.sub_agents.len() < MAX_OPEN_CALLS {
            self.sub_agents.insert(agent, tool_id);
        }
    }

    pub fn sub_agent_ended(&mut self, agent: &str) {
        self.sub_agents.remove(agent);
    }

    pub fn has_open_calls(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn has_sub_agents(&self) -> bool {
        !self.sub_agents.is_empty()
    }

    /// A sub-agent's text arrives like the answer. It is the one speaking while the main agent waits.
    pub fn speaking_sub_agent(&self, main_is_idle: bool) -> Option<&String> {
        self.sub_agents.values().find(|&call| main_is_idle || self.open.contains_key(call))
    }

    /// Whether a command in this turn went on after its call had ended.
    pub fn has_left_commands(&self) -> bool {
        self.left_commands
    }

    /// Lays what the agent now says over what it said before, and tells the caller if that is news.
    pub fn describe(&mut self, said: &ToolCall, asks: bool, out: &mut Outbox) -> Option<&mut Call> {
        let id = &said.tool_call_id;
        let is_new = !self.open.contains_key(id);
        if is_new {
            if self.open.len() == MAX_OPEN_CALLS {
                return None;
            }
            let Identity { name, kind } = (self.quirks.identify)(said, None);
            let sub_agent = said.meta[copilot_events::NAMESPACE]["agentId"].as_str();
            let call = Call {
                name,
                args: Value::Null,
                action: Action { kind, ..Action::default() },
                allowed: None,
                blocked: false,
                started: false,
                parent_id: sub_agent.and_then(|agent| self.sub_agents.get(agent)).cloned(),
                output: String::new(),
                invalid: false,
            };
            self.open.insert(id.clone(), call);
        }
        let call = self.open.get_mut(id)?;
        call.started |= said.status.as_deref() == Some("in_progress");
        call.invalid |= said.title.as_deref() == Some("invalid") && said.input("tool") == Some(&call.name);
        // Once it has been asked about or has ended, what follows says less: fragments for whole diffs, and results.
        if !is_new && (call.invalid || !asks && (call.allowed.is_some() || said.has_ended() && !said.has_diff())) {
            return Some(call);
        }
        let before = call.action.clone();
        if asks {
            let identity = (self.quirks.identify)(said, Some(&Identity::new(&call.name, call.action.kind)));
            (call.name, call.action.kind) = (identity.name, identity.kind);
        }
        lay_over(&mut call.action, said, &self.quirks, &self.folder, is_new || !asks);

        let has_args = |args: &Value| !args.is_null() && args.as_object().is_none_or(|args| !args.is_empty());
        let new_args = has_args(&said.raw_input) && said.raw_input != call.args && !(asks && has_args(&call.args));
        if new_args {
            call.args = said.raw_input.clone();
        }
        if is_new || new_args || call.action != before {
            out.event(Event::ToolStart {
                tool_id: id.clone(),
                tool_name: call.name.clone(),
                args: call.args.clone(),
                action: call.action.clone(),
                parent_id: call.parent_id.clone(),
            });
        }
        Some(call)
    }

    pub fn update(&mut self, said: ToolCall, announces: bool, out: &mut Outbox) -> Option<Ended> {
        let id = said.tool_call_id.clone();
        if !announces && !said.has_ended() && said.title.is_none() && !self.open.contains_key(&id) {
            return None;
        }
        let call = self.describe(&said, false, out)?;
        if !said.has_ended() {
            if let Some(output) = said.text().filter(|_| !announces && call.action.kind == ToolKind::Command) {
                if let Some(more) = output.strip_prefix(&call.output).filter(|more| !more.is_empty()) {
                    out.event(Event::ToolOutput { tool_id: id, text: more.to_owned() });
                }
                call.output = output;
            }
            return None;
        }
        let mut call = self.open.remove(&id)?;
        let ran = said.status.as_deref() == Some("completed") && !call.invalid;
        let result = RawOutput::deserialize(&said.raw_output).unwrap_or_default();
        let text = said.text().or_else(|| result.text()).unwrap_or_else(|| std::mem::take(&mut call.output));
        let (text, exit_code) = if call.action.kind == ToolKind::Command { result.exit(text) } else { (text, None) };
        self.left_commands |= ran && call.action.kind == ToolKind::Command && exit_code.is_none();
        let (output, error) = if ran { (text, None) } else { (String::new(), Some(text)) };
        let success = ran && exit_code.is_none_or(|code| code == 0);
        out.event(Event::ToolEnd { tool_id: id.clone(), success, output, error, exit_code });
        if ran
            && call.action.kind == ToolKind::Think
            && let Ok(plan) = Plan::deserialize(&call.args)
        {
            out.event(Event::Plan { steps: plan_steps(&plan.entries) });
        }
        Some(Ended { id, call, ran })
    }

    /// Some agents say no more of a call that was cancelled.
    pub fn abandon(&mut self, out: &mut Outbox) {
        self.sub_agents.clear();
        self.left_commands = false;
        for (tool_id, call) in std::mem::take(&mut self.open) {
            let error = Some("The turn ended first.".to_owned());
            out.event(Event::ToolEnd { tool_id, success: false, output: call.output, error, exit_code: None });
        }
    }
}

impl Call {
    pub fn summary(&self) -> String {
        match (&self.action.command, self.action.paths.first()) {
            (Some(command), _) => command.clone(),
            (None, Some(path)) => format!("{} {}", self.name, path.display()),
            (None, None) => self.action.title.clone(),
        }
    }
}
