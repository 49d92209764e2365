//! A tree is all that descends from its keeper, a shell that runs the program and then stays.
//!
//! On Linux the keeper adopts orphans, so nothing can leave. Elsewhere orphans are known by an inherited variable.
//! A second shell, the watchdog, ends the tree if this process dies. A parent-death signal would not do: it reaches
//! one process only, and fires when the thread that started it ends.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream as BlockingStream;
use std::process::Stdio;
use std::sync::Arc;

use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::net::UnixStream;
use tokio::process::{Child, Command};

use super::members::descending;
use super::{Force, Invocation, Member, Supervised, table};

const SHELL: &str = "/bin/sh";
/// Where `keeper.sh` reports the exit code.
const REPORT_FD: RawFd = 9;

pub(crate) struct Tree {
    /// Never waited for, so its id cannot pass to another process while this lives.
    keeper: Child,
    marker: String,
    _watchdog: Child,
}

impl Tree {
    /// Every live process but the keeper.
    pub fn members(&self) -> Vec<Member> {
        let keeper = self.keeper.id();
        let is_root = |member: &Member| member.marked || Some(member.pid) == keeper;
        let mut members = descending(table::list(&self.marker), is_root);
        members.retain(|member| Some(member.pid) != keeper);
        members
    }

    /// Kills everything at once, and does not wait.
    pub fn kill(&self) {
        let mut killed = HashSet::new();
        // Look again until nothing is new, since a process may fork between the look and the signal.
        while self.members().iter().filter(|member| killed.insert(member.pid)).inspect(kill).count() > 0 {}
        if let Some(keeper) = self.keeper.id() {
            table::signal(keeper, Force::Kill);
        }
    }
}

fn kill(member: &&Member) {
    member.signal(Force::Kill);
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
    }
}

pub(super) struct Exit {
    report: Lines<BufReader<UnixStream>>,
    code: Option<Option<i32>>,
}

impl Exit {
    pub async fn wait(&mut self) -> Option<i32> {
        if self.code.is_none() {
            self.code = Some(self.report.next_line().await.ok().flatten().and_then(|line| line.parse().ok()));
        }
        self.code.flatten()
    }
}

pub(super) fn spawn(invocation: &Invocation, stdin: Stdio) -> io::Result<Supervised> {
    let program = invocation.resolved_program()?;
    let id = uuid::Uuid::new_v4().simple().to_string();
    let variable = format!("TERCET_TREE_{id}");
    let marker = format!("{variable}=1");
    let watchdog = watchdog(invocation, &id).spawn()?;
    let (report, keepers_end) = BlockingStream::pair()?;
    report.set_nonblocking(true)?;
    let report = BufReader::new(UnixStream::from_std(report)?).lines();

    let mut command = Command::new(SHELL);
    command.env_clear().envs(invocation.environment.iter()).env(variable, "1");
    let restore = carry_odd_variables(invocation, &mut command);
    // `ps` always shows arguments, but may hide a system program's variables.
    let script = format!("# {marker}\n{restore}{}", include_str!("keeper.sh"));
    command.args(["-c", &script, "sh"]).arg(program).args(&invocation.args).current_dir(&invocation.folder);
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    become_keeper(&mut command, keepers_end.as_raw_fd());
    let mut keeper = command.spawn()?;
    Ok(Supervised {
        stdin: keeper.stdin.take(),
        stdout: keeper.stdout.take(),
        stderr: keeper.stderr.take(),
        tree: Arc::new(Tree { keeper, marker, _watchdog: watchdog }),
        exit: Exit { report, code: None },
    })
}

fn watchdog(invocation: &Invocation, id: &str) -> Command {
    let mut path = OsString::from("/usr/bin:/bin:/run/current-system/sw/bin");
    if let Some(users) = invocation.environment.get("PATH") {
        path.extend([":".as_ref(), users]);
    }
    let mut command = Command::new(SHELL);
    command.args(["-c", include_str!("watchdog.sh")]).current_dir("/").process_group(0);
    command.env_clear().env("PATH", path).env("TREE", id).envs(invocation.scratch.iter().map(|dir| ("SCRATCH", dir)));
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// A shell drops variables with names such as `app.mode`. They travel under other names, and the returned lines of
/// script have `env` put them back.
fn carry_odd_variables(invocation: &Invocation, command: &mut Command) -> String {
    let is_plain = |name: &[u8]| {
        !name.first().is_some_and(u8::is_ascii_digit)
            && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
    };
    let odd = invocation.environment.iter().filter(|(name, _)| !is_plain(name.as_encoded_bytes()));
    let mut carriers = String::new();
    for (index, (name, value)) in odd.enumerate() {
        command.env(format!("TERCET_CARRY_{index}"), [name.as_os_str(), value].join("=".as_ref()));
        carriers += &format!(" \"$TERCET_CARRY_{index}\"");
    }
    if carriers.is_empty() { carriers } else { format!("set -- /usr/bin/env --{carriers} \"$@\"\n") }
}

#[expect(unsafe_code, reason = "these can only be set between fork and exec")]
fn become_keeper(command: &mut Command, report: RawFd) {
    let prepare = move || {
        // With no terminal, a command that wants one fails, where it would otherwise stop and wait for ever.
        rustix::process::setsid()?;
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        // SAFETY: both calls take plain numbers, and `report` is open until the spawn returns.
        if unsafe { libc::dup2(report, REPORT_FD) < 0 || libc::fcntl(REPORT_FD, libc::F_SETFD, 0) < 0 } {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    };
    // SAFETY: the closure makes only system calls, which neither allocate nor lock.
    unsafe { command.pre_exec(prepare) };
}
