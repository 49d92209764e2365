//! The user's git, held so that it runs no program that the repository names and writes nothing.
//! Only a commit that the user asked for lifts that.

mod objects;
mod scopes;
mod twin;

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};

pub(super) use objects::{Stored, Tree, Version};
use tercet_checkpoints::{Folder, RelPath, Repository, path_from_bytes};
use tercet_protocol::{Failure, FailureCode};

use super::{Result, Worktree};
use crate::platform;
use crate::text::clip;

/// They would point git at another repository, as they do when Tercet is started from a hook.
const REDIRECTIONS: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];
pub(super) const MAX_DETAIL_BYTES: usize = 32 << 10;

pub(super) struct Git<'a> {
    worktree: &'a Worktree,
    pub repository: Repository,
    /// The names of the content filters that are configured.
    filters: HashSet<Vec<u8>>,
    auto_crlf: bool,
    tracks_modes: bool,
    /// Filters run as they would for the user.
    unbound: bool,
}

impl<'a> Git<'a> {
    pub fn open(worktree: &'a Worktree) -> Result<Self> {
        Self::at(worktree, &worktree.folder)
    }

    /// For a repository inside the project, or in a copy of it.
    pub fn at(worktree: &'a Worktree, folder: &Folder) -> Result<Self> {
        let repository = folder.repository().ok_or_else(|| {
            let hint = "Choose a turn or name some paths instead, or run `git init` there.";
            Failure::new(FailureCode::Git, "This folder is not in a git repository.", hint)
        })?;
        let mut git = Self {
            worktree,
            repository,
            filters: HashSet::new(),
            auto_crlf: false,
            tracks_modes: true,
            unbound: false,
        };
        for setting in records(&git.run(["config", "-z", "--list"], b"")?) {
            let (key, value) = split_at(setting, b'\n').unwrap_or((setting, b"true"));
            let is_on = !matches!(&value.to_ascii_lowercase()[..], b"false" | b"no" | b"off" | b"0" | b"");
            match key {
                b"core.autocrlf" => git.auto_crlf = is_on,
                b"core.filemode" => git.tracks_modes = is_on,
                _ => git.filters.extend(
                    key.strip_prefix(b"filter.")
                        .and_then(|rest| Some(rest[..rest.iter().rposition(|&byte| byte == b'.')?].to_vec())),
                ),
            }
        }
        Ok(git)
    }

    pub fn unbound(self) -> Self {
        Self { unbound: true, ..self }
    }

