//! The sample project: one commit with a fault to fix, and an uncommitted file to review.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use tercet_engine::Environment;

pub const README: &str = "README.md";
pub const STATS: &str = "tally/stats.py";
pub const TESTS: &str = "tests/test_stats.py";
pub const SPLIT: &str = "tally/split.py";

const FILES: [(&str, &str); 4] = [
    (README, include_str!("../project/README.md")),
    (STATS, include_str!("../project/tally/stats.py")),
    (TESTS, include_str!("../project/tests/test_stats.py")),
    (SPLIT, include_str!("../project/tally/split.py")),
];

const COMMIT: [&[&str]; 6] = [
    &["init"],
    &["symbolic-ref", "HEAD", "refs/heads/main"],
    &["config", "user.name", "Tercet demo"],
    &["config", "user.email", "demo@tercet.invalid"],
    &["add", README, STATS, TESTS],
    &["commit", "-m", "Sum up what a group spends"],
];

/// The folder appears whole or not at all.
pub fn create(folder: &Path, environment: &Environment) -> io::Result<()> {
    let draft = tempfile::tempdir_in(folder.parent().unwrap_or(folder))?;
    for (path, text) in FILES {
        let path = draft.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(draft.path()))?;
        // A checkout on Windows may have changed the line endings that the scripts look for.
        fs::write(path, text.replace("\r\n", "\n"))?;
    }
    if let Err(error) = COMMIT.iter().try_for_each(|arguments| git(draft.path(), arguments, environment)) {
        tracing::warn!(%error, "the demo has no repository, so only its turns can be reviewed");
    }
    fs::rename(draft.path(), folder)
}

/// With none of the user's hooks, templates or signing, and no variable that points at another repository.
fn git(folder: &Path, arguments: &[&str], environment: &Environment) -> io::Result<()> {
    let kept = ["PATH", "SYSTEMROOT"].into_iter().filter_map(|name| Some((name, environment.get(name)?)));
    let mut command = Command::new("git");
    command.args(arguments).current_dir(folder).env_clear().envs(kept).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command.output()?;
    if output.status.success() { Ok(()) } else { Err(io::Error::other(String::from_utf8_lossy(&output.stderr))) }
}
