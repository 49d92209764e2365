//! All that differs between Unix and Windows.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) use imp::{hide_console, keep_others_out, long_name};
use tercet_agents::Environment;
use tercet_protocol::{Failure, FailureCode};

/// Fails where no window can open, as over SSH.
pub fn check_display(environment: &Environment) -> Result<(), Failure> {
    let is_named = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| environment.get(name).is_some());
    if is_named || cfg!(any(windows, target_os = "macos")) {
        return Ok(());
    }
    let hint = "Start it from a desktop session, or use the command line: tercet --help";
    Err(Failure::new(FailureCode::Unsupported, "There is no display for Tercet's window.", hint))
}

#[cfg(unix)]
mod imp {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    pub fn keep_others_out(path: &Path) -> io::Result<()> {
        let mode = path.metadata()?.permissions().mode();
        if mode & 0o077 == 0 { Ok(()) } else { std::fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o700)) }
    }

    pub fn long_name(path: PathBuf) -> PathBuf {
        path
    }

    pub fn hide_console(_command: &mut Command) {}
}

/// A user's local application data is private already.
#[cfg(windows)]
mod imp {
    use std::os::windows::process::CommandExt;

    use super::*;

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    pub fn keep_others_out(_path: &Path) -> io::Result<()> {
        Ok(())
    }

    /// `GIT~1` is another name for `.git`.
    pub fn long_name(path: PathBuf) -> PathBuf {
        dunce::canonicalize(&path).unwrap_or(path)
    }

    pub fn hide_console(command: &mut Command) {
        command.creation_flags(CREATE_NO_WINDOW);
    }
}
