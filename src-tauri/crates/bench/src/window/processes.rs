//! What a program costs the machine, with its web processes and without its agents.

use std::fs;

use tercet_testkit::{Process, World};

use crate::measure::cpu_ticks;

pub struct Processes(Vec<Process>);

impl Processes {
    pub fn all(world: &World) -> Self {
        Self(world.processes())
    }

    pub fn of_app(world: &World) -> Self {
        let is_own = |process: &Process| {
            let program = process.command.split(' ').next().unwrap_or_default();
            program.ends_with("/tercet-desktop") || (program.contains("/WebKit") && program.ends_with("Process"))
        };
        Self(world.processes().into_iter().filter(is_own).collect())
    }

    pub fn pss_mib(&self) -> f64 {
        let kib = |process: &Process| -> Option<f64> {
            let totals = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.id)).ok()?;
            totals.lines().find_map(|line| line.strip_prefix("Pss:"))?.trim_end_matches("kB").trim().parse().ok()
        };
        self.0.iter().filter_map(kib).sum::<f64>() / 1024.0
    }

    /// The time that they have spent on a processor so far.
    pub fn cpu_ms(&self) -> f64 {
        cpu_ticks(&self.0) as f64 * 10.0
    }
}
