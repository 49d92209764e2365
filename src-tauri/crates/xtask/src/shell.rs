use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).expect("xtask lies three folders deep")
}

/// A command that runs at the top of the repository, and builds into its `target` folder whatever Cargo's settings say.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root()).env("CARGO_TARGET_DIR", root().join("target"));
    command
}

pub fn cargo(subcommand: &str) -> Command {
    let mut cargo = command(env!("CARGO"));
    cargo.arg(subcommand);
    cargo
}

pub fn isolator() -> PathBuf {
    root().join("src-tauri/crates/testkit/isolate")
}

/// A command with no environment, no real home and no network.
pub fn isolated(program: impl AsRef<OsStr>) -> Command {
    let mut isolated = command(isolator());
    isolated.arg(program);
    isolated
}

pub trait Run {
    /// Runs to the end, and fails unless the command succeeds.
    fn run(&mut self) -> Result<()>;

    /// The same, for a step on the way: standard output is kept for the task's own result.
    fn run_aside(&mut self) -> Result<()>;

    /// The same, and gives what it printed, trimmed.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status();
        check(self, status)
    }

    fn run_aside(&mut self) -> Result<()> {
        self.stdout(io::stderr()).run()
    }

    fn read(&mut self) -> Result<String> {
        let mut text = String::new();
        let status = self.stderr(io::stderr()).output().map(|output| {
            text = String::from_utf8_lossy(&output.stdout).trim().into();
            output.status
        });
        check(self, status).map(|()| text)
    }
}

fn check(command: &Command, status: io::Result<ExitStatus>) -> Result<()> {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let line = [program].into_iter().chain(command.get_args()).collect::<Vec<_>>().join(OsStr::new(" "));
    let status = status.with_context(|| format!("cannot start `{}`", line.display()))?;
    ensure!(status.success(), "`{}` failed ({status})", line.display());
    Ok(())
}
