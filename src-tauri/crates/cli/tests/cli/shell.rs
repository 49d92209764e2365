//! Runs `tercet` in a world: to its end, in the background, or on a terminal.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use rustix::process::{Pid, Signal, kill_process};
use tercet_protocol::{Event, RunResult, StreamEvent};
use tercet_testkit::{Cli, World, wait_for, wait_until};

pub const TERCET: &str = env!("CARGO_BIN_EXE_tercet");

/// Claude Code starts fastest, so tests that are not about an agent use it.
pub fn world() -> World {
    World::offering(&[Cli::Claude]).with_dirty_project()
}

pub fn command(world: &World, args: &[&str]) -> Command {
    let mut command = world.command(TERCET);
    command.args(args);
    command
}

#[track_caller]
pub fn tercet(world: &World, args: &[&str]) -> Ended {
    start(world, args).end()
}

pub fn start(world: &World, args: &[&str]) -> Running {
    Running::new(command(world, args))
}

pub fn on_terminal(world: &World, args: &[&str]) -> Running {
    typed(world, &shlex::try_join(["exec", TERCET].into_iter().chain(args.iter().copied())).unwrap())
}

/// Runs a shell line on a terminal. Both outputs arrive as standard output.
pub fn typed(world: &World, line: &str) -> Running {
    let mut script = world.command("script");
    script.args(["--quiet", "--return", "--flush", "--command", line, "/dev/null"]).env("TERM", "xterm");
    script.stdin(Stdio::piped());
    Running::new(script)
}

pub struct Running {
    child: Child,
    stdout: Capture,
    stderr: Capture,
    /// How much of standard output earlier waits have used up.
    seen: usize,
}

struct Capture(Arc<Mutex<Vec<u8>>>, JoinHandle<()>);

impl Capture {
    fn new(mut pipe: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let sink = bytes.clone();
        let reader = std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                sink.lock().unwrap().extend(&buffer[..count]);
            }
        });
        Self(bytes, reader)
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.lock().unwrap()).into()
    }

    fn whole(self) -> String {
        wait_until("the output to close", || self.1.is_finished());
        self.text()
    }
}

impl Running {
    pub fn new(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (Capture::new(child.stdout.take().unwrap()), Capture::new(child.stderr.take().unwrap()));
        Self { child, stdout, stderr, seen: 0 }
    }

    /// Waits for the next place where standard output holds `text`.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        let found = wait_for(text, || {
            let closed = self.has_closed();
            let found = self.stdout.text()[self.seen..].find(text);
            (closed || found.is_some()).then_some(found)
        });
        self.seen += found.unwrap_or_else(|| panic!("no {text:?} in:\n{}{}", self.stdout.text(), self.stderr.text()));
        self.seen += text.len();
        self
    }

    pub fn times_printed(&self, text: &str) -> usize {
        self.stdout.text().matches(text).count()
    }

    pub fn has_closed(&self) -> bool {
        self.stdout.1.is_finished()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.child.stdin.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    #[track_caller]
    pub fn end(mut self) -> Ended {
        let status = wait_for("tercet to exit", || self.child.try_wait().unwrap());
        Ended { code: status.code(), stdout: self.stdout.whole(), stderr: self.stderr.whole() }
    }
}

#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn tells(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    pub fn json<T: serde::de::DeserializeOwned>(&self) -> T {
        serde_json::from_str(&self.stdout).unwrap()
    }

    pub fn events(&self) -> Vec<StreamEvent> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn result(&self) -> RunResult {
        let Some(Event::Done { result }) = self.events().pop().map(|last| last.event) else { panic!("{self:#?}") };
        *result
    }
}
