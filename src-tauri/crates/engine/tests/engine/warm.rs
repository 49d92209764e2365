//! Agents that are started while the user types, and kept between turns.

use serde_json::json;
use tercet_engine::write_settings;
use tercet_protocol::*;
use tercet_testkit::{Cli, Step, World, on_every_cli, wait_for};

use crate::rig::{Rig, options};

/// Gives a process of the agent that this starts. It ends only with the agent.
fn warm(rig: &Rig, options: RunOptions) -> i32 {
    let before = keepers(rig);
    rig.block(rig.project.warm(options)).unwrap();
    wait_for("the agent to start", || keepers(rig).into_iter().find(|id| !before.contains(id)))
}

/// The shells under which agents run, without their children that have yet to start a program.
fn keepers(rig: &Rig) -> Vec<i32> {
    let leads_session = |id: &i32| {
        let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
        stat.rsplit(") ").next().and_then(|fields| fields.split(' ').nth(3)) == Some(&id.to_string())
    };
    rig.world.processes_with("The root of a tree").iter().map(|process| process.id).filter(leads_session).collect()
}

fn world(cli: Cli) -> World {
    let world = World::offering(&[cli]).with_dirty_project();
    // With an inherited key, a second process asks Claude Code whether it has a sign-in.
    world.remove_var("ANTHROPIC_API_KEY");
    world.set_var("CLAUDE_CODE_OAUTH_TOKEN", "dummy");
    world
}

fn a_warm_agent_serves_two_turns_and_makes_no_request_of_its_own(cli: Cli) {
    let rig = Rig::new(world(cli));
    let agent = warm(&rig, options(Mode::Ask, cli.id(), ""));
    assert!(rig.finish(&rig.start(options(Mode::Ask, cli.id(), "Apples"))).success);
    assert!(rig.finish(&rig.resume(options(Mode::Ask, "", "Pears"))).success);

    assert_eq!(keepers(&rig), [agent]);
    let requests = rig.world.requests();
    assert_eq!(requests.iter().map(|request| request.mentions("Pears")).collect::<Vec<_>>(), [false, true]);
    assert!(requests[0].mentions("Apples"));
}
on_every_cli!(a_warm_agent_serves_two_turns_and_makes_no_request_of_its_own);

#[test]
fn a_turn_gets_the_settings_of_the_moment_when_it_is_sent() {
    let rig = Rig::new(world(Cli::Claude));
    warm(&rig, options(Mode::Ask, "claude", ""));
    for system in ["Answer in verse.", "Answer in prose."] {
        let edit = |settings: &mut Settings| {
            let options = AgentOptions { system: Some(system.into()), ..AgentOptions::default() };
            settings.agents.entry("claude".into()).or_default().options = Some(options);
        };
        rig.engine.change_settings(edit, write_settings).unwrap();
        let thread_id = rig.project.find_thread(None).ok().map(|thread| thread.id);
        let ask = options(Mode::Ask, "claude", "Hello");
        rig.finish(&if thread_id.is_some() { rig.resume(ask) } else { rig.start(ask) });
        assert!(rig.world.last_request().mentions(system));
    }
}

#[test]
fn a_change_of_mode_carries_the_session_to_another_process() {
    let rig = Rig::new(world(Cli::Claude));
    rig.finish(&rig.start(options(Mode::Ask, "claude", "Apples")));
    let reader = keepers(&rig)[0];
    let edit = rig.world.script("edit", [Step::edit("src/greeting.txt", "hello", "bye")]);
    assert!(rig.finish(&rig.resume(options(Mode::Fix, "", &edit))).success);
    assert_eq!(rig.world.read("src/greeting.txt"), "bye\n");
    assert!(!keepers(&rig).contains(&reader) && rig.world.last_request().mentions("Apples"));
}

#[test]
fn an_agent_that_was_warmed_to_write_does_not_serve_an_ask() {
    let rig = Rig::new(world(Cli::Claude));
    let everything = |mode, prompt| RunOptions { approve: Some(ApprovalLevel::All), ..options(mode, "claude", prompt) };
    let writer = warm(&rig, everything(Mode::Fix, ""));
    let write = rig.world.script("write", [Step::write("new.txt", "new\n")]);
    rig.finish(&rig.start(everything(Mode::Ask, &write)));
    assert!(!rig.world.exists("new.txt") && !rig.world.last_request().tools.contains(&"Write".into()));
    wait_for("the writer to end", || (!keepers(&rig).contains(&writer)).then_some(()));
}

#[test]
fn warming_runs_a_folders_hook_only_while_it_is_trusted() {
    let rig = Rig::new(world(Cli::Claude));
    let set_hook = |mark: &str| {
        let hook =
            json!({ "type": "command", "command": format!("touch '{}'", rig.world.outside().join(mark).display()) });
        rig.world
            .write(".claude/settings.json", json!({ "hooks": { "SessionStart": [{ "hooks": [hook] }] } }).to_string());
    };
    // The turn waits for the start that warming began, so by its end the hook has had its chance.
    let has_run = |mark: &str| {
        let agent = warm(&rig, options(Mode::Fix, "claude", ""));
        assert!(rig.finish(&rig.start(options(Mode::Fix, "claude", "Hello"))).success);
        assert!(keepers(&rig).contains(&agent));
        rig.world.exists(rig.world.outside().join(mark))
    };
    set_hook("first");
    assert!(!has_run("first"));
    rig.project.set_trust(Some(&rig.project.trust().unwrap().hash)).unwrap();
    assert!(has_run("first"));
    set_hook("changed");
    assert!(!has_run("changed"));
}
