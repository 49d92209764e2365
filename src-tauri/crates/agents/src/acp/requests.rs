//! The agent's requests that wait for the caller.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tercet_protocol::{Event, Permission};

use super::cursor_methods::{self, AskedQuestion};
use super::driver::AcpDriver;
use super::wire::{PermissionOption, PermissionRequest};
use crate::driver::Outbox;
use crate::{Reply, RequestId, Update, rpc};

pub enum Awaited {
    Permission { tool_id: String, options: Vec<PermissionOption> },
    CursorQuestions(Vec<AskedQuestion>),
    CursorPlan,
}

#[derive(Default)]
pub struct Requests {
    last: RequestId,
    /// With the agent's own id, which may be any JSON.
    open: BTreeMap<RequestId, (Value, Awaited)>,
    /// Kept from the caller until their calls have started.
    early: Vec<(Value, PermissionRequest)>,
}

impl Requests {
    pub fn open(&mut self, id: &Value, awaited: Awaited) -> RequestId {
        self.last += 1;
        self.open.insert(self.last, (id.clone(), awaited));
        self.last
    }

    pub fn withdraw_all(&mut self, out: &mut Outbox) {
        self.early.drain(..).for_each(|(id, _)| out.send(outcome(&id, cancelled())));
        for (request, (id, _)) in std::mem::take(&mut self.open) {
            out.send(outcome(&id, cancelled()));
            out.update(Update::Withdrawn(request));
        }
    }
}

impl AcpDriver {
    /// Turns a request away, unless a turn is going on.
    pub(super) fn turns_away(&self, id: &Value, out: &mut Outbox) -> bool {
        let over = self.turn.as_ref().is_none_or(|turn| turn.verdict.is_some());
        if over {
            out.send(outcome(id, cancelled()));
        }
        over
    }

    pub(super) fn permission(&mut self, id: &Value, request: PermissionRequest, out: &mut Outbox) {
        if self.turns_away(id, out) {
            return;
        }
        if self.quirks.asks_early
            && self.tools.get_mut(&request.tool_call.tool_call_id).is_some_and(|call| !call.started)
        {
            return self.requests.early.push((id.clone(), request));
        }
        let PermissionRequest { tool_call, options } = request;
        let Some(call) = self.tools.describe(&tool_call, true, out) else {
            return out.send(outcome(id, choose(&options, false)));
        };
        let tool_id = tool_call.tool_call_id;
        if self.wishes.read_only && !call.action.kind.may_only_look() {
            call.blocked = true;
            out.event(Event::Blocked { tool_id: Some(tool_id), what: call.summary() });
            return out.send(outcome(id, choose(&options, false)));
        }
        // Agents ask about a command's paths, and then again about the command.
        if call.action.command.is_some() && call.allowed.as_ref() == Some(&call.action) {
            return out.send(outcome(id, choose(&options, true)));
        }
        let permission = Permission {
            tool_id: Some(tool_id.clone()),
            tool_name: call.name.clone(),
            args: call.args.clone(),
            action: call.action.clone(),
            ..Permission::default()
        };
        let request = self.requests.open(id, Awaited::Permission { tool_id, options });
        out.update(Update::Permission(request, Box::new(permission)));
    }

    pub(super) fn retry_early_requests(&mut self, out: &mut Outbox) {
        for (id, request) in std::mem::take(&mut self.requests.early) {
            self.permission(&id, request, out);
        }
    }

    pub(super) fn answer(&mut self, request: RequestId, reply: Reply, out: &mut Outbox) {
        let Some((id, awaited)) = self.requests.open.remove(&request) else { return };
        let answer = match awaited {
            Awaited::Permission { tool_id, options } => {
                let allow = reply == Reply::Allow;
                if let Some(call) = self.tools.get_mut(&tool_id) {
                    call.allowed = allow.then(|| call.action.clone());
                    call.blocked = !allow;
                }
                choose(&options, allow)
            }
            Awaited::CursorQuestions(questions) => cursor_methods::answers(&questions, reply),
            Awaited::CursorPlan => cursor_methods::plan_verdict(reply),
        };
        out.send(outcome(&id, answer));
    }
}

pub fn outcome(id: &Value, outcome: Value) -> Value {
    rpc::result(id, json!({ "outcome": outcome }))
}

/// Option ids differ between agents, and kinds do not. An "always" would be saved in the agent's own rules.
fn choose(options: &[PermissionOption], allow: bool) -> Value {
    let kind = if allow { "allow_once" } else { "reject_once" };
    let option = options.iter().find(|option| option.kind == kind);
    option.map_or_else(cancelled, |option| json!({ "outcome": "selected", "optionId": option.option_id }))
}

fn cancelled() -> Value {
    json!({ "outcome": "cancelled" })
}
