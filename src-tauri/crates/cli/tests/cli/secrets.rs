//! Keys and MCP secrets stay out of process arguments, errors, the history, the log and exports.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use serde_json::json;
use tercet_testkit::{Cli, Gate, Step, When, World, on_every_cli};

use crate::shell::{start, tercet, world};

on_every_cli!(no_secret_shows_while_an_agent_works_or_after_it_fails);

/// Every secret holds this.
const MARK: &str = "hush-hush";

/// The address of a server that hangs up, so that agents have something to say about it.
fn broken_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    format!("http://me:{MARK}-password@{address}/mcp?token={MARK}-query")
}

/// Gives the secrets, in a sentence that a service might refuse them with.
fn give_secrets(world: &World, cli: Cli) -> String {
    let (command, args) = world.mcp_command();
    let servers = json!({
        "local": { "command": command, "args": args, "env": { "DB_PASSWORD": format!("{MARK}-variable") } },
        "web": { "url": world.mcp_url(), "headers": { "Authorization": format!("Bearer {MARK}-header") } },
        "broken": { "url": broken_server() },
    });
    let options = json!({ "mcpServers": servers, "env": { "SERVICE_KEY": format!("{MARK}-option") } });
    let settings = json!({ "agents": { cli.id(): { "options": options } } });
    world.write(world.tercet_home().join("settings.json"), settings.to_string());
    world.set_var("OTHER_TOKEN", format!("{MARK}-inherited"));
    let secrets = ["password", "query", "variable", "header", "option", "inherited"].map(|it| format!("{MARK}-{it}"));
    format!("Refused: {}.", secrets.join(", "))
}

/// Every file that Tercet keeps, but for the settings.
fn stored(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let kept = paths.filter(|path| !path.file_name().unwrap().to_string_lossy().starts_with("settings."));
    kept.map(
        |path| if path.is_dir() { stored(&path) } else { String::from_utf8_lossy(&fs::read(path).unwrap()).into() },
    )
    .collect()
}

#[track_caller]
fn assert_none(text: &str, secrets: &[&str]) {
    if let Some(at) = secrets.iter().find_map(|secret| text.find(secret)) {
        panic!("{}", &text[text.floor_char_boundary(at.saturating_sub(300))..text.ceil_char_boundary(at + 100)]);
    }
}

/// As a manager, the agent also has the token of Tercet's own MCP server.
fn no_secret_shows_while_an_agent_works_or_after_it_fails(cli: Cli) {
    let (world, gate) = (World::offering(&[cli]).with_dirty_project(), Gate::new());
    let mut refusal = give_secrets(&world, cli);
    let prompt = world.script("held", [Step::gate(&gate), Step::read("notes.txt")]);
    let running = start(&world, &["delegate", "-a", cli.id(), "--json", "-v", &prompt]);
    gate.wait_reached();

    let arguments: String = world.processes().into_iter().map(|process| process.command + "\n").collect();
    assert!(arguments.contains(&format!("agents/{cli}")), "{arguments}");
    let mut secrets = vec![MARK, "dummy-key"];
    assert_none(&arguments, &[&secrets[..], &["Bearer"]].concat());
    // Only Claude Code is given its servers in a file that this test can find.
    let servers =
        arguments.split(['\n', ' ']).find_map(|word| word.strip_prefix("--mcp-config=")).map(|it| world.read(it));
    if let Some(token) = servers.iter().find_map(|servers| servers.split("Bearer ").nth(1)?.get(..64)) {
        secrets.push(token);
        refusal += token;
    }
    assert_eq!(secrets.len() == 3, cli == Cli::Claude);
    let refuse = Step::http_error_with(400, json!({ "error": { "message": refusal } }));
    world.script_when(When::default(), [Step::read("notes.txt"), refuse]);
    gate.open();

    let ended = running.end().exits(1).prints("Refused: [secret held back], ");
    let log = world.read(world.tercet_home().join("logs/tercet.log"));
    assert!(log.contains("run failed"), "{log}");
    let export = tercet(&world, &["export", "--json"]).exits(0).stdout;
    assert_none(&[arguments, ended.stdout, ended.stderr, export, stored(&world.tercet_home())].concat(), &secrets);
}

#[test]
fn a_secret_that_an_agent_repeats_is_not_exported() {
    let world = world();
    let said = give_secrets(&world, Cli::Claude);
    let findings = json!({ "findings": [{ "title": said, "reason": said, "fix": said }] });
    world.script_when(When::default(), [Step::text(findings.to_string())]);
    tercet(&world, &["review", &said]).exits(3).prints(MARK);

    for export in ["export", "export --json", "review --show", "review --show --json", "review --show --export sarif"] {
        let exported = tercet(&world, &export.split(' ').collect::<Vec<_>>()).prints("secret held back");
        assert_none(&exported.stdout, &[MARK]);
    }
    assert_none(&tercet(&world, &["agents", "-v"]).exits(0).prints("signed in").stdout, &[MARK, "dummy-key"]);
}
