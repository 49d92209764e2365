use base64::prelude::{BASE64_STANDARD, Engine as _};
use tercet_protocol::*;
use tercet_testkit::{Cli, Gate, Step, World, on_every_cli, wait_for};

use crate::rig::{Rig, options};

/// One red pixel.
const PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

fn attach(rig: &Rig, name: &str, content: impl AsRef<[u8]>) -> Result<Attachment, Failure> {
    let path = rig.world.home().join(name);
    std::fs::write(&path, content).unwrap();
    rig.project.attach_path(&path, None)
}

fn enqueue(rig: &Rig, run: &RunStarted, prompt: &str, steer: bool) {
    let options = RunOptions { thread_id: Some(run.thread_id.clone()), ..options(Mode::Ask, "", prompt) };
    rig.block(rig.project.enqueue(options, steer)).unwrap();
}

fn queued(rig: &Rig, run: &RunStarted) -> Vec<String> {
    rig.project.queue(&run.thread_id).unwrap().messages.into_iter().map(|message| message.options.prompt).collect()
}

fn command(mode: Mode, agent: &str, text: &str) -> RunOptions {
    RunOptions { command: Some(true), ..options(mode, agent, text) }
}

/// One start of each CLI serves all three, since starting is most of the cost.
fn attachments_steering_and_commands_reach_the_agent(cli: Cli) {
    let (rig, gate) = (Rig::new(World::new().with_dirty_project()), Gate::new());
    let image = attach(&rig, "shot", BASE64_STANDARD.decode(PNG).unwrap()).unwrap();
    let log = attach(&rig, "build.log", "\u{feff}```\r\nE0425 in @/etc/hostname").unwrap();
    let steps = [Step::read("src/greeting.txt"), Step::text("I have read it, and so "), Step::gate(&gate)];
    let task = rig.world.script("task", steps.into_iter().chain([Step::text("on.")]));
    let run = rig.start(RunOptions { attachments: Some(vec![image, log]), ..options(Mode::Ask, cli.id(), &task) });
    gate.wait_reached();
    let request = rig.world.last_request();
    assert!(request.mentions("iVBORw0KGgo"), "the image is missing: {:#?}", request.history);
    assert!(request.mentions("E0425 in @/etc/hostname\n````"));

    let steer = rig.world.script("steer", [Step::text("As you say.")]);
    enqueue(&rig, &run, &steer, true);
    // Claude Code lets the model finish its sentence, and the others cut in.
    if cli == Cli::Claude {
        gate.open();
    }
    let result = rig.finish(&run);
    gate.open();
    assert!(result.success && result.text.ends_with("As you say."), "{result:#?}");
    let request = rig.world.last_request();
    // Gemini CLI forgets a cancelled prompt, so it is told again, with its calls but not their results.
    let work = if cli == Cli::Gemini { "greeting.txt" } else { "hello" };
    assert!(request.mentions(&task) && request.mentions(work), "the work so far is lost: {:#?}", request.history);
    let events: Vec<Event> = rig.events(&run).into_iter().map(|event| event.event).collect();
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Steer { text } if *text == steer)).count(), 1);
    assert_eq!(events.iter().filter(|event| matches!(event, Event::TurnStart { .. })).count(), 1);
    assert!(queued(&rig, &run).is_empty());

    let (allowed, refused) = match cli {
        Cli::Claude => (Some("/context"), "/clear"),
        Cli::Copilot => (Some("/usage"), "/allow-all"),
        Cli::Gemini => (Some("/memory list"), "/extensions install"),
        Cli::OpenCode => (None, "/customize-opencode"),
        Cli::Codex => return,
    };
    let listed = rig.project.agent_commands(cli.id()).unwrap();
    assert!(!listed.is_empty() && listed.iter().all(|command| command.name != refused[1..]), "{listed:?}");
    for options in [command(Mode::Fix, "", refused), options(Mode::Ask, "", &format!("{refused} on"))] {
        assert!(rig.block(rig.project.resume_run(options)).unwrap_err().message.contains(refused));
    }
    if let Some(allowed) = allowed {
        let before = rig.world.requests().len();
        let result = rig.finish(&rig.resume(command(Mode::Ask, "", allowed)));
        assert!(result.success && !result.text.is_empty(), "{result:#?}");
        assert_eq!(rig.world.requests().len(), before, "the command went to the model");
    }
}
on_every_cli!(attachments_steering_and_commands_reach_the_agent);

