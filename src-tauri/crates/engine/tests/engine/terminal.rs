//! Sessions that the real CLIs ran by themselves, and the way back to them.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::json;
use tercet_agents::{Entry, SessionFile, catalog};
use tercet_damage::{damage, seeded};
use tercet_protocol::*;
use tercet_testkit::{Cli, Step, USAGE, World};

use crate::rig::{Rig, options};

#[track_caller]
fn shell(world: &World, folder: &Path, line: &str) {
    let output = world.command("sh").args(["-c", line]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
}

fn headless(world: &World, cli: Cli, folder: &Path, prompt: &str) {
    let flags = match cli {
        Cli::Claude => "--allowedTools=Bash,Edit -p",
        _ => "exec --skip-git-repo-check -s workspace-write",
    };
    shell(world, folder, &format!("{} {flags} '{prompt}'", world.program(cli).display()));
}

/// Runs Tercet's command, with the least that makes it answer one prompt and exit.
fn go_on(rig: &Rig, cli: Cli, prompt: &str) {
    let TerminalCommand { agent, command } = rig.block(rig.project.continue_in_terminal(None)).unwrap().remove(0);
    assert_eq!(agent, cli.id());
    let line = match cli {
        Cli::Codex => {
            let interactive = "resume --sandbox read-only --ask-for-approval on-request";
            let headless = "exec --skip-git-repo-check --sandbox read-only resume";
            format!("{} '{prompt}'", command.replace(interactive, headless))
        }
        Cli::OpenCode => format!("{} '{prompt}'", command.replace(" --session ", " run --session ")),
        Cli::Gemini => format!("{command} --skip-trust -p '{prompt}'"),
        Cli::Claude | Cli::Copilot => format!("{command} -p '{prompt}'"),
    };
    shell(&rig.world, &rig.world.outside(), &line);
}

fn stored(rig: &Rig) -> Vec<StreamEvent> {
    rig.block(rig.project.thread(&rig.project.find_thread(None).unwrap().id, None)).unwrap().events
}

fn prompts(rig: &Rig) -> Vec<String> {
    let prompt =
        |event: StreamEvent| if let Event::RunStart { prompt, .. } = event.event { Some(prompt) } else { None };
    stored(rig).into_iter().filter_map(prompt).collect()
}

fn import(rig: &Rig) -> Vec<u32> {
    rig.block(rig.project.import(&[])).unwrap().iter().map(|session| session.new_messages).collect()
}

fn catch_up(rig: &Rig) {
    rig.block(rig.project.catch_up(&rig.project.find_thread(None).unwrap().id)).unwrap();
}

/// The project's name is one that Claude Code's folder names cannot tell from its twin's.
fn awkward_world(cli: Cli) -> (Rig, PathBuf) {
    let world = World::offering(&[cli]);
    let [folder, twin] = ["it's a-b %20 数据", "it's a b %20 项目"].map(|name| world.outside().join(name));
    [&folder, &twin].iter().for_each(|folder| world.write(folder.join("a.txt"), "hello\n"));
    world.write(world.root().join("codex/auth.json"), world.read(world.home().join(".codex/auth.json")));
    world.write(world.root().join("codex/config.toml"), world.read(world.settings_file(Cli::Codex)));
    world.set_var("CODEX_HOME", world.root().join("codex"));
    world.set_var("CLAUDE_CONFIG_DIR", world.root().join("claude"));
    let mut rig = Rig::new(world);
    rig.project = rig.engine.open_project(&folder, rig.listener.clone()).unwrap();
    (rig, twin)
}

fn there_and_back(cli: Cli) {
    let (rig, twin) = awkward_world(cli);
    let (world, folder) = (&rig.world, rig.project.folder());
    let calls = Step::together([Step::read(folder.join("a.txt")), Step::shell("echo out; exit 3")]);
    let steps = [Step::text("Looking."), calls, Step::edit(folder.join("a.txt"), "hello", "bye"), Step::text("Apple.")];
    let first = format!("First {}", world.script("work", steps));
    headless(world, cli, &twin, "In the twin");
    headless(world, cli, folder, &first);
    let before = now();
    assert_eq!(rig.block(rig.project.terminal_sessions()).unwrap()[0].title, first);
    assert_eq!((import(&rig), import(&rig)), (vec![1], vec![]));

    let thread = rig.project.find_thread(None).unwrap();
    assert!(thread.updated_at < before && !thread.unread);
    let events = stored(&rig);
    let has = |wanted: &dyn Fn(&Event) -> bool| events.iter().any(|event| wanted(&event.event));
    assert!(has(&|event| matches!(event, Event::ToolEnd { exit_code: Some(3), output, .. } if output.contains("out"))));
    assert!(has(&|event| matches!(event, Event::ToolEnd { success: true, output, .. } if output.contains("hello"))));
    let is_edit = |edit: &FileEdit| edit.diff.contains("-hello\n+bye");
    assert!(has(&|event| matches!(event, Event::ToolStart { action, .. } if action.edits.iter().any(is_edit))));
    assert!(has(&|event| matches!(event, Event::Done { result } if result.text == "Apple.")), "{events:#?}");
    assert_eq!(rig.project.search("apple").unwrap().len(), 1);

    let second = rig.resume(options(Mode::Ask, "", "Second"));
    assert!(rig.finish(&second).success && world.last_request().mentions("Apple."));
    go_on(&rig, cli, "Third");
    assert!(world.last_request().mentions("Second"));
    assert!(rig.finish(&rig.resume(options(Mode::Ask, "", "Fourth"))).success);
    assert!(world.last_request().mentions("Third"));
    assert_eq!((import(&rig), prompts(&rig)), (vec![], [&first, "Second", "Third", "Fourth"].map(String::from).into()));
    assert!(!stored(&rig).iter().any(|event| matches!(event.event, Event::Handoff { .. })));
    assert_eq!(rig.engine.usage(2).unwrap().total.usage.tokens.unwrap().output, 2 * USAGE.output);

    let agent = catalog(&[]).into_iter().find(|agent| agent.profile().id == cli.id()).unwrap();
    let files = agent.archive().unwrap().files(&world.env().into_iter().collect());
    let file = files.iter().find(|file| world.read(&file.path).contains("Fourth")).unwrap();
    damage_loses_only_the_damaged_lines(world, agent.archive().unwrap(), file);
}

fn damage_loses_only_the_damaged_lines(world: &World, archive: &dyn tercet_agents::Archive, file: &SessionFile) {
    let whole = world.read(&file.path);
    let start = whole[..whole.find("Fourth").unwrap()].rfind('\n').unwrap();
    let (earlier, last_turn) = whole.split_at(start);
    let checked = TestRunner::new(seeded(24)).run(&damage(), |damage| {
        world.write(&file.path, [damage.to(earlier), last_turn.replace('\n', "\r\n").into()].concat());
        let entries: Vec<Entry> = archive.read(file).entries.into_iter().map(|(_, entry)| entry).collect();
        prop_assert!(entries.contains(&Entry::Prompt("Fourth".into())));
        Ok(())
    });
    checked.unwrap();
}

#[test]
fn a_claude_session_goes_from_the_terminal_to_a_thread_and_back() {
    there_and_back(Cli::Claude);
}

#[test]
fn a_codex_session_goes_from_the_terminal_to_a_thread_and_back() {
    there_and_back(Cli::Codex);
}

#[test]
fn claudes_own_messages_and_abandoned_branches_are_left_out_and_a_warm_process_is_not_stale() {
    let rig = Rig::new(World::offering(&[Cli::Claude]));
    let world = &rig.world;
    let claude =
        |words: &str| shell(world, &world.project(), &format!("{} -p {words}", world.program(Cli::Claude).display()));
    let first = world.script("helped", [Step::sub_agent("Help out"), Step::text("Kept.")]);
    claude(&format!("--name Named '{first}'"));
    claude("-c /compact");
    claude("-c Second");
    let file = catalog(&[])[0].archive().unwrap().files(&world.env().into_iter().collect()).remove(0);
    let rows = world.read(&file.path);
    let reply =
        rows.lines().filter_map(|line| line.parse::<serde_json::Value>().ok()).rfind(|row| row["type"] == "assistant");
    claude("-c Abandoned");
    claude(&format!("--resume {} --resume-session-at {} Third", file.id, reply.unwrap()["uuid"]));
    assert_eq!((import(&rig), prompts(&rig)), (vec![3], [&first, "Second", "Third"].map(String::from).into()));
    assert_eq!(rig.project.find_thread(None).unwrap().title, "Named");

    rig.finish(&rig.resume(options(Mode::Ask, "", "Warm")));
    claude(&format!("--resume {} Unannounced", file.id));
    rig.finish(&rig.resume(options(Mode::Ask, "", "Last")));
    assert!(world.last_request().mentions("Unannounced"));
    assert_eq!(prompts(&rig)[3..], ["Warm", "Unannounced", "Last"]);
}

/// Only Codex's interactive interface goes back, so these files are written here, in the shape that it gives them.
#[test]
fn a_codex_session_that_went_back_is_read_across_its_files() {
    let rig = Rig::new(World::offering(&[]));
    let [session, part, helper] = [1, 2, 3].map(|number| format!("00000000-0000-7000-8000-{number:012}"));
    let line = |kind: &str, payload| {
        format!("{}\n", json!({ "timestamp": "2026-05-01T10:00:00Z", "type": kind, "payload": payload }))
    };
    let meta = |source, base| {
        line("session_meta", json!({ "cwd": rig.world.project(), "source": source, "history_base": base }))
    };
    let said = |text: &str| {
        let item = json!({ "type": "UserMessage", "id": text, "content": [{ "type": "text", "text": text }] });
        line("event_msg", json!({ "type": "item_completed", "item": item }))
    };
    let write = |ids: &str, text: String| {
        let name = format!(".codex/sessions/2026/05/01/rollout-2026-05-01T10-00-00-{ids}.jsonl");
        rig.world.write(rig.world.home().join(name), text);
    };
    let kept =
        meta(json!("cli"), json!(null)) + &line("event_msg", json!({ "type": "user_message", "message": "One" }));
    let base = json!({ "thread_id": session, "end_byte_offset": kept.len() });
    write(&session, kept + &said("Abandoned"));
    write(&format!("{session}_{part}"), meta(json!("cli"), base) + &said("Two"));
    write(&helper, meta(json!({ "subagent": "review" }), json!(null)) + &said("For a sub-agent"));
    assert_eq!((import(&rig), prompts(&rig)), (vec![2], ["One", "Two"].map(String::from).into()));

    // It goes back once more on another day, and leaves the file that was read as it is.
    let again = format!("{session}_00000000-0000-7000-8000-000000000004");
    let later = (meta(json!("cli"), json!(null)) + &said("Three")).replace("2026-05-01", "2026-05-03");
    let name = format!(".codex/sessions/2026/05/03/rollout-2026-05-03T10-00-00-{again}.jsonl");
    rig.world.write(rig.world.home().join(name), later);
    catch_up(&rig);
    assert_eq!(prompts(&rig), ["One", "Two", "Three"]);
}

#[test]
fn catching_up_looks_only_at_what_a_file_has_gained_and_waits_for_a_whole_line() {
    let rig = Rig::new(World::offering(&[]));
    let file = rig.world.home().join(".claude/projects/p/00000000-0000-4000-8000-000000000001.jsonl");
    let row = |number: u32, year: u32| {
        let row = json!({
            "type": "user", "uuid": number.to_string(), "parentUuid": (number - 1).to_string(),
            "timestamp": format!("{year}-01-01T00:00:00Z"), "cwd": rig.world.project(),
            "message": { "content": format!("Message {number}") },
        });
        format!("{row}\n")
    };
    let after = |text: &str| {
        rig.world.write(&file, text);
        catch_up(&rig);
        prompts(&rig).len()
    };
    rig.world.write(&file, row(1, 2020));
    import(&rig);
    // Read again, this first line would count as new.
    assert_eq!(after(&(row(1, 2021) + "{\"type\":\"cost-state\"}\n")), 1);

    let whole = row(1, 2020) + "{\"type\":\"cost-state\"}\n" + &row(2, 2022);
    assert_eq!((after(&whole[..whole.len() - 20]), after(&whole)), (1, 2));
    assert_eq!(after(&row(3, 2023)), 3, "a file that has shrunk is read from its start");
}

#[test]
fn tercets_own_sessions_are_never_imported() {
    let rig = Rig::new(World::offering(&[Cli::Claude, Cli::Codex]).with_dirty_project());
    let asked = rig.start(options(Mode::Ask, "claude,codex", "Hello"));
    rig.finish(&asked);
    rig.finish(&rig.start(options(
        Mode::Review,
        "claude",
        &rig.world.script("clean", [Step::text(r#"{"findings":[]}"#)]),
    )));
    assert_eq!(import(&rig), [0; 0]);
    rig.block(rig.project.delete_thread(&asked.thread_id)).unwrap();
    rig.block(rig.project.purge_thread(&asked.thread_id)).unwrap();
    assert_eq!(import(&rig), [0; 0]);
}

#[test]
fn the_command_continues_the_session_of_each_acp_agent_that_has_one() {
    let rig = Rig::new(World::new().with_dirty_project());
    for cli in [Cli::Gemini, Cli::OpenCode, Cli::Copilot] {
        assert!(rig.finish(&rig.start(options(Mode::Ask, cli.id(), "Rhubarb"))).success);
        go_on(&rig, cli, "And then?");
        let request = rig.world.last_request();
        assert!(request.mentions("Rhubarb") && request.mentions("And then?"), "{cli:?}");
    }
}
