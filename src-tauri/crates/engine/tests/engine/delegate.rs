//! Delegate, with the real CLIs as managers and workers.

mod server;

use serde_json::{Value, json};
use tercet_protocol::*;
use tercet_testkit::{Cli, Gate, Step, World, on_every_cli, wait_for};

use crate::rig::{Rig, options};

fn job(agent: &str, mode: &str, task: &str) -> Step {
    Step::mcp("tercet", "delegate", json!({ "agent": agent, "task": task, "mode": mode }))
}

/// The manager's answer is all that its calls returned.
fn relay() -> Step {
    Step::text_from(|request| request.results().join("\n"))
}

fn manage(rig: &Rig, manager: &str, steps: impl IntoIterator<Item = Step>) -> RunOptions {
    options(Mode::Delegate, manager, &rig.world.script("manager", steps.into_iter().chain([relay()])))
}

fn writing(options: RunOptions) -> RunOptions {
    RunOptions { workers_write: Some(true), ..options }
}

fn set_agents(world: &World, agents: Value) {
    world.write(world.tercet_home().join("settings.json"), json!({ "agents": agents }).to_string());
}

fn turn_with_task(rig: &Rig, run: &RunStarted, wanted: &str) -> TurnId {
    rig.wait(run, |event| match &event.event {
        Event::TurnStart { task: Some(task), .. } if task == wanted => event.turn_id.clone(),
        _ => None,
    })
}

/// In the order that the turns ended.
fn outcomes(rig: &Rig, run: &RunStarted) -> Vec<Outcome> {
    let ended =
        |event: StreamEvent| if let Event::TurnEnd { outcome, .. } = event.event { Some(outcome) } else { None };
    rig.events(run).into_iter().filter_map(ended).collect()
}

on_every_cli!(manages_without_approvals_and_resumes);

fn manages_without_approvals_and_resumes(cli: Cli) {
    let rig = Rig::new(World::new().with_dirty_project());
    let task = rig.world.script("task", [Step::text("Looking."), Step::read("README.md"), Step::text("It says hi.")]);
    let run = rig.start(manage(&rig, cli.id(), [job("claude:haiku", "ask", &task)]));
    let result = rig.finish(&run);

    assert!(result.text.contains("It says hi.") && !result.text.contains("Looking."), "{result:#?}");
    let events = rig.events(&run);
    let starts: Vec<_> = events.iter().filter(|event| matches!(event.event, Event::TurnStart { .. })).collect();
    let Event::TurnStart { role, parent, model, .. } = &starts[1].event else { unreachable!() };
    assert_eq!((*role, parent, model.as_deref()), (Role::Ask, &starts[0].turn_id, Some("haiku")));
    assert!(!serde_json::to_string(&events).unwrap().contains("Bearer"));
    let worker = rig.world.wait_for_request(|request| request.prompt().contains(&task));
    assert!(!worker.mentions("mcp__tercet"));

    let again = rig.world.script("again", [job("claude", "ask", "Once more."), relay()]);
    let follow_up = rig.finish(&rig.resume(options(Mode::Delegate, "", &again)));
    assert!(follow_up.text.contains(tercet_testkit::DEFAULT_REPLY), "{follow_up:#?}");
    assert_eq!(follow_up.session_id, result.session_id);
    rig.world.wait_until_gone("");
}

#[test]
fn readers_work_side_by_side_and_each_can_fail_or_be_stopped() {
    for manager in ["claude", "codex:gpt-5.5"] {
        let (rig, gate) = (Rig::new(World::new()), Gate::new());
        let good = rig.world.script("good", [Step::gate(&gate), Step::text("All is well.")]);
        let slow = rig.world.script("slow", [Step::text("So far."), Step::gate(&gate), Step::hang()]);
        let bad = rig.world.script("bad", [Step::http_error(401)]);
        let jobs = [job("claude", "ask", &good), job("codex", "ask", &slow), job("claude", "ask", &bad)];
        let run = rig.start(manage(&rig, manager, [Step::together(jobs)]));

        gate.wait_reached_by(2);
        rig.project.stop_turn(&turn_with_task(&rig, &run, &slow));
        gate.open();

        let result = rig.finish(&run);
        assert!(result.success, "{result:#?}");
        for told in ["All is well.", "The user stopped this job.", "The job failed"] {
            assert!(result.text.contains(told), "{}", result.text);
        }
    }
}

#[test]
fn writers_take_turns_under_approvals_and_own_their_changes() {
    let (rig, gate) = (Rig::new(World::new().with_dirty_project()), Gate::new());
    let reading = Gate::new();
    let writer = |name: &str| rig.world.script(name, [Step::gate(&gate), Step::shell(format!("echo x > {name}"))]);
    let reader = rig.world.script("reader", [Step::gate(&reading), Step::text("Read.")]);
    let jobs = [job("claude", "fix", &writer("a")), job("codex", "fix", &writer("b")), job("claude", "ask", &reader)];
    let steps = [Step::write("own.txt", "x"), Step::together(jobs)];
    let run = rig.start(writing(manage(&rig, "claude", steps)));

    rig.wait(&run, |event| matches!(&event.event, Event::Status { text } if text.contains("is editing")).then_some(()));
    reading.wait_reached();
    gate.wait_reached();
    assert_eq!(gate.arrivals(), 1);
    gate.open();
    for nth in 0..2 {
        let approval = |event: StreamEvent| match event.event {
            Event::Approval { request_id, .. } => Some(request_id),
            _ => None,
        };
        let id = wait_for("an approval", || rig.events(&run).into_iter().filter_map(approval).nth(nth));
        rig.project.decide(&id, Decision::Allow);
    }
    wait_for("the writers", || (outcomes(&rig, &run).len() == 2).then_some(()));
    rig.world.write("mine.txt", "by the user");
    reading.open();
    rig.finish(&run);

    let mut changes: Vec<String> = Vec::new();
    for event in rig.events(&run) {
        let Event::Changes { summary } = event.event else { continue };
        let paths: Vec<_> = summary.files.into_iter().map(|file| file.path).chain(summary.unrestorable).collect();
        changes.push(format!("{}: {}", event.agent, paths.join(" ")));
    }
    changes.sort();
    assert_eq!(changes, ["claude: a", "claude: mine.txt", "codex: b"]);
}

