//! OpenAI's chat completions API.

use std::io;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Api, Content, Conversation, Named, Piece, Route, USAGE, data, fresh_id, parse, texts};
use crate::model::Entry;
use crate::model::http::{Connection, Incoming};
use crate::model::request::push_user;

#[derive(Deserialize)]
struct Body {
    model: String,
    messages: Vec<Message>,
    #[serde(default)]
    tools: Vec<Function>,
    #[serde(default)]
    stream: bool,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: Option<Content>,
    tool_calls: Option<Vec<Function>>,
}

#[derive(Deserialize)]
struct Function {
    #[serde(alias = "custom")]
    function: Named,
}

pub(super) fn openai_error(status: u16, message: &str) -> Value {
    let (kind, code) = match status {
        401 => ("invalid_request_error", Some("invalid_api_key")),
        429 => ("requests", Some("rate_limit_exceeded")),
        500.. => ("server_error", None),
        _ => ("invalid_request_error", None),
    };
    json!({ "error": { "message": message, "type": kind, "code": code } })
}

#[derive(Default)]
pub(super) struct Completions {
    id: String,
    model: String,
    text: String,
    calls: Vec<Value>,
}

impl Completions {
    fn envelope(&self, object: &str, choice: Value) -> Value {
        json!({ "id": self.id, "object": object, "created": 0, "model": self.model, "choices": [choice] })
    }

    fn chunk(&self, delta: Value) -> String {
        data(&self.envelope("chat.completion.chunk", json!({ "index": 0, "delta": delta, "finish_reason": null })))
    }

    fn last(&self, object: &str, field: &str, message: Value) -> Value {
        let reason = if self.calls.is_empty() { "stop" } else { "tool_calls" };
        let mut last = self.envelope(object, json!({ "index": 0, field: message, "finish_reason": reason }));
        last["usage"] = json!({
            "prompt_tokens": USAGE.input, "prompt_tokens_details": { "cached_tokens": USAGE.cached },
            "completion_tokens": USAGE.output, "total_tokens": USAGE.input + USAGE.output,
        });
        last
    }
}

impl Api for Completions {
    fn route(&self, incoming: &Incoming) -> Route {
        if !incoming.path.ends_with("/chat/completions") {
            return Route::Unknown;
        }
        let Body { model, messages, tools, stream } = parse(incoming);
        let (mut history, mut aside) = (Vec::new(), false);
        for Message { role, content, tool_calls } in messages {
            let text = texts(&content).concat();
            match role.as_str() {
                "user" => push_user(&mut history, texts(&content)),
                "assistant" if !text.is_empty() => history.push(Entry::Assistant(text)),
                "tool" => history.push(Entry::Result(text)),
                "system" => aside |= text.starts_with("You are a title generator"),
                _ => {}
            }
            history.extend(tool_calls.into_iter().flatten().map(|call| Entry::Call(call.function.name)));
        }
        let tools = tools.into_iter().map(|tool| tool.function.name).collect();
        Route::Turn(Conversation { model, tools, history, streamed: stream, aside })
    }

    fn begin(&mut self, model: &str) -> String {
        self.id = fresh_id("chatcmpl");
        self.model = model.to_owned();
        self.chunk(json!({ "role": "assistant" }))
    }

    fn piece(&mut self, piece: Piece) -> String {
        match piece {
            Piece::Text(text) => {
                self.text += text;
                self.chunk(json!({ "content": text }))
            }
            Piece::Thinking(text) => self.chunk(json!({ "reasoning_content": text })),
            Piece::Call(call) => {
                // A free-form tool, such as Copilot's `apply_patch`, takes its text as it is.
                let arguments = call.input.as_str().map_or_else(|| call.input.to_string(), str::to_owned);
                let function = json!({ "name": call.name, "arguments": arguments });
                let call = json!({ "index": self.calls.len(), "id": fresh_id("call"), "type": "function", "function": function });
                self.calls.push(call.clone());
                self.chunk(json!({ "tool_calls": [call] }))
            }
        }
    }

    fn finish(&mut self) -> String {
        data(&self.last("chat.completion.chunk", "delta", json!({}))) + "data: [DONE]\n\n"
    }

    fn whole(&self) -> Value {
        self.last(
            "chat.completion",
            "message",
            json!({ "role": "assistant", "content": self.text, "tool_calls": self.calls }),
        )
    }

    fn stream_error(&self, code: &str) -> String {
        data(&json!({ "error": { "message": "Scripted failure", "type": "server_error", "code": code } }))
    }

    fn error(&self, status: u16, message: &str) -> Value {
        openai_error(status, message)
    }

    fn context_full(&self, connection: &mut Connection) -> io::Result<()> {
        let message =
            "This model's maximum context length is 128000 tokens. However, your messages resulted in 200000 tokens.";
        let mut body = openai_error(400, message);
        body["error"]["code"] = "context_length_exceeded".into();
        connection.json(400, &body)
    }
}
