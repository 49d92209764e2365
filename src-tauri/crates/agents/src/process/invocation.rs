use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use crate::Environment;

/// A program to start, with all that it gets.
#[derive(Clone)]
pub struct Invocation {
    pub(crate) program: PathBuf,
    pub(crate) args: Vec<OsString>,
    pub(crate) folder: PathBuf,
    pub(crate) environment: Environment,
    /// The arguments are already quoted for `cmd`, which has rules of its own.
    #[cfg(windows)]
    pub(crate) verbatim: bool,
    /// A folder to remove with the processes, also when this process dies.
    pub(crate) scratch: Option<PathBuf>,
}

impl Invocation {
    /// A bare program name is looked up in the environment's `PATH`.
    pub fn new(
        program: impl Into<PathBuf>,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        folder: &Path,
        environment: Environment,
    ) -> Self {
        Self {
            program: program.into(),
            args: args.into_iter().map(Into::into).collect(),
            folder: folder.to_owned(),
            environment,
            #[cfg(windows)]
            verbatim: false,
            scratch: None,
        }
    }

    /// A command line that the user wrote, run by their shell.
    #[cfg(unix)]
    pub fn shell(command_line: &str, folder: &Path, environment: Environment) -> Self {
        let shell = environment.get("SHELL").unwrap_or("/bin/sh".as_ref()).to_owned();
        Self::new(shell, ["-c", command_line], folder, environment)
    }

    /// A command line that the user wrote, run by their shell.
    #[cfg(windows)]
    pub fn shell(command_line: &str, folder: &Path, environment: Environment) -> Self {
        let shell = environment.get("COMSPEC").unwrap_or("cmd.exe".as_ref()).to_owned();
        let args = ["/D", "/S", "/C", &format!("\"{command_line}\"")];
        Self { verbatim: true, ..Self::new(shell, args, folder, environment) }
    }

    pub(crate) fn resolved_program(&self) -> io::Result<PathBuf> {
        which::which_in(&self.program, self.environment.get("PATH"), &self.folder).map_err(|_| {
            io::Error::new(io::ErrorKind::NotFound, format!("{} is not a program that can run", self.program.display()))
        })
    }
}