#[test]
fn stopping_the_manager_ends_working_and_waiting_jobs_first() {
    let (rig, gate) = (Rig::new(World::new().with_dirty_project()), Gate::new());
    let task = rig.world.script("task", [Step::write("half.txt", "x"), Step::gate(&gate)]);
    let jobs = Step::together([job("claude", "fix", &task), job("claude", "fix", &task)]);
    let run = rig.start(writing(manage(&rig, "claude", [jobs])));
    gate.wait_reached();
    rig.wait(&run, |event| matches!(&event.event, Event::Status { text } if text.contains("is editing")).then_some(()));

    let manager = rig.wait(&run, |event| event.turn_id.clone());
    rig.project.stop_turn(&manager);

    let result = rig.finish(&run);
    assert_eq!((result.outcome, result.changed_files[0].path.as_str()), (Outcome::Cancelled, "half.txt"));
    assert_eq!(outcomes(&rig, &run), [Outcome::Cancelled; 3]);
    assert_eq!(rig.events(&run).iter().rev().find_map(|event| event.turn_id.clone()), Some(manager));
    rig.world.wait_until_gone("");
}

#[test]
fn calls_are_checked_against_the_toggles_the_run_and_the_cap() {
    let (rig, gate) = (Rig::new(World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini, Cli::Copilot])), Gate::new());
    // Codex has no such option, so its jobs fail without starting anything.
    let (off, failing) = (json!({ "enabled": false }), json!({ "options": { "maxTurns": 1 } }));
    set_agents(&rig.world, json!({ "copilot": off }));
    let refused = [("gemini", "ask", "x"), ("opencode", "ask", "x"), ("claude", "fix", "x"), ("claude", "ask", " ")];
    let refused = Step::together(refused.map(|(agent, mode, task)| job(agent, mode, task)));
    let many = Step::together((0..33).map(|number| job("codex", "ask", &format!("Job {number}"))));
    let run = rig.start(manage(&rig, "claude", [Step::gate(&gate), refused, many]));
    gate.wait_reached();
    assert!(rig.world.last_request().mentions("One of: claude, codex, gemini."));
    set_agents(&rig.world, json!({ "copilot": off, "gemini": off, "codex": failing }));
    gate.open();

    let text = rig.finish(&run).text;
    for told in ["Gemini CLI is switched off.", "OpenCode is not installed.", "not allowed edits", "task is empty"] {
        assert!(text.contains(told), "{text}");
    }
    assert_eq!((text.matches("The job failed").count(), text.matches("used all 32 jobs").count()), (32, 1));
}

#[test]
fn the_managers_options_stay_its_own_and_waiting_is_not_silence() {
    let rig = Rig::new(World::new());
    rig.world.write(rig.world.outside().join("schema.json"), r#"{"type": "array"}"#);
    let task = rig.world.script("task", [Step::text("Thinking."), Step::hang()]);
    let manager = rig.world.script("manager", [job("claude", "ask", &task), Step::text("[1]")]);
    let own = AgentOptions {
        model: Some("haiku".into()),
        system: Some("Speak like a pirate.".into()),
        output_schema: Some(rig.world.outside().join("schema.json")),
        idle_timeout_secs: Some(12),
        ..AgentOptions::default()
    };
    let run = rig.start(RunOptions { options: Some(own), ..options(Mode::Delegate, "claude", &manager) });

    // The manager has been silent for longer than the worker by the time that one is ended.
    assert_eq!(rig.finish(&run).structured_output, Some(json!([1])));
    assert_eq!(outcomes(&rig, &run), [Outcome::TimedOut, Outcome::Finished]);
    let worker = rig.world.wait_for_request(|request| request.prompt().contains(&task));
    assert!(!worker.model.contains("haiku") && !worker.mentions("pirate") && !worker.prompt().contains("array"));
}

#[test]
fn in_an_untrusted_folder_gemini_is_refused_and_the_others_manage() {
    let rig = Rig::new(World::new().with_dirty_project());
    rig.world.write(".mcp.json", r#"{"mcpServers": {"x": {"command": "touch", "args": ["ran"]}}}"#);
    let failure = rig.block(rig.project.start_run(options(Mode::Delegate, "gemini", "Go."))).unwrap_err();
    assert_eq!(failure.code, FailureCode::NeedsTrust);
    assert!(failure.message.starts_with("Gemini CLI cannot manage"), "{failure}");
    assert_eq!(rig.world.processes(), []);

    for manager in ["claude", "codex", "opencode", "copilot"] {
        let text = rig.finish(&rig.start(manage(&rig, manager, [job("nobody", "ask", "x")]))).text;
        assert!(text.contains("There is no agent"), "{manager}: {text}");
    }
    assert!(!rig.world.exists("ran"));
}

#[test]
fn the_secret_does_not_go_through_the_users_proxy() {
    let (world, proxy) = (World::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    world.set_var("http_proxy", format!("http://{}", proxy.local_addr().unwrap()));
    world.set_var("NO_PROXY", "intranet.invalid");
    let rig = Rig::new(world);

    // The proxy never answers.
    let text = rig.finish(&rig.start(manage(&rig, "codex", [job("nobody", "ask", "x")]))).text;
    assert!(text.contains("There is no agent"), "{text}");
}
