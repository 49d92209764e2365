//! No control character from an agent, a tool, a file's name or a title reaches the terminal.

use serde_json::json;
use tercet_testkit::{Cli, Step, When, World};

use crate::shell::{on_terminal, tercet, world};

/// It sets the window's title, clears the screen, overwrites the line and reverses the text.
const HOSTILE: &str = "lurk\x1b]0;title\x07\x1b[2J\u{9b}1m\x08\x7f\rx\u{202e}";

/// Without colour, Tercet has no escape codes of its own.
fn plain_world() -> World {
    let world = world();
    world.set_var("NO_COLOR", "1");
    world
}

#[track_caller]
fn assert_harmless(shown: &str, args: &[&str]) {
    let is_unsafe = |c: char| (c.is_control() && !"\n\t".contains(c)) || c == '\u{202e}';
    assert!(shown.contains("lurk") && !shown.replace("\r\n", "\n").contains(is_unsafe), "{args:?}: {shown:?}");
}

/// The command shows the hostile text, and harmlessly, both for people and as JSON.
#[track_caller]
fn shows(world: &World, args: &[&str]) {
    for format in [&[][..], &["--json"]] {
        let args = [args, format].concat();
        assert_harmless(&on_terminal(world, &args).end().stdout, &args);
    }
}

#[test]
fn not_from_a_turn_nor_from_its_history() {
    let world = plain_world();
    let steps = [
        Step::thinking(HOSTILE),
        Step::write(format!("{HOSTILE}.txt"), HOSTILE),
        Step::shell("cat ./*.txt; exit 1"),
        Step::text(format!("needle {HOSTILE}")),
    ];
    let prompt = format!("{HOSTILE} {}", world.script("odd", steps));
    let fix = ["fix", "-v", "--approve", "all", &prompt];
    assert_harmless(&on_terminal(&world, &fix).end().exits(0).stdout, &fix);

    for args in [&["diff"][..], &["threads"], &["search", "needle"], &["export"]] {
        shows(&world, args);
    }
    for args in [&["export"][..], &["export", "--json"]] {
        assert_harmless(&tercet(&world, args).stdout, args);
    }
    assert!(tercet(&world, &["diff"]).stdout.contains(HOSTILE), "a patch in a pipe is exact");
    for args in [["undo", "--yes"], ["redo", "--yes"], ["ask", &prompt]] {
        assert_harmless(&on_terminal(&world, &args).end().exits(0).stdout, &args);
    }
}

#[test]
fn not_from_a_request_for_approval_nor_from_an_error() {
    let world = plain_world();
    let prompt = world.script("asks", [Step::write(format!("{HOSTILE}.txt"), HOSTILE)]);
    let fix = ["fix", "--approve", "ask", &prompt];
    let mut asking = on_terminal(&world, &fix);
    asking.expect("Allow?").press("n\n");
    assert_harmless(&asking.end().exits(0).stdout, &fix);

    world.script_when(When::default(), [Step::http_error_with(400, json!({ "error": { "message": HOSTILE } }))]);
    shows(&world, &["ask", "Hi"]);
    shows(&world, &["ask", "-C", HOSTILE, "Hi"]);
}

#[test]
fn not_from_a_review() {
    let world = plain_world();
    let finding = json!({ "file": HOSTILE, "severity": "high", "title": HOSTILE, "reason": HOSTILE, "fix": HOSTILE });
    world.script_when(When::default(), [Step::text(json!({ "findings": [finding] }).to_string())]);

    assert_harmless(&on_terminal(&world, &["review", "-v"]).end().exits(3).stdout, &["review"]);

    shows(&world, &["review", "--show"]);
    let sarif = ["review", "--show", "--export", "sarif"];
    assert_harmless(&tercet(&world, &sarif).stdout, &sarif);
}

#[test]
fn not_from_an_import_nor_from_a_folders_configuration() {
    let world = plain_world();
    assert!(world.command(world.program(Cli::Claude)).args(["-p", HOSTILE]).output().unwrap().status.success());
    shows(&world, &["import", "--list"]);
    assert_harmless(&on_terminal(&world, &["import"]).end().exits(0).stdout, &["import"]);

    world.write(".mcp.json", json!({ "mcpServers": { HOSTILE: { "command": HOSTILE } } }).to_string());
    shows(&world, &["trust", "--yes"]);
}
