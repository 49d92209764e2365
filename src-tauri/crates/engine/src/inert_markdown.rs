//! Puts text from users and agents into a Markdown export, where it must stay text.

use std::collections::BTreeSet;

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag};

use crate::text::one_line;

/// One line in which nothing is markup.
pub(crate) fn literal(text: &str) -> String {
    let escaped = |character: char| "\\`*_[]<>|#&~".contains(character).then_some('\\').into_iter().chain([character]);
    one_line(text).chars().flat_map(escaped).collect()
}

/// Keeps a message's own formatting, but not its HTML, its images or links that leave the web. As a quotation, it
/// cannot leave a fence open or pass for the next message.
pub(crate) fn quoted(text: &str) -> String {
    let lines = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut quote: String = lines.trim().lines().map(|line| format!("> {line}\n")).collect();
    // Escaping can bring out what was inside, such as an image in a tag's attribute.
    for _ in 0..4 {
        let marks = live_markup(&quote);
        if marks.is_empty() {
            return quote.trim_end().to_owned();
        }
        quote = quote
            .char_indices()
            .flat_map(|(at, character)| marks.contains(&at).then_some('\\').into_iter().chain([character]))
            .collect();
    }
    crate::prompts::fenced(&lines)
}

/// Where a backslash must go.
fn live_markup(text: &str) -> BTreeSet<usize> {
    // A reference that is undefined here could be defined in another message.
    let undefined = |_: BrokenLink| Some(("https:".into(), "".into()));
    let events =
        Parser::new_with_broken_link_callback(text, Options::ENABLE_TABLES, Some(undefined)).into_offset_iter();
    let is_web =
        |address: &str| ["http:", "https:"].iter().any(|scheme| address.starts_with(scheme)) || !address.contains(':');
    let mut marks: BTreeSet<usize> = events
        .reference_definitions()
        .iter()
        .filter(|(_, link)| !is_web(&link.dest))
        .map(|(_, link)| link.span.start)
        .collect();
    for (event, range) in events {
        match event {
            Event::Html(_) | Event::InlineHtml(_) => {
                marks.extend(text[range.clone()].find('<').map(|at| range.start + at))
            }
            Event::Start(Tag::Image { .. }) => marks.extend([range.start]),
            Event::Start(Tag::Link { dest_url, .. }) if !is_web(&dest_url) => marks.extend([range.start]),
            _ => {}
        }
    }
    marks
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn formatting_stays_and_markup_does_not() {
        assert_eq!(literal("![x](u)\n# <img> |"), r"!\[x\](u) \# \<img\> \|");
        assert_eq!(quoted("**Use** `Vec<T>`\n\n```\n<b>"), "> **Use** `Vec<T>`\n> \n> ```\n> <b>");
        assert_eq!(
            quoted("<img src=x> ![a](https://h/i) [b](javascript:c)"),
            r"> \<img src=x> \![a](https://h/i) \[b](javascript:c)"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_message_brings_html_or_an_image_or_swallows_the_next(
            pieces in prop::collection::vec(prop::sample::select(vec!["<b>", "<div a='", "'>", "![x]", "(u)", "[x]: u", "`", "```", "\n", "\r", "\t", "\\", "> ", "é"]), 0..16),
        ) {
            let page = format!("{}\n\n# Next\n\n[x]: https://h/i", quoted(&pieces.concat()));
            let events: Vec<Event> = Parser::new(&page).collect();
            let is_live = |event: &Event| matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }));
            prop_assert!(!events.iter().any(is_live), "{}", page);
            prop_assert!(events.contains(&Event::Text("Next".into())));
        }
    }
}
