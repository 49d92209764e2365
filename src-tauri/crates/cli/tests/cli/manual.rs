//! The manual's examples, run as a reader would type them.

use std::path::Path;

use tercet_testkit::{Cli, Step, When, World, wait_until};

use crate::shell::{Ended, TERCET, typed};

/// A branch with uncommitted work, agents that write a file for each task, and reviewers who find nothing.
pub fn reader() -> World {
    let world = World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini]).with_dirty_project();
    world.git(&["branch", "--move", "main"]);
    world.git(&["switch", "--create", "work"]);
    for task in ["Handle an", "Make the", "Upgrade the"] {
        world.script_when(When::text(task), [Step::shell(format!("echo done > '{task}.txt'"))]);
    }
    world.script_when(When::text("You are reviewing"), [Step::text(r#"{"findings": []}"#)]);
    world
}

/// Says yes to each question.
pub fn type_in(world: &World, line: &str) -> Ended {
    let mut terminal = typed(world, &format!("PATH='{}':$PATH; {line}", Path::new(TERCET).parent().unwrap().display()));
    let mut answered = 0;
    wait_until(line, || {
        if terminal.times_printed("[y/N]") + terminal.times_printed("Allow?") > answered {
            terminal.press("y\n");
            answered += 1;
        }
        terminal.has_closed()
    });
    terminal.end()
}

#[test]
fn every_block_of_commands_works_from_top_to_bottom() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs");
    let mut count = 0;
    for page in std::fs::read_dir(docs).unwrap().map(|entry| entry.unwrap().path()) {
        let text = String::from_utf8_lossy(&std::fs::read(&page).unwrap()).into_owned();
        for block in text.split("```sh\n").skip(1).filter(|block| block.starts_with("tercet ")) {
            let world = reader();
            for line in block.lines().take_while(|line| *line != "```") {
                let ended = type_in(&world, line);
                assert_eq!(ended.code, Some(0), "{}: {line}\n{}", page.display(), ended.stdout);
                count += 1;
            }
        }
    }
    assert!(count > 10);
}
