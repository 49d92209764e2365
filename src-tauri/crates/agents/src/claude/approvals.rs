//! Decides which tool calls go to the caller, and holds them until it replies.
//!
//! A call waits in Tercet's own `PreToolUse` hook, because Claude Code's permission prompt can be skipped by an
//! allow rule or answered by a `PermissionRequest` hook. The user's deny rules still apply after an approval.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value, json};
use tercet_protocol::{Action, Answers, Permission, ToolKind};

use super::control::{self, Channel};
use super::tools;
use super::wire::{ControlResponse, McpStatus, ToolUse};
use crate::driver::Outbox;
use crate::{Reply, RequestId, Update};

const READ_ONLY: &str = "This conversation is read-only. Describe the change instead of making it.";

pub struct Approvals {
    read_only: bool,
    /// The project and the extra folders, as canonical paths.
    readable: Vec<PathBuf>,
    last_id: RequestId,
    waiting: BTreeMap<RequestId, Request>,
    /// MCP calls that wait for their server's list of tools, by the id of the query.
    looking_up: HashMap<String, (Request, Action)>,
    /// Allowed in the hook, so that a prompt about the same call does not ask twice.
    allowed: Vec<ToolUse>,
}

pub struct Request {
    pub id: String,
    pub channel: Channel,
    pub tool: ToolUse,
}

impl Approvals {
    pub fn new(read_only: bool, readable: Vec<PathBuf>) -> Self {
        let (waiting, looking_up, allowed) = Default::default();
        Self { read_only, readable, last_id: 0, waiting, looking_up, allowed }
    }

    pub fn blocks(&self, kind: ToolKind) -> bool {
        use ToolKind::*;
        self.read_only && !matches!(kind, Read | Search | Fetch | Mcp | Think)
    }

    /// Whether the hook can leave a call to Claude Code's own rules.
    pub fn is_harmless(&self, action: &Action, session_id: &str) -> bool {
        match action.kind {
            ToolKind::Think => true,
            // Its own calls come through the hook.
            ToolKind::SubAgent => !self.read_only,
            ToolKind::Read | ToolKind::Search => action.paths.iter().all(|path| self.may_read(path, session_id)),
            _ => false,
        }
    }

    fn may_read(&self, path: &Path, session_id: &str) -> bool {
        if path.components().any(|part| part == Component::ParentDir) {
            return false;
        }
        let Some(real) = path.ancestors().find_map(|path| dunce::canonicalize(path).ok()) else { return false };
        // Long and background output is kept in folders that are named after the session.
        self.readable.iter().any(|folder| real.starts_with(folder)) || real.iter().any(|part| part == session_id)
    }

    pub fn was_allowed(&mut self, tool: &ToolUse) -> bool {
        self.allowed.extract_if(.., |allowed| allowed == tool).count() > 0
    }

    pub fn ask(&mut self, request: Request, action: Action, out: &mut Outbox) {
        if self.blocks(action.kind) {
            out.send(request.channel.deny(&request.id, READ_ONLY));
        } else if request.tool.name.starts_with("mcp__") {
            // Asked each time, since a server may change its tools.
            let query = format!("tools-{}", request.id);
            out.send(control::mcp_status(&query));
            self.looking_up.insert(query, (request, action));
        } else if request.tool.name == tools::QUESTION
            && let Some(questions) = tools::questions(&request.tool.input)
        {
            out.update(Update::Question(self.hold(request), questions));
        } else {
            let reads_a_resource = action.kind == ToolKind::Mcp;
            self.ask_caller(request, action, reads_a_resource, out);
        }
    }

    pub fn take_response(&mut self, response: &ControlResponse, out: &mut Outbox) {
        let Some((request, action)) = self.looking_up.remove(response.request_id) else { return };
        let servers = response.payload::<McpStatus>().map(|status| status.servers).unwrap_or_default();
        // Several tools can map to one name.
        let hints: Vec<bool> = (servers.iter())
            .flat_map(|server| server.tools.iter().map(move |tool| (server, tool)))
            .filter(|(server, tool)| tools::mcp_name(&server.name, &tool.name) == request.tool.name)
            .map(|(_, tool)| tool.annotations.read_only)
            .collect();
        self.ask_caller(request, action, !hints.is_empty() && !hints.contains(&false), out);
    }

    fn ask_caller(&mut self, request: Request, action: Action, declared_read_only: bool, out: &mut Outbox) {
        let ToolUse { id, name: tool_name, input: args } = request.tool.clone();
        let permission = Permission { tool_id: Some(id), tool_name, args, action, declared_read_only };
        out.update(Update::Permission(self.hold(request), Box::new(permission)));
    }

    fn hold(&mut self, request: Request) -> RequestId {
        self.last_id += 1;
        self.waiting.insert(self.last_id, request);
        self.last_id
    }

    pub fn reply(&mut self, id: RequestId, reply: Reply, out: &mut Outbox) {
        let Some(Request { id, channel, tool }) = self.waiting.remove(&id) else { return };
        match reply {
            Reply::Allow => {
                out.send(channel.allow(&id));
                self.allowed.extend((channel == Channel::Hook).then_some(tool));
            }
            Reply::Deny(reason) => out.send(channel.deny(&id, &reason)),
            Reply::Answers(Some(answers)) if channel == Channel::Prompt && tool.name == tools::QUESTION => {
                let answer = json!({ "behavior": "allow", "updatedInput": answered(tool.input, answers) });
                out.send(control::response(&id, answer));
            }
            Reply::Answers(_) => out.send(channel.deny(&id, "The user gave no answer. Use your best judgement.")),
        }
    }

    /// Claude Code no longer waits for this request.
    pub fn cancel(&mut self, request_id: &str, out: &mut Outbox) {
        self.looking_up.retain(|_, (request, _)| request.id != request_id);
        for (id, _) in self.waiting.extract_if(.., |_, request| request.id == request_id) {
            out.update(Update::Withdrawn(id));
        }
    }

    /// An interrupt or the end of the turn cancels them on Claude Code's side.
    pub fn withdraw_all(&mut self, out: &mut Outbox) {
        self.looking_up.clear();
        self.allowed.clear();
        out.updates.extend(std::mem::take(&mut self.waiting).into_keys().map(Update::Withdrawn));
    }
}

fn answered(mut input: Value, answers: Answers) -> Value {
    let questions = tools::questions(&input).unwrap_or_default().into_iter();
    let answers: Map<_, _> =
        questions.zip(answers).map(|(asked, chosen)| (asked.text, chosen.join(", ").into())).collect();
    if let Some(input) = input.as_object_mut() {
        input.insert("answers".into(), answers.into());
    }
    input
}