    /// It runs the user's hooks, filters and signing.
    pub fn users_command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = bare_command(self.worktree);
        command.arg("-C").arg(&self.repository.top).args(arguments);
        command
    }

    /// It works at the top of the repository, so its paths start there.
    pub fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = self.users_command(["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]);
        if self.unbound {
            command.args(arguments);
            return command;
        }
        for name in &self.filters {
            for part in ["clean", "smudge", "process", "required"] {
                let key = path_from_bytes(&[b"filter.", &name[..], b".", part.as_bytes(), b"="].concat());
                if name.contains(&b'=') {
                    // `-c` cannot spell this name. An old git refuses this flag, so there too no filter runs.
                    let mut setting = key.into_os_string();
                    setting.push("TERCET_EMPTY");
                    command.arg("--config-env").arg(setting).env("TERCET_EMPTY", "");
                } else {
                    command.arg("-c").arg(key);
                }
            }
        }
        command.args(arguments);
        // A partial clone would fetch what it lacks, through a program that its configuration names.
        command.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none"), ("GIT_OPTIONAL_LOCKS", "0")]);
        command.env("GIT_WORK_TREE", &self.repository.top);
        command
    }

    pub fn run(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>, input: &[u8]) -> Result<Vec<u8>> {
        output(self.command(arguments), input)?.map_err(refused)
    }

    /// The first line of a command's output, or `None` when git says no without a complaint.
    pub fn ask(&self, arguments: &[&str]) -> Result<Option<String>> {
        match output(self.command(arguments), b"")? {
            Ok(answer) => Ok(String::from_utf8_lossy(&answer).lines().next().map(str::to_owned)),
            Err(complaint) if complaint.trim().is_empty() => Ok(None),
            Err(complaint) => Err(refused(complaint)),
        }
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<String>> {
        self.commit_id("HEAD")
    }

    /// Only the id that this gives is passed on to other commands, so a name is never taken for an option.
    pub fn commit_id(&self, name: &str) -> Result<Option<String>> {
        if name.starts_with(['-', '^']) || name.contains('\0') {
            return Ok(None);
        }
        self.ask(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")])
    }

    pub fn branch(&self) -> Result<Option<String>> {
        self.ask(&["symbolic-ref", "--quiet", "--short", "HEAD"])
    }

    /// A path of the project, from the top of the repository.
    pub fn outer(&self, path: &RelPath) -> RelPath {
        self.repository.prefix.join(path.as_bytes())
    }

    fn inner(&self, path: &[u8]) -> Option<RelPath> {
        path.strip_prefix(self.repository.prefix.join(b"").as_bytes()).map(RelPath::from_bytes)
    }

    /// Runs a command that lists paths, for the project's part of the repository.
    fn list(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let prefix = &self.repository.prefix;
        let only = (!prefix.is_root()).then(|| joined(":(literal)", prefix));
        self.run(arguments.iter().chain(&["--"]).map(OsString::from).chain(only), b"")
    }
}

/// The user's own ignore file.
pub(super) fn user_ignore_file(worktree: &Worktree) -> Option<RelPath> {
    let mut command = bare_command(worktree);
    command.arg("-C").arg(&worktree.folder.root).args(["config", "-z", "--path", "core.excludesFile"]);
    let configured = output(command, b"").ok().and_then(Result::ok);
    let configured = configured.and_then(|answer| records(&answer).next().map(path_from_bytes));
    let environment = &worktree.environment;
    let usual =
        environment.get("XDG_CONFIG_HOME").map(Into::into).or(environment.home().map(|home| home.join(".config")));
    let file = worktree.folder.root.join(configured.or(usual.map(|folder| folder.join("git/ignore")))?);
    Some(RelPath::from_bytes(file.as_os_str().as_encoded_bytes()))
}

fn bare_command(worktree: &Worktree) -> Command {
    let mut command = Command::new("git");
    command.env_clear().envs(worktree.environment.iter()).arg("--no-pager");
    for name in REDIRECTIONS {
        command.env_remove(name);
    }
    platform::hide_console(&mut command);
    command
}

/// The inner error is what a command that failed had to say.
pub(super) fn output(mut command: Command, input: &[u8]) -> Result<Result<Vec<u8>, String>> {
    let mut run = || -> io::Result<_> {
        // A file and no pipe, so that a process which a filter leaves behind cannot keep Tercet waiting.
        let mut complaints = tempfile::tempfile()?;
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(complaints.try_clone()?).spawn()?;
        let stdin = child.stdin.take();
        let output = std::thread::scope(|threads| {
            threads.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })?;
        if output.status.success() {
            return Ok(Ok(output.stdout));
        }
        let mut said = Vec::new();
        complaints.rewind().and_then(|()| complaints.read_to_end(&mut said))?;
        let mut said = String::from_utf8_lossy(&said).into_owned();
        clip(&mut said, MAX_DETAIL_BYTES);
        Ok(Err(said))
    };
    run().map_err(cannot_run)
}

pub(super) fn cannot_run(error: io::Error) -> Failure {
    let hint = "Install git, and check that it is on your PATH.";
    Failure::new(FailureCode::Git, format!("Git could not be run: {error}."), hint)
}

pub(super) fn refused(complaint: String) -> Failure {
    let message = format!("Git failed: {}", complaint.lines().next().unwrap_or("it gave no reason."));
    Failure::new(FailureCode::Git, message, "Check that `git status` works in this folder.").with_detail(complaint)
}

/// The pieces of output that `-z` gives.
pub(super) fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split_inclusive(|&byte| byte == 0).map(|record| record.strip_suffix(b"\0").unwrap_or(record))
}

fn split_at(bytes: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = bytes.iter().position(|&byte| byte == separator)?;
    Some((&bytes[..at], &bytes[at + 1..]))
}

/// An argument that ends in a path.
pub(super) fn joined(start: &str, path: &RelPath) -> OsString {
    path_from_bytes(&[start.as_bytes(), path.as_bytes()].concat()).into()
}
