//! The door of the manager's server, tried with the address that a real manager was given.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use tercet_engine::parse_mcp_servers;
use tercet_testkit::{DEADLINE, wait_until};

use super::*;

struct Door {
    address: String,
    secret: String,
}

impl Door {
    /// Reads Claude Code's own file.
    fn of(world: &World) -> Self {
        let folders = std::fs::read_dir(world.root().join("tmp")).unwrap().flatten();
        let file = folders.map(|folder| folder.path().join("mcp-config")).find(|file| file.exists()).unwrap();
        let McpServer::Http { url, headers } = &parse_mcp_servers(&world.read(file)).unwrap()["tercet"] else {
            panic!("not an HTTP server")
        };
        Self { address: url.split('/').nth(2).unwrap().into(), secret: headers["Authorization"].clone() }
    }

    /// Gives the response's head, and the connection, which stays open.
    fn post(&self, headers: &[String], body: &str) -> (String, TcpStream) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        let usual = "Content-Type: application/json\r\nAccept: application/json, text/event-stream";
        let (headers, length) = (headers.join("\r\n"), body.len());
        // A refusal may come before the body is through.
        write!(stream, "POST /mcp HTTP/1.1\r\n{headers}\r\n{usual}\r\nContent-Length: {length}\r\n\r\n{body}").ok();
        let head = BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        (head.collect::<Vec<_>>().join("\n"), stream)
    }

    fn keys(&self) -> [String; 2] {
        [format!("Host: {}", self.address), format!("Authorization: {}", self.secret)]
    }
}

fn message(id: Option<u32>, method: &str, params: Value) -> String {
    let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
    if let Some(id) = id {
        message["id"] = id.into();
    }
    message.to_string()
}

fn greeting() -> String {
    let client = json!({ "name": "test", "version": "1" });
    message(Some(0), "initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }))
}

#[test]
fn only_the_manager_gets_in_and_only_during_its_run() {
    let (rig, gate) = (Rig::new(World::new()), Gate::new());
    let run = rig.start(manage(&rig, "claude", [job("codex", "ask", &rig.world.script("task", [Step::gate(&gate)]))]));
    gate.wait_reached();
    let door = Door::of(&rig.world);
    assert!(door.address.starts_with("127.0.0.1:"));

    let [host, secret] = door.keys();
    let cases = [
        (vec![host.clone(), secret.clone()], greeting(), "200"),
        (vec![host.clone()], greeting(), "401"),
        (vec![host.clone(), format!("{secret}0")], greeting(), "401"),
        (vec![host.clone(), secret.clone(), "Origin: http://page.invalid".into()], greeting(), "403"),
        (vec!["Host: page.invalid".into(), secret.clone()], greeting(), "403"),
        (vec![host, secret], " ".repeat((4 << 20) + 1), "413"),
    ];
    for (headers, body, status) in cases {
        let head = door.post(&headers, &body).0;
        assert!(head.starts_with(&format!("HTTP/1.1 {status}")), "{headers:?}: {head}");
    }
    let token = door.secret.trim_start_matches("Bearer ");
    for process in rig.world.processes() {
        let variables = std::fs::read(format!("/proc/{}/environ", process.id)).unwrap_or_default();
        assert!(!process.command.contains(token) && !String::from_utf8_lossy(&variables).contains(token));
    }

    gate.open();
    rig.finish(&run);
    wait_until("the server to close", || TcpStream::connect(&door.address).is_err());
}

#[test]
fn a_job_ends_with_its_call_or_with_the_managers_reply() {
    let (rig, replying, working) = (Rig::new(World::new()), Gate::new(), Gate::new());
    let task = rig.world.script("task", [Step::gate(&working)]);
    let run = rig.start(manage(&rig, "claude", [Step::gate(&replying), Step::text("Bye.")]));
    replying.wait_reached();
    let door = Door::of(&rig.world);
    let mut headers = door.keys().to_vec();
    let head = door.post(&headers, &greeting()).0;
    headers.extend(head.lines().find(|line| line.starts_with("mcp-session-id")).map(str::to_owned));
    door.post(&headers, &message(None, "notifications/initialized", json!({})));
    let call = json!({ "name": "delegate", "arguments": { "agent": "claude", "task": task } });
    let _calls = [1, 2].map(|id| door.post(&headers, &message(Some(id), "tools/call", call.clone())));
    working.wait_reached_by(2);

    door.post(&headers, &message(None, "notifications/cancelled", json!({ "requestId": 1 })));
    wait_until("one job to end", || outcomes(&rig, &run) == [Outcome::Cancelled]);
    replying.open();

    assert!(rig.finish(&run).success);
    assert_eq!(outcomes(&rig, &run), [Outcome::Cancelled, Outcome::Cancelled, Outcome::Finished]);
}
