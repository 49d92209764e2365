use std::path::Path;

use tercet_protocol::{Failure, Mode, RunOptions};

use super::open::start_window;
use crate::terminal::{BOLD, DIM, PLAIN, line};
use crate::{Exit, words};

/// Opens the demo's window where that is possible, and shows how to try it from the terminal.
pub fn demo(project: &Path) -> Result<Exit, Failure> {
    line(PLAIN, format!("The demo is a sample project in {}.", project.display())).print();
    line(PLAIN, "Its agents are scripts, not models. Your own agents, settings and history are not used.").print();
    let window = match start_window("--demo".as_ref()) {
        Ok(_) => "Its window is opening.".into(),
        Err(failure) => format!("Its window stays shut. {}", failure.message),
    };
    line(DIM, window).print();
    line(PLAIN, "\nWith --demo, any command works on it. Try these in turn:\n").print();
    for run in tercet_demo::suggestions() {
        line(BOLD, format!("  tercet --demo {}", arguments(&run))).print();
        if run.mode == Mode::Fix {
            line(BOLD, "  tercet --demo diff").print();
            line(BOLD, "  tercet --demo undo").print();
        }
    }
    Ok(Exit::Done)
}

fn arguments(run: &RunOptions) -> String {
    let agents: Vec<&str> = run.agents.iter().map(|choice| choice.agent.as_str()).collect();
    let author = run.review.iter().filter_map(|review| review.author.as_ref());
    let author: String = author.map(|author| format!(" --author {}", author.agent)).collect();
    let command = words::name(run.mode);
    format!("{command} -a {}{author} \"{}\"", agents.join(","), run.prompt)
}
