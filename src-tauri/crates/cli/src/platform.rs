//! All that differs between Unix and Windows.

use std::process::Command;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

/// From now on Ctrl-C, and on Unix also SIGTERM and a closed terminal, no longer end the process.
/// Each sends a message instead.
pub fn stop_requests() -> UnboundedReceiver<()> {
    let (request, requests) = unbounded_channel();
    #[cfg(unix)]
    let signals = {
        use std::io::IsTerminal;

        use tokio::signal::unix::{SignalKind, signal};
        // Listening for a hang-up would undo `nohup`, which also takes standard error off the terminal.
        let hangup = std::io::stderr().is_terminal().then(SignalKind::hangup);
        [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup).map(signal)
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()];
    for mut signal in signals.into_iter().flatten() {
        let request = request.clone();
        tokio::spawn(async move { while signal.recv().await.is_some() && request.send(()).is_ok() {} });
    }
    requests
}

pub fn discard_typed_ahead() {
    #[cfg(unix)]
    let _ = rustix::termios::tcflush(std::io::stdin(), rustix::termios::QueueSelector::IFlush);
}

pub fn is_in_foreground() -> bool {
    #[cfg(unix)]
    return rustix::termios::tcgetpgrp(std::io::stderr()).is_ok_and(|group| group == rustix::process::getpgrp());
    #[cfg(windows)]
    true
}

/// Puts a program out of reach of this terminal's Ctrl-C. On Windows, one with a window is already.
pub fn detach(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}
