//! An edit as a diff, whichever way an agent describes it.

use std::path::PathBuf;

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};
use tercet_protocol::FileEdit;

/// With no `old` text, the edit creates the file.
pub(crate) fn from_texts(path: PathBuf, old: Option<&str>, new: &str) -> FileEdit {
    let input = InternedInput::new(old.unwrap_or_default(), new);
    // The histogram algorithm takes quadratic time on many small changes, and a driver must never keep Stop waiting.
    let diff = Diff::compute(Algorithm::Myers, &input);
    let printer = BasicLineDiffPrinter(&input.interner);
    let hunks = diff.unified_diff(&printer, UnifiedDiffConfig::default(), &input).to_string();
    FileEdit { created: old.is_none(), ..from_hunks(path, hunks) }
}

pub(crate) fn from_hunks(path: PathBuf, diff: String) -> FileEdit {
    let count = |sign: char| diff.lines().filter(|line| line.starts_with(sign)).count() as u32;
    FileEdit { path, created: false, added: count('+'), removed: count('-'), diff }
}
