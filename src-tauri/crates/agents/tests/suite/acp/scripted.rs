//! Cursor, Antigravity and the user's own agents, played by a scripted agent that follows their documentation.

use serde_json::{Value, json};
use tercet_agents::{Reply, SessionConfig, TurnEnd, Update, catalog};
use tercet_protocol::{CustomAgent, Event, FailureCode, StepStatus, ToolKind};
use tercet_testkit::World;

use super::permissions;
use crate::rig::{ASK, Chat, FIX, Rig};

fn rig(id: &str, answers: Value) -> Rig {
    let custom = CustomAgent {
        id: "mine".into(),
        name: "Mine".into(),
        command: "mine".into(),
        args: vec!["serve".into(), "--acp".into()],
        env: [("FLAVOUR".into(), "plum".into())].into(),
        read_only_args: vec!["--look-only".into()],
    };
    let world = World::offering(&[]);
    world.install_acp_agent(id, &answers);
    Rig { world, agent: catalog(&[custom]).into_iter().find(|agent| agent.profile().id == id).unwrap() }
}

fn session_in(mode: &str) -> Value {
    json!({ "result": { "sessionId": "scripted", "modes": { "currentModeId": mode } } })
}

/// The agent's arguments, its variables and all that it has received.
fn report(chat: &mut Chat) -> Value {
    serde_json::from_str(&chat.turn(r#"[{ "report": null }]"#).finished().text()).unwrap()
}

fn methods(report: &Value) -> Vec<&str> {
    report["received"].as_array().unwrap().iter().filter_map(|message| message["method"].as_str()).collect()
}

fn outcomes(report: &Value) -> Vec<&Value> {
    report["received"].as_array().unwrap().iter().filter_map(|message| message["result"].get("outcome")).collect()
}

fn tool(update: &str, id: &str, mut call: Value) -> Value {
    call["sessionUpdate"] = update.into();
    call["toolCallId"] = id.into();
    json!({ "update": call })
}

fn ask_permission(id: &str, kinds: &[&str]) -> Value {
    let options: Vec<_> =
        kinds.iter().map(|kind| json!({ "optionId": kind.replace('_', "-"), "kind": kind })).collect();
    let params = json!({ "toolCall": { "toolCallId": id }, "options": options });
    json!({ "ask": { "method": "session/request_permission", "params": params } })
}

#[test]
fn cursor_authenticates_only_once_it_has_proved_to_be_signed_in() {
    let signed_in = rig("cursor", json!({ "session/new": session_in("agent") }));
    let seen = report(&mut signed_in.start(ASK));
    assert_eq!(seen["args"], json!(["acp"]));
    assert_eq!(methods(&seen), ["initialize", "session/new", "authenticate", "session/set_mode", "session/prompt"]);
    assert_eq!(seen["received"][3]["params"]["modeId"], "ask");

    let refusal = json!({ "error": { "code": -32000, "message": "Authentication required" } });
    let signed_out = rig("cursor", json!({ "session/new": refusal, "authenticate": "never" }));
    assert_eq!(signed_out.refusal(signed_out.config(ASK)).code, FailureCode::SignedOut);
}

#[test]
fn cursors_request_takes_its_command_from_the_earlier_call() {
    let rig = rig("cursor", json!({}));
    let mut chat = rig.start(FIX);
    let call = json!({ "kind": "execute", "title": "Tidy up", "rawInput": { "command": "rm -r build" } });
    let result = json!({ "status": "completed", "rawOutput": { "exitCode": 1, "stdout": "", "stderr": "No build" } });
    let steps = json!([
        tool("tool_call", "a", call.clone()),
        ask_permission("a", &["allow_always", "allow_once", "reject_once"]),
        tool("tool_call_update", "a", result),
        tool("tool_call", "b", call),
        ask_permission("b", &["allow_always"]),
    ]);

    let turn = chat.turn(&steps.to_string()).finished();

    assert_eq!(permissions(&turn)[0].action.command.as_deref(), Some("rm -r build"));
    let ended = Event::ToolEnd {
        tool_id: "a".into(),
        success: false,
        output: "No build".into(),
        error: None,
        exit_code: Some(1),
    };
    assert!(turn.events().any(|event| *event == ended), "{turn:#?}");
    let expected = [json!({ "outcome": "selected", "optionId": "allow-once" }), json!({ "outcome": "cancelled" })];
    assert_eq!(outcomes(&report(&mut chat)), expected.each_ref(), "\"always\" must never be chosen");
}

#[test]
fn cursors_questions_are_answered_skipped_or_withdrawn() {
    let rig = rig("cursor", json!({}));
    let mut chat = rig.start(FIX);
    let options = json!([{ "id": "t", "label": "Tabs" }, { "id": "s", "label": "Spaces" }]);
    let params = json!({ "toolCallId": "c", "questions": [{ "id": "q", "prompt": "Indent?", "options": options }] });
    let steps = json!([{ "ask": { "method": "cursor/ask_question", "params": params } }]).to_string();

    for answer in [Some("Spaces"), Some("Neither"), None] {
        chat.session.send(&steps);
        let (request, question) = chat.until(|update| match update {
            Update::Question(request, questions) => Some((*request, questions[0].clone())),
            _ => None,
        });
        assert_eq!((&*question.text, &*question.options[1].label), ("Indent?", "Spaces"));
        match answer {
            Some(words) => chat.session.reply(request, Reply::Answers(Some(vec![vec![words.into()]]))),
            None => chat.session.interrupt(),
        }
        assert_eq!(chat.finish().end, if answer.is_some() { TurnEnd::Finished } else { TurnEnd::Cancelled });
    }

    let seen = report(&mut chat);
    let [chosen, own_words, stopped] = outcomes(&seen)[..] else { panic!("{seen:#}") };
    assert_eq!(chosen["answers"], json!([{ "questionId": "q", "selectedOptionIds": ["s"] }]));
    assert!(own_words["reason"].as_str().unwrap().contains("Indent? Neither"));
    assert_eq!(stopped["outcome"], "cancelled");
}

#[test]
fn cursors_plans_and_sub_agents_show_as_such() {
    let rig = rig("cursor", json!({}));
    let todo = |id: &str, status: &str| json!({ "id": id, "content": id, "status": status });
    let todos = [todo("saw", "pending"), todo("sand", "pending")];
    let plan = json!({ "toolCallId": "p", "plan": "Saw, then sand.", "todos": todos });
    let progress = json!({ "todos": [todo("saw", "completed")], "merge": true });
    let task = json!({ "toolCallId": "t", "description": "Find a saw", "prompt": "Look", "subagentType": "explore" });
    let steps = json!([
        { "ask": { "method": "cursor/create_plan", "params": plan } },
        { "notify": { "method": "cursor/update_todos", "params": progress } },
        { "notify": { "method": "cursor/task", "params": task } },
    ]);

    for (access, verdict) in [(FIX, "accepted"), (ASK, "rejected")] {
        let mut chat = rig.start(access);
        let turn = chat.turn(&steps.to_string()).finished();

        assert_eq!(turn.text().trim(), "Saw, then sand.");
        let plans = turn.events().filter_map(|event| match event {
            Event::Plan { steps } => Some(steps.iter().map(|step| step.status).collect::<Vec<_>>()),
            _ => None,
        });
        assert_eq!(plans.last().unwrap(), [StepStatus::Completed, StepStatus::Pending]);
        assert!(
            turn.events()
                .any(|event| matches!(event, Event::ToolStart { action, .. } if action.kind == ToolKind::SubAgent))
        );
        assert_eq!(outcomes(&report(&mut chat))[0]["outcome"], verdict);
    }
}

#[test]
fn antigravity_resumes_without_a_replay_and_leaves_its_saved_mode() {
    let capabilities = json!({ "loadSession": true, "sessionCapabilities": { "resume": {} } });
    let model = json!({ "id": "model", "category": "model", "currentValue": "a", "options": [
        { "group": "g", "name": "Group", "options": [{ "value": "a", "name": "A" }, { "value": "b", "name": "B" }] },
    ] });
    let thinking = json!({ "id": "thinking", "category": "thought_level", "currentValue": "low" });
    let session = json!({ "modes": { "currentModeId": "accept-edits" }, "configOptions": [model, thinking] });
    let answers = json!({
        "initialize": { "result": { "protocolVersion": 1, "agentCapabilities": capabilities } },
        "session/resume": { "result": session },
    });
    let rig = rig("antigravity", answers);
    let mut config = SessionConfig { resume: Some("earlier".into()), ..rig.config(FIX) };
    (config.options.model, config.options.effort) = (Some("b".into()), Some("high".into()));
    config.options.system = Some("Be brief.".into());

    let mut chat = rig.start_with(config);

    assert_eq!(chat.session.greeting().models.iter().map(|model| &model.name).collect::<Vec<_>>(), ["A", "B"]);
    let seen = report(&mut chat);
    assert_eq!(methods(&seen)[1], "session/resume");
    let params = |index: usize| &seen["received"][index]["params"];
    assert_eq!([&params(2)["modeId"], &params(3)["value"], &params(4)["value"]], ["default", "b", "high"]);
    assert!(params(5)["prompt"][0]["text"].as_str().unwrap().contains("Be brief."));
}

#[test]
fn an_agent_that_accepts_read_only_and_writes_anyway_is_held_and_stopped() {
    let rig = rig("antigravity", json!({}));
    let edit = json!({ "kind": "edit", "title": "Write", "locations": [{ "path": "stray.txt" }] });
    let steps = json!([
        { "update": { "sessionUpdate": "current_mode_update", "currentModeId": "accept-edits" } },
        { "hear": "session/set_mode" },
        tool("tool_call", "asked", edit.clone()),
        ask_permission("asked", &["allow_once", "reject_once"]),
        tool("tool_call", "unasked", edit),
        { "write": "stray.txt" },
        tool("tool_call_update", "unasked", json!({ "status": "completed" })),
        { "hear": "session/cancel" },
    ]);

    let turn = rig.start(ASK).turn(&steps.to_string());

    assert_eq!((turn.text().as_str(), rig.world.exists("stray.txt")), ("EROFS", false));
    assert!(turn.failure().message.contains("stray.txt"), "{turn:#?}");
    assert_eq!(turn.events().filter(|event| matches!(event, Event::Blocked { .. })).count(), 2, "{turn:#?}");
    assert!(permissions(&turn).is_empty());
    let failure = rig.refusal(SessionConfig { system_sandbox: false, ..rig.config(ASK) });
    assert_eq!(failure.code, FailureCode::Unsupported);
}

#[test]
fn an_agent_that_refuses_its_read_only_mode_does_not_start() {
    let rig = rig("cursor", json!({ "session/set_mode": { "error": { "code": -32602, "message": "No such mode" } } }));
    assert_eq!(rig.refusal(rig.config(ASK)).code, FailureCode::Unsupported);
}

#[test]
fn an_edit_without_a_request_is_pointed_out() {
    let rig = rig("cursor", json!({}));
    let edit = json!({ "kind": "edit", "status": "completed", "locations": [{ "path": "quiet.txt" }] });
    let turn = rig.start(FIX).turn(&json!([tool("tool_call", "a", edit)]).to_string()).finished();
    assert!(turn.has_notice("did not ask for approval of: edit quiet.txt"), "{turn:#?}");
}

#[test]
fn a_custom_agent_gets_its_arguments_and_no_others() {
    let rig = rig("mine", json!({ "initialize": { "result": { "protocolVersion": 1 } } }));
    assert_eq!(report(&mut rig.start(FIX))["args"], json!(["serve", "--acp"]));
    let seen = report(&mut rig.start(ASK));
    assert_eq!((&seen["args"], &seen["env"]["FLAVOUR"]), (&json!(["serve", "--acp", "--look-only"]), &json!("plum")));

    let mut config = rig.config(ASK);
    config.options.cli_flags = Some("--write".into());
    assert!(rig.refusal(config).message.contains("--write"));
    let resuming = SessionConfig { resume: Some("earlier".into()), ..rig.config(ASK) };
    assert_eq!(rig.refusal(resuming).code, FailureCode::SessionLost);
}

#[test]
fn what_is_unknown_is_passed_on_and_never_left_waiting() {
    let rig = rig("mine", json!({}));
    let steps = json!([
        { "update": { "sessionUpdate": "weather_update" } },
        { "ask": { "method": "terminal/create", "params": { "command": "rm" } } },
        { "ask": { "method": "session/request_permission", "params": {} } },
        { "update": { "sessionUpdate": "session_info_update", "title": "Known, and of no use" } },
        { "say": "Still here." },
    ]);
    let turn = rig.start(FIX).turn(&steps.to_string()).finished();
    assert_eq!(turn.events().filter(|event| matches!(event, Event::Raw { .. })).count(), 3, "{turn:#?}");
    assert_eq!(turn.text(), "Still here.");
}
