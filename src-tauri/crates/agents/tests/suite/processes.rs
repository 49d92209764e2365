//! Supervision, against an agent that does nothing to help.

use tercet_agents::{Access, Invocation, MAX_LINE_BYTES, SessionConfig, Supervised, TurnEnd};
use tercet_protocol::{Event, FailureCode};
use tercet_testkit::{World, wait_until};
use tokio::io::AsyncReadExt;

use crate::fake::{self, js};
use crate::rig::{ASK, Chat, FIX, Rig, block_on, environment};
use crate::stop::{STUBBORN, kill_host, serve_as_host, sleepers};

fn stubborn_prompt() -> String {
    js(&format!("sh({STUBBORN:?}, {{ detached: true }}); await forever"))
}

fn with_stubborn_commands(rig: &Rig, access: Access) -> Chat {
    let mut chat = rig.start(access);
    chat.session.send(&stubborn_prompt());
    chat.work_until(|| sleepers(&rig.world) == 4);
    chat
}

#[test]
fn stop_ends_commands_and_spares_the_agent_and_other_sessions() {
    let bystander = fake::rig();
    let _working = with_stubborn_commands(&bystander, FIX);
    for access in [FIX, ASK] {
        let rig = fake::rig();
        let mut chat = with_stubborn_commands(&rig, access);

        assert_eq!(chat.stop().end, TurnEnd::Cancelled);

        assert_eq!(sleepers(&rig.world), 0);
        assert_eq!(chat.turn(&js("say('Here.')")).finished().text(), "Here.");
    }
    assert_eq!(sleepers(&bystander.world), 4);
}

#[test]
fn stop_ends_a_command_that_looks_like_a_server() {
    let rig = fake::rig();
    let mut chat = rig.start(FIX);
    chat.session.send(&js("sh('sleep 9001', { stdio: 'pipe' }); await forever"));
    chat.work_until(|| sleepers(&rig.world) == 1);

    assert_eq!(chat.stop().end, TurnEnd::Cancelled);
    assert_eq!(sleepers(&rig.world), 0);
}

#[test]
fn stop_ends_an_agent_that_ignores_it_and_floods_both_outputs() {
    let rig = fake::rig();
    let mut chat = rig.start(FIX);
    let flood = "for (;;) { console.error('noise'); if (!say('more '.repeat(999))) await drained(); }";
    chat.session.send(&js(&format!("onCancel = () => {{}}; process.on('SIGTERM', () => {{}}); {flood}")));
    chat.until_text();

    // Nobody reads the updates meanwhile.
    chat.session.interrupt();
    wait_until("the agent to go", || rig.world.processes_with(fake::NAME).is_empty());

    let turn = chat.finish();
    assert_eq!(turn.end, TurnEnd::Cancelled);
    assert!(turn.text().len() < 1 << 20, "unread output must not pile up");
    assert!(!chat.session.is_usable());
}

#[test]
fn dropping_a_session_ends_everything() {
    let rig = fake::rig();
    drop(with_stubborn_commands(&rig, FIX));
    rig.world.wait_until_gone("");
}

#[test]
fn killing_the_host_ends_everything_in_the_sandbox() {
    serve_as_host(&fake::agent(), ASK);
    kill_host(&fake::rig().world, "processes::killing_the_host_ends_everything_in_the_sandbox", &stubborn_prompt());
}

#[test]
fn killing_the_host_ends_an_agent_that_would_carry_on() {
    serve_as_host(&fake::agent(), FIX);
    let prompt = stubborn_prompt().replace("sh(", "process.on('SIGTERM', () => {}); setInterval(() => {}, 999); sh(");
    kill_host(&fake::rig().world, "processes::killing_the_host_ends_an_agent_that_would_carry_on", &prompt);
}

#[test]
fn a_finished_turn_ends_orphans_and_keeps_servers_with_what_they_started() {
    let rig = fake::rig();
    let mut chat = rig.start(FIX);
    let server = "sh('setsid sleep 8001 & setsid sh -c \"sleep 9003; :\" & cat', { stdio: 'pipe' })";
    let orphans = "await exited(sh(`(trap '' TERM; env -i sleep 9001) & setsid sleep 9002 &`))";

    let turn = chat.turn(&js(&format!("{server}; {orphans}"))).finished();

    assert_eq!(sleepers(&rig.world), 0);
    assert!(turn.has_notice("background"), "{turn:#?}");
    assert!(turn.events().any(|event| matches!(event, Event::Status { .. })), "{turn:#?}");
    assert!(rig.world.processes().iter().any(|process| process.command == "sleep 8001"));
    assert!(chat.session.is_usable());
    chat.close();
    assert_eq!(rig.world.processes_with("sleep 8001"), []);
}

