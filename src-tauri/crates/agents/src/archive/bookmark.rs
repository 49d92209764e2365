//! Tells whether a session has gone on, from what its file has gained alone.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tercet_protocol::Timestamp;

use super::{Archive, SessionFile, lines_in};

/// How far a session's file has been looked at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub(crate) path: PathBuf,
    /// When the file was last written, by the file system's clock.
    pub modified: Timestamp,
    /// Never in the middle of a line.
    bytes: u64,
}

impl Bookmark {
    /// At the file's present end. While a line is half written, it stays where `earlier` is.
    pub fn at_end(file: &SessionFile, earlier: Option<&Self>) -> Option<Self> {
        let (modified, mut opened, mut last) = (file.modified()?, File::open(&file.path).ok()?, [0]);
        let mut end = Self { path: file.path.clone(), modified, bytes: opened.seek(SeekFrom::End(-1)).ok()? + 1 };
        opened.read_exact(&mut last).ok()?;
        if last != *b"\n" {
            end.bytes = end.start_after(earlier);
        }
        Some(end)
    }

    /// Whether the lines after `earlier` may hold an entry that is later than `time`.
    pub fn has_news(&self, archive: &dyn Archive, earlier: Option<&Self>, time: Timestamp) -> bool {
        let mut added = lines_in(&self.path, self.start_after(earlier)..u64::MAX);
        self.modified > time && added.any(|line| archive.may_be_later(&line, time))
    }

    /// Another file, or one that has shrunk, is new from its start.
    fn start_after(&self, earlier: Option<&Self>) -> u64 {
        let earlier = earlier.filter(|earlier| earlier.path == self.path && earlier.bytes <= self.bytes);
        earlier.map_or(0, |earlier| earlier.bytes)
    }
}
