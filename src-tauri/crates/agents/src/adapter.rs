//! What differs between agents: their facts, their command line and their driver.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tercet_protocol::{AgentId, Failure, FailureCode, OptionName, ReadOnlyHold};

use crate::driver::Driver;
use crate::session::read_only_hold;
use crate::{Archive, Environment, SessionConfig};

/// The facts about an agent that hold on every machine.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Profile {
    /// Such as "claude".
    pub id: AgentId,
    /// Such as "Claude Code".
    pub name: String,
    /// Such as "Claude".
    pub short_name: String,
    /// The user added it.
    pub custom: bool,
    /// Program names, the likeliest first.
    pub commands: Vec<String>,
    /// A name that other programs use too, and what this agent's `--help` says to tell it from them.
    pub ambiguous_command: Option<(String, String)>,
    /// A command to run, or an address to visit.
    pub install_hint: String,
    /// The command that signs in.
    pub sign_in_hint: String,
    /// The oldest version that Tercet can hold.
    pub min_version: Option<String>,
    /// Variables that hold an API key, which would override a sign-in.
    pub key_variables: Vec<String>,
    /// Files and folders in a project that configure the agent, and so need trust.
    pub project_config: Vec<String>,
    /// Those files that it also loads from the folders above the repository's root.
    pub config_above: &'static [&'static str],
    /// Which it has, of the options that only some agents have.
    pub options: Vec<OptionName>,
    /// Its own read-only recipe has been shown to hold.
    pub holds_itself: bool,
    /// It has an operating system sandbox of its own, which may not nest in another.
    pub sandboxes_itself: bool,
    /// The reason in [`Reply::Deny`](crate::Reply::Deny) reaches its model.
    pub hears_denial_reason: bool,
    /// An interrupted turn leaves its session, prompt and all.
    pub forgets_stopped_turns: bool,
    /// It gives up on an MCP call after this long, and cannot be told to wait.
    pub mcp_call_limit: Option<Duration>,
    /// What goes before a session's id to continue it in a terminal. Empty if that cannot be done.
    pub resume_arguments: &'static [&'static str],
}

impl Profile {
    /// The refusal of a program whose version is below [`min_version`](Self::min_version).
    pub fn too_old(&self, version: &str, needed: &str) -> Failure {
        let message = format!("{} {version} is too old: Tercet needs {needed}.", self.name);
        Failure::new(FailureCode::TooOld, message, format!("Update it: {}", self.install_hint))
    }
}

/// Why a process is started.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Turns,
    /// Only to learn the sign-in state and the models. It makes no model request.
    Probe,
}

/// How to start an agent, and the driver that will talk to it.
pub(crate) struct Launch {
    /// Never a prompt or a secret: other users can read arguments.
    pub args: Vec<OsString>,
    pub environment: Environment,
    /// The agent's own state, which stays writable in the system's sandbox.
    pub state_paths: Vec<PathBuf>,
    /// Paths that the agent must not see. If the system cannot hide them, the folder needs trust first.
    pub hidden_paths: Vec<PathBuf>,
    pub driver: Box<dyn Driver>,
}

pub(crate) trait Adapter: Send + Sync {
    fn profile(&self) -> &Profile;

    /// `scratch` is an owner-only folder that lasts as long as the process, for policy and configuration files.
    fn launch(&self, config: &SessionConfig, purpose: Purpose, scratch: &Path) -> Result<Launch, Failure>;

    /// The kind of folder that this is, if the agent starts no MCP server in it.
    fn shuns_mcp(&self, _: &SessionConfig) -> Option<&'static str> {
        None
    }

    fn archive(&self) -> Option<&'static dyn Archive> {
        None
    }
}

/// One kind of agent, installed or not.
#[derive(Clone)]
pub struct Agent(pub(crate) Arc<dyn Adapter>);

impl Agent {
    /// Its id, its name and what it can do.
    pub fn profile(&self) -> &Profile {
        self.0.profile()
    }

    /// The reader of its stored sessions, if Tercet has one.
    pub fn archive(&self) -> Option<&'static dyn Archive> {
        self.0.archive()
    }

    /// Whether it can be held read-only here, and would still call Tercet's MCP server. This starts no agent.
    pub fn can_manage(&self, config: &SessionConfig) -> Result<(), Failure> {
        if let ReadOnlyHold::NotHeld { reason } = read_only_hold(self.profile(), &config.environment) {
            return Err(Failure::new(FailureCode::Unsupported, reason, "Choose another manager."));
        }
        let Some(folder) = self.0.shuns_mcp(config) else { return Ok(()) };
        let message = format!("{} cannot manage here: it starts no MCP servers in {folder}.", self.profile().name);
        Err(Failure::new(FailureCode::NeedsTrust, message, "Choose another manager, or see to the folder's trust."))
    }
}
