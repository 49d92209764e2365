//! Seeded damage to sample input, for the property tests of parsers: cut, reordered, oversized, deeply nested and not
//! UTF-8.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde::de::IgnoredAny;

/// Values that are well formed, or nearly, and that no parser expects.
const ODD_VALUES: [&str; 14] = [
    "null",
    "true",
    "0",
    "-1",
    "1e308",
    "-1e308",
    "1e999",
    "18446744073709551615",
    "[]",
    "{}",
    r#""""#,
    r#""\ud800""#,
    r#""\u001b[2J\u0000\r\n語""#,
    r#""../../é""#,
];

/// The same cases on every run. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` choose others.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// A few harms, which fit any sample.
#[derive(Debug, Clone)]
pub struct Damage(Vec<(Index, Harm)>);

#[derive(Debug, Clone)]
enum Harm {
    CutLine,
    CutAll,
    MoveLine(Index),
    RepeatLine(usize),
    Insert(Vec<u8>),
    Value(&'static str),
    LongText,
    LongList,
    Nest { depth: usize, in_objects: bool },
}

/// Any damage.
pub fn damage() -> impl Strategy<Value = Damage> {
    // Just under a JSON parser's limit, a value passes it, and then fails the next one with a little more around it.
    let depth = prop_oneof![4 => 115..130usize, 1 => Just(20_000)];
    let harm = prop_oneof![
        4 => Just(Harm::CutLine),
        1 => Just(Harm::CutAll),
        8 => any::<Index>().prop_map(Harm::MoveLine),
        3 => (2..40usize).prop_map(Harm::RepeatLine),
        4 => vec(any::<u8>(), 1..6).prop_map(Harm::Insert),
        12 => select(&ODD_VALUES).prop_map(Harm::Value),
        1 => Just(Harm::LongText),
        1 => Just(Harm::LongList),
        5 => (depth, any::<bool>()).prop_map(|(depth, in_objects)| Harm::Nest { depth, in_objects }),
    ];
    vec((any::<Index>(), harm), 1..10).prop_map(Damage)
}

impl Damage {
    /// The sample, damaged.
    pub fn to(&self, sample: impl Into<Vec<u8>>) -> Vec<u8> {
        let mut bytes = sample.into();
        for (place, harm) in &self.0 {
            harm.apply(&mut bytes, *place);
        }
        bytes
    }
}

impl Harm {
    fn apply(&self, bytes: &mut Vec<u8>, place: Index) {
        let at = place.index(bytes.len() + 1);
        let line = line_at(bytes, place);
        let (range, new): (_, Vec<u8>) = match self {
            Self::CutLine => (line.start + at % line.len().max(1)..line.end, "\n".into()),
            Self::CutAll => (at..bytes.len(), Vec::new()),
            Self::MoveLine(to) => {
                let moved = bytes.drain(line).collect();
                let start = line_at(bytes, *to).start;
                (start..start, moved)
            }
            Self::RepeatLine(times) => (line.clone(), bytes[line].repeat(*times)),
            Self::Insert(junk) => (at..at, junk.clone()),
            Self::Value(value) => (value_after(bytes, at), (*value).into()),
            Self::LongText => (value_after(bytes, at), format!("\"{}\"", "語 é/".repeat(20_000)).into()),
            Self::LongList => (value_after(bytes, at), format!("[{}0]", "{},".repeat(5000)).into()),
            Self::Nest { depth, in_objects } => {
                let (open, close) = if *in_objects { (r#"{"a":"#, "}") } else { ("[", "]") };
                (value_after(bytes, at), format!("{}0{}", open.repeat(*depth), close.repeat(*depth)).into())
            }
        };
        bytes.splice(range, new);
    }
}

/// With its line ending. Short lines are chosen as often as long ones.
fn line_at(bytes: &[u8], place: Index) -> Range<usize> {
    let lengths: Vec<usize> = bytes.split_inclusive(|byte| *byte == b'\n').map(<[u8]>::len).chain([0]).collect();
    let number = place.index(lengths.len());
    let start = lengths[..number].iter().sum();
    start..start + lengths[number]
}

/// The next value of a JSON object or a TOML table, or else the empty range at `at`.
fn value_after(bytes: &[u8], at: usize) -> Range<usize> {
    let starts = (at..bytes.len()).filter(|index| b":=".contains(&bytes[*index])).map(|index| index + 1);
    let value = |start: usize| {
        let mut values = serde_json::Deserializer::from_slice(&bytes[start..]).into_iter::<IgnoredAny>();
        values.next()?.ok().map(|_| start..start + values.byte_offset())
    };
    starts.take(8).find_map(value).unwrap_or(at..at)
}
