use std::ops::Range;

use tercet_protocol::DiffLine;

use super::text::edits;

/// Longer lines get one mark each, from their first difference to their last.
const MAX_LINE: usize = 2000;

/// How many lines may be passed over in search of a line's counterpart.
const MAX_SKIPPED: usize = 8;

type Marks = Vec<(u32, u32)>;

/// Pairs each of `fewer` lines with the most similar of `more`, keeping their order, and marks what differs.
pub(super) fn mark(
    fewer: &mut [DiffLine],
    more: &mut [DiffLine],
    compare: impl Fn(&str, &str) -> Option<(Marks, Marks)>,
) {
    let (mut spare, mut next) = (more.len() - fewer.len(), 0);
    for line in fewer {
        let candidates = (0..=spare.min(MAX_SKIPPED))
            .filter_map(|skipped| Some((skipped, compare(&line.text, &more[next + skipped].text)?)));
        let marked = |(_, (own, other)): &(usize, (Marks, Marks))| {
            own.iter().chain(other).map(|(from, to)| to - from).sum::<u32>()
        };
        if let Some((skipped, (own, other))) = candidates.min_by_key(marked) {
            (spare, next) = (spare - skipped, next + skipped);
            (line.marks, more[next].marks) = (Some(own), Some(other));
        }
        next += 1;
    }
}

/// The words that differ between two lines, as ranges of UTF-16 units. `None` when the lines have too little in
/// common for marks to help.
pub(super) fn marks(old: &str, new: &str) -> Option<(Marks, Marks)> {
    if old.len().max(new.len()) > MAX_LINE {
        return Some(middles(old, new));
    }
    let (old, new) = (Words::of(old), Words::of(new));
    let edits = edits(&old.words, &new.words, false);
    let changed: usize = edits.iter().map(|edit| old.ink(edit.old.clone()) + new.ink(edit.new.clone())).sum();
    let all = old.ink(0..old.words.len()) + new.ink(0..new.words.len());
    let ranges = (old.ranges(edits.iter().map(|edit| &edit.old)), new.ranges(edits.iter().map(|edit| &edit.new)));
    (changed * 4 <= all * 3).then_some(ranges)
}

fn middles(old: &str, new: &str) -> (Marks, Marks) {
    let shared = |(left, right): (char, char)| (left == right).then(|| left.len_utf8());
    let start: usize = old.chars().zip(new.chars()).map_while(shared).sum();
    let end: usize = old[start..].chars().rev().zip(new[start..].chars().rev()).map_while(shared).sum();
    let middle = |line: &str| {
        let [from, to] = [start, line.len() - end].map(|at| line[..at].encode_utf16().count() as u32);
        Vec::from_iter((from < to).then_some((from, to)))
    };
    (middle(old), middle(new))
}

struct Words<'a> {
    words: Vec<&'a [u8]>,
    /// Where each word starts, and where the last one ends.
    offsets: Vec<u32>,
}

impl<'a> Words<'a> {
    fn of(mut line: &'a str) -> Self {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (mut words, mut offsets, mut offset) = (Vec::new(), vec![0], 0);
        while let Some(first) = line.chars().next() {
            let end = match first {
                _ if is_word(first) => line.find(|letter| !is_word(letter)),
                _ if first.is_whitespace() => line.find(|letter: char| !letter.is_whitespace()),
                _ => Some(first.len_utf8()),
            };
            let (word, rest) = line.split_at(end.unwrap_or(line.len()));
            offset += word.encode_utf16().count() as u32;
            words.push(word.as_bytes());
            offsets.push(offset);
            line = rest;
        }
        Self { words, offsets }
    }

    fn ink(&self, range: Range<usize>) -> usize {
        self.words[range].iter().map(|word| word.trim_ascii().len()).sum()
    }

    fn ranges<'r>(&self, ranges: impl Iterator<Item = &'r Range<usize>>) -> Marks {
        ranges
            .filter(|range| !range.is_empty())
            .map(|range| (self.offsets[range.start], self.offsets[range.end]))
            .collect()
    }
}
