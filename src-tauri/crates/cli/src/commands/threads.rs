use tercet_protocol::{Failure, ThreadState};

use crate::terminal::{self, AMBER, BOLD, DIM, PLAIN, line};
use crate::{Context, Exit, words};

pub async fn threads(context: &Context) -> Result<Exit, Failure> {
    let threads = context.project.threads().await?;
    if context.json {
        terminal::print_json(&threads);
        return Ok(Exit::Done);
    }
    if threads.is_empty() {
        line(PLAIN, "This project has no thread yet. Start one with `tercet ask`.").tell();
    }
    let agents: Vec<_> = threads
        .iter()
        .map(|thread| thread.agents.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
        .collect();
    let width = agents.iter().map(String::len).max().unwrap_or(0);
    for (thread, agents) in threads.iter().zip(&agents) {
        let mode = format!("{:?}", thread.mode).to_lowercase();
        line(BOLD, if context.verbose { &thread.id } else { words::short_id(&thread.id) })
            .and(DIM, format!("  {}  {mode:6}  {agents:width$}  ", words::local_time(thread.updated_at)))
            .and(PLAIN, &thread.title)
            .and(AMBER, if thread.state == ThreadState::Idle { "" } else { " (working)" })
            .and(DIM, if context.verbose { format!(" ({})", words::usage(&thread.usage)) } else { String::new() })
            .print();
    }
    Ok(Exit::Done)
}
