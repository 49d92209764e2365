use std::path::{Path, PathBuf};

use tercet_protocol::{AgentOptions, ApprovalLevel, Failure};

use crate::Environment;

/// What an agent may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// It changes nothing but its own state files.
    ReadOnly,
    /// Every edit and command still comes to the caller as [`Update::Permission`](crate::Update::Permission).
    /// The level only tells which of the agent's own ways to skip an approval must be shut.
    Write(ApprovalLevel),
}

/// All that an agent's process is bound to. A turn that needs other values needs another process.
#[derive(Clone, PartialEq)]
pub struct SessionConfig {
    /// The agent's program, as [`Discovery`](crate::Discovery) finds it.
    pub program: PathBuf,
    /// All the variables that it gets, but for those in the options.
    pub environment: Environment,
    /// The project, as a canonical path.
    pub folder: PathBuf,
    /// Whether it may write.
    pub access: Access,
    /// Whether the folder's own hooks, MCP servers, plugins and settings may load.
    pub trusted: bool,
    /// With `system_file` already read into `system`. The caller keeps the limits on time and on tool
    /// failures, and checks the output schema.
    pub options: AgentOptions,
    /// The agent's own session to continue.
    pub resume: Option<String>,
    /// Whether the operating system also holds a read-only agent, where it can.
    pub system_sandbox: bool,
}

impl SessionConfig {
    /// The options' extra folders, as canonical paths.
    pub(crate) fn extra_folders(&self) -> Result<Vec<PathBuf>, Failure> {
        self.options.extra_dirs.iter().flatten().map(|named| extra_folder(&self.folder, named)).collect()
    }
}

/// The canonical path of a folder that the options name. A relative one starts at `base`.
pub fn extra_folder(base: &Path, named: &Path) -> Result<PathBuf, Failure> {
    dunce::canonicalize(base.join(named)).ok().filter(|folder| folder.is_dir()).ok_or_else(|| {
        let message = format!("The extra folder {} does not exist.", named.display());
        Failure::bad_input(message, "Correct or remove it in the agent's options.")
    })
}
