//! Routes each line of a Claude Code process.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::json;
use tercet_protocol::{AgentOptions, Event, Failure};

use super::approvals::{Approvals, Request};
use super::control::{self, Channel};
use super::failures;
use super::greeting::Initialized;
use super::tools::Place;
use super::turn::Turn;
use super::wire::{
    ControlRequest, ControlResponse, ControlResponseLine, Envelope, HookInput, Init, Lifecycle, Notice, RateLimitLine,
    Retry, parse,
};
use crate::driver::{Driver, Outbox};
use crate::{Access, Prompt, Reply, RequestId, SessionConfig, Update};

const NO_TURN: &str = "The turn is over.";

pub struct ClaudeDriver {
    options: AgentOptions,
    resuming: bool,
    initialized: Option<Initialized>,
    model: String,
    place: Place,
    approvals: Approvals,
    turn: Option<Turn>,
    background_shells: Vec<String>,
    /// Each warning about the set-up is given once.
    warned: HashSet<String>,
}

impl ClaudeDriver {
    pub fn new(config: &SessionConfig, extra_dirs: Vec<PathBuf>) -> Self {
        let readable = [config.folder.clone()].into_iter().chain(extra_dirs).collect();
        Self {
            options: config.options.clone(),
            resuming: config.resume.is_some(),
            initialized: None,
            model: String::new(),
            place: Place {
                cwd: config.folder.clone(),
                home: config.environment.home().unwrap_or_else(|| "/".into()),
                is_past: false,
            },
            approvals: Approvals::new(config.access == Access::ReadOnly, readable),
            turn: None,
            background_shells: Vec::new(),
            warned: HashSet::new(),
        }
    }

    /// Returns nothing for a line that is not understood.
    fn route(&mut self, text: &str, out: &mut Outbox) -> Option<()> {
        let line: Envelope = parse(text)?;
        match (line.kind, &mut self.turn) {
            ("stream_event", Some(turn)) => turn.stream_event(&line, out)?,
            ("assistant", Some(turn)) => {
                turn.assistant(parse(text)?, line.parent_tool_use_id, &self.place, &self.approvals, out);
            }
            ("user", Some(turn)) => turn.user(parse(text)?, out),
            ("rate_limit_event", Some(turn)) => turn.rate_limit(&parse::<RateLimitLine>(text)?.rate_limit_info, out),
            ("result", _) if self.initialized.is_none() => {
                out.greeting = Some(Err(failures::of_start(&parse(text)?, self.resuming)));
            }
            ("result", Some(turn)) => turn.result(&parse(text)?, &self.model, out),
            ("command_lifecycle", Some(turn)) => {
                let Lifecycle { command_uuid, state } = parse(text)?;
                turn.message_moved(command_uuid, state, out);
            }
            ("system", _) => self.system(line.subtype?, text, out)?,
            ("control_request", _) => self.control_request(line.request_id?, parse(line.request?.get()), out),
            ("control_response", _) => self.control_response(parse::<ControlResponseLine>(text)?.response, out),
            ("control_cancel_request", _) => self.approvals.cancel(line.request_id?, out),
            ("keep_alive" | "tool_progress", _) => {}
            _ => return None,
        }
        Some(())
    }

    fn system(&mut self, subtype: &str, text: &str, out: &mut Outbox) -> Option<()> {
        let notice = || parse::<Notice>(text);
        match (subtype, &mut self.turn) {
            ("background_tasks_changed", _) => {
                let shells = notice()?.tasks.into_iter().filter(|task| task.task_type == "local_bash");
                self.background_shells = shells.map(|task| task.task_id).collect();
                out.background_commands = self.background_shells.len();
            }
            (_, None) => {}
            ("init", _) => self.init(parse(text)?, out),
            ("session_state_changed", Some(turn)) => {
                if turn.is_over_when_idle() && notice()?.state == "idle" {
                    self.approvals.withdraw_all(out);
                    self.turn.take()?.end(out);
                }
            }
            ("api_retry", Some(turn)) => {
                let retry: Retry = parse(text)?;
                // The first retry may bring a refreshed token. The rest would take minutes.
                if retry.error_status == Some(401) && retry.attempt > 1 {
                    turn.failure.get_or_insert_with(failures::key_refused);
                    self.interrupt(out);
                } else {
                    out.event(Event::warning(failures::retry_notice(&retry)));
                }
            }
            ("task_started", Some(turn)) => {
                let task = notice()?;
                if task.is_backgrounded && task.task_type == "local_agent" {
                    turn.calls.move_to_background(&task.tool_use_id.unwrap_or_default());
                }
            }
            ("task_notification", Some(turn)) => {
                let Notice { tool_use_id, status, summary, .. } = notice()?;
                let success = status.as_deref() == Some("completed");
                turn.calls.end_in_background(&tool_use_id.unwrap_or_default(), success, summary, out);
            }
            ("status", _) => {
                if notice()?.status.as_deref() == Some("compacting") {
                    out.event(Event::Status { text: "Compacting the conversation…".into() });
                }
            }
            ("compact_boundary", _) => out.event(Event::info("Claude Code summarised the conversation to make room.")),
            ("model_fallback", _) => {
                self.model = notice()?.fallback_model;
                out.event(Event::warning(format!("The model is not available. Claude Code uses {}.", self.model)));
            }
            ("informational", _) => {
                let Notice { content, level, .. } = notice()?;
                out.event(if level == "warning" { Event::warning(content) } else { Event::info(content) });
            }
            (
                "task_progress" | "task_updated" | "thinking_tokens" | "permission_denied" | "ui_invalidate"
                | "hook_started" | "hook_progress" | "hook_response",
                _,
            ) => {}
            _ => return None,
        }
        Some(())
    }

