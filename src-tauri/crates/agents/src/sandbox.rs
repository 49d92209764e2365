//! The operating system's hold on an agent: bubblewrap on Linux, `sandbox-exec` on macOS, and none on Windows.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::{Environment, Invocation};

/// What a confined program may do. Every path is canonical and exists.
#[derive(Debug, Default)]
pub(crate) struct Limits {
    /// When present, nothing else can be written.
    pub writable: Option<Vec<PathBuf>>,
    /// Read-only even inside a writable folder.
    pub project: PathBuf,
    pub hidden: Vec<PathBuf>,
}

impl Limits {
    /// Each path with whether it is writable, outermost first, so that the nearest rule wins.
    fn layers(&self) -> Vec<(&Path, bool)> {
        let Some(writable) = &self.writable else { return Vec::new() };
        let mut layers: BTreeMap<&Path, bool> = writable.iter().map(|path| (path.as_path(), true)).collect();
        layers.insert(&self.project, false);
        layers.into_iter().collect()
    }
}

/// A sandbox program that has been seen to work here.
pub(crate) struct Sandbox(pub PathBuf);

impl Sandbox {
    pub fn find(environment: &Environment) -> Option<Self> {
        Self::check(environment).ok()
    }

    /// Or why there is none. Each program is tried once: bubblewrap is often installed where user namespaces are off.
    pub fn check(environment: &Environment) -> Result<Self, String> {
        static TRIALS: Mutex<BTreeMap<PathBuf, Result<(), String>>> = Mutex::new(BTreeMap::new());
        let program = match std::env::consts::OS {
            "linux" => environment.find_program("bwrap").ok_or("There is no bwrap on PATH. Install bubblewrap.")?,
            "macos" => PathBuf::from("/usr/bin/sandbox-exec"),
            _ => return Err("Tercet has none for this system.".into()),
        };
        let sandbox = Self(program.clone());
        let mut trials = TRIALS.lock().unwrap_or_else(PoisonError::into_inner);
        trials.entry(program).or_insert_with(|| sandbox.trial()).clone().map(|()| sandbox)
    }

    fn trial(&self) -> Result<(), String> {
        let limits = Limits { writable: Some(Vec::new()), project: "/usr".into(), hidden: Vec::new() };
        let mut trial = Command::new(&self.0);
        trial.args(arguments(&limits)).args(["/bin/sh", "-c", ":"]).env_clear().current_dir("/");
        let why = match trial.stdin(Stdio::null()).output() {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr).trim()),
            Err(error) => error.to_string(),
        };
        tracing::warn!(program = ?self.0, why, "the sandbox does not work");
        let needs = if cfg!(target_os = "linux") { "\nIt needs unprivileged user namespaces." } else { "" };
        Err(format!("{} failed its trial, with {why}{needs}", self.0.display()))
    }

    pub fn confine(&self, invocation: &mut Invocation, limits: &Limits) {
        let program = std::mem::replace(&mut invocation.program, self.0.clone());
        invocation.args.splice(..0, arguments(limits).into_iter().chain([program.into()]));
    }
}

fn arguments(limits: &Limits) -> Vec<OsString> {
    if cfg!(target_os = "macos") { seatbelt(limits) } else { bubblewrap(limits) }
}

fn bubblewrap(limits: &Limits) -> Vec<OsString> {
    let root = if limits.writable.is_some() { "--ro-bind" } else { "--bind" };
    // Without capabilities root cannot mount anything afresh, and its own /proc shows no other process's files.
    let fixed = [root, "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc", "--cap-drop", "ALL"];
    let mut args: Vec<OsString> = fixed.map(Into::into).into();
    for (path, writable) in limits.layers() {
        args.extend([if writable { "--bind" } else { "--ro-bind" }.into(), path.into(), path.into()]);
    }
    for path in &limits.hidden {
        if path.is_dir() {
            args.extend(["--tmpfs".into(), path.into()]);
        } else {
            args.extend(["--ro-bind".into(), "/dev/null".into(), path.into()]);
        }
    }
    args.push("--".into());
    args
}

/// Paths travel as parameters, so none can be read as part of the profile. The last matching rule wins.
fn seatbelt(limits: &Limits) -> Vec<OsString> {
    let mut profile = String::from("(version 1)(allow default)");
    if limits.writable.is_some() {
        profile += r#"(deny file-write*)(allow file-write* (subpath "/dev"))"#;
    }
    let layers = limits.layers().into_iter();
    let rules = layers.map(|(path, writable)| (path, if writable { "allow file-write*" } else { "deny file-write*" }));
    let hidden = limits.hidden.iter().map(|path| (path.as_path(), "deny file-read* file-write*"));
    let mut args = Vec::new();
    for (index, (path, rule)) in rules.chain(hidden).enumerate() {
        profile += &format!(r#"({rule} (subpath (param "P{index}")))"#);
        let mut parameter = OsString::from(format!("P{index}="));
        parameter.push(path);
        args.extend(["-D".into(), parameter]);
    }
    args.extend(["-p".into(), profile.into(), "--".into()]);
    args
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_macos_profile_denies_the_project_after_allowing_the_state_around_it() {
        let limits = Limits {
            writable: Some(vec!["/state".into()]),
            project: "/state/a \")(allow default".into(),
            hidden: Vec::new(),
        };
        let profile = concat!(
            r#"(version 1)(allow default)(deny file-write*)(allow file-write* (subpath "/dev"))"#,
            r#"(allow file-write* (subpath (param "P0")))(deny file-write* (subpath (param "P1")))"#,
        );
        assert_eq!(seatbelt(&limits), ["-D", "P0=/state", "-D", "P1=/state/a \")(allow default", "-p", profile, "--"]);
    }
}
