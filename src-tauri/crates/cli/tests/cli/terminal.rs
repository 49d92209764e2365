use std::process::Stdio;

use tercet_testkit::{Gate, Step, wait_for};

use crate::shell::{TERCET, command, on_terminal, world};

#[test]
fn a_terminal_gets_colour_and_text_as_it_comes() {
    let (world, gate) = (world(), Gate::new());
    let prompt = world.script("slow", [Step::text("First half, "), Step::gate(&gate), Step::text("second half.")]);
    let mut running = on_terminal(&world, &["ask", &prompt]);
    running.expect("\x1b[2m").expect("First half, ");
    gate.open();

    assert_eq!(running.end().exits(0).stdout.matches("First half, second half.").count(), 1);
}

#[test]
fn a_closed_pipe_stops_the_run_quietly() {
    let world = world();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut asking = command(&world, &["ask", "--json", &world.script("slow", [Step::hang()])]);
    let mut child = asking.stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    wait_for("tercet to exit", || child.try_wait().unwrap());

    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(130), Vec::new()));
}

#[test]
fn every_command_ends_quietly_on_a_closed_pipe() {
    let world = world();
    let demo = |line: &str| command(&world, &[vec!["--demo"], line.split(' ').collect()].concat());
    for line in [
        "--help",
        "ask --help",
        "--version",
        "completions bash",
        "demo",
        "agents",
        "agents -v",
        "ask -a lark median",
        "fix -a lark median",
        "diff",
        "undo --yes",
        "redo --yes",
        "review -a wren",
        "compare -a lark,wren median",
        "attempts",
        "discard wren --json",
        "apply lark --yes",
        "checkpoint",
        "threads",
        "search median",
        "export",
        "fork",
        "import --json",
        "usage",
        "trust --json",
        "mcp",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = demo(line).stdout(writer).output().unwrap();
        let told = String::from_utf8_lossy(&ended.stderr);
        assert!(matches!(ended.status.code(), Some(0 | 3)) && !told.contains("error"), "{line}: {ended:?}");
    }
}

#[test]
fn a_spinner_shows_a_silent_wait_and_is_gone_before_the_answer() {
    let (world, gate) = (world(), Gate::new());
    let prompt = world.script("slow", [Step::gate(&gate), Step::text("At last.")]);
    let mut running = on_terminal(&world, &["ask", &prompt]);
    running.expect("read-only").expect("Working, ");
    gate.open();

    running.end().exits(0).prints("\r\x1b[KAt last.");
}

#[test]
fn open_hands_the_folder_to_the_desktop_app() {
    let world = world();
    let installed = world.outside().join("tercet");
    assert!(world.command("cp").arg(TERCET).arg(&installed).status().unwrap().success());
    let open = || world.command(&installed).args(["open", "src"]).output().unwrap();
    assert!(String::from_utf8_lossy(&open().stderr).contains("no display"));
    world.set_var("WAYLAND_DISPLAY", "none");
    assert!(String::from_utf8_lossy(&open().stderr).contains("Install Tercet's desktop app"));

    world.write_program(world.outside().join("tercet-desktop"), "#!/bin/sh\necho \"$1\" > part && mv part opened\n");
    assert!(open().status.success());

    tercet_testkit::wait_until("the app to start", || world.exists("opened"));
    assert_eq!(world.read("opened").trim_end(), world.project().join("src").to_str().unwrap());
}