#[test]
fn commands_are_known_before_a_turn_and_those_that_may_write_need_fix() {
    let rig = Rig::new(World::new().with_dirty_project());
    let folder = rig.world.home().join(".claude/commands");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("greet.md"), "Wave at $ARGUMENTS").unwrap();
    let refusal = |options| rig.block(rig.project.start_run(options)).unwrap_err().to_string();
    assert!(refusal(command(Mode::Ask, "claude", "/init")).contains("Run it in Fix"));
    assert!(rig.project.agent_commands("claude").unwrap().iter().any(|command| command.name == "compact"));
    assert!(refusal(options(Mode::Fix, "copilot", "/allow-all on")).contains("/allow-all"));

    assert!(rig.finish(&rig.start(command(Mode::Fix, "claude", "/greet Ada"))).success);
    assert!(rig.world.last_request().mentions("Wave at Ada"));
    rig.finish(&rig.resume(options(Mode::Fix, "", "/greet Bo")));
    assert!(!rig.world.last_request().mentions("Wave at Bo"));
    let unknown = rig.finish(&rig.resume(command(Mode::Fix, "", "/nonesuch")));
    assert!(unknown.error.unwrap().message.contains("has no command /nonesuch"));
}

#[test]
fn the_queue_goes_on_after_a_finish_and_waits_after_a_stop() {
    let (rig, gate) = (Rig::new(World::new()), Gate::new());
    let first = rig.start(options(Mode::Ask, "claude", &rig.world.script("first", [Step::gate(&gate)])));
    let thread = &first.thread_id;
    let slow = rig.world.script("slow", [Step::text("Slowly "), Step::hang()]);
    ["Typo", "Unwanted", "Last"].into_iter().for_each(|prompt| enqueue(&rig, &first, prompt, false));
    let ids: Vec<String> = rig.project.queue(thread).unwrap().messages.into_iter().map(|message| message.id).collect();
    rig.block(rig.project.change_queued(thread, &ids[0], Some(slow.clone()))).unwrap();
    rig.block(rig.project.change_queued(thread, &ids[1], None)).unwrap();
    gate.open();
    rig.world.wait_for_request(|request| request.prompt().contains(&slow));
    assert!(rig.block(rig.project.change_queued(thread, &ids[0], Some("Too late".into()))).is_err());

    // The model never pauses, so this is not heard before Stop.
    enqueue(&rig, &first, "Unheard", true);
    rig.project.cancel_run(thread);
    let queue = wait_for("the queue to wait", || rig.project.queue(thread).ok().filter(|queue| queue.waits));
    assert_eq!(queued(&rig, &first), ["Unheard", "Last"]);

    rig.block(rig.project.send_queued(thread, &queue.messages[0].id)).unwrap();
    let last = rig.world.wait_for_request(|request| request.prompt().contains("Last"));
    assert!(last.mentions("Unheard") && !last.mentions("Unwanted") && !last.mentions("Typo"));
    assert_eq!(rig.project.earlier_prompts(Some(thread)).unwrap()[..2], ["Last", "Unheard"]);
}

#[test]
fn files_that_cannot_be_attached_are_refused_by_name() {
    let rig = Rig::new(World::offering(&[]));
    let refusal = |name, content: Vec<u8>| attach(&rig, name, content).unwrap_err().message;
    assert!(refusal("a.zip", b"PK\x03\x04\0\0".to_vec()).starts_with("a.zip is neither text nor"));
    assert!(refusal("big.txt", vec![b'a'; (1 << 20) + 1]).starts_with("big.txt is too large"));
    assert!(refusal("big.png", [b"\x89PNG".to_vec(), vec![1; 6 << 20]].concat()).starts_with("big.png is too large"));
    assert!(!attach(&rig, "utf16.txt", b"\xff\xfeh\0i\0").unwrap().is_image);

    rig.world.write("notes.txt", "Notes");
    rig.project.note_drop(vec![rig.world.project(), rig.world.project().join("notes.txt")]);
    let refused = rig.project.attach_dropped("").unwrap();
    assert!(refused.len() == 1 && refused[0].message.ends_with("is not a file."));

    rig.world.install_acp_agent("cursor-agent", &serde_json::json!({}));
    let image = attach(&rig, "shot.png", BASE64_STANDARD.decode(PNG).unwrap()).unwrap();
    let run = rig.start(RunOptions { attachments: Some(vec![image]), ..options(Mode::Fix, "cursor", "Look") });
    assert!(rig.finish(&run).error.unwrap().message.ends_with("takes no images."));
}

#[test]
fn files_are_found_by_name_first_and_ignored_ones_are_left_out() {
    let rig = Rig::new(World::offering(&[]));
    for path in ["parser/mod.rs", "src/deep/Parser.rs", "out/parser.js", ".github/ci.yml", "docs/résumé 1.md"] {
        rig.world.write(path, "");
    }
    rig.world.write(".gitignore", "out/\n");
    let find = |query, rescan| rig.block(rig.project.find_files(query, rescan)).paths;
    assert_eq!(find("parser", false), ["src/deep/Parser.rs", "parser/mod.rs"]);
    assert_eq!([find("ghci", false), find("resume", false)], [[".github/ci.yml"], ["docs/résumé 1.md"]]);
    rig.world.write("fresh.txt", "");
    assert_eq!(find("fresh", true), ["fresh.txt"]);
}
