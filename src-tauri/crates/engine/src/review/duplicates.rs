//! Tells whether two reviewers mean the same thing, from place and wording alone. In doubt they do not: a duplicate
//! costs a glance, while a wrong match could hide a finding behind a dismissed one.

use std::collections::BTreeSet;

use tercet_protocol::{FindingStatus, Stance};

use super::point::{Point, Raised};

const NEAR_LINES: u32 = 3;
/// The share of words that two findings on nearby lines must have in common.
const NEAR_LIKENESS: f64 = 0.3;
/// Lines move as the author edits, so findings far apart match too if their titles all but agree.
const FAR_LIKENESS: f64 = 0.8;
/// Within one round no line has moved, so one title at places further apart than this names two faults.
const SAME_ROUND_LINES: u32 = 15;
const FILLER: [&str; 22] = [
    "the", "and", "for", "are", "not", "but", "can", "may", "has", "have", "this", "that", "with", "when", "from",
    "into", "will", "does", "which", "would", "could", "should",
];

/// The index of the point that `raised` repeats, leaving out those `taken`.
pub(super) fn closest(raised: &Raised, points: &[Point], taken: &BTreeSet<usize>, round: u32) -> Option<usize> {
    let (title, whole) = (stems(&raised.title), stems(&format!("{} {}", raised.title, raised.reason)));
    let candidates =
        points.iter().enumerate().filter(|(at, point)| !taken.contains(at) && point.finding.file == raised.file);
    let scored = candidates.filter_map(|(at, Point { finding, .. })| {
        let first = finding.exchange.iter().find(|remark| remark.stance == Stance::Raise);
        let reason = first.map_or("", |remark| &remark.text);
        let by_title = likeness(&title, &stems(&finding.title));
        let by_whole = likeness(&whole, &stems(&format!("{} {reason}", finding.title)));
        let distance = finding.line.zip(raised.line).map(|(one, other)| one.abs_diff(other));
        let would_hide = finding.status == FindingStatus::Dismissed && raised.severity > finding.severity;
        let near =
            distance.is_some_and(|lines| lines <= NEAR_LINES) && by_title.max(by_whole) >= NEAR_LIKENESS && !would_hide;
        let elsewhere = distance.is_some_and(|lines| lines > SAME_ROUND_LINES)
            && first.is_some_and(|remark| remark.round == round)
            && !(finding.misplaced || raised.misplaced);
        (near || (by_title >= FAR_LIKENESS && !elsewhere)).then_some((at, (near, by_title + by_whole)))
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
