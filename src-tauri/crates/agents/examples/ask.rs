use tercet_agents::{Event, Failure, discover};

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let agents = discover().await?;
    let mut run = agents[0].task(".", "Explain this project.").start().await?;
    let mut lines = 0;
    while let Some(event) = run.next().await? {
        if let Event::TextDelta { text } = event {
            // An escape code in a model's text would drive the terminal.
            print!("{}", text.replace(|c: char| c.is_control() && !"\n\t".contains(c), ""));
            lines += text.matches('\n').count();
        }
        if lines >= 40 {
            run.cancel();
        }
    }
    Ok(())
}
