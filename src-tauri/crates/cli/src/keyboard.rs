//! Lines that the user types.

use std::io;
use std::sync::LazyLock;

use tercet_protocol::Failure;
use tokio::sync::{Mutex, mpsc};

use crate::Exit;
use crate::args::Confirm;
use crate::terminal::{self, BOLD, line};

/// Nothing is read until the first question, so that `tercet` can run as a background job. A read cannot be cancelled,
/// so all questions share one reader.
static TYPED: LazyLock<Mutex<mpsc::UnboundedReceiver<String>>> = LazyLock::new(|| {
    let (typed, lines) = mpsc::unbounded_channel();
    std::thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|text| typed.send(text)));
    Mutex::new(lines)
});

/// Shows a prompt. What was typed before it cannot be its answer.
pub fn prompt(text: &str) {
    crate::platform::discard_typed_ahead();
    while TYPED.try_lock().is_ok_and(|mut lines| lines.try_recv().is_ok()) {}
    line(BOLD, text).tell_part();
}

/// Nothing, once the input has ended. Cancel-safe.
pub async fn answer() -> Option<String> {
    let typed = TYPED.lock().await.recv().await?;
    // The terminal has echoed the end of the line.
    terminal::give_way_to(b"\n");
    Some(typed.trim().into())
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
    prompt(&format!("{question} [y/N] "));
    let agreed = answer().await.is_some_and(|answer| matches!(answer.to_lowercase().as_str(), "y" | "yes"));
    Ok(if agreed { Exit::Done } else { Exit::Cancelled })
}
