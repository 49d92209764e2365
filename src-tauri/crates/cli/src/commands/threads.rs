use std::num::NonZeroUsize;

use tercet_engine::count;
use tercet_protocol::{Event, Failure, ThreadState};

use crate::terminal::{self, AMBER, BOLD, DIM, PLAIN, line};
use crate::{Context, Exit, words};

pub async fn threads(context: &Context, archived: bool) -> Result<Exit, Failure> {
    let all = context.project.threads().await?;
    let (mut threads, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|thread| thread.archived == archived);
    threads.sort_by_key(|thread| !thread.pinned);
    if context.json {
        terminal::print_json(&threads);
        return Ok(Exit::Done);
    }
    match (archived, threads.len(), others.len()) {
        (true, 0, _) => line(PLAIN, "No thread is archived.").tell(),
        (false, 0, 0) => line(PLAIN, "This project has no thread yet. Start one with `tercet ask`.").tell(),
        (false, _, hidden @ 1..) => line(DIM, format!("--archived lists {} more.", count(hidden, "thread"))).tell(),
        _ => {}
    }
    let agents: Vec<_> = threads
        .iter()
        .map(|thread| thread.agents.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
        .collect();
    let width = agents.iter().map(String::len).max().unwrap_or(0);
    for (thread, agents) in threads.iter().zip(&agents) {
        let mode = words::name(thread.mode);
        line(BOLD, if context.verbose { &thread.id } else { words::short_id(&thread.id) })
            .and(DIM, format!("  {}  {mode:8}  {agents:width$}  ", words::local_time(thread.updated_at)))
            .and(PLAIN, &thread.title)
            .and(DIM, if thread.pinned { " (pinned)" } else { "" })
            .and(AMBER, if thread.state == ThreadState::Idle { "" } else { " (working)" })
            .and(DIM, if context.verbose { format!(" ({})", words::usage(&thread.usage)) } else { String::new() })
            .print();
    }
    Ok(Exit::Done)
}

pub async fn fork(context: &Context, thread: Option<&str>, at: Option<NonZeroUsize>) -> Result<Exit, Failure> {
    let project = &context.project;
    let thread = project.find_thread(thread)?;
    let (mut runs, mut before) = (Vec::new(), Some(u64::MAX));
    while before.is_some() {
        let page = project.thread(&thread.id, before).await?;
        let starts = page.events.into_iter().filter(|event| matches!(event.event, Event::RunStart { .. }));
        runs.splice(..0, starts.map(|start| start.run_id));
        before = page.earlier;
    }
    let run = at.map_or(runs.last(), |at| runs.get(at.get() - 1)).ok_or_else(|| {
        Failure::bad_input(format!("That thread has {}.", count(runs.len(), "message")), "Fork at one of them.")
    })?;
    let fork = project.fork(run)?;
    if context.json {
        terminal::print_json(&fork);
    } else {
        line(PLAIN, words::short_id(&fork.id)).print();
        line(DIM, "Continue it with --thread. The project's files are as they were.").tell();
    }
    Ok(Exit::Done)
}
