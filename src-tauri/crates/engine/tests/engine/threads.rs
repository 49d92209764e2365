use tercet_protocol::*;
use tercet_testkit::{Cli, Gate, Step, When, World};

use crate::rig::{Rig, options};

fn text_from(agent: &'static str) -> impl Fn(&StreamEvent) -> Option<TurnId> {
    move |event| {
        event.turn_id.clone().filter(|_| event.agent == agent && matches!(event.event, Event::TextDelta { .. }))
    }
}

#[test]
fn several_agents_answer_side_by_side_and_fail_or_stop_alone() {
    let rig = Rig::new(World::new());
    let gate = Gate::default();
    rig.world
        .script_when(When::cli(Cli::Claude), [Step::gate(&gate), Step::text_from(|request| request.model.clone())]);
    rig.world.script_when(When::cli(Cli::Codex), [Step::text("Slow "), Step::hang()]);
    rig.world.script_when(When::cli(Cli::Gemini), [Step::http_error(401)]);
    let run = rig.start(options(Mode::Ask, "claude:opus,claude:haiku,codex,gemini", "Why?"));

    rig.project.stop_turn(&rig.wait(&run, text_from("codex")));
    for (agent, expected) in [("codex", Outcome::Cancelled), ("gemini", Outcome::Failed)] {
        let ended = |event: &StreamEvent| match event.event {
            Event::TurnEnd { outcome, .. } if event.agent == agent => Some(outcome),
            _ => None,
        };
        assert_eq!(rig.wait(&run, ended), expected);
    }
    gate.open();
    let result = rig.finish(&run);
    assert!(result.text.contains("## claude:opus\n\nclaude-opus"), "{}", result.text);
    assert!(result.text.contains("## claude:haiku\n\nclaude-haiku"), "{}", result.text);
    assert_eq!(result.error.unwrap().code, FailureCode::KeyRefused);
}

#[test]
fn an_agent_hears_what_it_missed_and_nothing_that_was_rewound() {
    let rig = Rig::new(World::new().with_dirty_project());
    rig.finish(&rig.start(options(Mode::Ask, "claude", "Remember apples")));
    let edit = rig.world.script("edit", [Step::edit("src/greeting.txt", "hello", "bye"), Step::text("Pears done")]);
    let second = rig.resume(options(Mode::Fix, "codex", &edit));
    rig.finish(&second);
    assert!(rig.world.last_request().prompt().contains("Remember apples"));
    rig.world.script_when(When::text("Plums"), [Step::text("Noted")]);
    rig.finish(&rig.resume(options(Mode::Ask, "claude", "Plums")));
    let gap = rig.world.last_request().prompt().to_owned();
    assert!(
        gap.contains("Pears done") && gap.contains("[Changed src/greeting.txt]") && !gap.contains("apples"),
        "{gap}"
    );

    let messages = || {
        let page = rig.block(rig.project.thread(&second.thread_id, None)).unwrap();
        page.events.iter().filter(|event| matches!(event.event, Event::RunStart { .. })).count()
    };
    let rewind = UndoTarget::Rewind { run_id: second.run_id.clone(), files: true, conversation: true };
    assert_eq!(rig.block(rig.project.undo(rewind.clone(), vec![])).unwrap().messages, 2);
    assert_eq!((messages(), rig.world.read("src/greeting.txt")), (1, "hello\n".into()));
    rig.block(rig.project.undo(UndoTarget::Redo, vec![])).unwrap();
    assert_eq!((messages(), rig.world.read("src/greeting.txt")), (3, "bye\n".into()));

    rig.block(rig.project.undo(rewind, vec![])).unwrap();
    rig.finish(&rig.resume(options(Mode::Ask, "claude", "And now?")));
    let request = rig.world.last_request();
    assert!(request.mentions("Remember apples") && !request.mentions("Pears") && !request.mentions("Plums"));
}

