//! An agent's three pipes, served together so that none can block another, in bounded memory.

use std::collections::VecDeque;
use std::io;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use crate::Supervised;

/// The longest line that an agent may print.
pub const MAX_LINE_BYTES: usize = 128 << 20;
const STDERR_TAIL_BYTES: usize = 8 << 10;
const READ_BYTES: usize = 64 << 10;
/// An agent that has left this many lines unread is not listened to until it catches up.
const MAX_UNSENT_LINES: usize = 4096;

pub(super) enum Output {
    Line(String),
    TooLong,
    /// Both outputs have ended.
    Closed,
}

pub(super) struct Pipes {
    stdin: Option<ChildStdin>,
    unsent: VecDeque<Vec<u8>>,
    /// How much of the first unsent line has gone.
    sent: usize,
    stdout: BufReader<ChildStdout>,
    stdout_open: bool,
    line: Vec<u8>,
    stderr: BufReader<ChildStderr>,
    stderr_open: bool,
    tail: VecDeque<u8>,
}

impl Pipes {
    pub fn take(process: &mut Supervised) -> io::Result<Self> {
        let (stdout, stderr) = process.stdout.take().zip(process.stderr.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self {
            stdin: process.stdin.take(),
            unsent: VecDeque::new(),
            sent: 0,
            stdout: BufReader::with_capacity(READ_BYTES, stdout),
            stdout_open: true,
            line: Vec::new(),
            stderr: BufReader::new(stderr),
            stderr_open: true,
            tail: VecDeque::new(),
        })
    }

    pub fn send(&mut self, line: &Value) {
        if self.stdin.is_some() {
            self.unsent.push_back(format!("{line}\n").into_bytes());
        }
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
        self.unsent.clear();
    }

    /// Writes what is waiting and drains standard error, until there is output. Cancel-safe.
    ///
    /// Unless `listening`, the agent's output stays in its pipe, which in time makes the agent wait.
    pub async fn pump(&mut self, listening: bool) -> Output {
        loop {
            let reading = listening && self.stdout_open && self.unsent.len() < MAX_UNSENT_LINES;
            let mut stdout = (&mut self.stdout).take((MAX_LINE_BYTES + 1).saturating_sub(self.line.len()) as u64);
            tokio::select! {
                Some(written) = write(self.stdin.as_mut(), self.unsent.front(), self.sent) => self.wrote(written),
                _ = stdout.read_until(b'\n', &mut self.line), if reading => {
                    let line = std::mem::take(&mut self.line);
                    self.stdout_open = line.ends_with(b"\n");
                    if !self.stdout_open && line.len() > MAX_LINE_BYTES {
                        return Output::TooLong;
                    }
                    if let Some(line) = text(line) {
                        return Output::Line(line);
                    }
                }
                chunk = self.stderr.fill_buf(), if self.stderr_open => {
                    let chunk = chunk.unwrap_or_default();
                    let length = chunk.len();
                    self.tail.extend(chunk);
                    self.tail.drain(..self.tail.len().saturating_sub(STDERR_TAIL_BYTES));
                    self.stderr.consume(length);
                    self.stderr_open = length > 0;
                }
                else => return if self.stdout_open { std::future::pending().await } else { Output::Closed },
            }
        }
    }

    /// The next line, if it came with the one that `pump` has just given.
    pub fn buffered_line(&mut self) -> Option<String> {
        let mut rest = self.stdout.buffer();
        let mut line = Vec::new();
        io::BufRead::read_until(&mut rest, b'\n', &mut line).ok().filter(|_| line.ends_with(b"\n"))?;
        self.stdout.consume(line.len());
        text(line)
    }

    fn wrote(&mut self, written: io::Result<usize>) {
        let Ok(written) = written else { return self.close_input() };
        self.sent += written;
        if self.unsent.pop_front_if(|line| line.len() == self.sent).is_some() {
            self.sent = 0;
        }
    }

    /// The end of standard error, without colour codes.
    pub fn stderr_tail(&mut self) -> String {
        let tail = String::from_utf8_lossy(self.tail.make_contiguous());
        anstream::adapter::strip_str(&tail).to_string().trim().to_owned()
    }
}

async fn write(stdin: Option<&mut ChildStdin>, line: Option<&Vec<u8>>, sent: usize) -> Option<io::Result<usize>> {
    Some(stdin?.write(&line?[sent..]).await)
}

pub(crate) fn text(mut line: Vec<u8>) -> Option<String> {
    line.truncate(line.trim_ascii_end().len());
    let line = String::from_utf8(line).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    Some(line).filter(|line| !line.is_empty())
}
