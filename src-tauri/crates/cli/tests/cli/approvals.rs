use serde_json::json;
use tercet_protocol::{Event, Trust, TrustState};
use tercet_testkit::{Step, World};

use crate::shell::{on_terminal, tercet, world};

/// What a turn asked about, which is denied for want of a terminal.
fn asked(world: &World, flags: &[&str], steps: Vec<Step>) -> Vec<String> {
    let prompt = world.script(&flags.join("-"), steps);
    let events = tercet(world, &[&["fix", "--json", &prompt], flags].concat()).exits(0).events();
    let asked = events.into_iter().filter_map(|event| match event.event {
        Event::Approval { permission, .. } => Some(permission.action.title),
        _ => None,
    });
    asked.collect()
}

#[test]
fn each_level_lets_its_own_through() {
    let world = world();
    let steps = |name: &str| vec![Step::write(format!("{name}.txt"), "x"), Step::shell(format!("touch {name}.ran"))];

    assert_eq!(asked(&world, &["--approve", "ask"], steps("a")), ["a.txt", "touch a.ran"]);
    assert_eq!(asked(&world, &[], steps("b")), ["touch b.ran"]);
    assert_eq!(asked(&world, &["--allowed-tools", "Bash"], steps("c")), [""; 0]);
    assert_eq!(asked(&world, &["--approve", "all"], steps("d")), [""; 0]);
    assert_eq!(asked(&world, &["--resume"], steps("e")), [""; 0], "a thread keeps its level");
    assert_eq!(asked(&world, &["-v"], steps("f")), ["touch f.ran"], "a new thread does not");

    let made =
        |extension| "abcdef".chars().filter(|name| world.exists(format!("{name}.{extension}"))).collect::<String>();
    assert_eq!([made("txt"), made("ran")], ["bcdef", "cde"]);
}

#[test]
fn some_writes_always_ask() {
    let world = world();
    std::os::unix::fs::symlink(world.outside(), world.project().join("out")).unwrap();
    let paths = [".git/hooks/pre-commit", ".envrc", ".claude/settings.json", ".codex/config.toml", "out/escaped.txt"];
    let steps = paths.map(|path| Step::write(path, "{}")).to_vec();

    assert_eq!(asked(&world, &["--allowed-tools", "Write"], steps), paths);

    assert!(!paths.iter().any(|path| world.exists(path)));
}

#[test]
fn a_folders_configuration_waits_for_trust() {
    let world = world();
    let hook =
        |command| json!({ "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": command }] }] } });
    world.write(".claude/settings.json", hook("touch hooked").to_string());
    let state = || tercet(&world, &["trust", "--json"]).exits(0).json::<Trust>().state;
    let fix = ["fix", "--allowed-tools", "Bash", &world.script("run", [Step::shell("touch ran")])];

    tercet(&world, &fix).exits(0).tells("`tercet trust`").tells("Denied Bash: touch ran");
    tercet(&world, &["trust"]).exits(2).prints("touch hooked").tells("--yes");
    assert!(!world.exists("hooked") && !world.exists("ran"));

    let mut asking = on_terminal(&world, &["trust"]);
    asking.expect("touch hooked").expect("[y/N]").press("y\n");
    asking.end().exits(0);
    tercet(&world, &fix).exits(0);
    assert!(world.exists("hooked") && world.exists("ran"));

    world.write(".claude/settings.json", hook("touch changed").to_string());
    assert_eq!(state(), TrustState::Changed);
    tercet(&world, &["trust", "--yes"]).exits(0);
    assert_eq!(state(), TrustState::Trusted);
    tercet(&world, &["trust", "--revoke"]).exits(0);
    assert_eq!(state(), TrustState::Untrusted);
}

#[test]
fn a_terminal_allows_once_or_for_the_thread_or_denies_with_a_reason() {
    let world = world();
    let count = || Step::shell("echo x >> count");
    let steps = [
        Step::read("notes.txt"),
        Step::edit("notes.txt", "first", "1st"),
        count(),
        count(),
        Step::shell("rm draft.txt"),
    ];
    let mut running = on_terminal(&world, &["fix", "--approve", "ask", &world.script("work", steps)]);

    running.expect("-first line").expect("+1st line").expect("Allow?").press("what\n").expect("Allow?").press("y\n");
    running.expect(&format!("in {}", world.project().display())).expect("Allow?").press("a\n");
    running.expect("rm draft.txt").expect("Allow?").press("n I still need it\n");
    running.end().exits(0);

    assert_eq!([world.read("count"), world.read("notes.txt")], ["x\nx\n", "1st line\nunsaved thought\n"]);
    assert!(world.exists("draft.txt") && world.last_request().mentions("I still need it"));
    assert_eq!(asked(&world, &["--resume"], vec![count()]), [""; 0]);
}

#[test]
fn questions_are_put_on_a_terminal_and_skipped_without_one() {
    let world = world();
    let options = json!([{ "label": "Red", "description": "Warm" }, { "label": "Blue", "description": "Cool" }]);
    let question = |text| json!({ "question": text, "header": "Colour", "multiSelect": false, "options": options });
    let call = Step::call("AskUserQuestion", json!({ "questions": [question("Walls?"), question("Doors?")] }));
    let prompt = world.script("paint", [call]);

    let mut running = on_terminal(&world, &["ask", &prompt]);
    running.expect("2. Blue").expect("skip: ").press("3\n").expect("skip: ").press("2\n");
    running.expect("Doors?").expect("skip: ").press("Bare wood\n");
    running.end().exits(0);
    assert!(world.last_request().results()[0].contains(r#""Walls?"="Blue", "Doors?"="Bare wood""#));

    tercet(&world, &["ask", &prompt]).exits(0).tells("Not answered");
}
