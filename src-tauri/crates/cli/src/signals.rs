//! Ctrl-C, and on Unix also SIGTERM and a closed terminal.

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

/// From now on these no longer end the process. Each sends a message instead.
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
