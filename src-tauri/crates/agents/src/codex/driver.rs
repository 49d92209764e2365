//! The conversation with the server: the handshake, the thread, and when a turn begins and ends.

use std::collections::HashMap;

use serde_json::{Value, json};
use tercet_protocol::{Event, Failure, Quota, SignIn};

use super::calls::Calls;
use super::failures;
use super::handshake::{Handshake, Inquiry};
use super::requests::Requests;
use super::rollout::Rollout;
use super::settings::{Opened, Setup};
use super::turn::Turn;
use super::usage::Meter;
use super::wire::{ThreadReply, TurnReply};
use crate::adapter::Purpose;
use crate::driver::{Driver, Outbox};
use crate::rpc::{self, Message, Payload};
use crate::{Greeting, Prompt, Reply, RequestId, TurnEnd, Update};

pub enum Call {
    Initialize,
    Inquire(Inquiry),
    OpenThread,
    FindRollout,
    StartTurn,
    Steer(String),
    Interrupt,
    EndCommands { thread: String },
}

pub struct CodexDriver {
    pub(super) setup: Setup,
    pub(super) handshake: Handshake,
    /// The main thread, once it is open and its settings are checked.
    pub(super) thread: Option<String>,
    pub(super) turn: Option<Turn>,
    pub(super) calls: Calls,
    pub(super) requests: Requests,
    pub(super) meter: Meter,
    pub(super) quota: Option<Quota>,
    /// By thread, in a read-only session.
    pub(super) rollouts: HashMap<String, Rollout>,
    client: rpc::Client<Call>,
    /// Held back while the thread opens.
    greeting: Option<Greeting>,
    has_greeted: bool,
    is_opening: bool,
}

