use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use tercet_testkit::{Process, World, wait_until};

pub struct Bench {
    pub quick: bool,
}

impl Bench {
    /// A program of the same build as this one.
    pub fn program(&self, name: &str) -> PathBuf {
        std::env::current_exe().unwrap().with_file_name(name)
    }

    /// `full`, or a fiftieth of it in a quick run.
    pub fn size(&self, full: usize) -> usize {
        if self.quick { full / 50 } else { full }
    }

    /// The median of each figure, after one round that fills the caches and does not count. A round measures Tercet
    /// and its baseline one after the other, so that a change in load reaches both.
    pub fn medians<const N: usize>(&self, rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
        if self.quick {
            return round();
        }
        let samples: Vec<[f64; N]> = std::iter::repeat_with(round).take(rounds + 1).collect();
        std::array::from_fn(|figure| {
            let mut values: Vec<f64> = samples[1..].iter().map(|sample| sample[figure]).collect();
            values.sort_by(f64::total_cmp);
            values[rounds / 2]
        })
    }
}

pub fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    ms(start.elapsed())
}

/// A command that fails early must not pass for a fast one.
pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{:?} failed: {output:?}", command.get_args());
    output
}

pub fn time_command(command: &mut Command) -> f64 {
    time(|| drop(succeed(command)))
}

/// Waits for half a second in which the world's processes do next to nothing. Agents do not say when they are warm.
pub fn settle(world: &World) {
    wait_until("the processes to go idle", || {
        let before = cpu_ticks(&world.processes());
        std::thread::sleep(Duration::from_millis(500));
        cpu_ticks(&world.processes()).abs_diff(before) <= 2
    });
}

/// User and system time, in hundredths of a second.
pub fn cpu_ticks(processes: &[Process]) -> u64 {
    let ticks = |id: i32| -> Option<u64> {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2).map(|field| field.parse::<u64>().ok()).sum()
    };
    processes.iter().filter_map(|process| ticks(process.id)).sum()
}
