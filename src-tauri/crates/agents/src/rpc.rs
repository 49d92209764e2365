//! JSON-RPC, one message a line, for the drivers that speak it.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

pub(crate) const METHOD_NOT_FOUND: i64 = -32601;
pub(crate) const INVALID_PARAMS: i64 = -32602;

/// Parameters or a result, left unparsed until the method tells their type.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Payload<'a>(&'a str);

impl<'a> Payload<'a> {
    fn new(raw: Option<&'a RawValue>) -> Self {
        Self(raw.map_or("null", RawValue::get))
    }

    pub fn parse<T: Deserialize<'a>>(self) -> serde_json::Result<T> {
        serde_json::from_str(self.0)
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct Error {
    #[serde(default)]
    pub code: i64,
    #[serde(default)]
    pub message: String,
    #[serde(default)]
    pub data: Value,
}

/// A line from the agent. `Call` is what the driver noted about a request of its own.
#[derive(Debug)]
pub(crate) enum Message<'a, Call> {
    Notification {
        method: Cow<'a, str>,
        params: Payload<'a>,
    },
    /// The agent numbers its requests by itself, so `id` says nothing about ours.
    Request {
        id: Value,
        method: Cow<'a, str>,
        params: Payload<'a>,
    },
    Response {
        call: Call,
        result: Result<Payload<'a>, Error>,
    },
}

#[derive(Deserialize)]
struct Envelope<'a> {
    id: Option<Value>,
    #[serde(borrow)]
    method: Option<Method<'a>>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<Error>,
}

/// Serde borrows a `Cow` only when it is a field's whole type.
#[derive(Deserialize)]
struct Method<'a>(#[serde(borrow)] Cow<'a, str>);

/// Numbers our requests, and remembers what each was for until it is answered.
#[derive(Debug)]
pub(crate) struct Client<Call> {
    last_id: u64,
    waiting: HashMap<u64, Call>,
}

impl<Call> Default for Client<Call> {
    fn default() -> Self {
        Self { last_id: 0, waiting: HashMap::new() }
    }
}

impl<Call> Client<Call> {
    /// The line to send.
    pub fn request(&mut self, call: Call, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.waiting.insert(self.last_id, call);
        json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params })
    }

    /// `None` for a line that is not JSON-RPC, or that answers no open request.
    pub fn read<'a>(&mut self, line: &'a str) -> Option<Message<'a, Call>> {
        let Envelope { id, method, params, result, error } = serde_json::from_str(line).ok()?;
        let params = Payload::new(params);
        Some(match (id, method) {
            (None, Some(Method(method))) => Message::Notification { method, params },
            (Some(id), Some(Method(method))) => Message::Request { id, method, params },
            (id, None) => Message::Response {
                call: self.waiting.remove(&id?.as_u64()?)?,
                result: error.map_or(Ok(Payload::new(result)), Err),
            },
        })
    }
}

pub(crate) fn notification(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "method": method, "params": params })
}

pub(crate) fn result(id: &Value, result: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "result": result })
}

pub(crate) fn error(id: &Value, code: i64, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agents_request_with_one_of_our_ids_is_not_a_response() {
        let mut client = Client::default();
        let id = client.request("greet", "initialize", json!({}))["id"].clone();
        let request = json!({ "id": id, "method": "ask" }).to_string();
        assert!(matches!(client.read(&request), Some(Message::Request { .. })));

        let response = result(&id, Value::Null).to_string();
        assert!(matches!(client.read(&response), Some(Message::Response { call: "greet", result: Ok(_) })));
        assert!(client.read(&response).is_none());
    }
}
