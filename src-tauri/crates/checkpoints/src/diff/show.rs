use base64::Engine;
use tercet_protocol::{DiffLine, FileDiff, Hunk, KeepState, LineKind};

use super::stats::image_type;
use super::text::{Edit, Encoding, MAX_TEXT_SIZE, Text, edits};
use super::{Comparison, Span, words};
use crate::{Change, Contents, Entry, Kind, MAX_FILE_SIZE, Result};

const MAX_IMAGE_SIZE: u64 = 8 << 20;
const HEADING_LENGTH: usize = 100;

/// A change as the Changes pane shows it, with every hunk undecided.
pub fn file_diff(contents: &Contents, change: &Change, ignore_whitespace: bool) -> Result<FileDiff> {
    let path = change.path.to_string();
    let mut diff = FileDiff { path, hunks: vec![], new_line_count: 0, old_image: None, new_image: None, notes: vec![] };
    if let Some((old, new)) = change.before.zip(change.after).filter(|(old, new)| old.kind != new.kind) {
        diff.notes.push(format!("Changed from {} to {}", noun(old), noun(new)));
    }
    let is_text = contents.compare(change, |comparison| fill(&mut diff, comparison, ignore_whitespace))?.is_some();
    if !change.is_captured() {
        let uncaptured = change.entries().find(|entry| !entry.kind.is_captured());
        diff.notes.extend(uncaptured.map(|entry| format!("Not captured: {}", noun(entry))));
    } else if !is_text {
        diff.old_image = image(contents, change, change.before)?;
        diff.new_image = image(contents, change, change.after)?;
        let sizes: Vec<_> = change.entries().map(|entry| format!("{} bytes", entry.blob.size)).collect();
        let is_huge = change.entries().any(|entry| entry.blob.size > MAX_TEXT_SIZE);
        let what = match (is_huge, image_type(&change.path)) {
            (true, _) => "Too large to compare, ",
            (_, None) => "Binary, ",
            (_, Some(_)) => "",
        };
        diff.notes.push(format!("{what}{}", sizes.join(" to ")));
    }
    Ok(diff)
}

fn noun(entry: Entry) -> String {
    match entry.kind {
        Kind::File => "a file".into(),
        Kind::Link => "a link".into(),
        Kind::Folder => "a folder".into(),
        Kind::TooLarge => format!("a file over {} MB", MAX_FILE_SIZE >> 20),
        Kind::Unreadable => "something that cannot be read".into(),
        Kind::Special => "a pipe, socket or device".into(),
        Kind::IgnoredFolder => "an ignored folder".into(),
        Kind::Repository => "a git repository".into(),
    }
}

fn image(contents: &Contents, change: &Change, entry: Option<Entry>) -> Result<Option<String>> {
    let entry = entry.filter(|entry| entry.kind == Kind::File && entry.blob.size <= MAX_IMAGE_SIZE);
    let Some((media_type, entry)) = image_type(&change.path).zip(entry) else { return Ok(None) };
    let data = base64::prelude::BASE64_STANDARD.encode(&*contents.read(entry.blob)?);
    Ok(Some(format!("data:{media_type};base64,{data}")))
}

fn fill(diff: &mut FileDiff, comparison: &Comparison, ignore_whitespace: bool) {
    let (old, new) = (&comparison.old, &comparison.new);
    diff.new_line_count = new.lines.len() as u32;
    diff.notes.extend(encoding_note(old, new));
    if let Some((before, after)) = endings(old).zip(endings(new)).filter(|(before, after)| before != after) {
        diff.notes.push(format!("Line endings changed from {before} to {after}"));
    }
    let (mut heading, mut searched) = (String::new(), 0);
    for mut span in comparison.spans() {
        let opens_section =
            |line: &String| line.starts_with(|first: char| first.is_alphabetic() || "_$#".contains(first));
        if let Some(line) = (searched..span.old.start).rev().map(|index| old.show(index)).find(opens_section) {
            heading = line.trim_end().chars().take(HEADING_LENGTH).collect();
        }
        searched = span.old.start;
        if ignore_whitespace {
            span.edits = span.edits.iter().flat_map(|edit| beyond_whitespace(comparison, edit)).collect();
        }
        if !span.edits.is_empty() {
            diff.hunks.push(hunk(comparison, &span, heading.clone()));
        }
    }
    if diff.hunks.is_empty() && !comparison.edits.is_empty() {
        diff.notes.push("Only whitespace changed".into());
    }
}

fn encoding_note(old: &Text, new: &Text) -> Option<String> {
    let has_mark = |text: &Text| text.lines.first().map(|line| line.starts_with("\u{feff}".as_bytes()));
    let note = match (has_mark(old), has_mark(new)) {
        _ if old.encoding != Encoding::Bytes || new.encoding != Encoding::Bytes => "UTF-16",
        _ if old.lines.iter().chain(&new.lines).any(|line| str::from_utf8(line).is_err()) => "Not UTF-8",
        (Some(false), Some(true)) => "Byte order mark added",
        (Some(true), Some(false)) => "Byte order mark removed",
        _ => return None,
    };
    Some(note.into())
}

fn endings(text: &Text) -> Option<&'static str> {
    let ended = text.lines.iter().filter(|line| text.is_ended(line));
    let is_crlf = |line: &[u8]| [&b"\r\n"[..], b"\r\0\n\0", b"\0\r\0\n"].iter().any(|ending| line.ends_with(ending));
    let names = ended.map(|line| if is_crlf(line) { "CRLF" } else { "LF" });
    names.reduce(|all, name| if all == name { all } else { "mixed" })
}

/// What remains of an edit when lines that differ only in whitespace count as equal.
fn beyond_whitespace(comparison: &Comparison, edit: &Edit) -> Vec<Edit> {
    let squeezed = |text: &Text, index| text.show(index).split_whitespace().collect::<String>();
    let old: Vec<_> = edit.old.clone().map(|index| squeezed(&comparison.old, index)).collect();
    let new: Vec<_> = edit.new.clone().map(|index| squeezed(&comparison.new, index)).collect();
    let [old, new] = [&old, &new].map(|lines| lines.iter().map(String::as_bytes).collect::<Vec<_>>());
    let shifted = |inner: Edit| Edit {
        old: edit.old.start + inner.old.start..edit.old.start + inner.old.end,
        new: edit.new.start + inner.new.start..edit.new.start + inner.new.end,
    };
    edits(&old, &new, false).into_iter().map(shifted).collect()
}

fn hunk(comparison: &Comparison, span: &Span, heading: String) -> Hunk {
    let line = |(kind, index): (LineKind, usize)| {
        let side = comparison.side(kind);
        let no_newline = (!side.is_ended(side.lines[index])).then_some(true);
        DiffLine { kind, text: side.show(index), marks: None, no_newline }
    };
    let mut lines: Vec<_> = span.rows().into_iter().map(line).collect();
    for block in lines.split_mut(|line| line.kind == LineKind::Context) {
        let (removed, added) = block.split_at_mut(block.partition_point(|line| line.kind == LineKind::Removed));
        if removed.len() <= added.len() {
            words::mark(removed, added, words::marks);
        } else {
            words::mark(added, removed, |new, old| words::marks(old, new).map(|(old, new)| (new, old)));
        }
    }
    let (old_start, new_start) = (span.old.start as u32 + 1, span.new.start as u32 + 1);
    Hunk { id: span.id, heading, old_start, new_start, lines, state: KeepState::Undecided }
}
