//! No command outlives its turn, and no process its session or its host.

use std::process::Stdio;

use tercet_agents::{Access, Agent, Environment, SessionConfig, TurnEnd};
use tercet_protocol::AgentOptions;
use tercet_testkit::{Cli, Step, World, on_every_cli, wait_until};

use crate::rig::{Chat, FIX_ALL, Rig, agent};

on_every_cli!(stop_and_close_end_every_command, killing_the_host_ends_everything, a_turn_waits_for_background_commands);

/// Four sleepers: in a session of its own, an orphan with no variables, one that ignores TERM, and a plain one.
pub const STUBBORN: &str = "setsid sleep 9001 & (env -i setsid sleep 9002 &); (trap '' TERM; sleep 9003) & sleep 9004";

pub fn sleepers(world: &World) -> usize {
    world.processes().iter().filter(|process| process.command.starts_with("sleep 900")).count()
}

fn stop_and_close_end_every_command(cli: Cli) {
    let rig = Rig::new(cli);
    let prompt = rig.prompt("stubborn", [Step::shell(STUBBORN)]);
    let mut chat = rig.start(FIX_ALL);
    chat.session.send(&prompt);
    chat.work_until(|| sleepers(&rig.world) == 4);

    assert_eq!(chat.stop().end, TurnEnd::Cancelled);
    assert_eq!(rig.world.processes_with("sleep 900"), []);

    let mut chat = rig.carry_on(chat, FIX_ALL);
    chat.session.send(&prompt);
    chat.work_until(|| sleepers(&rig.world) == 4);
    chat.close();
    assert_eq!(sleepers(&rig.world), 0);
    rig.world.wait_until_gone("");
}

fn a_turn_waits_for_background_commands(cli: Cli) {
    let rig = Rig::new(cli);
    let mut chat = rig.start(FIX_ALL);
    let late = "while [ ! -e go ]; do sleep 0.1; done; echo late > late.txt";
    let steps = [Step::background_shell("sleep 9001"), Step::background_shell(late), Step::text("Left running.")];
    chat.session.send(&rig.prompt("background", steps));
    chat.work_until(|| rig.world.requests().last().is_some_and(|request| request.results().len() == 2));
    rig.world.wait_for_process("sleep 9001");
    rig.world.write("go", "");

    let turn = chat.finish().finished();

    assert_eq!(rig.world.read("late.txt"), "late\n");
    assert_eq!(sleepers(&rig.world), 0);
    assert!(turn.has_notice("background"), "{turn:#?}");
    let turn = rig.carry_on(chat, FIX_ALL).turn(&rig.prompt("next", [Step::text("Next.")]));
    assert_eq!(turn.finished().text(), "Next.");
}

fn killing_the_host_ends_everything(cli: Cli) {
    serve_as_host(&agent(cli), FIX_ALL);
    let rig = Rig::new(cli);
    let prompt = rig.prompt("stubborn", [Step::shell(STUBBORN)]);
    kill_host(&rig.world, &format!("stop::killing_the_host_ends_everything::{cli}"), &prompt);
}

const HOST_PROMPT: &str = "TERCET_TEST_HOST_PROMPT";

/// Runs `test` again in a process of its own, where it must call [`serve_as_host`], and kills that in mid-turn.
pub fn kill_host(world: &World, test: &str, prompt: &str) {
    let mut host = world.command(std::env::current_exe().unwrap());
    let mut host = host.args(["--exact", test]).env(HOST_PROMPT, prompt).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the commands to start", || sleepers(world) == 4);

    host.kill().unwrap();
    host.wait().unwrap();

    world.wait_until_gone("");
    let scratch = || std::fs::read_dir(world.root().join("tmp")).unwrap().flatten();
    wait_until("scratch folders to go", || {
        !scratch().any(|entry| entry.file_name().to_string_lossy().starts_with("agent-"))
    });
}

/// In the process that [`kill_host`] starts, takes the turn and never returns.
pub fn serve_as_host(agent: &Agent, access: Access) {
    let Ok(prompt) = std::env::var(HOST_PROMPT) else { return };
    let environment = Environment::inherited();
    let config = SessionConfig {
        program: std::path::Path::new(environment.get("TERCET_AGENT_PATH").unwrap()).join(&agent.profile().id),
        environment,
        folder: std::env::current_dir().unwrap(),
        access,
        trusted: true,
        options: AgentOptions::default(),
        resume: None,
        system_sandbox: true,
    };
    // The session must not depend on the thread that started it.
    let mut chat = std::thread::scope(|scope| scope.spawn(|| Chat::start(agent, config).unwrap()).join().unwrap());
    panic!("the turn ended: {:#?}", chat.turn(&prompt));
}
