//! Anthropic's Messages API.

use std::io;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Api, Content, Conversation, Named, Piece, Route, USAGE, fresh_id, named, parse, texts};
use crate::model::Entry;
use crate::model::http::{Connection, Incoming};
use crate::model::request::push_user;

#[derive(Deserialize)]
struct Body {
    model: String,
    messages: Vec<Message>,
    #[serde(default)]
    tools: Vec<Named>,
    #[serde(default)]
    stream: bool,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: Content<Block>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: String,
    },
    ToolUse {
        name: String,
    },
    ToolResult {
        content: Option<Content>,
    },
    #[serde(other)]
    Other,
}

fn history(messages: Vec<Message>) -> Vec<Entry> {
    let mut history = Vec::new();
    for Message { role, content } in messages {
        let blocks = match content {
            Content::Text(text) => vec![Block::Text { text }],
            Content::Blocks(blocks) => blocks,
        };
        let mut said = Vec::new();
        for block in blocks {
            match block {
                Block::Text { text } if role == "assistant" => history.push(Entry::Assistant(text)),
                Block::Text { text } if role == "user" => said.push(text),
                Block::ToolUse { name } => history.push(Entry::Call(name)),
                Block::ToolResult { content } => history.push(Entry::Result(texts(&content).join("\n"))),
                Block::Text { .. } | Block::Other => {}
            }
        }
        push_user(&mut history, said.iter().map(String::as_str));
    }
    history
}

#[derive(Default)]
pub(super) struct Messages {
    message: Value,
    blocks: Vec<Value>,
}

impl Messages {
    fn open(&mut self, block: Value) -> String {
        let events = self.close()
            + &named(json!({ "type": "content_block_start", "index": self.blocks.len(), "content_block": block }));
        self.blocks.push(block);
        events
    }

    fn close(&self) -> String {
        let Some(block) = self.blocks.last() else { return String::new() };
        let mut events = String::new();
        if block["type"] == "thinking" {
            events = self.delta(json!({ "type": "signature_delta", "signature": block["signature"] }));
        }
        events + &named(json!({ "type": "content_block_stop", "index": self.blocks.len() - 1 }))
    }

    fn delta(&self, delta: Value) -> String {
        named(json!({ "type": "content_block_delta", "index": self.blocks.len() - 1, "delta": delta }))
    }

    /// Adds to the open block if it is like `empty`, whose type also names the field that holds its text.
    fn extend(&mut self, kind: &str, empty: Value, text: &str) -> String {
        let continues = self.blocks.last().is_some_and(|block| block["type"] == kind);
        let events = if continues { String::new() } else { self.open(empty) };
        let last = self.blocks.len() - 1;
        self.blocks[last][kind] = format!("{}{text}", self.blocks[last][kind].as_str().unwrap_or_default()).into();
        events + &self.delta(json!({ "type": format!("{kind}_delta"), kind: text }))
    }

    fn stop_reason(&self) -> &'static str {
        if self.blocks.iter().any(|block| block["type"] == "tool_use") { "tool_use" } else { "end_turn" }
    }
}

impl Api for Messages {
    fn route(&self, incoming: &Incoming) -> Route {
        if incoming.path.ends_with("/count_tokens") {
            return Route::Canned(json!({ "input_tokens": USAGE.input }));
        }
        if !incoming.path.ends_with("/v1/messages") {
            return Route::Unknown;
        }
        let Body { model, messages, tools, stream } = parse(incoming);
        let tools = tools.into_iter().map(|tool| tool.name).collect();
        Route::Turn(Conversation { model, tools, history: history(messages), streamed: stream, aside: false })
    }

    fn begin(&mut self, model: &str) -> String {
        self.message = json!({
            "id": fresh_id("msg"), "type": "message", "role": "assistant", "model": model, "content": [],
            "stop_reason": null, "stop_sequence": null,
            "usage": {
                "input_tokens": USAGE.input - USAGE.cached, "cache_read_input_tokens": USAGE.cached,
                "cache_creation_input_tokens": 0, "output_tokens": 1,
            },
        });
        named(json!({ "type": "message_start", "message": self.message }))
    }

    fn piece(&mut self, piece: Piece) -> String {
        match piece {
            Piece::Text(text) => self.extend("text", json!({ "type": "text", "text": "" }), text),
            Piece::Thinking(text) => {
                self.extend("thinking", json!({ "type": "thinking", "thinking": "", "signature": "c2lnbmVk" }), text)
            }
            Piece::Call(call) => {
                let events =
                    self.open(json!({ "type": "tool_use", "id": fresh_id("toolu"), "name": call.name, "input": {} }));
                let last = self.blocks.len() - 1;
                self.blocks[last]["input"] = call.input.clone();
                events + &self.delta(json!({ "type": "input_json_delta", "partial_json": call.input.to_string() }))
            }
        }
    }

    fn finish(&mut self) -> String {
        let delta = json!({ "stop_reason": self.stop_reason(), "stop_sequence": null });
        self.close()
            + &named(json!({ "type": "message_delta", "delta": delta, "usage": { "output_tokens": USAGE.output } }))
            + &named(json!({ "type": "message_stop" }))
    }

    fn whole(&self) -> Value {
        let mut message = self.message.clone();
        message["content"] = self.blocks.clone().into();
        message["stop_reason"] = self.stop_reason().into();
        message["usage"]["output_tokens"] = USAGE.output.into();
        message
    }

    fn stream_error(&self, code: &str) -> String {
        named(json!({ "type": "error", "error": { "type": code, "message": "Scripted failure" } }))
    }

    fn error(&self, status: u16, message: &str) -> Value {
        let kind = match status {
            400 => "invalid_request_error",
            401 => "authentication_error",
            403 => "permission_error",
            404 => "not_found_error",
            429 => "rate_limit_error",
            529 => "overloaded_error",
            _ => "api_error",
        };
        json!({ "type": "error", "error": { "type": kind, "message": message } })
    }

    fn context_full(&self, connection: &mut Connection) -> io::Result<()> {
        connection.json(400, &self.error(400, "prompt is too long: 2000000 tokens > 1000000 maximum"))
    }
}
