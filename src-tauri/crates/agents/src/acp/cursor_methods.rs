//! Cursor's additions to the protocol: questions, plans, task lists and sub-agents.

use serde::Deserialize;
use serde_json::{Value, json};
use tercet_protocol::{Action, Event, Permission, Question, QuestionOption, ToolKind};

use super::driver::AcpDriver;
use super::requests::{Awaited, outcome};
use super::turn::Channel;
use super::wire::{Todo, plan_steps};
use crate::driver::Outbox;
use crate::rpc::Payload;
use crate::{Reply, Update};

const MAX_TODOS: usize = 1024;

#[derive(Deserialize)]
pub struct AskQuestion {
    questions: Vec<AskedQuestion>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AskedQuestion {
    id: String,
    prompt: String,
    options: Vec<OfferedAnswer>,
    #[serde(default)]
    allow_multiple: bool,
}

#[derive(Deserialize)]
struct OfferedAnswer {
    id: String,
    label: String,
}

#[derive(Deserialize)]
pub struct CreatePlan {
    name: Option<String>,
    plan: String,
    #[serde(default)]
    todos: Vec<Todo>,
}

#[derive(Deserialize)]
struct UpdateTodos {
    todos: Vec<Todo>,
    #[serde(default)]
    merge: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    tool_call_id: String,
    description: String,
    prompt: String,
}

impl AcpDriver {
    pub(super) fn cursor_questions(&mut self, id: &Value, request: AskQuestion, out: &mut Outbox) {
        if self.turns_away(id, out) {
            return;
        }
        let option = |option: &OfferedAnswer| QuestionOption { label: option.label.clone(), description: None };
        let questions = request.questions.iter().map(|asked| Question {
            text: asked.prompt.clone(),
            multiple: asked.allow_multiple,
            options: asked.options.iter().map(option).collect(),
        });
        let questions = questions.collect();
        let request = self.requests.open(id, Awaited::CursorQuestions(request.questions));
        out.update(Update::Question(request, questions));
    }

    pub(super) fn cursor_plan(&mut self, id: &Value, request: CreatePlan, out: &mut Outbox) {
        if self.turns_away(id, out) {
            return;
        }
        self.chunk(Channel::Text, format!("\n\n{}\n\n", request.plan), out);
        self.set_todos(UpdateTodos { todos: request.todos, merge: false }, out);
        let title = format!("Carry out the plan: {}", request.name.as_deref().unwrap_or("as above"));
        if self.wishes.read_only {
            out.event(Event::Blocked { tool_id: None, what: title });
            return out.send(outcome(id, plan_verdict(Reply::Deny("This session is read-only.".into()))));
        }
        let action = Action { title, ..Action::default() };
        let permission = Permission { tool_name: "create_plan".into(), action, ..Permission::default() };
        out.update(Update::Permission(self.requests.open(id, Awaited::CursorPlan), Box::new(permission)));
    }

    /// `None` for any other method.
    pub(super) fn cursor_notification(&mut self, method: &str, params: Payload, out: &mut Outbox) -> Option<()> {
        match method {
            "cursor/update_todos" => self.set_todos(params.parse().ok()?, out),
            "cursor/task" => self.cursor_task(params.parse().ok()?, out),
            // The call that made the image names its file.
            "cursor/generate_image" => {}
            _ => return None,
        }
        Some(())
    }

    fn set_todos(&mut self, update: UpdateTodos, out: &mut Outbox) {
        if !update.merge {
            self.todos.clear();
        }
        for todo in update.todos {
            match self.todos.iter().position(|known| known.id == todo.id) {
                Some(index) => self.todos[index] = todo,
                None if self.todos.len() < MAX_TODOS => self.todos.push(todo),
                None => {}
            }
        }
        out.event(Event::Plan { steps: plan_steps(&self.todos) });
    }

    fn cursor_task(&mut self, task: Task, out: &mut Outbox) {
        let action = Action { kind: ToolKind::SubAgent, title: task.description, ..Action::default() };
        let (tool_id, args) = (task.tool_call_id, json!({ "prompt": task.prompt }));
        let is_open = self.tools.get_mut(&tool_id).map(|call| call.action = action.clone()).is_some();
        let tool_name = "task".to_owned();
        out.event(Event::ToolStart { tool_id: tool_id.clone(), tool_name, args, action, parent_id: None });
        if !is_open {
            out.event(Event::ToolEnd { tool_id, success: true, output: String::new(), error: None, exit_code: None });
        }
    }
}

/// Cursor takes only the offered answers. The user's own words travel as the reason for skipping.
pub fn answers(questions: &[AskedQuestion], reply: Reply) -> Value {
    let Reply::Answers(Some(answers)) = reply else { return json!({ "outcome": "skipped" }) };
    let answered = || questions.iter().zip(&answers);
    let chosen = answered().map(|(question, labels)| {
        let id = |label: &String| question.options.iter().find(|option| option.label == *label).map(|found| &found.id);
        let ids: Vec<_> = labels.iter().map(id).collect::<Option<_>>()?;
        Some(json!({ "questionId": question.id, "selectedOptionIds": ids }))
    });
    if let Some(chosen) = chosen.collect::<Option<Vec<_>>>() {
        return json!({ "outcome": "answered", "answers": chosen });
    }
    let lines: Vec<_> =
        answered().map(|(question, words)| format!("{} {}", question.prompt, words.join(", "))).collect();
    json!({ "outcome": "skipped", "reason": format!("The user answered in their own words:\n{}", lines.join("\n")) })
}

pub fn plan_verdict(reply: Reply) -> Value {
    match reply {
        Reply::Allow => json!({ "outcome": "accepted" }),
        Reply::Deny(reason) => json!({ "outcome": "rejected", "reason": reason }),
        Reply::Answers(_) => json!({ "outcome": "rejected" }),
    }
}
