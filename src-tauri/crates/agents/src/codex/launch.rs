//! Codex's command line, and all that has to be read or written before it starts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tercet_protocol::{ApprovalLevel, Failure};

use super::driver::CodexDriver;
use super::settings::Setup;
use super::{KEY_VARIABLES, flags, rules, settings};
use crate::adapter::{Launch, Purpose};
use crate::{Access, SessionConfig, instructions};

pub fn launch(config: &SessionConfig, purpose: Purpose, scratch: &Path) -> Result<Launch, Failure> {
    let mut config = config.clone();
    if purpose == Purpose::Probe {
        (config.access, config.trusted) = (Access::ReadOnly, false);
    }
    settings::check_denied_tools(&config.options)?;
    let user_home = config.environment.home().unwrap_or_default();
    let home = config.environment.get("CODEX_HOME").map_or_else(|| user_home.join(".codex"), PathBuf::from);
    let home = config.folder.join(home);
    let rules_root = match config.access {
        Access::ReadOnly | Access::Write(ApprovalLevel::All) => None,
        Access::Write(_) => rules::overrule(&home, &config, scratch)?,
    };
    let key = KEY_VARIABLES.into_iter().find(|name| config.environment.get(name).is_some());

    let mut args: Vec<OsString> = vec!["app-server".into()];
    let extra = config.options.cli_flags.as_deref().unwrap_or_default();
    args.extend(flags::checked(extra, config.access == Access::ReadOnly)?.into_iter().map(Into::into));
    args.extend(["-c".into(), trust(&config, rules_root.as_ref().map(|root| root.folder.as_path())).into()]);
    if key.is_some() {
        // The server takes a key only by signing in with it, which would otherwise be saved.
        args.extend(["-c".into(), "cli_auth_credentials_store=\"ephemeral\"".into()]);
    }

    let environment = config.environment.clone();
    let names = ["AGENTS.override.md", "AGENTS.md"];
    let instructions = instructions::read(&config.folder, &names, config.trusted)?.into_iter().next();
    let roots = [vec![config.folder.clone()], config.extra_folders()?].concat();
    let setup = Setup { roots, config, purpose, home, rules_root, key, instructions };
    let state_paths = vec![setup.home.clone()];
    Ok(Launch { args, environment, state_paths, hidden_paths: Vec::new(), driver: Box::new(CodexDriver::new(setup)) })
}

/// Tercet's verdict replaces the trust that Codex has saved, and keeps it from saving any.
///
/// The verdict does not cover the folders above the project, whose configuration Codex would load too.
fn trust(config: &SessionConfig, rules_root: Option<&Path>) -> String {
    let above = config.folder.ancestors().skip(1).map(|folder| (folder, false));
    let entries: Vec<String> = above
        .chain([(config.folder.as_path(), config.trusted)])
        .chain(rules_root.map(|root| (root, true)))
        .map(|(folder, trusted)| {
            // But for this one character, a JSON string is a TOML string.
            let key = Value::from(folder.to_string_lossy()).to_string().replace('\x7f', "\\u007f");
            format!("{key}={{trust_level=\"{}\"}}", if trusted { "trusted" } else { "untrusted" })
        })
        .collect();
    format!("projects={{{}}}", entries.join(","))
}
