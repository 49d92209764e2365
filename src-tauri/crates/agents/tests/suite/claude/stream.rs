use serde_json::json;
use tercet_agents::{Reply, SessionConfig, TurnEnd, Update};
use tercet_protocol::{Event, FailureCode, PlanStep, Quota, SignIn, StepStatus, Usage};
use tercet_testkit::{Cli, Gate, Step, USAGE};

use super::{asked_tools, rig, understood};
use crate::rig::{ASK, FIX, Turn};

fn usage(turn: &Turn) -> Usage {
    let reports = turn.events().filter_map(|event| match event {
        Event::Usage { usage } => Some(*usage),
        _ => None,
    });
    reports.last().unwrap()
}

fn in_background(prompt: String) -> Step {
    Step::call("Agent", json!({ "description": "Help", "prompt": prompt, "run_in_background": true }))
}

#[test]
fn usage_is_the_turns_own_also_after_a_resume() {
    let rig = rig();
    let mut chat = rig.start(ASK);
    let two_requests = usage(&understood(chat.turn(&rig.prompt("read", [Step::read("README.md")]))));
    let warm = usage(&chat.turn("Again"));
    let resumed = usage(&rig.start_with(SessionConfig { resume: chat.close(), ..rig.config(ASK) }).turn("Once more"));

    let request = USAGE.input + USAGE.output;
    assert_eq!((two_requests.tokens.unwrap().total(), two_requests.context_used), (2 * request, Some(request)));
    assert_eq!((warm.tokens.unwrap().total(), resumed.tokens), (request, warm.tokens));
    assert!((resumed.cost_usd.unwrap() * 2.0 - two_requests.cost_usd.unwrap()).abs() < 1e-9);
    assert!(resumed.context_size > resumed.context_used);
}

#[test]
fn the_task_list_is_a_plan() {
    let rig = rig();
    let todos = json!({ "todos": [{ "content": "Look", "status": "in_progress", "activeForm": "Looking" }] });
    let turn = understood(rig.start(ASK).turn(&rig.prompt("plan", [Step::call("TodoWrite", todos)])));

    let steps = vec![PlanStep { text: "Look".into(), status: StepStatus::InProgress }];
    assert!(turn.updates.contains(&Update::Event(Event::Plan { steps })));
    assert!(turn.events().any(|event| matches!(event, Event::ToolEnd { success: true, .. })), "{turn:#?}");
}

#[test]
fn a_turn_outlasts_its_background_sub_agent() {
    let (rig, gate) = (rig(), Gate::new());
    let helper =
        rig.world.script("helper", [Step::gate(&gate), Step::write("late.txt", "x"), Step::text("My report.")]);
    let mut chat = rig.start(FIX);
    chat.session.send(&rig.prompt("main", [in_background(helper), Step::text("It is running.")]));
    chat.until(|update| {
        matches!(update, Update::Event(Event::Usage { usage }) if usage.cost_usd.is_some()).then_some(())
    });
    gate.open();
    let turn = understood(chat.finish());

    assert!(rig.world.exists("late.txt"));
    assert!(turn.text().starts_with("It is running.\n\n") && !turn.text().contains("My report."), "{}", turn.text());
    let calls = turn.events().filter_map(|event| match event {
        Event::ToolStart { tool_id, parent_id, .. } => Some((tool_id, parent_id.as_ref())),
        _ => None,
    });
    let calls: Vec<_> = calls.collect();
    assert_eq!(calls.iter().map(|call| call.1).collect::<Vec<_>>(), [None, Some(calls[0].0)]);
    let report = |event: &Event| matches!(event, Event::ToolEnd { tool_id, output, .. } if tool_id == calls[0].0 && output == "My report.");
    assert!(turn.events().any(report), "{turn:#?}");
    assert_eq!(usage(&turn).tokens.unwrap().output, USAGE.output * rig.world.requests().len() as u64);
}

#[test]
fn stop_ends_a_background_sub_agent() {
    let rig = rig();
    let helper = rig.world.script("helper", [Step::write("late.txt", "x")]);
    let mut chat = rig.start(FIX);
    chat.session.send(&rig.prompt("main", [in_background(helper)]));
    chat.until_permission();

    assert_eq!(chat.stop().end, TurnEnd::Cancelled);
    let next = rig.carry_on(chat, FIX).turn("Hello").finished();
    assert!(asked_tools(&next).is_empty() && !rig.world.exists("late.txt"));
}

#[test]
fn a_background_command_that_ends_starts_no_turn() {
    let rig = rig();
    let mut chat = rig.start(FIX);
    chat.session.send(&rig.prompt("wait", [Step::background_shell("until [ -e go ]; do sleep 0.1; done")]));
    let (request, _) = chat.until_permission();
    chat.session.reply(request, Reply::Allow);
    chat.until(|update| matches!(update, Update::Event(Event::Status { .. })).then_some(()));
    rig.world.write("go", "");
    understood(chat.finish());
    rig.world.wait_until_gone("until [ -e go ]");
    understood(chat.turn(&rig.prompt("next", [Step::text("Next.")])));

    assert_eq!(rig.world.requests().len(), 3, "two for the first turn, and one for the next");
}

#[test]
fn a_subscription_shows_its_quota_and_when_its_limit_lifts() {
    let rig = rig();
    rig.world.sign_out(Cli::Claude);
    let login = json!({ "claudeAiOauth": { "accessToken": "dummy", "refreshToken": "dummy", "subscriptionType": "max",
        "expiresAt": 4_000_000_000_000_u64, "scopes": ["user:inference", "user:profile"] } });
    rig.world.write(rig.world.home().join(".claude/.credentials.json"), login.to_string());
    let header = |name: &str, value: &str| Step::header(format!("anthropic-ratelimit-unified-{name}"), value);
    let reset = tercet_protocol::now() / 1000 + 3600;
    let (resets_at, reset) = (Some(reset * 1000), reset.to_string());
    let mut chat = rig.start(ASK);
    assert_eq!(chat.session.greeting().sign_in, SignIn::SignedIn { credential: "Subscription (Claude Max)".into() });

    let window = [header("status", "allowed"), header("5h-utilization", "0.25"), header("5h-reset", &reset)];
    let turn = understood(chat.turn(&rig.prompt("some", window.into_iter().chain([Step::text("Fine.")]))));
    assert!(
        turn.updates.contains(&Update::Event(Event::Quota { quota: Quota { used_percent: 25.0, resets_at } })),
        "{turn:#?}"
    );

    let spent = [header("status", "rejected"), header("representative-claim", "five_hour"), header("reset", &reset)];
    let turn = chat.turn(&rig.prompt("spent", spent.into_iter().chain([Step::http_error(429)])));
    assert_eq!((turn.failure().code, turn.failure().resets_at), (FailureCode::RateLimited, resets_at));
    assert_eq!(turn.text(), "");
}

#[test]
fn lasting_faults_are_named() {
    let rig = rig();
    rig.world.set_var("CLAUDE_CODE_MAX_RETRIES", "1");
    let turn = rig.start(ASK).turn(&rig.prompt("busy", [Step::http_error(529)]));
    assert!(turn.failure().code == FailureCode::Overloaded && turn.has_notice("overloaded"), "{turn:#?}");

    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    rig.world.set_var("ANTHROPIC_BASE_URL", format!("http://{closed}"));
    assert_eq!(rig.start(ASK).turn("Hello").failure().code, FailureCode::Unreachable);
}
