//! The floor for a warm agent: its CLI, started with the fewest flags and spoken to directly.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use tercet_testkit::{Cli, World};

use crate::measure::ms;

pub struct Bare {
    cli: Cli,
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
    session: Value,
    requests: u32,
    /// Its answer to `initialize`.
    pub greeting: String,
}

impl Bare {
    pub fn start(world: &World, cli: Cli) -> Self {
        Self::open(world, cli, json!({}))
    }

    /// With the least that keeps Codex read-only in spite of saved rules: a profile that denies reading some file.
    pub fn read_only_codex(world: &World) -> Self {
        let denied = json!({ world.home().join(".codex/auth.json").to_string_lossy(): "deny" });
        let profiles = json!({ "held": { "extends": ":read-only", "filesystem": denied } });
        Self::open(world, Cli::Codex, json!({ "config": { "default_permissions": "held", "permissions": profiles } }))
    }

    fn open(world: &World, cli: Cli, codex_thread: Value) -> Self {
        let flags = match cli {
            Cli::Claude => {
                "-p --input-format=stream-json --output-format=stream-json --verbose --include-partial-messages"
            }
            Cli::Codex => "app-server",
            _ => "--acp",
        };
        let mut command = world.command(world.program(cli));
        command
            .args(flags.split(' '))
            .envs([("GEMINI_CLI_TRUST_WORKSPACE", "true"), ("GEMINI_CLI_NO_RELAUNCH", "true")]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut bare = Self { cli, process, output, session: Value::Null, requests: 0, greeting: String::new() };
        match cli {
            Cli::Claude => {
                let request = json!({ "subtype": "initialize" });
                bare.send(json!({ "type": "control_request", "request_id": "initialize", "request": request }));
                bare.greeting = bare.until(|line| line["type"] == "control_response").pop().unwrap().1.to_string();
            }
            Cli::Codex => {
                bare.call("initialize", json!({ "clientInfo": { "name": "bare", "version": "1" } }));
                bare.send(json!({ "method": "initialized" }));
                bare.session = bare.call("thread/start", codex_thread)["thread"]["id"].take();
            }
            _ => {
                bare.call("initialize", json!({ "protocolVersion": 1 }));
                let place = json!({ "cwd": world.project(), "mcpServers": [] });
                bare.session = bare.call("session/new", place)["sessionId"].take();
            }
        }
        bare
    }

    /// All that it prints in a turn, with the time of each line.
    pub fn turn(&mut self, prompt: &str) -> Vec<(Instant, Value)> {
        let text = json!([{ "type": "text", "text": prompt }]);
        match self.cli {
            Cli::Claude => {
                self.send(json!({ "type": "user", "message": { "role": "user", "content": prompt } }));
                self.until(|line| line["type"] == "result")
            }
            Cli::Codex => {
                self.request("turn/start", json!({ "threadId": self.session, "input": text }));
                self.until(|line| line["method"] == "turn/completed")
            }
            _ => {
                let id = self.request("session/prompt", json!({ "sessionId": self.session, "prompt": text }));
                self.until(|line| line["id"] == id)
            }
        }
    }

    /// From sending `prompt` to the first line that holds `reply`.
    pub fn until_text(&mut self, prompt: &str, reply: &str) -> f64 {
        let start = Instant::now();
        ms(self.turn(prompt).iter().find(|(_, line)| line.to_string().contains(reply)).expect("no answer").0 - start)
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.request(method, params);
        let (_, mut reply) = self.until(|line| line["id"] == id).pop().unwrap();
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    fn request(&mut self, method: &str, params: Value) -> u32 {
        self.requests += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.requests, "method": method, "params": params }));
        self.requests
    }

    fn send(&mut self, line: Value) {
        self.process.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    fn until(&mut self, is_last: impl Fn(&Value) -> bool) -> Vec<(Instant, Value)> {
        let mut lines: Vec<(Instant, Value)> = Vec::new();
        while !lines.last().is_some_and(|(_, line)| is_last(line)) {
            let line = self.output.next().expect("the agent ended").unwrap();
            lines.push((Instant::now(), line.parse().unwrap_or_default()));
        }
        lines
    }
}

impl Drop for Bare {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
