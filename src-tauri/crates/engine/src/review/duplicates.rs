//! Tells whether two reviewers mean the same thing, from place and wording alone. In doubt they do not: a duplicate
//! costs a glance, while a wrong match could hide a finding behind a dismissed one.

use std::collections::BTreeSet;

use tercet_protocol::Stance;

use super::point::{Point, Raised};

const NEAR_LINES: u32 = 3;
/// The share of words that two findings on nearby lines must have in common.
const NEAR_LIKENESS: f64 = 0.3;
/// Lines move as the author edits, so findings far apart match too if their titles all but agree.
const FAR_LIKENESS: f64 = 0.8;
const FILLER: [&str; 22] = [
    "the", "and", "for", "are", "not", "but", "can", "may", "has", "have", "this", "that", "with", "when", "from",
    "into", "will", "does", "which", "would", "could", "should",
];

/// The index of the point that `raised` repeats, leaving out those `taken`.
pub(super) fn closest(raised: &Raised, points: &[Point], taken: &BTreeSet<usize>) -> Option<usize> {
    let (title, whole) = (stems(&raised.title), stems(&format!("{} {}", raised.title, raised.reason)));
    let candidates =
        points.iter().enumerate().filter(|(at, point)| !taken.contains(at) && point.finding.file == raised.file);
    let scored = candidates.filter_map(|(at, Point { finding, .. })| {
        let reason =
            finding.exchange.iter().find(|remark| remark.stance == Stance::Raise).map_or("", |remark| &remark.text);
        let by_title = likeness(&title, &stems(&finding.title));
        let by_whole = likeness(&whole, &stems(&format!("{} {reason}", finding.title)));
        let distance = finding.line.zip(raised.line).map_or(u32::MAX, |(one, other)| one.abs_diff(other));
        let near = distance <= NEAR_LINES && by_title.max(by_whole) >= NEAR_LIKENESS;
        (near || by_title >= FAR_LIKENESS).then_some((at, (near, by_title + by_whole)))
    });
    scored.reduce(|best, other| if other.1 > best.1 { other } else { best }).map(|(at, _)| at)
}

/// The first letters of each telling word, so that "retries" meets "retried".
fn stems(text: &str) -> BTreeSet<String> {
    let text = text.to_lowercase();
    let words = text.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| word.len() > 2 && !FILLER.contains(word)).map(|word| word.chars().take(4).collect()).collect()
}

fn likeness(one: &BTreeSet<String>, other: &BTreeSet<String>) -> f64 {
    one.intersection(other).count() as f64 / one.union(other).count().max(1) as f64
}
