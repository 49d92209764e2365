//! The user's own commands: the project's tests, and the set-up of a copy.

use std::path::Path;
use std::time::Instant;

use parking_lot::Mutex;
use tercet_agents::{Invocation, Supervised};
use tercet_protocol::{Failure, TestResult, Update};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio_util::sync::CancellationToken;

use crate::secrets::mask_secrets;
use crate::{Project, prompts};

/// Failures are at the end of the output, so the end is what is kept.
const KEPT_BYTES: usize = 32 << 10;
const MAX_STREAMED_BYTES: usize = 1 << 20;

#[derive(Default)]
struct Output {
    tail: String,
    total_bytes: usize,
}

impl Project {
    /// Runs the command in the user's shell, in place of any run of it that is still going.
    pub(crate) async fn run_tests(&self) -> Result<TestResult, Failure> {
        let command = self.own_settings(&self.engine.settings()?).test_command.filter(|line| !line.trim().is_empty());
        let command =
            command.ok_or_else(|| Failure::bad_input("This project has no test command.", "Save one in Settings."))?;
        let stop = self.stop.child_token();
        std::mem::replace(&mut *self.stop_tests.lock(), stop.clone()).cancel();
        self.run_command(command, &self.folder, &stop, |text| (self.listener)(Update::TestOutput { text })).await
    }

    pub(crate) async fn run_command(
        &self,
        command: String,
        folder: &Path,
        stop: &CancellationToken,
        show: impl Fn(String),
    ) -> Result<TestResult, Failure> {
        let started = Instant::now();
        let invocation = Invocation::shell(&command, folder, self.engine.environment.clone());
        let mut process = Supervised::spawn(&invocation).map_err(|error| {
            Failure::bad_input(format!("\"{command}\" did not start: {error}."), "Check it in Settings.")
        })?;
        let output = Mutex::default();
        let (stdout, stderr) =
            (relay(process.stdout.take(), &output, &show), relay(process.stderr.take(), &output, &show));
        let finish = async {
            let code = stop.run_until_cancelled(process.wait()).await.flatten();
            process.end().await;
            code
        };
        let (exit_code, (), ()) = tokio::join!(finish, stdout, stderr);

        let (success, output) = (exit_code == Some(0), output.into_inner().tail);
        let prompt = (!success && !stop.is_cancelled()).then(|| {
            prompts::fill(
                prompts::TESTS_FAILED,
                &[("command", &command), ("output", &prompts::fenced(&mask_secrets(&output)))],
            )
        });
        Ok(TestResult {
            command,
            success,
            exit_code,
            duration_ms: started.elapsed().as_millis() as u64,
            output,
            prompt,
        })
    }

    pub(crate) fn stop_tests(&self) {
        self.stop_tests.lock().cancel();
    }
}

async fn relay(pipe: Option<impl AsyncRead + Unpin>, output: &Mutex<Output>, show: impl Fn(String)) {
    let Some(mut pipe) = pipe.map(BufReader::new) else { return };
    let mut line = Vec::new();
    while (&mut pipe).take(KEPT_BYTES as u64).read_until(b'\n', &mut line).await.is_ok_and(|read| read > 0) {
        let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&line)).to_string();
        line.clear();
        let mut output = output.lock();
        output.total_bytes += text.len();
        output.tail.push_str(&text);
        if output.tail.len() > 2 * KEPT_BYTES {
            let start = output.tail.ceil_char_boundary(output.tail.len() - KEPT_BYTES);
            output.tail.replace_range(..start, "[Earlier output is left out.]\n");
        }
        if output.total_bytes <= MAX_STREAMED_BYTES {
            show(text);
        }
    }
}
