//! Runs the one git command that starts the user's hooks and signing, supervised as an agent is.

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use tercet_agents::{Invocation, Supervised};
use tercet_protocol::{Failure, FailureCode};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio_util::sync::CancellationToken;

use crate::changes::Result;
use crate::changes::git::{MAX_DETAIL_BYTES, cannot_run};

/// A hook may run a whole test suite, but it holds the folder's lock meanwhile.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

/// When this returns, all that the command started has ended.
pub(super) fn supervise(command: &Command, folder: &Path, stop: &CancellationToken) -> Result<()> {
    let environment = command.get_envs().filter_map(|(name, value)| Some((name, value?))).collect();
    let invocation = Invocation::new(command.get_program(), command.get_args(), folder, environment);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_run)?;
    runtime.block_on(async {
        let mut process = Supervised::spawn(&invocation).map_err(cannot_run)?;
        let (stdout, stderr) = (beginning(process.stdout.take()), beginning(process.stderr.take()));
        let finish = async {
            let ended = stop.run_until_cancelled(tokio::time::timeout(TIME_LIMIT, process.wait())).await;
            process.end().await;
            ended
        };
        let (ended, _, said) = tokio::join!(finish, stdout, stderr);
        let (message, hint) = match ended {
            Some(Ok(Some(0))) => return Ok(()),
            Some(Ok(_)) => {
                ("Git did not make the commit.".into(), "Deal with what git or its hook says, then commit again.")
            }
            Some(Err(_)) => (
                format!("The commit's hooks were stopped after {} minutes.", TIME_LIMIT.as_secs() / 60),
                "Commit with git in a terminal.",
            ),
            None => ("The commit was stopped.".into(), "Check what its hooks left with `git status`."),
        };
        Err(Failure::new(FailureCode::Git, message, hint).with_detail(said.unwrap_or_default()))
    })
}

/// Reads to the end, so that the writer is never held up.
async fn beginning(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        (&mut pipe).take(MAX_DETAIL_BYTES as u64).read_to_end(&mut bytes).await?;
        tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
