//! Makes the commit through an index of its own, then brings the user's index up to date.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use tercet_checkpoints::{Contents, Entry, Error, Kind, RelPath};
use tercet_protocol::{Failure, FailureCode};
use tokio_util::sync::CancellationToken;

use super::hooks::supervise;
use super::selection::{File, Selection};
use crate::changes::Result;
use crate::changes::git::{Git, Stored, joined, output, records, refused};
use crate::changes::items::name_some;

/// Files in `.git` that show other work in progress.
const IN_PROGRESS: [(&str, &str); 4] = [
    ("MERGE_HEAD", "A merge"),
    ("CHERRY_PICK_HEAD", "A cherry-pick"),
    ("REVERT_HEAD", "A revert"),
    ("index.lock", "Another git command, which holds index.lock,"),
];

/// By their paths from the top of the repository. `None` removes a path.
type Updates = BTreeMap<RelPath, Option<Stored>>;

fn failure(message: impl Into<String>, hint: &str) -> Failure {
    Failure::new(FailureCode::Git, message, hint)
}

pub(super) fn check_idle(git: &Git) -> Result<()> {
    match IN_PROGRESS.iter().find(|(file, _)| git.repository.git_dir.join(file).exists()) {
        Some((_, what)) => Err(failure(format!("{what} is in progress."), "Finish or abort it with git, then commit.")),
        None => Ok(()),
    }
}

/// Returns the new commit's short id.
pub(super) fn commit(
    git: &Git,
    contents: &Contents,
    selection: &Selection,
    message: &str,
    scratch: &Path,
    stop: &CancellationToken,
) -> Result<String> {
    let (mut committed, mut staged) = (Updates::new(), Updates::new());
    let mut own_work = git.dirty_anywhere()?;
    for (path, file) in &selection.files {
        let outer = git.outer(path);
        let stored = write_object(git, contents, &outer, file, file.item.change.after)?;
        if file.staged != file.item.change.after {
            staged.insert(outer.clone(), write_object(git, contents, &outer, file, file.staged)?);
        }
        if file.is_whole {
            own_work.remove(&outer);
        }
        committed.insert(outer, stored);
    }

    let scratch = tempfile::tempdir_in(scratch).map_err(Error::at(scratch))?;
    let index = scratch.path().join("index");
    let apart = |arguments: &[&str], input: &[u8]| {
        let mut command = git.command(arguments);
        command.env("GIT_INDEX_FILE", &index);
        output(command, input)
    };
    // Starting from a copy spares git reading every file again. Without one, it merely takes longer.
    std::fs::copy(git.repository.git_dir.join("index"), &index).ok();
    match &selection.parent {
        Some(parent) => apart(&["read-tree", "--reset", parent], b""),
        None => apart(&["read-tree", "--empty"], b""),
    }?
    .map_err(refused)?;
    let id_length = git.run(["hash-object", "--stdin"], b"")?.trim_ascii().len();
    apart(&["update-index", "-z", "--index-info"], &index_info(&committed, id_length))?.map_err(refused)?;
    let planned = String::from_utf8_lossy(apart(&["write-tree"], b"")?.map_err(refused)?.trim_ascii()).into_owned();
    if git.head()? != selection.parent {
        return Err(failure("HEAD moved while the commit was being prepared.", "Commit again."));
    }
    let message_file = scratch.path().join("message");
    std::fs::write(&message_file, message).map_err(Error::at(&message_file))?;
    // Git's housekeeping goes on in the background, where it would be ended with the hooks.
    let mut command = git.users_command(["-c", "maintenance.auto=false", "commit", "--quiet", "--cleanup=whitespace"]);
    command.arg("--file").arg(&message_file).env("GIT_INDEX_FILE", &index);
    match supervise(&command, &git.repository.top, stop) {
        // Otherwise the commit stands, and only a hook that follows it was cut short.
        Err(failure) if !was_committed(git, selection.parent.as_deref(), message)? => return Err(failure),
        _ => {}
    }

    let by_hooks = differences(git, &planned)?;
    let swept_in: Vec<_> = by_hooks.keys().filter(|path| own_work.contains(path)).collect();
    if !swept_in.is_empty() {
        match &selection.parent {
            Some(parent) => {
                git.run(["update-ref", "-m", "take back a commit that a hook widened", "HEAD", parent], b"")
            }
            None => git.run(["update-ref", "-d", "HEAD"], b""),
        }?;
        let message =
            format!("A hook added your own uncommitted work, so the commit was taken back: {}.", name_some(&swept_in));
        return Err(failure(message, "Commit or stash that work first, or leave those files out."));
    }
    let short_id = git.ask(&["rev-parse", "--short", "HEAD"])?.unwrap_or_default();
    committed.extend(by_hooks.into_iter().chain(staged));
    git.run(["update-index", "-z", "--index-info"], &index_info(&committed, id_length)).map_err(|cause| Failure {
        message: format!("Commit {short_id} was made, but git's index could not be brought up to date."),
        hint: "Run `git restore --staged` on the committed files.".into(),
        ..cause
    })?;
    Ok(short_id)
}

/// Whether HEAD is a new child of `parent` with this subject, and so not a commit that someone else made meanwhile.
fn was_committed(git: &Git, parent: Option<&str>, message: &str) -> Result<bool> {
    if git.head()?.as_deref() == parent || git.commit_id("HEAD~")?.as_deref() != parent {
        return Ok(false);
    }
    let subject = message.trim().lines().next().unwrap_or_default().trim_end();
    Ok(String::from_utf8_lossy(&git.run(["cat-file", "commit", "HEAD"], b"")?).contains(subject))
}

fn write_object(
    git: &Git,
    contents: &Contents,
    path: &RelPath,
    file: &File,
    entry: Option<Entry>,
) -> Result<Option<Stored>> {
    let Some(entry) = entry else { return Ok(None) };
    let is_raw = entry.kind == Kind::Link || file.head.keeps_crlf(contents)?;
    let conversion = if is_raw { "--no-filters".into() } else { joined("--path=", path) };
    let arguments = ["hash-object", "-w", "--stdin"].map(OsString::from).into_iter().chain([conversion]);
    let id = git.run(arguments, &contents.read(entry.blob)?)?;
    Ok(Some(Stored {
        mode: file.head.mode_for(entry).into(),
        id: String::from_utf8_lossy(id.trim_ascii()).into_owned(),
    }))
}

fn index_info(updates: &Updates, id_length: usize) -> Vec<u8> {
    let row = |(path, stored): (&RelPath, &Option<Stored>)| {
        let fields = stored
            .as_ref()
            .map_or(format!("0 {}\t", "0".repeat(id_length)), |file| format!("{} {}\t", file.mode, file.id));
        [fields.as_bytes(), path.as_bytes(), b"\0"].concat()
    };
    updates.iter().flat_map(row).collect()
}

/// Where HEAD differs from a tree, and what it has there.
fn differences(git: &Git, tree: &str) -> Result<Updates> {
    let output = git.run(["diff-tree", "-r", "-z", "--no-renames", tree, "HEAD"], b"")?;
    let rows: Vec<_> = records(&output).collect();
    let update = |&[fields, path]: &[&[u8]; 2]| {
        let stored = match str::from_utf8(fields).ok()?.split(' ').collect::<Vec<_>>()[..] {
            [_, mode, _, id, status] if status != "D" => Some(Stored { mode: mode.into(), id: id.into() }),
            _ => None,
        };
        Some((RelPath::from_bytes(path), stored))
    };
    Ok(rows.as_chunks().0.iter().filter_map(update).collect())
}
