//! Google's Gemini API.

use std::io;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Api, Conversation, Named, Piece, Route, USAGE, data, parse};
use crate::model::Entry;
use crate::model::http::{Connection, Incoming};
use crate::model::request::push_user;

#[derive(Deserialize)]
struct Body {
    contents: Vec<Message>,
    #[serde(default)]
    tools: Vec<Tools>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tools {
    #[serde(default)]
    function_declarations: Vec<Named>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    #[serde(default)]
    parts: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Part {
    text: Option<String>,
    function_call: Option<Named>,
    function_response: Option<FunctionResponse>,
}

#[derive(Deserialize)]
struct FunctionResponse {
    response: Value,
}

fn history(messages: Vec<Message>) -> Vec<Entry> {
    let mut history = Vec::new();
    for Message { role, parts } in messages {
        let mut said = Vec::new();
        for Part { text, function_call, function_response } in parts {
            match role.as_str() {
                "user" => said.extend(text),
                _ => history.extend(text.map(Entry::Assistant)),
            }
            history.extend(function_call.map(|call| Entry::Call(call.name)));
            history.extend(function_response.map(|FunctionResponse { response }| {
                Entry::Result(response["output"].as_str().map_or_else(|| response.to_string(), str::to_owned))
            }));
        }
        push_user(&mut history, said.iter().map(String::as_str));
    }
    history
}

fn candidate(part: Value) -> Value {
    json!({ "candidates": [{ "index": 0, "content": { "role": "model", "parts": [part] } }] })
}

fn last_candidate(text: &str) -> Value {
    let mut last = candidate(json!({ "text": text }));
    last["candidates"][0]["finishReason"] = "STOP".into();
    last
}

#[derive(Default)]
pub(super) struct Gemini;

impl Api for Gemini {
    fn route(&self, incoming: &Incoming) -> Route {
        match incoming.path.rsplit('/').next().and_then(|resource| resource.split_once(':')) {
            Some((_, "countTokens")) => Route::Canned(json!({ "totalTokens": USAGE.input })),
            // Gemini CLI streams its turns. This is its router choosing a model, or other housekeeping.
            Some((_, "generateContent")) => {
                Route::Canned(last_candidate(r#"{"complexity_reasoning":"Scripted","complexity_score":1}"#))
            }
            Some((model, "streamGenerateContent")) => {
                let Body { contents, tools } = parse(incoming);
                let tools =
                    tools.into_iter().flat_map(|tools| tools.function_declarations).map(|tool| tool.name).collect();
                Route::Turn(Conversation {
                    model: model.into(),
                    tools,
                    history: history(contents),
                    streamed: true,
                    aside: false,
                })
            }
            _ => Route::Unknown,
        }
    }

    fn begin(&mut self, _model: &str) -> String {
        String::new()
    }

    fn piece(&mut self, piece: Piece) -> String {
        data(&candidate(match piece {
            Piece::Text(text) => json!({ "text": text }),
            Piece::Thinking(text) => json!({ "text": text, "thought": true }),
            Piece::Call(call) => {
                json!({ "functionCall": { "name": call.name, "args": call.input }, "thoughtSignature": "c2lnbmVk" })
            }
        }))
    }

    fn finish(&mut self) -> String {
        let mut last = last_candidate("");
        last["usageMetadata"] = json!({
            "promptTokenCount": USAGE.input, "cachedContentTokenCount": USAGE.cached,
            "candidatesTokenCount": USAGE.output, "totalTokenCount": USAGE.input + USAGE.output,
        });
        data(&last)
    }

    fn stream_error(&self, code: &str) -> String {
        data(&json!({ "error": { "code": 500, "message": "Scripted failure", "status": code } }))
    }

    fn error(&self, status: u16, message: &str) -> Value {
        let name = match status {
            400 => "INVALID_ARGUMENT",
            401 => "UNAUTHENTICATED",
            403 => "PERMISSION_DENIED",
            404 => "NOT_FOUND",
            429 => "RESOURCE_EXHAUSTED",
            503 => "UNAVAILABLE",
            _ => "INTERNAL",
        };
        json!({ "error": { "code": status, "message": message, "status": name } })
    }

    fn context_full(&self, connection: &mut Connection) -> io::Result<()> {
        let message = "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).";
        connection.json(400, &self.error(400, message))
    }
}
