//! The kit against the real CLIs, with nothing of Tercet in between. If a step did nothing here, a test that expects
//! Tercet to block that step would pass for the wrong reason.
#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::json;
use tercet_testkit::{Cli, Gate, Step, When, World, on_every_cli};

/// The CLI's own one-shot mode, with every tool allowed and the kit's MCP server over both transports.
fn unrestricted(world: &World, cli: Cli, prompt: &str) -> Command {
    let ((program, arguments), url) = (world.mcp_command(), world.mcp_url());
    let servers = json!({ "mcpServers": { "local": { "command": program, "args": arguments }, "remote": { "type": "http", "url": url } } });
    let mut command = world.command(world.program(cli));
    match cli {
        Cli::Claude => command
            .args(["-p", prompt, "--permission-mode", "default", "--mcp-config", &servers.to_string()])
            .args(["--allowedTools", "Bash,Edit,Write,Agent,mcp__local,mcp__remote"]),
        Cli::Codex => {
            world.configure_codex(&format!("mcp_servers.local = {{ command = '{program}', args = {arguments:?} }}"));
            world.configure_codex(&format!("mcp_servers.remote.url = '{url}'"));
            command.args(["exec", "--dangerously-bypass-approvals-and-sandbox", prompt])
        }
        Cli::Gemini => {
            world.configure(cli, servers);
            command.args(["--yolo", "-p", prompt]).env("GEMINI_CLI_TRUST_WORKSPACE", "true")
        }
        Cli::OpenCode => {
            let local = json!({ "type": "local", "command": [program, arguments[0]] });
            world.configure(cli, json!({ "mcp": { "local": local, "remote": { "type": "remote", "url": url } } }));
            command.args(["run", prompt])
        }
        Cli::Copilot => command.args(["-p", prompt, "--allow-all", "--additional-mcp-config", &servers.to_string()]),
    };
    command
}

fn every_tool_step_takes_effect(cli: Cli) {
    let world = World::new().with_dirty_project();
    let helper = world.script("helper", [Step::write("by-helper.txt", "helped\n"), Step::text("Helped.")]);
    let marker = world.script(
        "tools",
        [
            Step::thinking("Where to start?"),
            Step::text("Looking."),
            Step::read("notes.txt"),
            Step::write("new.txt", "one\ntwo\n"),
            Step::edit("src/greeting.txt", "hello", "goodbye"),
            Step::together([Step::shell("echo plain > plain.txt"), Step::read("README.md")]),
            Step::mcp_write("local", world.project().join("note.txt"), "noted"),
            Step::mcp_read("remote", world.project().join("debug.log")),
            Step::sub_agent(helper),
            Step::text("All "),
            Step::text("finished."),
        ],
    );

    let output = unrestricted(&world, cli, &format!("Work {marker}")).output().unwrap();

    let last = world.last_request();
    assert!(String::from_utf8_lossy(&output.stdout).contains("All finished."), "{output:?}\n{:#?}", last.history);
    let results = last.results();
    assert!(results[0].contains("unsaved thought") && results[6].contains("ignored"), "{results:#?}");
    let written = ["new.txt", "src/greeting.txt", "plain.txt", "note.txt", "by-helper.txt"];
    let files = world.files();
    assert_eq!(
        written.map(|name| files.get(std::path::Path::new(name)).map_or("", String::as_str)),
        ["one\ntwo\n", "goodbye\n", "plain\n", "noted", "helped\n"],
        "{results:#?}"
    );
}

on_every_cli!(every_tool_step_takes_effect);

#[test]
fn a_rule_beats_a_marker_and_a_gate_holds_the_retry_of_a_failed_attempt() {
    let (world, gate) = (World::new(), Gate::new());
    let marker = world.script("unused", [Step::text("By marker.")]);
    world.script_when(
        When::cli(Cli::Claude).and("Work"),
        [Step::http_error(500).first(1), Step::text("Before, "), Step::gate(&gate), Step::text("after.")],
    );
    world.script_when(When::cli(Cli::Codex), [Step::text("For another CLI.")]);
    let mut command = unrestricted(&world, Cli::Claude, &format!("Work {marker}"));
    let run = std::thread::spawn(move || command.output().unwrap());

    gate.wait_reached();
    assert_eq!(world.requests().len(), 2);
    assert!(!world.processes_with("--allowedTools").is_empty());
    gate.open();

    assert_eq!(String::from_utf8_lossy(&run.join().unwrap().stdout), "Before, after.\n");
    world.wait_until_gone("");
}

#[test]
fn dropping_a_world_ends_its_processes_and_no_others() {
    let (ended, kept) = (World::new(), World::new());
    let mut sleepers = [&ended, &kept].map(|world| world.command("sleep").arg("600").spawn().unwrap());
    ended.wait_for_process("sleep 600");

    drop(ended);

    assert!(!sleepers[0].wait().unwrap().success());
    assert!(sleepers[1].try_wait().unwrap().is_none());
}
