use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use tercet_engine::{Engine, Environment, check_display};
use tercet_protocol::{Failure, FailureCode};

use crate::Exit;

pub fn open(path: &Path) -> Result<Exit, Failure> {
    start_window(Engine::project_folder(path)?.as_os_str())
}

/// The window's program is installed beside this one. If it is running already, it hands the folder over and exits.
pub(super) fn start_window(argument: &OsStr) -> Result<Exit, Failure> {
    check_display(&Environment::inherited())?;
    let name = format!("tercet-desktop{}", std::env::consts::EXE_SUFFIX);
    // On macOS this is reached through a link into the app's bundle.
    let own = std::env::current_exe().and_then(std::fs::canonicalize);
    let program = own.map_or(name.clone().into(), |own| own.with_file_name(&name));
    let mut command = Command::new(&program);
    command.arg(argument).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    crate::platform::detach(&mut command).spawn().map(|_| Exit::Done).map_err(|error| {
        let message = format!("{} cannot be started: {error}.", program.display());
        Failure::new(FailureCode::NotInstalled, message, "Install Tercet's desktop app beside `tercet`.")
    })
}
