use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::Text;
use crate::{Blob, Change, Contents, Entry, Kind, Result};

/// Past this many pairs of a deleted and an added file, only renames without edits are found.
const MAX_PAIRS: usize = 10_000;
const MAX_COMPARED_SIZE: u64 = 1 << 20;

/// Finds the added files that are deleted ones under a new name: the same bytes, or at least half the same lines.
/// Returns indexes into `changes`, as (deleted, added).
pub fn pair_renames(contents: &Contents, changes: &[&Change]) -> Result<Vec<(usize, usize)>> {
    let only = |side: fn(&Change) -> (Option<Entry>, Option<Entry>)| -> Vec<(usize, Blob)> {
        let lone = |(at, change): (usize, &&Change)| match side(change) {
            (Some(entry), None) if entry.kind == Kind::File && entry.blob.size > 0 => Some((at, entry.blob)),
            _ => None,
        };
        changes.iter().enumerate().filter_map(lone).collect()
    };
    let mut deleted = only(|change| (change.before, change.after));
    let mut added = only(|change| (change.after, change.before));

    let mut by_bytes = HashMap::<Blob, Vec<usize>>::new();
    deleted.iter().rev().for_each(|&(at, blob)| by_bytes.entry(blob).or_default().push(at));
    let mut pairs: Vec<_> =
        added.iter().filter_map(|&(at, blob)| Some((by_bytes.get_mut(&blob)?.pop()?, at))).collect();
    let mut paired: HashSet<_> = pairs.iter().flat_map(|&(old, new)| [old, new]).collect();

    for files in [&mut deleted, &mut added] {
        files.retain(|(at, blob)| !paired.contains(at) && blob.size <= MAX_COMPARED_SIZE);
    }
    if !(1..=MAX_PAIRS).contains(&(deleted.len() * added.len())) {
        return Ok(pairs);
    }
    let hasher = RandomState::new();
    let lines = |&(at, blob): &(usize, Blob)| -> Result<(usize, HashSet<u64>)> {
        let bytes = contents.read(blob)?;
        let lines = Text::new(&bytes).into_iter().flat_map(|text| text.lines).map(<[u8]>::trim_ascii);
        Ok((at, lines.filter(|line| !line.is_empty()).map(|line| hasher.hash_one(line)).collect()))
    };
    let deleted: Vec<_> = deleted.iter().map(lines).collect::<Result<_>>()?;
    let mut likely = Vec::new();
    for file in &added {
        let (new, new_lines) = lines(file)?;
        for (old, old_lines) in &deleted {
            let percent =
                old_lines.intersection(&new_lines).count() * 100 / old_lines.len().max(new_lines.len()).max(1);
            likely.extend((percent >= 50).then_some((Reverse(percent), *old, new)));
        }
    }
    likely.sort_unstable();
    for (_, old, new) in likely {
        if !paired.contains(&old) && !paired.contains(&new) {
            paired.extend([old, new]);
            pairs.push((old, new));
        }
    }
    Ok(pairs)
}
