//! A run holds its thread by a file lock, which the system frees when the process dies. So an open run whose lock is
//! free was interrupted, and one whose lock is taken is working, perhaps in another process.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::Duration;

pub(crate) use tercet_datafile::Lock as ThreadLock;
use tercet_protocol::{Failure, FailureCode};

use crate::Project;
use crate::home::cannot_write;

impl Project {
    pub(crate) fn lock_path(&self, thread: &str) -> PathBuf {
        self.data.join(format!("thread-{thread}.lock"))
    }

    pub(crate) fn lock_thread(&self, thread: &str) -> Result<ThreadLock, Failure> {
        let path = self.lock_path(thread);
        let file = File::create(&path).map_err(|error| cannot_write(&path, &error))?;
        match file.try_lock() {
            Ok(()) => Ok(ThreadLock(file)),
            Err(TryLockError::Error(error)) => Err(cannot_write(&path, &error)),
            Err(TryLockError::WouldBlock) => Err(Failure::new(
                FailureCode::Busy,
                "An agent is still working in this thread.",
                "Wait for it or stop it, or start a new thread.",
            )),
        }
    }

    /// Outlasts another caller that holds the lock only to see whether a run is alive.
    pub(crate) async fn await_thread_lock(&self, thread: &str) -> Result<ThreadLock, Failure> {
        for _ in 0..10 {
            match self.lock_thread(thread) {
                Err(failure) if failure.code == FailureCode::Busy => {
                    tokio::time::sleep(Duration::from_millis(20)).await
                }
                result => return result,
            }
        }
        self.lock_thread(thread)
    }
}
