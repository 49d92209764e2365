//! Counting, shortening and searching text.

/// How many times over a text may be read in the search for JSON, and the least that the search may read.
const SEARCH_PASSES: usize = 8;
const SEARCH_BYTES: usize = 256 << 10;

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

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A text's first line, cut to fit a list. It is cut between words, since half of a key could not be masked later.
pub(crate) fn headline(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    const FEW_CHARS: usize = 12;
    let line = text.trim().lines().next().unwrap_or_default().trim_end();
    let Some((end, _)) = line.char_indices().nth(MAX_CHARS) else { return line.to_owned() };
    let in_word = |character: char| character.is_ascii_alphanumeric() || "_-.+".contains(character);
    let space = line[..end].rfind(' ').filter(|space| *space > end / 2);
    let start = space.map_or_else(|| line[..end].trim_end_matches(in_word).trim_end(), |space| &line[..space]);
    format!("{}…", if start.is_empty() { &line[..FEW_CHARS] } else { start })
}

/// The JSON objects and arrays that stand in a text, in order, whatever is around them. It gives none for a text with
/// so many unclosed brackets that the search would take long.
pub(crate) fn json_values(text: &str) -> Vec<serde_json::Value> {
    let mut values = Vec::new();
    let (mut rest, mut budget) = (text, SEARCH_PASSES * text.len() + SEARCH_BYTES);
    while let Some(start) = rest.find(['{', '[']) {
        let mut unread = &rest.as_bytes()[start..];
        let value = serde_json::Deserializer::from_reader(&mut unread).into_iter().next().and_then(Result::ok);
        let length = rest.len() - start - unread.len();
        let Some(left) = budget.checked_sub(length) else { return Vec::new() };
        (rest, budget) = (&rest[start + if value.is_some() { length } else { 1 }..], left);
        values.extend(value);
    }
    values
}

/// For the patterns in this crate's source.
pub(crate) fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("a valid pattern")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_headline_holds_no_half_of_a_key() {
        let key = format!("AIza{}", "k".repeat(70));
        assert_eq!(headline(&format!("Why is my key refused: {key}")), "Why is my key refused:…");
        assert_eq!(headline(&format!("KEY={key}")), "KEY=…");
        assert_eq!(headline(&key), "AIzakkkkkkkk…");
        assert_eq!(headline(&"字".repeat(70)), "字".repeat(60) + "…");
    }
}