impl CodexDriver {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            handshake: Handshake::default(),
            thread: None,
            turn: None,
            calls: Calls::default(),
            requests: Requests::default(),
            meter: Meter::default(),
            quota: None,
            rollouts: HashMap::new(),
            client: rpc::Client::default(),
            greeting: None,
            has_greeted: false,
            is_opening: false,
        }
    }

    /// Interrupts all the turn's work. The first reason stands.
    pub(super) fn end_early(&mut self, end: TurnEnd, out: &mut Outbox) {
        let Some(turn) = self.turn.as_mut().filter(|turn| turn.early_end.is_none()) else { return };
        (turn.early_end, turn.waiting_prompt) = (Some(end), None);
        for thread in turn.threads.keys().cloned().collect::<Vec<_>>() {
            self.interrupt_if_ending(&thread, out);
        }
        self.requests.withdraw_all(&mut self.calls, out);
    }

    pub(super) fn interrupt_if_ending(&mut self, thread: &str, out: &mut Outbox) {
        let work = self.turn.as_ref().filter(|turn| turn.early_end.is_some()).and_then(|turn| turn.threads.get(thread));
        if let Some(turn_id) = work.filter(|work| work.is_running).and_then(|work| work.turn_id.as_ref()) {
            let params = json!({ "threadId": thread, "turnId": turn_id });
            self.call(Call::Interrupt, ("turn/interrupt", params), out);
        }
    }

    pub(super) fn call(&mut self, call: Call, (method, params): (&str, Value), out: &mut Outbox) {
        out.send(self.client.request(call, method, params));
    }

    fn inquire(&mut self, inquiry: Inquiry, out: &mut Outbox) {
        self.call(Call::Inquire(inquiry), inquiry.request(&self.setup), out);
    }

    fn greet(&mut self, greeting: Result<Greeting, Failure>, out: &mut Outbox) {
        if !std::mem::replace(&mut self.has_greeted, true) {
            out.greeting = Some(greeting);
        }
    }

    fn open_thread(&mut self, out: &mut Outbox) {
        if !std::mem::replace(&mut self.is_opening, true) {
            self.call(Call::OpenThread, self.setup.thread(&self.handshake.user), out);
        }
    }

    fn send_prompt(&mut self, out: &mut Outbox) {
        let Some(thread) = self.thread.clone() else { return self.open_thread(out) };
        if let Some(prompt) = self.turn.as_mut().and_then(|turn| turn.waiting_prompt.take()) {
            out.update(Update::SessionId(thread));
            self.send_message(&prompt, out);
        }
    }

    /// A message joins the turn that Codex is running, or else starts one.
    fn send_message(&mut self, prompt: &Prompt, out: &mut Outbox) {
        let (Some(thread), Some(turn)) = (&self.thread, &mut self.turn) else { return };
        turn.starting += 1;
        let params = self.setup.turn(&self.handshake.user, thread, prompt);
        self.call(Call::StartTurn, ("turn/start", params), out);
    }

    fn send_steers(&mut self, out: &mut Outbox) {
        let (Some(thread), Some(turn)) = (&self.thread, &mut self.turn) else { return };
        let work = turn.threads.get(thread).filter(|work| work.is_running && turn.early_end.is_none());
        let Some(turn_id) = work.and_then(|work| work.turn_id.as_ref()) else { return };
        for text in turn.waiting_steers.drain(..) {
            turn.starting += 1;
            let input = json!([{ "type": "text", "text": text }]);
            let params = json!({ "threadId": thread, "expectedTurnId": turn_id, "input": input });
            out.send(self.client.request(Call::Steer(text), "turn/steer", params));
        }
    }

    fn response(&mut self, call: Call, result: Result<Payload, rpc::Error>, out: &mut Outbox) {
        match (&call, &mut self.turn) {
            (Call::Interrupt, _) => return,
            (Call::FindRollout, _) if result.is_err() => return,
            (Call::EndCommands { thread }, _) => return self.calls.end_thread(thread, out),
            (Call::OpenThread, _) => self.is_opening = false,
            (Call::StartTurn | Call::Steer(_), Some(turn)) => turn.starting = turn.starting.saturating_sub(1),
            _ => {}
        }
        // A steer is refused when the turn has just ended, which is no failure.
        if result.is_err() && matches!(call, Call::Steer(_)) {
            return;
        }
        let reply = result.map_err(|error| failures::refused(&error.message));
        if let Err(failure) = reply.and_then(|reply| self.result(call, reply, out)) {
            self.greet(Err(failure.clone()), out);
            self.end_early(TurnEnd::Failed(failure), out);
        }
    }

    fn result(&mut self, call: Call, reply: Payload, out: &mut Outbox) -> Result<(), Failure> {
        let not_understood = |error| failures::not_understood(&error);
        match call {
            Call::Initialize => {
                out.send(rpc::notification("initialized", json!({})));
                self.handshake.begin(&self.setup).into_iter().for_each(|inquiry| self.inquire(inquiry, out));
            }
            Call::Inquire(inquiry) => {
                if let Some(next) = self.handshake.hear(inquiry, reply, &self.setup).map_err(not_understood)? {
                    self.inquire(next, out);
                }
                let Some(greeting) = self.handshake.finish(&self.setup) else { return Ok(()) };
                let will_work = self.setup.purpose == Purpose::Turns && greeting.sign_in != SignIn::SignedOut;
                if will_work && self.handshake.can_open_thread_early() {
                    self.greeting = Some(greeting);
                    self.open_thread(out);
                } else {
                    self.greet(Ok(greeting), out);
                }
            }
            Call::OpenThread => {
                let opened: Opened = reply.parse().map_err(not_understood)?;
                self.setup.check(&opened)?;
                let path = opened.thread.path.filter(|_| self.setup.is_read_only());
                self.rollouts.extend(path.map(|path| (opened.thread.id.clone(), Rollout::from_end(path))));
                self.thread = Some(opened.thread.id);
                if let Some(greeting) = self.greeting.take() {
                    self.greet(Ok(greeting), out);
                }
                self.send_prompt(out);
            }
            Call::FindRollout => {
                let ThreadReply { thread } = reply.parse().map_err(not_understood)?;
                self.rollouts.extend(thread.path.map(|path| (thread.id, Rollout::from_start(path))));
            }
            Call::StartTurn => {
                let TurnReply { turn: started } = reply.parse().map_err(not_understood)?;
                if let (Some(thread), Some(turn)) = (&self.thread, &mut self.turn) {
                    turn.began(thread, started.id);
                }
            }
            Call::Steer(text) => out.update(Update::Steered(text)),
            Call::Interrupt | Call::EndCommands { .. } => {}
        }
        Ok(())
    }

    /// `None` for a request that is not understood.
    fn request(&mut self, id: &Value, method: &str, params: Payload, out: &mut Outbox) -> Option<()> {
        match method {
            "item/commandExecution/requestApproval" | "item/fileChange/requestApproval" => {
                self.requests.approval(id, params, &self.setup, &self.calls, out)
            }
            "mcpServer/elicitation/request" => self.requests.elicitation(id, params, &self.setup, &self.calls, out),
            "item/tool/requestUserInput" => self.requests.questions(id, params, out),
            "item/permissions/requestApproval" => {
                out.send(rpc::result(id, json!({ "permissions": {}, "scope": "turn" })));
                Some(())
            }
            _ => None,
        }
    }

    fn end_turn_if_done(&mut self, out: &mut Outbox) {
        let Some(turn) = self.turn.take_if(|turn| !turn.is_working() && !self.requests.has_async_questions()) else {
            return;
        };
        self.requests.withdraw_all(&mut self.calls, out);
        self.calls.end_turn(out);
        out.update(Update::End(turn.early_end.unwrap_or(TurnEnd::Finished)));
    }
}

