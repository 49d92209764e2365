use serde::{Deserialize, Serialize};
use tercet_protocol::{ChangeKind, ContentKind, FileChange, KeepState};

use super::Comparison;
use crate::{Change, Contents, Kind, RelPath, Result};

const BULKY_LINES: u32 = 2000;
const BULKY_LINE_LENGTH: usize = 5000;
const GENERATED_ENDINGS: [&str; 10] =
    [".lock", ".lockb", "-lock.json", "-lock.yaml", "go.sum", ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go"];
const GENERATED_MARKS: [&str; 2] = ["@generated", "DO NOT EDIT"];

/// What a list of changes shows of one. Worth storing: it takes a diff to work out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    pub content: ContentKind,
    pub added: u32,
    pub removed: u32,
    pub bulky: bool,
}

impl Stats {
    pub fn of(contents: &Contents, change: &Change) -> Result<Self> {
        let plain = |content| Self { content, added: 0, removed: 0, bulky: false };
        if !change.is_captured() {
            return Ok(plain(ContentKind::NotCaptured));
        }
        if change.is_folder() {
            return Ok(plain(ContentKind::Folder));
        }
        let binary = if image_type(&change.path).is_some() { ContentKind::Image } else { ContentKind::Binary };
        Ok(contents.compare(change, |comparison| Self::of_text(change, comparison))?.unwrap_or(plain(binary)))
    }

    fn of_text(change: &Change, comparison: &Comparison) -> Self {
        let added = comparison.edits.iter().map(|edit| edit.new.len() as u32).sum();
        let removed = comparison.edits.iter().map(|edit| edit.old.len() as u32).sum();
        let (old, new) = (&comparison.old, &comparison.new);
        let is_marked = |index| GENERATED_MARKS.iter().any(|mark| new.show(index).contains(mark));
        let bulky = added + removed > BULKY_LINES
            || GENERATED_ENDINGS.iter().any(|ending| change.path.name().ends_with(ending.as_bytes()))
            || old.lines.iter().chain(&new.lines).any(|line| line.len() > BULKY_LINE_LENGTH)
            || (0..new.lines.len().min(5)).any(is_marked);
        let is_link = change.after.or(change.before).is_some_and(|entry| entry.kind == Kind::Link);
        Self { content: if is_link { ContentKind::Symlink } else { ContentKind::Text }, added, removed, bulky }
    }

    pub fn describe(&self, change: &Change) -> FileChange {
        let kind = match (change.before, change.after) {
            _ if change.renamed_from.is_some() => ChangeKind::Renamed,
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Deleted,
            _ => ChangeKind::Modified,
        };
        let modes = change.before.zip(change.after).filter(|(old, new)| old.kind == new.kind && old.mode != new.mode);
        FileChange {
            path: change.path.to_string(),
            renamed_from: change.renamed_from.as_ref().map(RelPath::to_string),
            kind,
            content: self.content,
            added: self.added,
            removed: self.removed,
            mode_change: modes.map(|(old, new)| (format!("{:o}", old.mode), format!("{:o}", new.mode))),
            ignored: false,
            bulky: self.bulky,
            may_be_yours: false,
            state: KeepState::Undecided,
        }
    }
}

/// The media type of a picture that a web view can show.
pub(super) fn image_type(path: &RelPath) -> Option<&'static str> {
    let extension = path.name().rsplit(|&byte| byte == b'.').next()?.to_ascii_lowercase();
    Some(match &extension[..] {
        b"png" => "image/png",
        b"jpg" | b"jpeg" => "image/jpeg",
        b"gif" => "image/gif",
        b"webp" => "image/webp",
        b"avif" => "image/avif",
        b"bmp" => "image/bmp",
        b"ico" => "image/x-icon",
        _ => return None,
    })
}