    fn init(&mut self, init: Init, out: &mut Outbox) {
        out.update(Update::SessionId(init.session_id));
        let unused = self.initialized.iter().flat_map(|listed| listed.unused_options(&init.model, &self.options));
        let failed = init.mcp_servers.iter().filter(|server| server.status == "failed");
        for warning in unused.chain(failed.map(|server| format!("The MCP server \"{}\" did not start.", server.name))) {
            if self.warned.insert(warning.clone()) {
                out.event(Event::warning(warning));
            }
        }
        self.model = init.model;
    }

    fn control_request(&mut self, id: &str, request: Option<ControlRequest>, out: &mut Outbox) {
        let turn = self.turn.as_mut().filter(|turn| !turn.stopping);
        match (request, turn) {
            (Some(ControlRequest::Unknown), _) => out.send(control::unsupported(id)),
            (None, _) => out.send(Channel::Hook.deny(id, "Tercet cannot read this call.")),
            (Some(ControlRequest::CanUseTool(_)), None) => out.send(Channel::Prompt.deny(id, NO_TURN)),
            (Some(ControlRequest::CanUseTool(tool)), Some(turn)) => {
                if self.approvals.was_allowed(&tool) {
                    return out.send(Channel::Prompt.allow(id));
                }
                let action = turn.calls.start(&tool, None, &self.place, out);
                self.approvals.ask(Request { id: id.into(), channel: Channel::Prompt, tool }, action, out);
            }
            (Some(ControlRequest::HookCallback { input }), turn) => match (input, turn) {
                (HookInput::UserPromptSubmit, Some(_)) => out.send(control::response(id, json!({}))),
                // When a background command ends, Claude Code starts a turn that nobody asked for or watches.
                (HookInput::UserPromptSubmit, None) => {
                    out.send(control::response(id, json!({ "decision": "block", "reason": NO_TURN })));
                }
                (HookInput::PreToolUse { .. }, None) => out.send(Channel::Hook.deny(id, NO_TURN)),
                (HookInput::PreToolUse { tool, cwd, session_id }, Some(turn)) => {
                    self.place.cwd = cwd;
                    let action = turn.calls.start(&tool, None, &self.place, out);
                    if self.approvals.is_harmless(&action, &session_id) {
                        return out.send(control::response(id, json!({})));
                    }
                    self.approvals.ask(Request { id: id.into(), channel: Channel::Hook, tool }, action, out);
                }
            },
        }
    }

    fn control_response(&mut self, response: ControlResponse, out: &mut Outbox) {
        if response.request_id != control::INITIALIZE {
            self.approvals.take_response(&response, out);
        } else if self.initialized.is_none() {
            self.initialized = response.payload();
            out.commands = self.initialized.as_ref().map(Initialized::commands);
            let refusal = || failures::reported(response.error.as_deref().unwrap_or("its greeting cannot be read"));
            out.greeting = Some(self.initialized.as_ref().map(Initialized::greeting).ok_or_else(refusal));
        }
    }
}

impl Driver for ClaudeDriver {
    fn open(&mut self, out: &mut Outbox) {
        out.send(control::initialize());
    }

    fn prompt(&mut self, prompt: &Prompt, out: &mut Outbox) {
        out.send(control::prompt(&self.turn.insert(Turn::new()).uuid, prompt));
    }

    fn steer(&mut self, text: &str, out: &mut Outbox) {
        let Some(turn) = self.turn.as_mut().filter(|turn| !turn.stopping) else { return };
        let uuid = uuid::Uuid::new_v4().to_string();
        out.send(control::prompt(&uuid, &text.into()));
        turn.steers.push((uuid, text.to_owned()));
    }

    fn receive(&mut self, line: &str, out: &mut Outbox) {
        if self.route(line, out).is_none() && self.turn.is_some() && !line.trim().is_empty() {
            out.event(Event::Raw { line: line.into() });
        }
    }

    fn reply(&mut self, request: RequestId, reply: Reply, out: &mut Outbox) {
        self.approvals.reply(request, reply, out);
    }

    fn interrupt(&mut self, out: &mut Outbox) {
        let Some(turn) = self.turn.as_mut().filter(|turn| !turn.stopping) else { return };
        turn.stopping = true;
        out.send(control::interrupt());
        self.approvals.withdraw_all(out);
        self.end_background(out);
    }

    fn end_background(&mut self, out: &mut Outbox) {
        out.lines.extend(self.background_shells.iter().map(|task| control::stop_task(task)));
    }

    fn explain_exit(&self, stderr: &str) -> Option<Failure> {
        failures::of_stderr(stderr)
    }
}
