//! A tree is a job object, which Windows ends when its last handle closes.

use std::io;
use std::process::Stdio;
use std::sync::Arc;

use tokio::process::{Child, Command};
use win32job::{ExtendedLimitInfo, Job};

use super::{Force, Invocation, Member, Supervised, table};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(crate) struct Tree(Job);

impl Tree {
    pub fn members(&self) -> Vec<Member> {
        let pids = self.0.query_process_id_list().unwrap_or_default();
        table::list("").into_iter().filter(|member| pids.contains(&(member.pid as usize))).collect()
    }

    /// Kills everything at once, and does not wait.
    pub fn kill(&self) {
        self.members().iter().for_each(|member| member.signal(Force::Kill));
    }
}

pub(super) struct Exit(Child);

impl Exit {
    pub async fn wait(&mut self) -> Option<i32> {
        self.0.wait().await.ok()?.code()
    }
}

pub(super) fn spawn(invocation: &Invocation, stdin: Stdio) -> io::Result<Supervised> {
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    let program = invocation.resolved_program()?;
    let mut command = Command::new(&program);
    for arg in &invocation.args {
        if invocation.verbatim {
            command.raw_arg(arg)
        } else {
            command.arg(arg)
        };
    }
    command.env_clear().envs(invocation.environment.iter()).current_dir(&invocation.folder);
    if program.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("cmd") || kind.eq_ignore_ascii_case("bat")) {
        // npm's shims call a bare `node`, which `cmd` would look for in the project first.
        command.env("NoDefaultCurrentDirectoryInExePath", "1");
    }
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.creation_flags(CREATE_NO_WINDOW).kill_on_drop(true).spawn()?;
    if let Some(handle) = child.raw_handle() {
        job.assign_process(handle as isize)?;
    }
    Ok(Supervised {
        stdin: child.stdin.take(),
        stdout: child.stdout.take(),
        stderr: child.stderr.take(),
        tree: Arc::new(Tree(job)),
        exit: Exit(child),
    })
}
