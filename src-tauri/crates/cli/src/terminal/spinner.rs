//! A line that shows that work goes on. It gives way to all other output, and leaves no trace.

use std::convert::Infallible;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use tokio::time::{Instant, sleep};

use super::DIM;
use crate::platform::is_in_foreground;

const FIRST_AFTER: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(125);
const ERASE_LINE: &str = "\r\x1b[K";

static SHOWN: AtomicBool = AtomicBool::new(false);
/// The cursor is behind text, such as half an answer or a question.
static LINE_IS_OPEN: AtomicBool = AtomicBool::new(false);

/// Spins on standard error while `work` goes on, if that is a terminal which takes colour.
pub async fn spinning<T>(work: impl Future<Output = T>) -> T {
    let wanted = io::stderr().is_terminal() && AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    let result = tokio::select! {
        result = work => result,
        never = spin(), if wanted => match never {},
    };
    erase();
    result
}

async fn spin() -> Infallible {
    let (began, mut frames) = (Instant::now(), ['|', '/', '-', '\\']);
    sleep(FIRST_AFTER).await;
    loop {
        // A background job would draw over the shell's prompt.
        if !LINE_IS_OPEN.load(Relaxed) && is_in_foreground() {
            SHOWN.store(true, Relaxed);
            draw(&format!("{ERASE_LINE}{DIM}{} Working, {} s{DIM:#}", frames[0], began.elapsed().as_secs()));
        }
        frames.rotate_left(1);
        sleep(FRAME).await;
    }
}

/// Call it for all that is about to be shown.
pub fn give_way_to(text: &[u8]) {
    erase();
    if let Some(last) = text.last() {
        LINE_IS_OPEN.store(*last != b'\n', Relaxed);
    }
}

fn erase() {
    if SHOWN.swap(false, Relaxed) {
        draw(ERASE_LINE);
    }
}

fn draw(codes: &str) {
    let _ = anstream::stderr().write_all(codes.as_bytes());
}
