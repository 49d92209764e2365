//! The system's processes, read from `/proc`.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

use rustix::process::{Pid, Signal, kill_process};

use super::{Force, Member};

pub(super) fn list(_marker: &str) -> Vec<Member> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| read(entry.file_name().to_str()?.parse().ok()?)).collect()
}

fn read(pid: u32) -> Option<Member> {
    let mut stat = [0; 1024];
    let length = File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut stat).ok()?;
    let stat = String::from_utf8_lossy(&stat[..length]);
    // The name may hold anything, brackets too. `fields[0]` is the third field in proc_pid_stat(5).
    let (name, fields) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let fields: Vec<&str> = fields.split(' ').take(20).collect();
    let (state, threads) = (*fields.first()?, *fields.get(17)?);
    if matches!(state, "Z" | "X") && matches!(threads, "0" | "1") {
        return None;
    }
    Some(Member {
        pid,
        parent: fields.get(1)?.parse().ok()?,
        session: fields.get(3)?.parse().ok()?,
        started: fields.get(19)?.parse().ok()?,
        name: name.to_owned(),
        marked: false,
    })
}

/// Names the pipe or socket that a process has as its standard input.
pub(super) fn input_pipe(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/fd/0")).ok().filter(|input| input.is_relative())
}

pub(super) fn signal(pid: u32, force: Force) {
    let signal = if force == Force::Kill { Signal::KILL } else { Signal::TERM };
    if let Some(pid) = Pid::from_raw(pid.cast_signed()) {
        // It fails when the process has just ended.
        let _ = kill_process(pid, signal);
    }
}
