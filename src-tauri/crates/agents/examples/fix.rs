//! `fix AGENT PROMPT`: has an agent change the current folder, and asks you about each edit and command.

use std::error::Error;

use tercet_agents::{Event, discover};
use tokio::io::{AsyncBufReadExt, BufReader};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let [_, id, prompt] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: fix AGENT PROMPT".into());
    };
    let agents = discover().await?;
    let agent = agents.iter().find(|agent| agent.profile().id == *id).ok_or("that agent is not installed")?;
    let mut answers = BufReader::new(tokio::io::stdin()).lines();

    let mut run = agent.task(".", prompt).writing().start().await?;
    while let Some(event) = run.next().await? {
        if let Event::Approval { permission, .. } = event {
            let action = permission.action;
            // Debug formatting spells out the escape codes in what an agent says.
            println!("{:?} {:?} {:?}", action.kind, action.command.unwrap_or(action.title), action.paths);
            action.edits.iter().flat_map(|edit| edit.diff.lines()).for_each(|line| println!("    {line:?}"));
            println!("Allow? [y/N]");
            if answers.next_line().await?.is_some_and(|answer| answer == "y") {
                run.allow();
            }
        }
    }
    println!("Done, in session {:?}.", run.session_id().unwrap_or_default());
    Ok(())
}
