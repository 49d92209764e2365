//! A scripted agent's side of the protocol.

mod debate;
mod script;
mod turn;

use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::sync::mpsc::channel;

use serde::Deserialize;
use serde_json::{Value, json};

use self::turn::Turn;

pub const FLAG: &str = "--demo-agent";
pub const READ_ONLY_FLAG: &str = "--read-only";
const SESSION: &str = "scripted";
const METHOD_NOT_FOUND: i32 = -32601;

/// The parts of a request, notification or response that the scripts need.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Message {
    id: Option<Value>,
    method: Option<String>,
    params: Params,
    result: Option<Answer>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Params {
    cwd: PathBuf,
    prompt: Vec<Block>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Block {
    text: String,
}

#[derive(Deserialize)]
struct Answer {
    outcome: Choice,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Choice {
    option_id: Option<String>,
}

/// If this process was started as one of the demo's agents, serves until its input ends, and returns true.
pub fn serve_if_agent() -> bool {
    let mut arguments = std::env::args_os().skip(1);
    let Some(agent) = arguments.next().filter(|flag| flag == FLAG).and_then(|_| arguments.next()) else { return false };
    serve(&agent.to_string_lossy(), arguments.any(|flag| flag == READ_ONLY_FLAG));
    true
}

fn serve(agent: &str, read_only: bool) {
    let (sender, inbox) = channel::<Message>();
    std::thread::spawn(move || {
        let lines = io::stdin().lock().lines().map_while(Result::ok);
        lines.filter_map(|line| serde_json::from_str(&line).ok()).try_for_each(|message| sender.send(message).ok())
    });
    let (mut folder, mut calls) = (PathBuf::new(), 0);
    for Message { id, method, params, .. } in &inbox {
        let (Some(id), Some(method)) = (id, method) else { continue };
        let result = match method.as_str() {
            "initialize" => {
                json!({ "protocolVersion": 1, "agentCapabilities": { "sessionCapabilities": { "resume": {} } } })
            }
            "session/new" | "session/resume" => {
                folder = params.cwd;
                json!({ "sessionId": SESSION })
            }
            "session/prompt" => {
                let prompt: String = params.prompt.into_iter().map(|block| block.text).collect();
                let mut turn = Turn { agent, read_only, folder: &folder, inbox: &inbox, calls: &mut calls };
                json!({ "stopReason": if script::play(&mut turn, &prompt).is_ok() { "end_turn" } else { "cancelled" } })
            }
            _ => {
                send(json!({ "id": id, "error": { "code": METHOD_NOT_FOUND, "message": "Not in the script" } }));
                continue;
            }
        };
        send(json!({ "id": id, "result": result }));
    }
}

/// If nobody listens any more, the input ends too, and with it the agent.
fn send(mut message: Value) {
    message["jsonrpc"] = json!("2.0");
    let _ = writeln!(io::stdout(), "{message}");
}
