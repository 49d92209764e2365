//! OpenAI's Responses API.

use std::io;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Api, Content, Conversation, Piece, Route, USAGE, chat, fresh_id, named, parse, texts};
use crate::model::Entry;
use crate::model::http::{Connection, Incoming};
use crate::model::request::push_user;
use crate::model::tools::Call;

#[derive(Deserialize)]
struct Body {
    model: String,
    input: Vec<Item>,
    #[serde(default)]
    tools: Vec<Tool>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item {
    Message {
        role: String,
        content: Option<Content>,
    },
    /// A task for a sub-agent, or its report.
    AgentMessage {
        content: Option<Content>,
    },
    #[serde(alias = "custom_tool_call")]
    FunctionCall {
        name: String,
    },
    #[serde(alias = "custom_tool_call_output")]
    FunctionCallOutput {
        output: Option<Content>,
    },
    AdditionalTools {
        tools: Vec<Tool>,
    },
    #[serde(other)]
    Other,
}

/// A tool, or a namespace of them.
#[derive(Deserialize)]
struct Tool {
    r#type: String,
    name: Option<String>,
    tools: Option<Vec<Tool>>,
}

fn names(tools: Vec<Tool>) -> Vec<String> {
    tools
        .into_iter()
        .flat_map(|tool| tool.tools.map_or_else(|| vec![tool.name.unwrap_or(tool.r#type)], names))
        .collect()
}

#[derive(Default)]
pub(super) struct Responses {
    id: String,
    index: usize,
    open: Option<Open>,
}

struct Open {
    id: String,
    thinking: bool,
    text: String,
}

impl Open {
    fn item(&self) -> Value {
        let parts =
            |kind: &str| if self.text.is_empty() { json!([]) } else { json!([{ "type": kind, "text": self.text }]) };
        if self.thinking {
            json!({ "type": "reasoning", "id": self.id, "summary": parts("summary_text") })
        } else {
            json!({ "type": "message", "id": self.id, "role": "assistant", "content": parts("output_text") })
        }
    }
}

impl Responses {
    fn extend(&mut self, thinking: bool, text: &str) -> String {
        let mut events = String::new();
        if self.open.as_ref().is_some_and(|open| open.thinking != thinking) {
            events += &self.close();
        }
        let index = self.index;
        let open = self.open.get_or_insert_with(|| {
            let open = Open { id: fresh_id(if thinking { "rs" } else { "msg" }), thinking, text: String::new() };
            events +=
                &named(json!({ "type": "response.output_item.added", "output_index": index, "item": open.item() }));
            open
        });
        open.text += text;
        let (kind, part) = match thinking {
            true => ("response.reasoning_summary_text.delta", "summary_index"),
            false => ("response.output_text.delta", "content_index"),
        };
        events + &named(json!({ "type": kind, "item_id": open.id, "output_index": index, part: 0, "delta": text }))
    }

    fn close(&mut self) -> String {
        self.open.take().map(|open| self.done(open.item())).unwrap_or_default()
    }

    fn done(&mut self, item: Value) -> String {
        self.index += 1;
        named(json!({ "type": "response.output_item.done", "output_index": self.index - 1, "item": item }))
    }
}

fn call_item(Call { name, input }: &Call) -> Value {
    let mut item = match input {
        Value::String(_) => json!({ "type": "custom_tool_call", "id": fresh_id("ctc"), "input": input }),
        _ => json!({ "type": "function_call", "id": fresh_id("fc"), "arguments": input.to_string() }),
    };
    item["call_id"] = fresh_id("call").into();
    item["name"] = name.as_str().into();
    if let Some((namespace, name)) = name.split_once('.') {
        item["namespace"] = namespace.into();
        item["name"] = name.into();
    }
    item
}

impl Api for Responses {
    fn route(&self, incoming: &Incoming) -> Route {
        if !incoming.path.ends_with("/responses") || incoming.body.is_null() {
            return Route::Unknown;
        }
        let Body { model, input, mut tools } = parse(incoming);
        let mut history = Vec::new();
        for item in input {
            match item {
                Item::Message { role, content } if role == "user" => push_user(&mut history, texts(&content)),
                Item::Message { role, content } if role == "assistant" => {
                    history.push(Entry::Assistant(texts(&content).concat()));
                }
                Item::AgentMessage { content } => push_user(&mut history, [texts(&content).concat().as_str()]),
                Item::FunctionCall { name } => history.push(Entry::Call(name)),
                Item::FunctionCallOutput { output } => history.push(Entry::Result(texts(&output).join("\n"))),
                Item::AdditionalTools { tools: more } => tools.extend(more),
                Item::Message { .. } | Item::Other => {}
            }
        }
        Route::Turn(Conversation { model, tools: names(tools), history, streamed: true, aside: false })
    }

    fn begin(&mut self, _model: &str) -> String {
        self.id = fresh_id("resp");
        named(json!({ "type": "response.created", "response": { "id": self.id } }))
    }

    fn piece(&mut self, piece: Piece) -> String {
        match piece {
            Piece::Text(text) => self.extend(false, text),
            Piece::Thinking(text) => self.extend(true, text),
            Piece::Call(call) => self.close() + &self.done(call_item(call)),
        }
    }

    fn finish(&mut self) -> String {
        let usage = json!({
            "input_tokens": USAGE.input, "input_tokens_details": { "cached_tokens": USAGE.cached },
            "output_tokens": USAGE.output, "output_tokens_details": { "reasoning_tokens": 0 },
            "total_tokens": USAGE.input + USAGE.output,
        });
        self.close() + &named(json!({ "type": "response.completed", "response": { "id": self.id, "usage": usage } }))
    }

    fn stream_error(&self, code: &str) -> String {
        let error = json!({ "code": code, "message": "Scripted failure" });
        named(json!({ "type": "response.failed", "response": { "id": self.id, "error": error } }))
    }

    fn error(&self, status: u16, message: &str) -> Value {
        chat::openai_error(status, message)
    }

    fn context_full(&self, connection: &mut Connection) -> io::Result<()> {
        connection.begin_events()?;
        connection.events(&self.stream_error("context_length_exceeded"))?;
        connection.end_events()
    }
}
