use std::collections::BTreeMap;
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};
use tercet_protocol::{ThreadState, ThreadSummary};
use tercet_testkit::{Cli, Gate, Step, World, on_every_cli};

use crate::delegate::{job, relay};
use crate::shell::{Running, TERCET, command, tercet, world};

/// Adds `tercet mcp` to the CLI's own settings. Some CLIs pass on few variables, so all of the world's are named.
fn register(world: &World, cli: Cli, args: &[&str]) {
    let env: BTreeMap<_, _> =
        world.env().into_iter().map(|(name, value)| (name, value.into_string().unwrap())).collect();
    let usual = json!({ "mcpServers": { "tercet": { "command": TERCET, "args": args, "env": env } } });
    match cli {
        Cli::Claude => world.write(world.home().join(".claude.json"), usual.to_string()),
        Cli::Copilot => world.write(world.home().join(".copilot/mcp-config.json"), usual.to_string()),
        Cli::Gemini => world.configure(cli, usual),
        Cli::OpenCode => {
            let server = json!({ "type": "local", "command": ([&[TERCET], args].concat()), "environment": env });
            world.configure(cli, json!({ "mcp": { "tercet": server } }));
        }
        Cli::Codex => {
            let fields = [format!("command = {TERCET:?}"), format!("args = {args:?}"), "required = true".into()];
            let variables = env.iter().map(|(name, value)| format!("env.{name} = {value:?}"));
            fields
                .into_iter()
                .chain(variables)
                .for_each(|field| world.configure_codex(&format!("mcp_servers.tercet.{field}")));
        }
    }
}

fn threads(world: &World) -> Vec<ThreadSummary> {
    tercet(world, &["threads", "--json"]).json()
}

/// A client that has said its greeting.
fn connect(world: &World, args: &[&str]) -> Running {
    let mut server = command(world, args);
    server.stdin(Stdio::piped());
    let mut server = Running::new(server);
    let client = json!({ "name": "test", "version": "1" });
    let greeting = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    send(&mut server, json!({ "id": 0, "method": "initialize", "params": greeting })).expect("serverInfo");
    send(&mut server, json!({ "method": "notifications/initialized" }));
    server
}

fn send(server: &mut Running, mut message: Value) -> &mut Running {
    message["jsonrpc"] = "2.0".into();
    server.press(&format!("{message}\n"))
}

fn call<'a>(server: &'a mut Running, id: u32, mode: &str, task: &str) -> &'a mut Running {
    let params = json!({ "name": "delegate", "arguments": { "agent": "claude", "task": task, "mode": mode } });
    send(server, json!({ "id": id, "method": "tools/call", "params": params }))
}

#[test]
fn real_clients_get_another_agents_answer() {
    let clients =
        [(Cli::Claude, &["--allowedTools=mcp__tercet", "-p"][..], "codex"), (Cli::Codex, &["exec"], "claude")];
    for (cli, args, worker) in clients {
        let world = World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project();
        register(&world, cli, &["mcp"]);
        let before = world.files();
        let task = world.script("task", [Step::write("new.txt", "x"), Step::text("A second opinion.")]);
        let mut client = world.command(world.program(cli));
        client.args(args).arg(world.script("client", [job(worker, "ask", &task), relay()]));

        Running::new(client).end().exits(0).prints("A second opinion.");

        assert_eq!(world.files(), before);
        assert_eq!(threads(&world).iter().map(|thread| &thread.title).collect::<Vec<_>>(), [&task]);
        world.wait_until_gone("");
        // The client's choice of agent is not the user's.
        tercet(&world, &["ask", "--json", "Hello"]).exits(0).prints(r#""agent":"claude""#);
    }
}

on_every_cli!(a_server_in_the_agents_own_settings_is_closed_to_workers);

fn a_server_in_the_agents_own_settings_is_closed_to_workers(cli: Cli) {
    let world = World::offering(&[cli]).with_dirty_project();
    register(&world, cli, &["mcp", "--fix"]);
    let task = world.script("task", [job("nobody", "ask", "Deeper."), relay(), Step::text(" The end.")]);
    // Codex cannot replace a server of the user's, so there the manager's has another name.
    let server = if cli == Cli::Codex { "tercet_run" } else { "tercet" };
    let call = Step::mcp(server, "delegate", json!({ "agent": cli.id(), "task": task, "mode": "fix" }));
    let prompt = world.script("manager", [call, relay()]);
    let reached = "There is no agent";

    let ended = tercet(&world, &["delegate", "--fix", "--approve", "all", &prompt]).exits(0).prints("The end.");
    assert!(!ended.stdout.contains(reached), "{ended:#?}");
    assert_eq!(threads(&world).len(), 1);

    // The same call gets through outside a job. Copilot does not wait for its servers, so it may take a few tries.
    let gets_through = || tercet(&world, &["fix", "--approve", "all", &task]).exits(0).stdout.contains(reached);
    tercet_testkit::wait_until("the call to get through", gets_through);
}

#[test]
fn it_is_read_only_unless_started_with_fix_and_denies_what_would_ask() {
    let world = world();
    let task = world.script("task", [Step::write("new.txt", "x"), Step::shell("touch ran"), Step::text("Written.")]);
    let list = json!({ "id": 1, "method": "tools/list" });

    let mut server = connect(&world, &["mcp"]);
    send(&mut server, list.clone()).expect(r#""readOnlyHint":true"#);
    call(&mut server, 2, "fix", &task).expect("has not allowed edits").expect(r#""isError":true"#);
    server.signal(Signal::TERM);
    server.end().exits(130);
    assert!(!world.exists("new.txt"));

    let mut server = connect(&world, &["mcp", "--fix"]);
    send(&mut server, list).expect(r#""readOnlyHint":false"#);
    call(&mut server, 2, "fix", &task).expect("Written.").expect("- new.txt").expect("Denied").expect("- touch ran");
    server.close_input();
    let output = server.end().exits(0).stdout;
    assert!(output.lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["jsonrpc"] == "2.0"), "{output}");
    assert!(world.exists("new.txt") && !world.exists("ran"));
}

#[test]
fn cancelling_a_call_or_closing_the_input_stops_its_run() {
    let (world, gate) = (world(), Gate::new());
    let task = world.script("task", [Step::gate(&gate)]);
    let idle = || threads(&world).iter().filter(|thread| thread.state == ThreadState::Idle).count();
    let mut server = connect(&world, &["mcp"]);
    call(&mut server, 1, "ask", &task);
    call(&mut server, 2, "ask", &task);
    gate.wait_reached_by(2);

    send(&mut server, json!({ "method": "notifications/cancelled", "params": { "requestId": 1 } }));
    tercet_testkit::wait_until("one run to stop", || idle() == 1);
    server.close_input();

    server.end().exits(0).prints("stopped");
    assert_eq!((idle(), world.processes()), (2, Vec::new()));
}

#[test]
fn calls_past_the_limit_are_refused() {
    let world = world();
    let mut server = connect(&world, &["mcp"]);
    // As if eight calls to other servers were working.
    let _places = [0, 1, 2, 3, 4, 5, 6, 7].map(|place| {
        let path = world.tercet_home().join(format!("mcp-calls/{place}"));
        world.write(&path, "");
        let file = std::fs::File::open(path).unwrap();
        file.lock().unwrap();
        file
    });
    call(&mut server, 1, "ask", "One more.").expect("8 calls are working already");
}
