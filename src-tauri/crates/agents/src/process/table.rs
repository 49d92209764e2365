//! The system's processes, where there is no `/proc`.

use std::path::PathBuf;

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind};

use super::{Force, Member};

/// With an empty `marker`, no process's variables are looked at.
pub(super) fn list(marker: &str) -> Vec<Member> {
    let variables = if marker.is_empty() { UpdateKind::Never } else { UpdateKind::Always };
    let Ok(mut system) = System::new() else { return Vec::new() };
    let details = ProcessRefreshKind::nothing().with_environ(variables);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    let alive = system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie);
    alive
        .map(|process| Member {
            pid: process.pid().as_u32(),
            parent: process.parent().map_or(0, Pid::as_u32),
            session: process.session_id().map_or(0, Pid::as_u32),
            started: process.start_time(),
            name: process.name().to_string_lossy().into_owned(),
            marked: process.environ().iter().any(|variable| variable == marker),
        })
        .collect()
}

/// These systems do not name a process's pipes.
pub(super) fn input_pipe(_pid: u32) -> Option<PathBuf> {
    None
}

pub(super) fn signal(pid: u32, force: Force) {
    let pid = Pid::from_u32(pid);
    let Ok(mut system) = System::new() else { return };
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, ProcessRefreshKind::nothing());
    if let Some(process) = system.process(pid) {
        process.kill_with(if force == Force::Kill { Signal::Kill } else { Signal::Term });
    }
}
