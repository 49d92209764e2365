//! Finds what a world has running.

use std::fs;
use std::path::Path;

use rustix::process::{Pid, Signal, kill_process};

use crate::World;
use crate::wait::{poll, wait_for};

/// The variable that names a process's world.
pub(super) const MARK: &str = "TERCET_TEST_WORLD";

#[derive(Debug, Clone, PartialEq)]
pub struct Process {
    pub id: i32,
    /// Its arguments, joined by spaces.
    pub command: String,
}

impl Process {
    /// Sends SIGKILL, as a crash would.
    pub fn kill(&self) {
        // It may have ended by itself.
        let _ = kill_process(Pid::from_raw(self.id).unwrap(), Signal::KILL);
    }
}

impl World {
    /// The live processes that have this world's variables, or work in one of its folders.
    pub fn processes(&self) -> Vec<Process> {
        let mark = format!("{MARK}={}", self.root().display());
        let fields = |path: &Path| Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned());
        let own = |folder: &Path| {
            let id = folder.file_name()?.to_str()?.parse().ok().filter(|&id| id != std::process::id().cast_signed())?;
            let belongs = fields(&folder.join("environ"))?.split('\0').any(|variable| variable == mark)
                || fs::read_link(folder.join("cwd")).ok()?.starts_with(self.root());
            let command = fields(&folder.join("cmdline"))?.replace('\0', " ").trim_end().to_owned();
            belongs.then_some(Process { id, command })
        };
        fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| own(&entry.path())).collect()
    }

    /// Those whose command line holds `text`.
    pub fn processes_with(&self, text: &str) -> Vec<Process> {
        self.processes().into_iter().filter(|process| process.command.contains(text)).collect()
    }

    /// Waits for a process whose command line starts with `command`, so not for the shell that is about to run it.
    #[track_caller]
    pub fn wait_for_process(&self, command: &str) -> Process {
        wait_for(command, || self.processes().into_iter().find(|process| process.command.starts_with(command)))
    }

    /// Waits until no command line holds `text`. With an empty text, until nothing runs at all.
    #[track_caller]
    pub fn wait_until_gone(&self, text: &str) {
        let gone = poll(|| self.processes_with(text).is_empty().then_some(()));
        assert!(gone.is_some(), "still running: {:#?}", self.processes_with(text));
    }

    pub(crate) fn end_processes(&self) {
        poll(|| {
            let left = self.processes();
            left.iter().for_each(Process::kill);
            left.is_empty().then_some(())
        });
    }
}