impl Driver for CodexDriver {
    fn open(&mut self, out: &mut Outbox) {
        let params = json!({
            "clientInfo": { "name": "tercet", "title": "Tercet", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "experimentalApi": true,
                // It repeats the whole turn's diff after every patch.
                "optOutNotificationMethods": ["turn/diff/updated"],
            },
        });
        self.call(Call::Initialize, ("initialize", params), out);
    }

    fn prompt(&mut self, prompt: &Prompt, out: &mut Outbox) {
        self.turn = Some(Turn::new(self.setup.is_read_only(), prompt));
        self.send_prompt(out);
    }

    fn steer(&mut self, text: &str, out: &mut Outbox) {
        self.turn.iter_mut().for_each(|turn| turn.waiting_steers.push(text.to_owned()));
        self.send_steers(out);
    }

    fn receive(&mut self, line: &str, out: &mut Outbox) {
        let understood = match self.client.read(line) {
            Some(Message::Notification { method, params }) => self.notice(&method, params, out),
            Some(Message::Request { id, method, params }) => self.request(&id, &method, params, out).or_else(|| {
                out.send(rpc::error(&id, rpc::METHOD_NOT_FOUND, "Tercet does not understand this request."));
                None
            }),
            Some(Message::Response { call, result }) => {
                self.response(call, result, out);
                Some(())
            }
            None => None,
        };
        if understood.is_none() {
            out.event(Event::Raw { line: line.into() });
        }
        self.send_steers(out);
        self.end_turn_if_done(out);
    }

    fn reply(&mut self, request: RequestId, reply: Reply, out: &mut Outbox) {
        if let Some(message) = self.requests.reply(request, reply, out) {
            self.send_message(&message.as_str().into(), out);
        }
        self.end_turn_if_done(out);
    }

    fn interrupt(&mut self, out: &mut Outbox) {
        self.end_early(TurnEnd::Cancelled, out);
        self.end_turn_if_done(out);
    }

    fn end_background(&mut self, out: &mut Outbox) {
        for thread in self.calls.threads_with_commands() {
            let params = json!({ "threadId": thread });
            self.call(Call::EndCommands { thread }, ("thread/backgroundTerminals/clean", params), out);
        }
    }
}
