use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// A larger file is treated as binary: it is shown, reverted and committed only as a whole.
pub(crate) const MAX_TEXT_SIZE: u64 = 16 << 20;
/// The histogram algorithm reads better, but takes quadratic time on many small changes.
const MAX_HISTOGRAM_ITEMS: usize = 30_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// UTF-8, or anything else in which a newline is one byte.
    Bytes,
    Utf16Little,
    Utf16Big,
}

/// A file's lines as raw bytes, each with its ending.
pub struct Text<'a> {
    pub lines: Vec<&'a [u8]>,
    pub(crate) encoding: Encoding,
}

impl<'a> Text<'a> {
    /// `None` for binary data.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let encoding = match bytes {
            _ if bytes.len() as u64 > MAX_TEXT_SIZE => return None,
            [0xff, 0xfe, ..] => Encoding::Utf16Little,
            [0xfe, 0xff, ..] => Encoding::Utf16Big,
            _ if bytes[..bytes.len().min(8000)].contains(&0) => return None,
            _ => {
                return Some(Self {
                    lines: imara_diff::sources::byte_lines(bytes).collect(),
                    encoding: Encoding::Bytes,
                });
            }
        };
        let (units, odd_byte) = bytes.as_chunks::<2>();
        let lines = units.split_inclusive(|unit| unit == encoding.newline()).map(<[_]>::as_flattened).collect();
        (odd_byte.is_empty() && !units.contains(&[0, 0])).then_some(Self { lines, encoding })
    }

    /// Whether the lines of both can stand in one file.
    pub(crate) fn mixes_with(&self, other: &Self) -> bool {
        self.encoding == other.encoding || self.lines.is_empty() || other.lines.is_empty()
    }

    pub(crate) fn is_ended(&self, line: &[u8]) -> bool {
        line.ends_with(self.encoding.newline())
    }

    /// A line for people to read, without its ending. A byte that is not UTF-8 is read as Latin-1.
    pub fn show(&self, index: usize) -> String {
        let mut text = self.decode(index);
        text.truncate(text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(&text).len());
        if index == 0 && text.starts_with('\u{feff}') {
            text.remove(0);
        }
        text
    }

    pub(crate) fn decode(&self, index: usize) -> String {
        let line = self.lines[index];
        let wide = |unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&line.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
        };
        match self.encoding {
            Encoding::Utf16Little => wide(u16::from_le_bytes),
            Encoding::Utf16Big => wide(u16::from_be_bytes),
            Encoding::Bytes => line.utf8_chunks().fold(String::with_capacity(line.len()), |mut text, chunk| {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().copied().map(char::from));
                text
            }),
        }
    }
}

impl Encoding {
    fn newline(self) -> &'static [u8] {
        match self {
            Self::Bytes => b"\n",
            Self::Utf16Little => b"\n\0",
            Self::Utf16Big => b"\0\n",
        }
    }
}

/// Old items that gave way to new ones. Either range may be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Edit {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Where an edit could stand in several places, `readable` picks the one that indentation suggests. Otherwise it is
/// always the last, so that the same edit is found at the same place in two comparisons.
pub(crate) fn edits(old: &[&[u8]], new: &[&[u8]], readable: bool) -> Vec<Edit> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let algorithm =
        if old.len().max(new.len()) > MAX_HISTOGRAM_ITEMS { Algorithm::Myers } else { Algorithm::Histogram };
    let mut diff = Diff::compute(algorithm, &input);
    if readable {
        diff.postprocess_lines(&input);
    } else {
        diff.postprocess_no_heuristic(&input);
    }
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| Edit { old: widen(hunk.before), new: widen(hunk.after) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_other_line_of_a_large_file_is_an_edit_of_its_own() {
        let old: Vec<String> = (0..100_000).map(|number| format!("{number}\n")).collect();
        let old: Vec<&[u8]> = old.iter().map(String::as_bytes).collect();
        let new: Vec<&[u8]> = old.chunks(2).flat_map(|pair| [pair[0], b"changed\n"]).collect();
        assert_eq!(edits(&old, &new, true).len(), 50_000);
    }
}
