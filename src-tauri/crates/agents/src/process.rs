//! Starts a program so that nothing it starts can outlive it, or this process.

mod invocation;
mod members;
#[cfg_attr(target_os = "linux", path = "process/table_linux.rs")]
mod table;
#[cfg_attr(unix, path = "process/tree_unix.rs")]
#[cfg_attr(windows, path = "process/tree_windows.rs")]
mod tree;

use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::time::{Instant, sleep, timeout};

pub use invocation::Invocation;
pub(crate) use members::{Baseline, Member};
pub(crate) use tree::Tree;

/// How often a tree is looked at while something is about to end.
pub(crate) const POLL: Duration = Duration::from_millis(25);
/// How long a process gets to clean up, such as git to remove its lock.
pub(crate) const TERM_GRACE: Duration = Duration::from_millis(300);
const KILL_GRACE: Duration = Duration::from_secs(5);
const MAX_CAPTURED_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Force {
    Polite,
    Kill,
}

/// A running program and all its descendants. They end when this is dropped, and when this process dies.
pub struct Supervised {
    /// Its standard output, to take.
    pub stdout: Option<ChildStdout>,
    /// Its standard error, to take.
    pub stderr: Option<ChildStderr>,
    pub(crate) stdin: Option<ChildStdin>,
    pub(crate) tree: Arc<Tree>,
    exit: tree::Exit,
}

impl Supervised {
    /// Starts the program with no input and no terminal. It must be called within a Tokio runtime.
    pub fn spawn(invocation: &Invocation) -> io::Result<Self> {
        tree::spawn(invocation, Stdio::null())
    }

    pub(crate) fn spawn_with_input(invocation: &Invocation) -> io::Result<Self> {
        tree::spawn(invocation, Stdio::piped())
    }

    /// Waits for the program itself, and gives its exit code as a shell would. Cancel-safe.
    ///
    /// What the program left running lives on, and may hold its output open, until [`end`](Self::end).
    pub async fn wait(&mut self) -> Option<i32> {
        self.exit.wait().await
    }

    /// Ends every process, politely at first, and returns when they are gone.
    pub async fn end(&mut self) {
        self.stdin = None;
        let began = Instant::now();
        let mut members = self.tree.members();
        members.iter().for_each(|member| member.signal(Force::Polite));
        while !members.is_empty() && began.elapsed() < KILL_GRACE {
            // Most are about to exit, so the first looks come soon.
            sleep(began.elapsed().min(POLL)).await;
            members = self.tree.members();
            if began.elapsed() >= TERM_GRACE {
                members.iter().for_each(|member| member.signal(Force::Kill));
            }
        }
        self.tree.kill();
    }

    /// What a short program prints on its two outputs, unless it takes longer than `limit`.
    pub(crate) async fn capture(invocation: &Invocation, limit: Duration) -> io::Result<Captured> {
        let mut process = Self::spawn(invocation)?;
        let (stdout, stderr) = (read_some(process.stdout.take()), read_some(process.stderr.take()));
        let finish = async {
            let code = process.wait().await;
            process.tree.kill();
            code
        };
        let (code, stdout, stderr) = timeout(limit, async { tokio::join!(finish, stdout, stderr) }).await?;
        Ok(Captured { code, stdout: stdout?, stderr: stderr? })
    }
}

pub(crate) struct Captured {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

async fn read_some(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(MAX_CAPTURED_BYTES).read_to_end(&mut bytes).await?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
