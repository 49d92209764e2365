//! Makes what an agent says fit to keep.

use serde_json::Value;
use tercet_protocol::{AgentOptions, Event, Failure};

use crate::{Environment, Secrets, TurnEnd, Update};

/// JSON parsers stop at about 128 levels, and whoever stores a tool's arguments puts a few more around them.
const MAX_DEPTH: usize = 64;

pub(crate) struct Screen(Secrets);

impl Screen {
    pub fn new(environment: &Environment, options: &AgentOptions) -> Self {
        let mut secrets = Secrets::of(environment);
        secrets.add_options(options);
        Self(secrets)
    }

    /// Answers and tools' output stay as they are: the user must see what the agent really does.
    pub fn update(&self, update: &mut Update) {
        match update {
            Update::Event(Event::Error { message: text, .. } | Event::Raw { line: text }) => self.0.mask(text),
            Update::Event(Event::ToolEnd { error: Some(error), .. }) => self.0.mask(error),
            Update::Event(Event::ToolStart { args, .. }) => limit_depth(args),
            Update::Permission(_, permission) => limit_depth(&mut permission.args),
            Update::End(TurnEnd::Failed(failure)) => self.failure(failure),
            _ => {}
        }
    }

    /// Agents and services quote the keys and addresses that they were refused with.
    pub fn failure(&self, failure: &mut Failure) {
        [&mut failure.message].into_iter().chain(&mut failure.detail).for_each(|text| self.0.mask(text));
    }
}

/// What lies deeper becomes its own JSON text, so nothing is hidden.
pub(crate) fn limit_depth(args: &mut Value) {
    flatten(args, MAX_DEPTH);
}

fn flatten(value: &mut Value, depth: usize) {
    match value {
        Value::Array(_) | Value::Object(_) if depth == 0 => *value = value.to_string().into(),
        Value::Array(items) => items.iter_mut().for_each(|item| flatten(item, depth - 1)),
        Value::Object(fields) => fields.values_mut().for_each(|field| flatten(field, depth - 1)),
        _ => {}
    }
}
