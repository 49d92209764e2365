//! Files and paths, where Unix and Windows differ. Processes differ too, in `process`.
//!
//! On Windows a new file takes the rights of its folder, and a user's own folders are private already.

use std::fs::{DirBuilder, File};
use std::io;
use std::path::Path;

use tempfile::TempDir;

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

pub(crate) fn private_temporary_folder(prefix: &str, parent: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir_in(parent)
}

/// For writing. A file that exists keeps its contents.
pub(crate) fn open_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true).truncate(false).open(path)
}

#[cfg(unix)]
pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if target.is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
}

/// Splits what the user typed as a shell would. On Windows a backslash belongs to a path, and escapes nothing.
pub fn split_words(text: &str) -> Option<Vec<String>> {
    shlex::split(&text.replace('\\', if cfg!(windows) { r"\\" } else { r"\" }))
}
