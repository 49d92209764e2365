use serde_json::json;
use tercet_protocol::{FailureCode, Outcome};
use tercet_testkit::{Step, When};

use crate::shell::{tercet, world};

#[test]
fn each_flag_reaches_the_agent() {
    let world = world();
    let (command, args) = world.mcp_command();
    let outside = world.outside();
    world.write(
        outside.join("mcp.json"),
        json!({ "mcpServers": { "notes": { "command": command, "args": args } } }).to_string(),
    );
    world.write(outside.join("system.md"), "\u{feff}Speak plainly.\r\n");
    let steps = [
        Step::mcp_read("notes", world.project().join("draft.txt")),
        Step::read(outside.join("system.md")),
        Step::shell("printenv COLOUR"),
    ];
    let flags = "--mcp-config mcp.json --system-file system.md --add-dir . --env COLOUR=red=ish --effort low \
        --allowed-tools Bash --denied-tools Write,Edit --cli-flags=--model=sonnet -C ../project";
    let mut command = crate::shell::command(&world, &["fix", &world.script("all", steps)]);
    command.args(flags.split_whitespace()).current_dir(&outside);

    crate::shell::Running::new(command).end().exits(0);

    let request = world.last_request();
    assert!(request.results().iter().zip(["draft", "Speak plainly.", "red=ish"]).all(|(got, want)| got.contains(want)));
    assert!(request.body["system"].to_string().contains("Speak plainly.") && request.model.contains("sonnet"));
    assert_eq!(request.body["output_config"]["effort"], "low");
    assert!(!request.tools.iter().any(|tool| tool == "Write" || tool == "Edit"));
    tercet(&world, &["ask", "--cli-flags", "--tools default", "Hi"]).exits(1).tells("--tools");
}

#[test]
fn limits_end_the_turn() {
    let world = world();
    let hang = world.script("hang", [Step::hang()]);
    let fail = world.script("fail", vec![Step::read("missing.txt"); 50]);
    for (flag, value, prompt, outcome) in [
        ("--timeout", "1s", &hang, Outcome::TimedOut),
        ("--idle-timeout", "1", &hang, Outcome::TimedOut),
        ("--max-tool-failures", "2", &fail, Outcome::Failed),
        ("--max-turns", "2", &fail, Outcome::Failed),
        ("--max-budget-usd", "0.0001", &fail, Outcome::Failed),
    ] {
        let result = tercet(&world, &["ask", "--json", flag, value, prompt]).exits(1).result();
        assert_eq!((result.outcome, result.error.unwrap().code), (outcome, FailureCode::Limit), "{flag}");
    }
    world.wait_until_gone("");
}

#[test]
fn an_answer_is_checked_against_the_schema_and_asked_for_once_more() {
    let world = world();
    let schema = json!({ "type": "object", "required": ["count"], "properties": { "count": { "type": "integer" } } });
    world.write("schema.json", schema.to_string());
    let ask = || tercet(&world, &["ask", "--output-schema", "schema.json", "How many?"]);
    world.script_when(When::default(), [Step::text(r#"{"count": "many"}"#)]);
    assert_eq!(ask().exits(1).tells("does not fit the schema").stdout, "");
    assert_eq!(world.requests().len(), 2);

    world.script_when(When::default(), [Step::text("Here:\n```json\n{\"count\": 3}\n```")]);
    world.script_when(When::text("How many?"), [Step::text("Three.")]);
    assert_eq!(ask().exits(0).stdout, "{\"count\":3}\n");
    let both = tercet(&world, &["ask", "-a", "claude:opus,claude", "--output-schema", "schema.json", "Count."]);
    let each = ["claude:opus", "claude"].map(|agent| json!({ "agent": agent, "output": { "count": 3 } }));
    assert_eq!(both.exits(0).json::<serde_json::Value>(), json!(each));
    tercet(&world, &["review", "--output-schema", "schema.json"]).exits(2).tells("no output schema");

    tercet(&world, &["ask", "--output-schema", "README.md", "How many?"]).exits(2).tells("not a usable JSON Schema");
}

#[test]
fn files_are_attached_and_commands_are_run_or_refused_by_name() {
    let world = world();
    let (log, archive) = (world.outside().join("build.log"), world.outside().join("build.zip"));
    world.write(&log, "error E0425");
    world.write(&archive, "PK\0\0");
    tercet(&world, &["ask", "Why?", "--attach", log.to_str().unwrap()]).exits(0);
    assert!(world.last_request().prompt().contains("```\nerror E0425\n```"));
    tercet(&world, &["ask", "Why?", "--attach", archive.to_str().unwrap()]).exits(2).tells("build.zip is neither");
    tercet(&world, &["ask", "--resume", "--command", "/context"]).exits(0).prints("Context");
    tercet(&world, &["fix", "--command", "/config model=opus"]).exits(2).tells("/config");
    assert_eq!(world.requests().len(), 1);
}
