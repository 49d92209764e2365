//! Lines that the user types.

use std::io;

use tercet_protocol::Failure;
use tokio::sync::mpsc;

use crate::Exit;
use crate::args::Confirm;
use crate::terminal::{self, BOLD, line};

/// Reads nothing until the first question, so that `tercet` can run as a background job.
#[derive(Default)]
pub struct Keyboard(Option<mpsc::UnboundedReceiver<String>>);

impl Keyboard {
    /// Shows a prompt. What was typed before it cannot be its answer.
    pub fn prompt(&mut self, text: &str) {
        #[cfg(unix)]
        let _ = rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush);
        let lines = self.0.get_or_insert_with(|| {
            let (typed, lines) = mpsc::unbounded_channel();
            std::thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|text| typed.send(text)));
            lines
        });
        while lines.try_recv().is_ok() {}
        line(BOLD, text).tell_part();
    }

    /// Nothing, once the input has ended. Cancel-safe.
    pub async fn answer(&mut self) -> Option<String> {
        let typed = self.0.as_mut()?.recv().await?;
        // The terminal has echoed the end of the line.
        terminal::give_way_to(b"\n");
        Some(typed.trim().into())
    }
}

/// Asks, unless `--yes` was given. Anything but a yes is [`Exit::Cancelled`].
pub async fn confirm(confirm: Confirm, question: &str) -> Result<Exit, Failure> {
    if confirm.yes {
        return Ok(Exit::Done);
    }
    if !terminal::is_interactive() {
        return Err(Failure::bad_input(
            "Nothing was changed: there is no terminal to ask on.",
            "Add --yes to go ahead.",
        ));
    }
    let mut keyboard = Keyboard::default();
    keyboard.prompt(&format!("{question} [y/N] "));
    let agreed = keyboard.answer().await.is_some_and(|answer| matches!(answer.to_lowercase().as_str(), "y" | "yes"));
    Ok(if agreed { Exit::Done } else { Exit::Cancelled })
}
