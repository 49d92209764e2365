//! What Codex asks of the user, and the answers.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tercet_protocol::{ApprovalLevel, Event, Permission, Question, QuestionOption};

use super::calls::{Calls, blocked};
use super::settings::Setup;
use super::tools::{Outcome, Tool};
use super::wire::{AsyncQuestion, Command};
use crate::driver::Outbox;
use crate::rpc::{self, Payload};
use crate::{Access, Reply, RequestId, Update};

enum Open {
    Approval {
        id: Value,
        call: String,
    },
    McpApproval {
        id: Value,
    },
    Questions {
        id: Value,
        keys: Vec<String>,
    },
    /// Asked in passing. The answer is an ordinary message.
    AsyncQuestions {
        titles: Vec<String>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Approval {
    item_id: String,
    /// Absent for a patch.
    #[serde(flatten)]
    command: Option<Command>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Elicitation {
    thread_id: String,
    server_name: String,
    #[serde(rename = "_meta")]
    meta: Option<McpApproval>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct McpApproval {
    codex_approval_kind: String,
    tool_name: String,
    tool_params: Value,
    tool_annotations: Annotations,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct Annotations {
    read_only_hint: Option<bool>,
}

#[derive(Deserialize)]
struct Asked {
    questions: Vec<AskedQuestion>,
}

#[derive(Deserialize)]
struct AskedQuestion {
    id: String,
    question: String,
    options: Option<Vec<QuestionOption>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resolved {
    request_id: Value,
}

#[derive(Default)]
pub struct Requests {
    last: RequestId,
    open: BTreeMap<RequestId, Open>,
}

impl Requests {
    pub fn has_async_questions(&self) -> bool {
        self.open.values().any(|open| matches!(open, Open::AsyncQuestions { .. }))
    }

    /// A patch's request holds no diff: that came with its call.
    pub fn approval(
        &mut self,
        id: &Value,
        params: Payload,
        setup: &Setup,
        calls: &Calls,
        out: &mut Outbox,
    ) -> Option<()> {
        let Approval { item_id, command } = params.parse().ok()?;
        let tool = command.as_ref().map(Tool::command).or_else(|| calls.get(&item_id).cloned())?;
        if setup.is_read_only() {
            out.event(blocked(Some(item_id.clone()), &tool));
        }
        if setup.is_read_only() || setup.is_denied(&tool.name) {
            out.send(decision(id, false));
            return Some(());
        }
        let may_read_unasked = setup.config.trusted && setup.config.access == Access::Write(ApprovalLevel::Edits);
        let permission = permission(Some(item_id.clone()), tool.for_approval(may_read_unasked));
        out.update(Update::Permission(self.add(Open::Approval { id: id.clone(), call: item_id }), permission));
        Some(())
    }

    pub fn elicitation(
        &mut self,
        id: &Value,
        params: Payload,
        setup: &Setup,
        calls: &Calls,
        out: &mut Outbox,
    ) -> Option<()> {
        let Elicitation { thread_id, server_name, meta } = params.parse().ok()?;
        let meta = meta.unwrap_or_default();
        let tool = Tool::mcp(&server_name, &meta.tool_name, meta.tool_params);
        if meta.codex_approval_kind != "mcp_tool_call" {
            out.event(Event::warning(format!("The MCP server {server_name} asked for a form, which was declined.")));
            out.send(mcp_decision(id, false));
        } else if setup.is_denied(&tool.name) {
            out.send(mcp_decision(id, false));
        } else {
            // Codex runs the tools that are declared read-only by itself, unless the user has told it to ask.
            let mut permission = permission(calls.find(&thread_id, &tool), tool);
            permission.declared_read_only = meta.tool_annotations.read_only_hint == Some(true);
            out.update(Update::Permission(self.add(Open::McpApproval { id: id.clone() }), permission));
        }
        Some(())
    }

    pub fn questions(&mut self, id: &Value, params: Payload, out: &mut Outbox) -> Option<()> {
        let asked = params.parse::<Asked>().ok()?.questions.into_iter();
        let (keys, questions) = asked.map(|asked| (asked.id, question(asked.question, asked.options))).unzip();
        out.update(Update::Question(self.add(Open::Questions { id: id.clone(), keys }), questions));
        Some(())
    }

    pub fn async_questions(&mut self, asked: Vec<AsyncQuestion>, out: &mut Outbox) {
        let option = |label| QuestionOption { label, description: None };
        let (titles, questions) = asked
            .into_iter()
            .map(|AsyncQuestion { title, options }| {
                (title.clone(), question(title, options.map(|labels| labels.into_iter().map(option).collect())))
            })
            .unzip();
        out.update(Update::Question(self.add(Open::AsyncQuestions { titles }), questions));
    }

    /// Returns the message to send, if that is how the reply travels.
    pub fn reply(&mut self, request: RequestId, reply: Reply, out: &mut Outbox) -> Option<String> {
        let is_allowed = reply == Reply::Allow;
        let answers = if let Reply::Answers(answers) = reply { answers } else { None };
        out.send(match self.open.remove(&request)? {
            Open::Approval { id, .. } => decision(&id, is_allowed),
            Open::McpApproval { id } => mcp_decision(&id, is_allowed),
            Open::Questions { id, keys } => {
                let answers = answers.into_iter().flatten().map(|answer| json!({ "answers": answer }));
                rpc::result(&id, json!({ "answers": keys.into_iter().zip(answers).collect::<Map<_, _>>() }))
            }
            Open::AsyncQuestions { titles } => {
                let pairs =
                    titles.iter().zip(answers?).map(|(title, answer)| format!("{title}\n{}", answer.join(", ")));
                return Some(format!("My answers:\n\n{}", pairs.collect::<Vec<_>>().join("\n\n")));
            }
        });
        None
    }

    pub fn resolved(&mut self, Resolved { request_id }: Resolved, calls: &mut Calls, out: &mut Outbox) {
        self.withdraw(calls, out, |open| match open {
            Open::Approval { id, .. } | Open::McpApproval { id } | Open::Questions { id, .. } => *id == request_id,
            Open::AsyncQuestions { .. } => false,
        });
    }

    pub fn withdraw_all(&mut self, calls: &mut Calls, out: &mut Outbox) {
        self.withdraw(calls, out, |_| true);
    }

    fn withdraw(&mut self, calls: &mut Calls, out: &mut Outbox, is_meant: impl Fn(&Open) -> bool) {
        for (request, open) in self.open.extract_if(.., |_, open| is_meant(open)) {
            out.update(Update::Withdrawn(request));
            if let Open::Approval { call, .. } = open {
                calls.end(&call, Outcome::error("Stopped"), out);
            }
        }
    }

    fn add(&mut self, open: Open) -> RequestId {
        self.last += 1;
        self.open.insert(self.last, open);
        self.last
    }
}

/// Never `acceptForSession`, nor an amendment: that one is saved as a rule.
fn decision(id: &Value, is_allowed: bool) -> Value {
    rpc::result(id, json!({ "decision": if is_allowed { "accept" } else { "decline" } }))
}

fn mcp_decision(id: &Value, is_allowed: bool) -> Value {
    rpc::result(
        id,
        if is_allowed { json!({ "action": "accept", "content": {} }) } else { json!({ "action": "decline" }) },
    )
}

fn permission(tool_id: Option<String>, Tool { name, args, action }: Tool) -> Box<Permission> {
    Box::new(Permission { tool_id, tool_name: name, args, action, ..Permission::default() })
}

fn question(text: String, options: Option<Vec<QuestionOption>>) -> Question {
    Question { text, multiple: false, options: options.unwrap_or_default() }
}
