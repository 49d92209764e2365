//! From a configuration to a running, confined process, or to the reason why there can be none.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tercet_protocol::{AgentOptions, Failure, FailureCode, OptionName, ReadOnlyHold};

use super::Screen;
use super::worker::Worker;
use crate::adapter::Purpose;
use crate::platform::{create_private_folder, private_temporary_folder};
use crate::sandbox::{Limits, Sandbox};
use crate::{Access, Agent, Environment, Invocation, Profile, SessionConfig, Supervised};

pub(super) fn start(agent: &Agent, config: &SessionConfig, purpose: Purpose) -> Result<(Worker, Screen), Failure> {
    let profile = agent.profile();
    check_options(profile, &config.options)?;
    if !config.folder.is_dir() {
        let message = format!("{} is not a folder.", config.folder.display());
        return Err(Failure::bad_input(message, "Open the project where it is now."));
    }
    let cannot_start = |error: io::Error| {
        let code =
            if error.kind() == io::ErrorKind::NotFound { FailureCode::NotInstalled } else { FailureCode::Crashed };
        let hint = format!("Check its path in Settings, or install it: {}", profile.install_hint);
        Failure::new(code, format!("{} could not start: {error}.", profile.name), hint)
    };
    let scratch = scratch_folder(&config.environment, Some(&config.folder))?;
    let launch = agent.0.launch(config, purpose, scratch.path())?;
    let screen = Screen::new(&launch.environment, &config.options);
    let mut invocation = Invocation::new(&config.program, launch.args, &config.folder, launch.environment);
    invocation.program = invocation.resolved_program().map_err(cannot_start)?;
    invocation.scratch = Some(scratch.path().to_owned());

    let hidden: Vec<PathBuf> = launch.hidden_paths.iter().filter_map(|path| real(&config.folder.join(path))).collect();
    let read_only = config.access == Access::ReadOnly;
    let wants_hold = read_only && config.system_sandbox && !profile.sandboxes_itself;
    let sandbox = (wants_hold || !hidden.is_empty()).then(|| Sandbox::find(&config.environment)).flatten();
    let held = wants_hold && sandbox.is_some();
    if read_only && purpose == Purpose::Turns && !held && !profile.holds_itself {
        return Err(Failure::new(FailureCode::Unsupported, not_held(profile), "Choose another agent, or use Fix."));
    }
    // To git a hidden file looks deleted, so an agent that may write could commit its removal.
    let can_hide = sandbox.is_some() && read_only && !hidden.iter().any(|path| config.folder.starts_with(path));
    if let Some(path) = hidden.first().filter(|_| !can_hide) {
        let path = path.strip_prefix(&config.folder).unwrap_or(path).display();
        let message = format!("{} cannot be kept from loading {path}, which this folder brings along.", profile.name);
        return Err(Failure::new(FailureCode::NeedsTrust, message, "Trust the folder, or choose another agent."));
    }
    if let Some(sandbox) = sandbox {
        let mut limits = Limits { writable: None, project: config.folder.clone(), hidden };
        if held {
            let temp = scratch.path().join("tmp");
            invocation.environment.set("TMPDIR", &temp);
            let writable = launch.state_paths.iter().chain([&temp]);
            limits.writable = Some(writable.filter_map(|path| state_path(path, &config.folder)).collect());
        }
        sandbox.confine(&mut invocation, &limits);
    }
    let process = Supervised::spawn_with_input(&invocation).map_err(cannot_start)?;
    tracing::info!(agent = profile.id, program = ?config.program, ?purpose, read_only, sandboxed = held, "agent started");
    Ok((Worker::new(profile.name.clone(), launch.driver, process, scratch).map_err(cannot_start)?, screen))
}

/// How Ask would be enforced under default settings.
pub(crate) fn read_only_hold(profile: &Profile, environment: &Environment) -> ReadOnlyHold {
    let by_system = profile.sandboxes_itself || Sandbox::find(environment).is_some();
    if profile.holds_itself || (by_system && !profile.sandboxes_itself) {
        ReadOnlyHold::Held { by_agent: profile.holds_itself, by_system }
    } else {
        ReadOnlyHold::NotHeld { reason: not_held(profile) }
    }
}

fn not_held(profile: &Profile) -> String {
    let needs = if cfg!(target_os = "linux") { " (it needs bubblewrap and user namespaces)" } else { "" };
    format!("{} has no proven read-only mode, and the system's sandbox is not available{needs}.", profile.name)
}

fn check_options(profile: &Profile, options: &AgentOptions) -> Result<(), Failure> {
    let given = [
        (OptionName::Model, "model", options.model.is_some()),
        (OptionName::Effort, "effort", options.effort.is_some()),
        (OptionName::ThinkingBudget, "thinking budget", options.thinking_budget.is_some()),
        (OptionName::McpServers, "MCP servers", options.mcp_servers.iter().flatten().next().is_some()),
        (OptionName::AllowedTools, "allowed tools", options.allowed_tools.iter().flatten().next().is_some()),
        (OptionName::DeniedTools, "denied tools", options.denied_tools.iter().flatten().next().is_some()),
        (OptionName::ExtraDirs, "extra folders", options.extra_dirs.iter().flatten().next().is_some()),
        (OptionName::MaxTurns, "max turns", options.max_turns.is_some()),
        (OptionName::MaxBudgetUsd, "max budget", options.max_budget_usd.is_some()),
    ];
    match given.iter().find(|(option, _, is_set)| *is_set && !profile.options.contains(option)) {
        Some((_, name, _)) => Err(Failure::new(
            FailureCode::Unsupported,
            format!("{} does not have the \"{name}\" option.", profile.name),
            "Remove the option, or choose another agent.",
        )),
        None => Ok(()),
    }
}

/// A new owner-only folder with a canonical path, outside the project if at all possible.
pub(crate) fn scratch_folder(environment: &Environment, project: Option<&Path>) -> Result<TempDir, Failure> {
    let candidates =
        [environment.get("TMPDIR").map(PathBuf::from), Some(std::env::temp_dir()), Some("/var/tmp".into())];
    let mut bases: Vec<PathBuf> = candidates.iter().flatten().filter_map(|base| real(base)).collect();
    bases.sort_by_key(|base| project.is_some_and(|project| base.starts_with(project)));
    bases.iter().find_map(|base| private_temporary_folder("agent-", base).ok()).ok_or_else(|| {
        Failure::new(FailureCode::Storage, "No temporary folder can be written.", "Free some space, or set TMPDIR.")
    })
}

/// Only what exists can be made writable, so a missing folder is made first. A name with an extension is a file's.
fn state_path(path: &Path, project: &Path) -> Option<PathBuf> {
    let nearest = path.ancestors().find_map(real)?;
    if path.extension().is_none() && !path.exists() && !nearest.starts_with(project) {
        create_private_folder(path).ok()?;
    }
    real(path)
}

fn real(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok()
}
