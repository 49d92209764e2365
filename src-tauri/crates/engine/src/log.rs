//! The log, which all of Tercet's processes share. It says what ran and how that ended, and never what was said.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tercet_agents::Environment;
use tercet_datafile::Lock;
use tercet_protocol::{Event, Failure, FailureCode, StreamEvent, Update};
use tracing::{Level, info, info_span, warn};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};
use tracing_subscriber::prelude::*;

use crate::{Listener, home};

const MAX_FILE_BYTES: u64 = 1_000_000;
const OLDER_FILES: usize = 3;

pub(crate) fn file_in(data_folder: &Path) -> PathBuf {
    data_folder.join("logs").join("tercet.log")
}

/// Sends this process's `tracing` events to the data folder. Where that cannot be written, they are lost.
pub fn start_log(environment: &Environment, program: &str) {
    let Ok(data_folder) = home::data_folder(environment) else { return };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(Arc::new(SharedFile(file_in(&data_folder))))
        .with_timer(time_and_process as fn(&mut Writer) -> std::fmt::Result)
        .with_target(false)
        .log_internal_errors(false);
    // Libraries are left out: the MCP server's would log whole requests.
    let own = Targets::new().with_target("tercet", Level::INFO);
    if tracing_subscriber::registry().with(lines).with(own).try_init().is_err() {
        return;
    }
    let show_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // Its message may quote anything.
        tracing::error!(at = panic.location().map(display), "panic");
        show_panic(panic);
    }));
    info!(program, version = env!("CARGO_PKG_VERSION"), "started");
}

fn time_and_process(line: &mut Writer) -> std::fmt::Result {
    SystemTime.format_time(line)?;
    write!(line, " [{}]", std::process::id())
}

/// Logs a failure's code, and its message only if that cannot quote the user or an agent.
pub fn log_failure(what: &str, failure: &Failure) {
    use FailureCode::{Busy, Checkpoint, Interrupted, Limit, NeedsConsent, NotInstalled, Storage, TooOld};
    let is_own = matches!(
        failure.code,
        Busy | Checkpoint | Interrupted | Limit | NeedsConsent | NotInstalled | Storage | TooOld
    );
    warn!(code = ?failure.code, why = is_own.then_some(failure.message.as_str()), "{what}");
}

/// Logs the start and the end of each run and turn on their way to `listener`.
pub(crate) fn noting_runs(listener: Listener) -> Listener {
    Arc::new(move |update| {
        if let Update::Event { event } = &update {
            note(event);
        }
        listener(update);
    })
}

fn note(StreamEvent { thread_id, agent, event, .. }: &StreamEvent) {
    let in_thread = || info_span!("thread", id = thread_id.get(..8));
    match event {
        Event::RunStart { mode, .. } => in_thread().in_scope(|| info!(?mode, "run started")),
        Event::TurnStart { role, .. } => in_thread().in_scope(|| info!(agent, ?role, "turn started")),
        Event::TurnEnd { outcome, duration_ms, error, .. } => in_thread().in_scope(|| {
            info!(agent, ?outcome, duration_ms, code = error.as_ref().map(|it| debug(it.code)), "turn ended");
        }),
        Event::Done { result } => in_thread().in_scope(|| match &result.error {
            Some(failure) => log_failure("run failed", failure),
            None => info!(outcome = ?result.outcome, changed_files = result.changed_files.len(), "run ended"),
        }),
        _ => {}
    }
}

/// It is opened for each line, since another process may have rotated it. An append is never split or overwritten.
struct SharedFile(PathBuf);

impl SharedFile {
    /// Nobody waits for the lock: its holder is rotating already, and may have been suspended.
    fn rotate(&self) -> io::Result<()> {
        let lock = Lock(open(&self.0.with_extension("lock"))?);
        lock.0.try_lock()?;
        if self.0.metadata()?.len() > MAX_FILE_BYTES {
            let (kept, options) = (AppendCount::new(OLDER_FILES), Some(private_appending()));
            FileRotate::new(&self.0, kept, ContentLimit::None, Compression::None, options).rotate()?;
        }
        Ok(())
    }
}

impl Write for &SharedFile {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut file = open(&self.0)?;
        file.write_all(line)?;
        if file.metadata()?.len() > MAX_FILE_BYTES {
            // The next line tries again.
            let _ = self.rotate();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn open(path: &Path) -> io::Result<File> {
    private_appending().open(path).or_else(|_| {
        home::create_private(path.parent().unwrap_or(path)).map_err(io::Error::other)?;
        private_appending().open(path)
    })
}

fn private_appending() -> std::fs::OpenOptions {
    let mut options = tercet_datafile::private();
    options.create(true).append(true);
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writers_side_by_side_keep_their_lines_whole_and_the_log_bounded() {
        let folder = tempfile::tempdir().unwrap();
        let path = file_in(folder.path());
        let lines = ["a", "b", "c", "d"].map(|letter| letter.repeat(999) + "\n");
        let write = |line: &str| (&SharedFile(path.clone())).write_all(line.as_bytes()).unwrap();
        std::thread::scope(|scope| {
            for line in &lines {
                scope.spawn(|| (0..500).for_each(|_| write(line)));
            }
        });
        let read = |suffix: &str| std::fs::read_to_string(format!("{}{suffix}", path.display()));
        let all: String = [".2", ".1", ""].into_iter().flat_map(read).collect();
        assert_eq!(lines.each_ref().map(|line| all.matches(line.as_str()).count()), [500; 4]);

        (0..5000).for_each(|_| write(&lines[0]));
        assert_eq!([".1", ".2", ".3"].map(|suffix| read(suffix).unwrap().len()), [1_001_000; 3]);
        assert!(read(".4").is_err());
    }
}
