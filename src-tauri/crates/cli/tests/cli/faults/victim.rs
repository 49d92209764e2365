//! Starts `tercet`, and kills it at a chosen moment.
//!
//! A moment lies between two signs of progress: it is a random delay after the first, but no later than the second. So
//! every phase is hit, on a machine of any speed.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use rustix::process::Signal;
use tercet_testkit::{DEADLINE, World};

use crate::shell::command;

const LOOK_INTERVAL: Duration = Duration::from_micros(200);

#[derive(Debug, Clone, Copy)]
pub enum Sign {
    Start,
    /// Standard output holds this text, after that of any earlier sign.
    Says(&'static str),
    /// The project has this file.
    Has(&'static str),
    Lacks(&'static str),
    Exit,
}

pub struct Victim<'a> {
    world: &'a World,
    child: Child,
    lines: Receiver<String>,
    output: String,
    /// How much of the output earlier signs have used up.
    seen: usize,
}

impl<'a> Victim<'a> {
    pub fn start(world: &'a World, args: &[&str]) -> Self {
        let mut child = command(world, args).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line + "\n")));
        Self { world, child, lines, output: String::new(), seen: 0 }
    }

    /// Kills it between the last two signs. Gives all that it printed, unless it was too quick and ended by itself.
    pub fn kill_between(mut self, signs: &[Sign], delay: Duration) -> Option<String> {
        let (next, passed) = signs.split_last().unwrap();
        for sign in passed {
            assert!(self.waits_for(*sign, DEADLINE), "no {sign:?} in:\n{}", self.output);
        }
        self.waits_for(*next, delay);
        self.child.kill().unwrap();
        let status = self.child.wait().unwrap();
        self.output.extend(self.lines);
        assert!(status.success() || status.signal() == Some(Signal::KILL.as_raw()), "{status}:\n{}", self.output);
        (!status.success()).then_some(self.output)
    }

    fn waits_for(&mut self, sign: Sign, limit: Duration) -> bool {
        let began = Instant::now();
        loop {
            let has_exited = self.child.try_wait().unwrap().is_some();
            if has_exited {
                self.output.extend(&self.lines);
            }
            let has_come = match sign {
                Sign::Start => true,
                Sign::Says(text) => {
                    self.output[self.seen..].find(text).map(|at| self.seen += at + text.len()).is_some()
                }
                Sign::Has(path) => self.world.exists(path),
                Sign::Lacks(path) => !self.world.exists(path),
                Sign::Exit => has_exited,
            };
            if has_come || has_exited || began.elapsed() >= limit {
                return has_come;
            }
            let is_on_disk = matches!(sign, Sign::Has(_) | Sign::Lacks(_));
            let wait = if is_on_disk { LOOK_INTERVAL } else { limit.saturating_sub(began.elapsed()) };
            self.output.extend(self.lines.recv_timeout(wait));
        }
    }
}
