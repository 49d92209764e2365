use tercet_history::{History, Passage, RunRecord, SessionRecord, ThreadSetup};
use tercet_protocol::*;

fn event(run: &RunRecord, seq: u64, event: Event) -> StreamEvent {
    let (thread_id, run_id) = (run.thread_id.clone(), run.id.clone());
    StreamEvent { seq, thread_id, run_id, turn_id: None, agent: "claude".into(), at: 1, event }
}

fn text(text: &str) -> Event {
    Event::TextDelta { text: text.into() }
}

fn begin(history: &History, project: &str, thread: &str, run: &str) -> RunRecord {
    let ids = RunRecord { id: run.into(), thread_id: thread.into(), first_seq: 0 };
    let start = Event::RunStart { prompt: run.into(), attached: None, mode: Mode::Ask, agents: vec![], errand: None };
    let setup = ThreadSetup {
        project,
        title: thread,
        mode: Mode::Ask,
        agents: &[],
        approve: ApprovalLevel::Edits,
        chosen_by_user: true,
    };
    history.begin_run(&mut event(&ids, 0, start), Some(&setup)).unwrap()
}

#[test]
fn events_come_back_after_reopening_with_deltas_joined() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("history.db");
    let history = History::open(&path).unwrap();
    let project = history.open_project("/p").unwrap().id;
    let run = begin(&history, &project, "t", "r");
    history.append(&[event(&run, 2, text("Hel"))]).unwrap();
    history.append(&[event(&run, 3, text("lo"))]).unwrap();
    drop(history);

    let history = History::open(&path).unwrap();
    assert_eq!(history.events("r").unwrap()[1..], [event(&run, 3, text("Hello"))]);
    assert_eq!(history.open_runs(&project).unwrap(), [run]);
    assert_eq!(begin(&history, &project, "t", "next").first_seq, 4);
}

#[test]
fn every_thread_of_every_project_is_listed() {
    let folder = tempfile::tempdir().unwrap();
    let history = History::open(&folder.path().join("history.db")).unwrap();
    let projects: Vec<_> = (0..10).map(|n| history.open_project(&format!("/p{n}")).unwrap().id).collect();
    for n in 0..600 {
        begin(&history, &projects[n % 10], &format!("t{n}"), &format!("r{n}"));
    }
    assert!(projects.iter().all(|project| history.threads(project).unwrap().len() == 60));
}

#[test]
fn a_rewind_hides_later_runs_until_it_is_reversed() {
    let folder = tempfile::tempdir().unwrap();
    let history = History::open(&folder.path().join("history.db")).unwrap();
    let project = history.open_project("/p").unwrap().id;
    let runs = ["a", "b", "c"].map(|run| begin(&history, &project, "t", run));
    history.save_session("t", "claude", &SessionRecord { id: "s".into(), seen_seq: 3 }).unwrap();
    let latest = || history.run_before("t", u64::MAX).unwrap().unwrap().id;

    history.set_rewound(&runs[1], true).unwrap();
    assert_eq!(latest(), "a");
    assert_eq!(history.session("t", "claude").unwrap(), None);
    history.set_rewound(&runs[1], false).unwrap();
    assert_eq!(latest(), "c");
}

#[test]
fn a_file_from_a_newer_release_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("history.db");
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let before = std::fs::read(&path).unwrap();
    assert!(History::open(&path).err().unwrap().message.contains("newer Tercet"));
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

fn index(history: &History, run: &str, finished: bool, text: &str) {
    let passage = Passage { source: HitSource::Reply, agent: None, at: 1, text: text.into() };
    history.index(&[(run.into(), finished, vec![passage])]).unwrap();
}

#[test]
fn a_working_run_is_found_as_it_grows_and_once_when_it_has_finished() {
    let folder = tempfile::tempdir().unwrap();
    let history = History::open(&folder.path().join("history.db")).unwrap();
    let project = history.open_project("/p").unwrap().id;
    let count = |word: &str| history.search(&project, &[word], |text| text.contains(word), 9).unwrap().len();
    begin(&history, &project, "t", "r");
    for (finished, text) in [(false, "apple 梨"), (false, "apple 梨 plum"), (true, "apple 梨 plum, ripple")] {
        index(&history, "r", finished, text);
        let found = ["apple", "梨", "plum", "applum"].map(count);
        assert_eq!(found, [1, 1, usize::from(text.contains("plum")), 0], "{text}");
    }
}

#[test]
fn a_deleted_thread_leaves_no_trace_in_the_index_be_it_small_or_large() {
    let noise =
        |words: u32| (0..words).map(|word| format!("{:x} ", word.wrapping_mul(0x9E37_79B9))).collect::<String>();
    for deleted in ["🦀🦞🦐🦑".to_owned(), noise(2000) + "🦀🦞🦐🦑"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history.db");
        let history = History::open(&path).unwrap();
        let project = history.open_project("/p").unwrap().id;
        for (thread, text) in [("kept", noise(5000) + "rhubarb"), ("deleted", deleted)] {
            begin(&history, &project, thread, thread);
            index(&history, thread, true, &text);
        }
        history.delete_thread("deleted").unwrap();
        assert!(!String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(['🦀', '🦞', '🦐', '🦑']));
        assert_eq!(history.search(&project, &["rhubarb"], |_| true, 9).unwrap().len(), 1);
    }
}
