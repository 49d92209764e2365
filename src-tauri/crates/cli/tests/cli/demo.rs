//! The demo, by the very commands that it prints.

use tercet_testkit::{Cli, World};

use crate::shell::tercet;

#[test]
fn the_printed_commands_play_ask_fix_and_a_debate_apart_from_the_users_own() {
    let world = World::offering(&[Cli::Claude]);
    let demo = tercet(&world, &["demo"]).exits(0).prints("scripts, not models").prints("no display").stdout;
    let project = world.tercet_home().join("demo/tally");
    let commands = demo.lines().filter_map(|line| shlex::split(line.strip_prefix("  tercet ")?));
    let [ask, fix, diff, undo, review] = commands.collect::<Vec<_>>().try_into().unwrap();
    let play = |command: Vec<String>, more: &[&str]| {
        tercet(&world, &command.iter().map(String::as_str).chain(more.iter().copied()).collect::<Vec<_>>()).exits(0)
    };

    play(ask, &[]).prints("tally/stats.py:12");
    let before = world.read(project.join("tally/stats.py"));
    play(fix, &[]);
    play(diff, &[]).prints("+    middle = len(ordered) // 2").prints("+    def test_median_of_nothing");
    play(undo, &["--yes"]);
    assert_eq!(world.read(project.join("tally/stats.py")), before);

    let debate: serde_json::Value = play(review, &["--export", "json"]).json();
    let statuses: Vec<_> = debate["findings"].as_array().unwrap().iter().map(|finding| &finding["status"]).collect();
    assert_eq!(statuses, ["verified", "verified", "withdrawn"]);
    assert!(world.read(project.join("tally/split.py")).contains("divmod"));

    tercet(&world, &["--demo", "ask", "-a", "claude", "Hi"]).exits(1).tells("not installed");
    assert!(world.requests().is_empty());
    assert!(!tercet(&world, &["agents"]).stdout.contains("scripted"));
    assert!(!tercet(&world, &["-C", project.to_str().unwrap(), "threads"]).stdout.contains("median"));
}

#[test]
fn damaged_settings_are_reported_while_the_last_good_ones_hold() {
    let world = World::offering(&[Cli::Claude]);
    world.write(world.tercet_home().join("settings.good.json"), r#"{"agents": {"claude": {"enabled": false}}}"#);
    world.write(world.tercet_home().join("settings.json"), "{\"agents\":");

    tercet(&world, &["ask", "-a", "claude", "Hi"]).exits(1).tells("settings.json is damaged").tells("switched off");
}
