//! Runs whose prompt Tercet wrote, beside the user's own.

use tercet_history::{History, ThreadSetup};
use tercet_protocol::*;

/// A run of one turn, whose agent reports no usage.
fn finish_run(history: &History, project: &str, thread: &str, prompt: &str, errand: Option<bool>) {
    let (mode, approve) = (Mode::Fix, ApprovalLevel::Edits);
    let mut first = StreamEvent {
        seq: 0,
        thread_id: thread.into(),
        run_id: prompt.into(),
        turn_id: None,
        agent: "cursor".into(),
        at: now(),
        event: Event::RunStart { prompt: prompt.into(), attached: None, mode, agents: vec![], errand },
    };
    let setup = ThreadSetup { project, title: thread, mode, agents: &[], approve, chosen_by_user: true };
    history.begin_run(&mut first, Some(&setup)).unwrap();
    let event = Event::TurnEnd { outcome: Outcome::Finished, usage: Usage::default(), duration_ms: 1, error: None };
    history.append(&[StreamEvent { seq: first.seq + 1, event, ..first }]).unwrap();
}

fn message_then_apply() -> (tempfile::TempDir, History, String) {
    let folder = tempfile::tempdir().unwrap();
    let history = History::open(&folder.path().join("history.db")).unwrap();
    let project = history.open_project("/p").unwrap().id;
    finish_run(&history, &project, "t", "Mend it.", None);
    finish_run(&history, &project, "t", "Apply the attempt.", Some(true));
    (folder, history, project)
}

#[test]
fn only_the_users_own_prompts_are_recalled_and_none_that_was_deleted() {
    let (_folder, history, project) = message_then_apply();
    finish_run(&history, &project, "deleted", "Private.", None);
    history.set_deleted(&project, "deleted", Some(now())).unwrap();
    assert_eq!(history.prompts(&project, Some("t"), 10).unwrap(), ["Mend it."]);
}

#[test]
fn a_turn_with_no_figures_is_of_unknown_cost_and_an_apply_is_free() {
    let (_folder, history, _) = message_then_apply();
    let total = history.spending_since("").unwrap().into_iter().fold(Spending::default(), |mut total, day| {
        total += day.spending;
        total
    });
    assert_eq!(total, Spending { turns: 1, usage: Usage::default(), turns_of_unknown_cost: 1 });
}
