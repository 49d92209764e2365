use std::fs::{self, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};

use tercet_datafile::Lock;

use crate::{Error, Hash, Result};

/// The right to write to a folder. The operating system takes it back when its process ends, however that happens.
#[derive(Debug)]
pub struct WriteLock {
    files: Vec<Lock>,
    reasons: Vec<PathBuf>,
}

impl WriteLock {
    /// The inner error is the reason that the present holder gave.
    ///
    /// A writer locks its own folder alone and shares the lock of each folder above, so a project and another inside
    /// it exclude each other, and neighbours do not. All of them have to name the same `locks` folder.
    pub fn try_take(locks: &Path, folder: &Path, why: &str) -> Result<Result<Self, String>> {
        fs::create_dir_all(locks).map_err(Error::at(locks))?;
        let name = |folder: &Path| String::from(Hash::of(folder.as_os_str().as_encoded_bytes()));
        let paths: Vec<_> = folder.ancestors().map(|folder| locks.join(name(folder))).collect();
        let mut lock = Self { files: Vec::new(), reasons: Vec::new() };
        for path in &paths {
            let file = OpenOptions::new().read(true).append(true).create(true).open(path).map_err(Error::at(path))?;
            match if lock.files.is_empty() { file.try_lock() } else { file.try_lock_shared() } {
                Ok(()) => lock.files.push(Lock(file)),
                Err(TryLockError::WouldBlock) => {
                    let reason = fs::read_to_string(path.with_extension("why")).ok().filter(|why| !why.is_empty());
                    return Ok(Err(reason.unwrap_or_else(|| "another turn is writing to this folder".into())));
                }
                Err(TryLockError::Error(error)) => return Err(Error::at(path)(error)),
            }
        }
        lock.reasons = paths.iter().map(|path| path.with_extension("why")).collect();
        for reason in &lock.reasons {
            // The reason is a courtesy: a full disk must not keep anyone from the lock.
            fs::write(reason, why).ok();
        }
        Ok(Ok(lock))
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        for reason in &self.reasons {
            fs::remove_file(reason).ok();
        }
    }
}
