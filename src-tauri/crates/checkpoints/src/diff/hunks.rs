use std::collections::HashSet;
use std::ops::Range;

use tercet_protocol::LineKind;

use super::text::{Edit, Text, edits};
use crate::Hash;

const CONTEXT: usize = 3;

/// Two versions of a text, and the edits between them.
pub struct Comparison<'a> {
    pub old: Text<'a>,
    pub new: Text<'a>,
    pub(crate) edits: Vec<Edit>,
}

/// A hunk: edits that lie close together, with the lines around them.
#[derive(Debug, Clone)]
pub struct Span {
    /// Made from its lines, so a hunk keeps its id when others come and go, and a stale id names no other hunk.
    pub id: u32,
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub(crate) edits: Vec<Edit>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(old: &'a [u8], new: &'a [u8]) -> Option<Self> {
        let (old, new) = (Text::new(old)?, Text::new(new)?);
        old.mixes_with(&new).then(|| Self { edits: edits(&old.lines, &new.lines, true), old, new })
    }

    pub fn spans(&self) -> Vec<Span> {
        let mut ids = HashSet::new();
        let groups = self.edits.chunk_by(|earlier, later| later.old.start - earlier.old.end <= 2 * CONTEXT);
        let span = |edits: &[Edit]| {
            let (first, last) = (&edits[0], &edits[edits.len() - 1]);
            let (above, below) = (first.old.start.min(CONTEXT), (self.old.lines.len() - last.old.end).min(CONTEXT));
            let old = first.old.start - above..last.old.end + below;
            let new = first.new.start - above..last.new.end + below;
            let mut lines = [self.old.lines[old.clone()].concat(), self.new.lines[new.clone()].concat()].join(&0);
            let mut id = Hash::of(&lines).short();
            while !ids.insert(id) {
                // Twins are told apart by their place.
                lines.extend(old.start.to_le_bytes());
                id = Hash::of(&lines).short();
            }
            Span { id, old, new, edits: edits.to_vec() }
        };
        groups.map(span).collect()
    }

    /// The new text with one hunk taken back.
    pub fn without(&self, span: &Span) -> Vec<u8> {
        let (old, new) = (&self.old.lines, &self.new.lines);
        [&new[..span.new.start], &old[span.old.clone()], &new[span.new.end..]].concat().concat()
    }

    /// For each of `spans`, whether `present` has its old lines again.
    pub fn taken_back(&self, spans: &[Span], present: &[u8]) -> Vec<bool> {
        let Some(present) = Text::new(present) else { return vec![false; spans.len()] };
        let since_old = edits(&self.old.lines, &present.lines, true);
        let since_new = edits(&self.new.lines, &present.lines, true);
        let is_back = |edit: &Edit| !touches(&since_old, &edit.old, false) && touches(&since_new, &edit.new, true);
        spans.iter().map(|span| span.edits.iter().all(is_back)).collect()
    }

    /// A hunk as people read it in a patch.
    pub fn quote(&self, span: &Span) -> Vec<String> {
        let line = |(kind, index)| format!("{}{}", sign(kind), self.side(kind).show(index));
        span.rows().into_iter().map(line).collect()
    }

    pub(crate) fn side(&self, kind: LineKind) -> &Text<'a> {
        if kind == LineKind::Removed { &self.old } else { &self.new }
    }
}

/// Whether any of `edits` replaces a line of `range` or inserts inside it. An empty range is a gap between lines.
fn touches(edits: &[Edit], range: &Range<usize>, or_borders: bool) -> bool {
    let from = edits.partition_point(|edit| edit.old.end < range.start);
    edits[from..].iter().take_while(|edit| edit.old.start <= range.end).any(|edit| {
        let overlaps = edit.old.start < range.end && range.start < edit.old.end;
        overlaps || or_borders || (range.is_empty() && edit.new.len() > edit.old.len())
    })
}

pub(crate) fn sign(kind: LineKind) -> char {
    match kind {
        LineKind::Context => ' ',
        LineKind::Added => '+',
        LineKind::Removed => '-',
    }
}

impl Span {
    /// Each line with its index, which is in the old text for a removed line and in the new text otherwise.
    pub(crate) fn rows(&self) -> Vec<(LineKind, usize)> {
        let (mut rows, mut next) = (Vec::new(), self.new.start);
        for edit in &self.edits {
            rows.extend((next..edit.new.start).map(|index| (LineKind::Context, index)));
            rows.extend(edit.old.clone().map(|index| (LineKind::Removed, index)));
            rows.extend(edit.new.clone().map(|index| (LineKind::Added, index)));
            next = edit.new.end;
        }
        rows.extend((next..self.new.end).map(|index| (LineKind::Context, index)));
        rows
    }
}
