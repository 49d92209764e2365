//! Sorts an agent's lines, and hands each to the part that knows it.

use serde_json::{Value, json};
use tercet_protocol::{Event, Failure};

use super::handshake::Step;
use super::quirks::Quirks;
use super::requests::Requests;
use super::setup::Wishes;
use super::tools::Tools;
use super::turn::{Channel, Turn};
use super::usage::Meter;
use super::wire::{self, Commands, Modes, Notification, Plan, SessionState, Todo, UpdateHead};
use crate::driver::{Driver, Outbox};
use crate::failures::signed_out;
use crate::rpc::{self, Message, Payload};
use crate::{Profile, Prompt, Reply, RequestId, TurnEnd, commands};

/// Gemini's words when it starts to sign in. It would then take our lines for the code.
const SIGN_IN_PROMPTS: [&str; 2] = ["Please visit the following URL", "Enter the authorization code"];

#[derive(Debug)]
pub enum Call {
    Handshake(Step),
    Prompt,
    RestoreMode,
}

pub struct AcpDriver {
    pub(super) profile: Profile,
    pub(super) quirks: Quirks,
    pub(super) wishes: Wishes,
    pub(super) client: rpc::Client<Call>,
    pub(super) greeted: bool,
    pub(super) takes_images: bool,
    /// Content blocks that go ahead of the next prompt.
    pub(super) forgotten: Vec<Value>,
    pub(super) session_id: String,
    pub(super) state: SessionState,
    pub(super) turn: Option<Turn>,
    pub(super) tools: Tools,
    pub(super) requests: Requests,
    pub(super) meter: Meter,
    /// Cursor sends changes to its task list.
    pub(super) todos: Vec<Todo>,
}

impl AcpDriver {
    pub fn new(profile: Profile, quirks: Quirks, wishes: Wishes) -> Self {
        Self {
            profile,
            quirks,
            client: rpc::Client::default(),
            greeted: false,
            takes_images: false,
            forgotten: Vec::new(),
            session_id: String::new(),
            state: SessionState::default(),
            turn: None,
            tools: Tools::new(quirks, wishes.folder.clone()),
            requests: Requests::default(),
            meter: Meter::new(quirks.counting, wishes.resume.is_some()),
            todos: Vec::new(),
            wishes,
        }
    }

    /// `None` means that the message is not understood.
    fn notified(&mut self, method: &str, params: Payload, out: &mut Outbox) -> Option<()> {
        match method {
            "session/update" => self.session_update(params, out),
            "_tercet/opencode" => self.opencode_event(params, out),
            "github.com/copilot/sessionEvent" => self.copilot_event(params, out),
            _ => self.cursor_notification(method, params, out),
        }
    }

    fn session_update(&mut self, update: Payload, out: &mut Outbox) -> Option<()> {
        fn parse<'a, T: serde::Deserialize<'a>>(params: Payload<'a>) -> Option<T> {
            params.parse::<Notification<T>>().ok().map(|notification| notification.update)
        }
        let head: UpdateHead = parse(update)?;
        match &*head.session_update {
            "current_mode_update" => self.mode_changed(&parse::<Modes>(update)?.current_mode_id, out),
            "available_commands_update" => {
                // The protocol does not say which of them are the user's own.
                let listed = parse::<Commands>(update)?.available_commands.into_iter();
                let rated =
                    listed.map(|listed| commands::rate(&self.profile.id, listed.name, listed.description, false));
                out.commands = Some(rated.collect());
            }
            // Between turns, updates replay the history.
            _ if self.turn.is_none() => {}
            _ if self.turn.as_ref()?.summaries.contains(head.message_id.as_deref().unwrap_or_default()) => {}
            "agent_message_chunk" => self.chunk(Channel::Text, head.text()?, out),
            "agent_thought_chunk" => self.chunk(Channel::Thinking, head.text()?, out),
            "tool_call" => self.tool_update(parse(update)?, true, out),
            "tool_call_update" => self.tool_update(parse(update)?, false, out),
            "plan" => out.event(Event::Plan { steps: wire::plan_steps(&parse::<Plan>(update)?.entries) }),
            "usage_update" => {
                self.meter.fill(parse(update)?);
                out.event(Event::Usage { usage: self.meter.turn });
            }
            "user_message_chunk" | "config_option_update" | "session_info_update" => {}
            _ => return None,
        }
        Some(())
    }

    fn requested(&mut self, id: Value, method: &str, params: Payload, out: &mut Outbox) -> Option<()> {
        let handled = match method {
            "session/request_permission" => params.parse().ok().map(|request| self.permission(&id, request, out)),
            "cursor/ask_question" => params.parse().ok().map(|request| self.cursor_questions(&id, request, out)),
            "cursor/create_plan" => params.parse().ok().map(|request| self.cursor_plan(&id, request, out)),
            // Cursor documents these as notifications, yet gives them a reply.
            _ if self.cursor_notification(method, params, out).is_some() => {
                out.send(rpc::result(&id, json!({})));
                return Some(());
            }
            _ => {
                out.send(rpc::error(&id, rpc::METHOD_NOT_FOUND, "Tercet does not offer this method."));
                // OpenCode sends this after each approved edit, and writes the file by itself all the same.
                return (method == "fs/write_text_file").then_some(());
            }
        };
        if handled.is_none() {
            out.send(rpc::error(&id, rpc::INVALID_PARAMS, "Tercet cannot read this request."));
        }
        handled
    }
}

impl Driver for AcpDriver {
    fn open(&mut self, out: &mut Outbox) {
        self.initialize(out);
    }

    fn prompt(&mut self, prompt: &Prompt, out: &mut Outbox) {
        self.begin_turn(prompt, out);
    }

    fn steer(&mut self, _: &str, out: &mut Outbox) {
        self.turn.iter_mut().for_each(|turn| turn.pause.is_wanted = true);
        self.pause_if_safe(out);
    }

    fn receive(&mut self, line: &str, out: &mut Outbox) {
        let understood = match self.client.read(line) {
            Some(Message::Notification { method, params }) => self.notified(&method, params, out),
            Some(Message::Request { id, method, params }) => self.requested(id, &method, params, out),
            Some(Message::Response { call, result }) => {
                match call {
                    Call::Handshake(step) => self.step_done(step, result, out),
                    Call::Prompt => self.end_turn(result, out),
                    Call::RestoreMode => self.mode_restored(result.is_ok(), out),
                }
                return;
            }
            None if !self.greeted && SIGN_IN_PROMPTS.iter().any(|prompt| line.contains(prompt)) => {
                return self.greet(Err(signed_out(&self.profile)), out);
            }
            None => line.trim().is_empty().then_some(()),
        };
        if understood.is_none() {
            out.event(Event::Raw { line: line.to_owned() });
        }
        self.pause_if_safe(out);
    }

    fn reply(&mut self, request: RequestId, reply: Reply, out: &mut Outbox) {
        self.answer(request, reply, out);
    }

    fn interrupt(&mut self, out: &mut Outbox) {
        self.cancel(TurnEnd::Cancelled, out);
    }

    fn end_background(&mut self, out: &mut Outbox) {
        // Copilot has no way to end them, and would start a turn of its own when they die. So its process has to go.
        self.cancel(TurnEnd::Cancelled, out);
    }

    fn explain_exit(&self, stderr: &str) -> Option<Failure> {
        let stderr = stderr.to_lowercase();
        let signs = ["authentication required", "not logged in", "manual authorization is required"];
        (!self.greeted && signs.iter().any(|sign| stderr.contains(sign))).then(|| signed_out(&self.profile))
    }
}
