use super::text::{Encoding, Text, edits};

/// Gives text that git keeps with LF the line endings of `model`, a version of it in the working tree, so that only
/// real changes differ between them. `None` when there is nothing to convert.
pub fn with_endings_of(stored: &[u8], model: &[u8]) -> Option<Vec<u8>> {
    let (old, new) = (Text::new(stored)?, Text::new(model)?);
    let crlf = |text: &Text| text.lines.iter().filter(|line| line.ends_with(b"\r\n")).count();
    if old.encoding != Encoding::Bytes || crlf(&old) > 0 || crlf(&new) == 0 {
        return None;
    }
    let usual: &[u8] = if crlf(&new) * 2 >= new.lines.len() { b"\r\n" } else { b"\n" };
    let ending_in =
        |line: &[u8], old: &[u8], new: &[u8]| line.strip_suffix(old).map_or(line.to_vec(), |body| [body, new].concat());
    let plain: Vec<_> = new.lines.iter().map(|line| ending_in(line, b"\r\n", b"\n")).collect();
    let (mut converted, mut copied) = (Vec::with_capacity(model.len()), 0);
    for edit in edits(&old.lines, &plain.iter().map(Vec::as_slice).collect::<Vec<_>>(), false) {
        converted.extend(new.lines[copied..edit.new.start].concat());
        converted.extend(old.lines[edit.old].iter().flat_map(|line| ending_in(line, b"\n", usual)));
        copied = edit.new.end;
    }
    converted.extend(new.lines[copied..].concat());
    Some(converted)
}