#[test]
fn a_second_writer_waits_and_says_why_and_each_diff_is_its_own() {
    let rig = Rig::new(World::new().with_dirty_project());
    let gate = Gate::default();
    let slow = rig.world.script("slow", [Step::text("Working "), Step::gate(&gate), Step::write("one.txt", "1\n")]);
    let first = rig.start(options(Mode::Fix, "claude", &format!("First job\n{slow}")));
    rig.wait(&first, text_from("claude"));
    let second = rig.start(options(Mode::Fix, "codex", &rig.world.script("quick", [Step::write("two.txt", "2\n")])));
    let why =
        rig.wait(&second, |event| if let Event::Status { text } = &event.event { Some(text.clone()) } else { None });
    assert!(why.contains("First job"), "{why}");
    let busy = rig.block(
        rig.project.resume_run(RunOptions { thread_id: Some(first.thread_id.clone()), ..options(Mode::Ask, "", "Hi") }),
    );
    assert_eq!(busy.unwrap_err().code, FailureCode::Busy);

    rig.world.write("mine.txt", "typed meanwhile\n");
    gate.open();
    let changed =
        |run| rig.finish(run).changed_files.into_iter().map(|file| (file.path, file.may_be_yours)).collect::<Vec<_>>();
    assert_eq!(changed(&first), [("mine.txt".into(), true), ("one.txt".into(), false)]);
    assert_eq!(changed(&second), [("two.txt".into(), false)]);
}

#[test]
fn what_changes_during_ask_is_reported_and_left_alone() {
    let rig = Rig::new(World::new().with_dirty_project());
    let gate = Gate::default();
    let run =
        rig.start(options(Mode::Ask, "claude", &rig.world.script("slow", [Step::text("Reading "), Step::gate(&gate)])));
    rig.wait(&run, text_from("claude"));
    rig.world.write("notes.txt", "mine\n");
    gate.open();
    assert_eq!(rig.finish(&run).changed_files.iter().map(|file| &file.path).collect::<Vec<_>>(), ["notes.txt"]);
    assert_eq!(rig.world.read("notes.txt"), "mine\n");
}

#[test]
fn a_fix_does_not_start_without_its_checkpoint() {
    let rig = Rig::new(World::new().with_dirty_project());
    let data = std::fs::read_dir(rig.world.tercet_home().join("projects")).unwrap().next().unwrap().unwrap().path();
    std::fs::create_dir(data.join("checkpoints.sqlite")).unwrap();
    let started = rig.block(rig.project.start_run(options(Mode::Fix, "claude", "Edit")));
    let failure = started.map_or_else(|failure| failure, |run| rig.finish(&run).error.unwrap());
    assert!(matches!(failure.code, FailureCode::Checkpoint | FailureCode::Storage), "{failure}");
    assert!(rig.world.requests().is_empty());
}

fn a_stopped_task_is_still_known_when_it_is_resumed(cli: Cli) {
    let rig = Rig::new(World::new());
    rig.world.script_when(When::text("Count the pears"), [Step::text("Counting "), Step::hang()]);
    rig.world.script_when(When::text("Carry on"), [Step::text("Seven.")]);
    let run = rig.start(options(Mode::Ask, cli.id(), "Count the pears"));
    rig.wait(&run, text_from(cli.id()));
    rig.project.cancel_run(&run.thread_id);
    assert_eq!(rig.finish(&run).outcome, Outcome::Cancelled);
    assert_eq!(rig.finish(&rig.resume(options(Mode::Ask, "", "Carry on"))).text, "Seven.");
    assert!(rig.world.last_request().mentions("Count the pears"));
}
tercet_testkit::on_every_cli!(a_stopped_task_is_still_known_when_it_is_resumed);

#[test]
fn going_back_in_a_copy_says_that_its_edits_stay() {
    let rig = Rig::new(World::offering(&[Cli::Claude]).with_dirty_project());
    let run = rig.start(RunOptions { own_copy: Some(true), ..options(Mode::Fix, "claude", "Try it.") });
    rig.finish(&run);
    let warnings = |files| {
        let rewind = UndoTarget::Rewind { run_id: run.run_id.clone(), files, conversation: true };
        rig.block(rig.project.preview_undo(rewind)).unwrap().unrestorable
    };
    assert_eq!(warnings(true), ["Edits in a copy (a1) stay there until you discard it."]);
    assert_eq!(warnings(false), [""; 0]);
}
