//! What is typed in Settings reaches the agent.

use serde_json::json;
use tercet_testkit::window::{Target, key};
use tercet_testkit::{Cli, World, wait_until};

use crate::support::*;

fn page(name: &str) -> Target {
    Target::named("[role=tab]", name)
}

#[test]
fn options_apply_globally_and_for_the_project() {
    let world = World::offering(&[Cli::Claude]);
    let (command, args) = world.mcp_command();
    let app = open(&world);
    app.press(&[key::CONTROL, ',']);
    app.click(page("Claude Code"));

    app.type_in(Target::field("System prompt"), "Answer in French.");
    app.type_in(Target::field("MCP servers"), "{ nonsense");
    app.press(&[key::TAB]);
    app.wait_for("textarea[aria-invalid=true]");
    app.screenshot("settings");
    app.click(Target::field("MCP servers"));
    app.press(&[key::CONTROL, 'a']);
    app.press(&[key::BACKSPACE]);
    let servers = json!({"mcpServers": {"notes": {"command": command, "args": args}}});
    app.type_in(Target::field("MCP servers"), &servers.to_string());
    app.click(Target::button("This project"));
    app.wait_for("textarea[placeholder='Answer in French.']");
    app.type_in(Target::field("System prompt"), "Answer in Welsh.");
    app.press(&[key::ESCAPE]);
    wait_until("the last field to be saved", || saved_settings(&world)["projects"].to_string().contains("Welsh"));

    app.complete("Hello");
    let here = world.last_request();
    assert!(here.mentions("Answer in Welsh.") && !here.mentions("Answer in French.") && here.mentions("read_note"));
    app.open_another(&world.outside());
    app.complete("Hello");
    assert!(world.last_request().mentions("Answer in French."));
}

#[test]
fn an_option_that_an_agent_lacks_is_not_offered() {
    let world = World::offering(&[Cli::Claude, Cli::Codex]);
    let app = open(&world);
    app.click(Target::button("Settings"));
    app.click(page("Claude Code"));
    app.wait_for(Target::field("Spend in dollars"));

    app.click(page("Codex"));

    app.wait_for("dialog [data-testid=agent-codex]");
    assert!(app.texts(Target::field("Spend in dollars")).is_empty());
}

#[test]
fn a_custom_agent_is_added_used_and_removed() {
    let world = World::offering(&[Cli::OpenCode]).with_dirty_project();
    let app = open(&world);
    app.click(Target::button("Settings"));
    app.click(page("Add an agent"));
    app.click(Target::button("Add agent").within(DIALOG));
    app.wait_for_text("An agent needs a name and a command.");

    app.type_in(Target::field("Name"), "My Agent");
    app.type_in(Target::field("Command"), world.program(Cli::OpenCode).to_str().unwrap());
    app.type_in(Target::field("Arguments"), "acp");
    app.click(Target::button("Add agent").within(DIALOG));
    app.wait_for("dialog [data-testid=agent-my-agent]");
    app.press(&[key::ESCAPE]);

    app.choose_mode("Fix");
    app.choose("Agent", "My Agent");
    app.complete("Hello");
    app.hear("My Agent");

    app.click(Target::button("Settings"));
    app.click(page("My Agent"));
    app.click(Target::button("Remove this agent"));
    app.wait_until_gone(Target::named("[role=switch]", "My Agent"));
}
