use serde_json::json;
use tercet_agents::{Reply, SessionConfig, TurnEnd, Update};
use tercet_protocol::{Event, PlanStep, Quota, StepStatus, Tokens, ToolKind, Usage};
use tercet_testkit::{Gate, Step, USAGE};

use super::{DIRECT_MODEL, rig};
use crate::rig::{ASK, Chat, FIX_ALL, Turn};

fn usage(turn: &Turn) -> Usage {
    let usages = turn.events().filter_map(|event| if let Event::Usage { usage } = event { Some(*usage) } else { None });
    usages.last().unwrap()
}

#[test]
fn a_turn_tells_its_plan_output_exit_code_quota_and_own_usage() {
    let rig = rig(DIRECT_MODEL);
    let mut chat = rig.start(FIX_ALL);
    let steps = [
        Step::call("update_plan", json!({ "plan": [{ "step": "Look", "status": "in_progress" }] })),
        Step::shell("until [ -e go ]; do echo waiting; sleep 0.1; done; exit 3"),
        Step::header("x-codex-primary-used-percent", 20),
        Step::header("x-codex-secondary-used-percent", 70),
        Step::header("x-codex-secondary-reset-at", 1_900_000_000),
        Step::text("Done."),
    ];
    chat.session.send(&rig.prompt("work", steps));
    let (request, _) = chat.until_permission();
    chat.session.reply(request, Reply::Allow);
    chat.until(|update| {
        matches!(update, Update::Event(Event::ToolOutput { text, .. }) if text.contains("waiting")).then_some(())
    });
    rig.world.write("go", "");
    let turn = chat.finish().finished();

    let plan = Event::Plan { steps: vec![PlanStep { text: "Look".into(), status: StepStatus::InProgress }] };
    let quota = Event::Quota { quota: Quota { used_percent: 70.0, resets_at: Some(1_900_000_000_000) } };
    assert!([plan, quota].iter().all(|wanted| turn.events().any(|event| event == wanted)), "{turn:#?}");
    assert!(turn.events().any(|event| matches!(event, Event::ToolEnd { success: false, exit_code: Some(3), .. })));
    assert!(!turn.events().any(|event| matches!(event, Event::Raw { .. } | Event::Error { .. })), "{turn:#?}");
    assert_eq!(usage(&turn).tokens.unwrap().output, 3 * USAGE.output);

    let turn = rig.start_with(SessionConfig { resume: chat.close(), ..rig.config(ASK) }).turn("Again.").finished();
    let tokens =
        Tokens { input: USAGE.input - USAGE.cached, cache_read: USAGE.cached, cache_write: 0, output: USAGE.output };
    let Usage { context_size, .. } = usage(&turn);
    assert_eq!(
        usage(&turn),
        Usage { tokens: Some(tokens), cost_usd: None, context_used: Some(tokens.total()), context_size }
    );
    assert!(context_size > Some(tokens.total()));
}

#[test]
fn a_turn_waits_for_a_sub_agent_that_the_model_does_not_and_stop_ends_it() {
    for (model, spawn) in [(DIRECT_MODEL, "multi_agent_v1.spawn_agent"), ("", "collaboration.spawn_agent")] {
        let rig = rig(model);
        let mut chat = rig.start(FIX_ALL);
        let mut delegate = |name: &str, steps: Vec<Step>, then: &dyn Fn(&mut Chat) -> Turn| {
            let mut task = json!({ "message": rig.world.script(&format!("{name}_helper"), steps) });
            if model.is_empty() {
                task["task_name"] = name.into();
            }
            chat.session.send(&rig.prompt(name, [Step::call(spawn, task), Step::text("Delegated.")]));
            chat.until_text();
            then(&mut chat)
        };

        let gate = Gate::new();
        let turn =
            delegate("late", vec![Step::gate(&gate), Step::shell("touch late"), Step::text("Helped.")], &|chat| {
                gate.open();
                chat.finish().finished()
            });
        let calls: Vec<_> = turn
            .events()
            .filter_map(|event| match event {
                Event::ToolStart { tool_id, action, parent_id, .. } => Some((tool_id, action.kind, parent_id.as_ref())),
                _ => None,
            })
            .collect();
        assert_eq!((calls[0].1, calls[1].1, calls[1].2), (ToolKind::SubAgent, ToolKind::Command, Some(calls[0].0)));
        let is_result = |event: &Event| matches!(event, Event::ToolEnd { tool_id, output, .. } if tool_id == calls[0].0 && output == "Helped.");
        assert!(turn.events().any(is_result) && rig.world.exists("late"), "{turn:#?}");
        assert_eq!((turn.text().as_str(), usage(&turn).tokens.unwrap().output), ("Delegated.", 4 * USAGE.output));

        assert_eq!(delegate("stuck", vec![Step::hang()], &|chat| chat.stop()).end, TurnEnd::Cancelled);
    }
}

#[test]
fn both_kinds_of_question_are_answered() {
    let rig = rig("features.default_mode_request_user_input = true");
    let mut chat = rig.start(ASK);
    let options = json!([{ "label": "Plum", "description": "Dark" }, { "label": "Quince", "description": "Hard" }]);
    let waiting =
        json!({ "questions": [{ "id": "fruit", "header": "Fruit", "question": "Which?", "options": options }] });
    let passing = json!({ "questions": [{ "title": "Which?", "options": ["Plum", "Quince"] }] });
    for (tool, input, answer) in
        [("request_user_input", waiting, "A fig"), ("request_user_input_async", passing, "A date")]
    {
        chat.session.send(&rig.prompt(tool, [Step::call(tool, input)]));
        let (request, questions) = chat.until(|update| match update {
            Update::Question(request, questions) => Some((*request, questions.clone())),
            _ => None,
        });
        assert_eq!((questions[0].text.as_str(), questions[0].options[1].label.as_str()), ("Which?", "Quince"));
        chat.session.reply(request, Reply::Answers(Some(vec![vec![answer.into()]])));
        chat.finish().finished();
        assert!(rig.world.last_request().mentions(answer));
    }
}