#[test]
fn a_crash_gives_the_last_words_and_leaves_nothing() {
    let rig = fake::rig();
    let mut chat = rig.start(FIX);
    let noise = r"fs.writeSync(2, 'x'.repeat(50000) + '\x1b[31mOut of cheese\x1b[0m')";
    let turn =
        chat.turn(&js(&format!("sh('sleep 9001', {{ stdio: 'inherit' }}); say('Last.'); {noise}; process.exit(7)")));

    let failure = turn.failure();
    let detail = failure.detail.as_deref().unwrap();
    assert_eq!((failure.code, turn.text().as_str()), (FailureCode::Crashed, "Last."));
    assert!(failure.message.contains("exit code 7"), "{failure:?}");
    assert!(detail.ends_with("xOut of cheese") && detail.len() < 10_000, "{detail}");
    assert_eq!(sleepers(&rig.world), 0);
    assert_eq!(chat.turn(&js("")).failure().code, FailureCode::Crashed);
}

#[test]
fn a_start_that_fails_says_why() {
    let rig = fake::rig();
    let program = rig.world.outside().join("agent");
    let config = || SessionConfig { program: program.clone(), ..rig.config(FIX) };
    assert_eq!(rig.refusal(config()).code, FailureCode::NotInstalled);

    rig.world.write_program(&program, "#!/usr/bin/env no-such-interpreter\n");
    assert!(rig.refusal(config()).detail.unwrap().contains("no-such-interpreter"));

    let mut config = rig.config(FIX);
    config.options.thinking_budget = Some(1000);
    let failure = rig.refusal(config);
    assert!(failure.code == FailureCode::Unsupported && failure.message.contains("thinking budget"), "{failure:?}");
}

#[test]
fn large_odd_and_unknown_output_is_taken_up_to_the_limit() {
    let rig = fake::rig();
    let mut chat = rig.start(FIX);

    assert_eq!(chat.turn(&js("say('x'.repeat(50 << 20))")).finished().text().len(), 50 << 20);

    let unknown =
        r"console.log('plain\r\n\n[1]'); send({ method: 'new/thing' }); send(update({ sessionUpdate: 'novel' }))";
    let latin = r"process.stdout.write(Buffer.from(line(chunk('caf\xe9')), 'latin1'))";
    assert_eq!(chat.turn(&js(&format!("{unknown}; {latin}"))).finished().text(), "caf\u{fffd}");

    let turn = chat.turn(&js("for (;;) if (!process.stdout.write('x'.repeat(1 << 20))) await drained();"));
    assert!(turn.failure().message.contains(&format!("{} MiB", MAX_LINE_BYTES >> 20)), "{turn:#?}");
    assert!(!chat.session.is_usable());
}

#[test]
fn a_large_prompt_passes_an_agent_that_is_busy_writing() {
    let rig = fake::rig();
    let mut chat = rig.start(FIX);
    // The agent reads nothing until four megabytes have been taken from it.
    let blocking = "setImmediate(() => { for (let i = 0; i < 4096; i++) console.log(' '.repeat(1023)); })";
    chat.turn(&js(&format!("process.stdout._handle.setBlocking(true); {blocking}"))).finished();

    let turn = chat.turn(&(js("say(`${text.split('語').length - 1}`)") + &"語".repeat(1 << 20)));

    assert_eq!(turn.finished().text(), (1 << 20 | 1).to_string());
}

#[test]
fn a_command_runs_as_in_a_terminal_and_ends_with_all_that_it_started() {
    let world = World::offering(&[]);
    world.set_var("app.mode", "a b");
    let line = "sleep 9001 & printenv app.mode; grep -E 'SigIgn|SigBlk|NoNewPrivs' /proc/self/status; pwd; exit 3";
    let mut output = String::new();

    let code = block_on(async {
        let mut process = Supervised::spawn(&Invocation::shell(line, &world.project(), environment(&world))).unwrap();
        let code = process.wait().await;
        process.end().await;
        process.stdout.take().unwrap().read_to_string(&mut output).await.unwrap();
        code
    });

    let direct = world.command("bash").args(["-c", line.trim_start_matches("sleep 9001 &")]).output().unwrap();
    assert_eq!((code, output.as_bytes()), (Some(3), direct.stdout.as_slice()));
    assert!(output.starts_with("a b\n"));
    assert_eq!(sleepers(&world), 0);
}
