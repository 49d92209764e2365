use std::fs::File;
use std::io::Read;
use std::path::Path;

use tercet_protocol::Failure;

/// The most that a prompt, or a file of settings, instructions or a schema, may hold.
pub const MAX_TEXT_BYTES: usize = 8 << 20;

/// Text as editors save it: UTF-8, or whatever its byte order mark says.
pub fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn read_text(path: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)).map_err(
        |error| Failure::bad_input(format!("Tercet cannot read {}: {error}.", path.display()), "Check the path."),
    )?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Failure::bad_input(format!("{} is over 8 MB.", path.display()), "Use a smaller file."));
    }
    Ok(decode_text(&bytes))
}

/// Cuts the middle out of a text of more than `limit` bytes, and says so in its place.
pub(crate) fn clip(text: &mut String, limit: usize) {
    if text.len() > limit {
        let (start, end) = (text.floor_char_boundary(limit / 2), text.ceil_char_boundary(text.len() - limit / 2));
        *text = format!("{}\n[{} bytes left out]\n{}", &text[..start], end - start, &text[end..]);
    }
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A text's first line, cut at a word to fit a list.
pub(crate) fn headline(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let line = text.trim().lines().next().unwrap_or_default().trim_end();
    let Some((end, _)) = line.char_indices().nth(MAX_CHARS) else { return line.to_owned() };
    let cut = line[..end].rfind(' ').filter(|space| *space > end / 2).unwrap_or(end);
    format!("{}…", &line[..cut])
}

/// The JSON objects and arrays that stand in a text, in order, whatever is around them.
pub(crate) fn json_values(text: &str) -> Vec<serde_json::Value> {
    let mut values = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(['{', '[']) {
        let mut stream = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
        let value = stream.next().and_then(Result::ok);
        rest = &rest[start + if value.is_some() { stream.byte_offset() } else { 1 }..];
        values.extend(value);
    }
    values
}
