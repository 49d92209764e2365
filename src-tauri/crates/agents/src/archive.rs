//! The sessions that an agent keeps on disk, wherever it was run from.

mod bookmark;

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use tercet_protocol::{Event, Timestamp};

pub use self::bookmark::Bookmark;
use crate::session::limit_depth;
use crate::{Environment, MAX_LINE_BYTES};

/// Reads one agent's session files. A damaged line is passed over.
pub trait Archive: Sync {
    /// Of all folders. This opens none of them.
    fn files(&self, environment: &Environment) -> Vec<SessionFile>;

    /// One session's present file, without going through all the others. `earlier` is where it was last looked at.
    fn find(&self, environment: &Environment, id: &str, earlier: Option<&Bookmark>) -> Option<SessionFile>;

    /// Whether this line of a file may give an entry that is later than `time`.
    fn may_be_later(&self, line: &str, time: Timestamp) -> bool;

    /// Where the session began, unless it is a sub-agent's.
    fn folder(&self, file: &SessionFile) -> Option<PathBuf>;

    /// The whole session.
    fn read(&self, file: &SessionFile) -> Past;
}

/// One stored session.
#[derive(Debug, Clone)]
pub struct SessionFile {
    /// Always a UUID, so that it cannot pass for a flag.
    pub id: String,
    /// Its latest file.
    pub path: PathBuf,
}

impl SessionFile {
    pub(crate) fn new(id: &str, path: &Path) -> Option<Self> {
        (uuid::Uuid::try_parse(id).is_ok() && path.is_file()).then(|| Self { id: id.into(), path: path.into() })
    }

    /// When the file last changed.
    pub fn modified(&self) -> Option<Timestamp> {
        modified(&self.path)
    }
}

/// A session as its user saw it: without abandoned branches, and without what the agent told its model unasked.
#[derive(Debug, Default)]
pub struct Past {
    /// The name that the user gave it.
    pub title: Option<String>,
    /// The oldest first.
    pub entries: Vec<(Timestamp, Entry)>,
}

/// One step of a stored session.
#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is an event")]
pub enum Entry {
    /// What the user typed.
    Prompt(String),
    /// The model that answers from here on.
    Model(String),
    /// What the agent said or did.
    Event(Event),
    /// The user interrupted the turn.
    Stopped,
    /// The turn ended with this error.
    Failed(String),
}

impl Past {
    /// An entry with no readable time gets that of the one before.
    pub(crate) fn add(&mut self, time: &str, entry: Entry) {
        let at = parse_time(time).or(self.entries.last().map(|(at, _)| *at)).unwrap_or_default();
        let mut entry = match (self.entries.last(), entry) {
            (Some((_, Entry::Event(Event::TextDelta { .. }))), Entry::Event(Event::TextDelta { text })) => {
                Entry::Event(Event::TextDelta { text: format!("\n\n{text}") })
            }
            (_, entry) => entry,
        };
        if let Entry::Event(Event::ToolStart { args, .. }) = &mut entry {
            limit_depth(args);
        }
        self.entries.push((at, entry));
    }
}

pub(crate) fn parse_time(time: &str) -> Option<Timestamp> {
    u64::try_from(time.parse::<jiff::Timestamp>().ok()?.as_millisecond()).ok()
}

pub(crate) fn modified(path: &Path) -> Option<Timestamp> {
    Some(path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis() as u64)
}

pub(crate) fn lines(path: &Path) -> impl Iterator<Item = String> + use<> {
    lines_in(path, 0..u64::MAX)
}

/// The lines in these `bytes` of a file, one in memory at a time. One that is too long comes in unreadable pieces.
pub(crate) fn lines_in(path: &Path, bytes: Range<u64>) -> impl Iterator<Item = String> + use<> {
    let file = File::open(path).and_then(|mut file| file.seek(SeekFrom::Start(bytes.start)).map(|_| file));
    let mut reader = file.ok().map(|file| BufReader::with_capacity(1 << 16, file.take(bytes.end - bytes.start)));
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let read = reader.as_mut()?.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line).ok()?;
        (read > 0).then(|| String::from_utf8(line).unwrap_or_default())
    })
}

pub(crate) fn children(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The agent's own folder: where `variable` says, or else `usual` in the home.
pub(crate) fn state_folder(environment: &Environment, variable: &str, usual: &str) -> Option<PathBuf> {
    environment.get(variable).map(PathBuf::from).or_else(|| Some(environment.home()?.join(usual)))
}

#[cfg(test)]
mod tests;
