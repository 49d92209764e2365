//! Small and read-only disks, in the mount namespace that each test binary has to itself.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

const SMALL_BYTES: usize = 8 << 20;

/// Covers a folder until it is dropped.
pub struct Mount(PathBuf);

impl Mount {
    /// The file that `fill` writes.
    pub const FILLER: &str = "filler";

    /// An empty disk of 8 MB.
    pub fn small_disk(folder: PathBuf) -> Self {
        Self::new(&["-t", "tmpfs", "-o", &format!("size={SMALL_BYTES}"), "small"], folder)
    }

    /// The folder as it is. Permission bits would not hold back a test, which runs as root.
    pub fn read_only(folder: PathBuf) -> Self {
        Self::new(&["--bind", "-o", "ro", folder.to_str().unwrap()], folder.clone())
    }

    fn new(arguments: &[&str], folder: PathBuf) -> Self {
        fs::create_dir_all(&folder).unwrap();
        assert!(Command::new("mount").args(arguments).arg(&folder).status().unwrap().success());
        Self(folder)
    }

    pub fn fill(&self) {
        let mut filler = fs::File::options().append(true).create(true).open(self.0.join(Self::FILLER)).unwrap();
        assert!(filler.write_all(&vec![1; SMALL_BYTES + 1]).is_err());
    }

    pub fn free(&self) {
        fs::remove_file(self.0.join(Self::FILLER)).unwrap();
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        Command::new("umount").arg("--lazy").arg(&self.0).status().unwrap();
    }
}
