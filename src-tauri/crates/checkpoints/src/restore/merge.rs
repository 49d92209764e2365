use std::collections::HashSet;
use std::ops::Range;

use crate::diff::{Edit, MAX_TEXT_SIZE, edits};
use crate::{Contents, Entry, Kind, Result, Text};

/// Of each side of each overlap, and overlaps in all.
const SHOWN_LINES: usize = 20;
const SHOWN_OVERLAPS: usize = 5;

#[derive(Debug, Clone, PartialEq)]
pub struct Merged {
    /// Wherever the two sides overlap, this has ours.
    pub entry: Option<Entry>,
    /// Why they overlap, with the lines where there are any.
    pub conflict: Option<String>,
}

/// Carries the change from `base` to `theirs` onto `ours`. Nothing that `ours` changed is ever dropped.
pub fn merge(contents: &Contents, base: Option<Entry>, ours: Option<Entry>, theirs: Option<Entry>) -> Result<Merged> {
    let clean = |entry| Ok(Merged { entry, conflict: None });
    let conflict = |why: &str| Ok(Merged { entry: ours, conflict: Some(why.into()) });
    if ours == theirs || base == theirs {
        return clean(ours);
    }
    if [base, ours, theirs].iter().flatten().any(|entry| !entry.kind.is_captured()) {
        return conflict("It is too large, or cannot be read.");
    }
    match (base, ours, theirs) {
        _ if ours == base => clean(theirs),
        (Some(base), Some(ours), Some(theirs)) if base.kind == ours.kind && base.kind == theirs.kind => {
            let mode = if ours.mode == base.mode { theirs.mode } else { ours.mode };
            if ours.blob == base.blob {
                return clean(Some(Entry { mode, ..theirs }));
            }
            if theirs.blob == base.blob || theirs.blob == ours.blob {
                return clean(Some(Entry { mode, ..ours }));
            }
            if base.kind == Kind::File && [base, ours, theirs].iter().all(|entry| entry.blob.size <= MAX_TEXT_SIZE) {
                let bytes = [contents.read(base.blob)?, contents.read(ours.blob)?, contents.read(theirs.blob)?];
                if let Some((text, conflict)) = merge_text(&bytes[0], &bytes[1], &bytes[2]) {
                    return Ok(Merged { entry: Some(Entry { mode, blob: contents.hold(text), ..ours }), conflict });
                }
            }
            conflict("It has changed since, and cannot be merged line by line.")
        }
        (_, Some(ours), Some(theirs)) if (ours.kind, ours.blob) == (theirs.kind, theirs.blob) => clean(Some(ours)),
        (Some(base), Some(ours), _) if base.is_folder() && ours.is_folder() => clean(theirs),
        (Some(base), None, Some(theirs)) if base.is_folder() && theirs.is_folder() => clean(None),
        // Half of a swap between a file and a folder, which takes two steps.
        (Some(base), None, Some(theirs)) if base.is_folder() != theirs.is_folder() => clean(Some(theirs)),
        (_, None, _) => conflict("It has been deleted since."),
        (None, ..) => conflict("Something else has been put there since."),
        _ => conflict("It has changed since."),
    }
}

/// One side's edit, over the lines of the base.
struct Piece<'a> {
    is_ours: bool,
    base: Range<usize>,
    lines: &'a [&'a [u8]],
}

impl Piece<'_> {
    /// Edits that only touch are independent, with two exceptions: two insertions at one place have no order, and an
    /// insertion beside an edit that adds the same lines may be that edit's own half, which must not be made twice.
    fn overlaps(&self, other: &Self) -> bool {
        let (this, that) = (&self.base, &other.base);
        let touches = this.start <= that.end && that.start <= this.end;
        let shares_lines = || {
            let lines: HashSet<_> = self.lines.iter().collect();
            other.lines.iter().any(|line| lines.contains(line))
        };
        (this.start < that.end && that.start < this.end)
            || (touches && this.is_empty() && that.is_empty())
            || (touches && (this.is_empty() || that.is_empty()) && shares_lines())
    }
}

fn pieces<'a>(base: &Text, side: &'a Text<'a>, is_ours: bool) -> impl Iterator<Item = Piece<'a>> + use<'a> {
    let piece = move |edit: Edit| Piece { is_ours, base: edit.old, lines: &side.lines[edit.new] };
    edits(&base.lines, &side.lines, false).into_iter().map(piece)
}

fn merge_text(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<(Vec<u8>, Option<String>)> {
    let (base, ours, theirs) = (Text::new(base)?, Text::new(ours)?, Text::new(theirs)?);
    if !(base.mixes_with(&ours) && base.mixes_with(&theirs) && ours.mixes_with(&theirs)) {
        return None;
    }
    let mut all: Vec<_> = pieces(&base, &ours, true).chain(pieces(&base, &theirs, false)).collect();
    all.sort_by_key(|piece| (piece.base.start, piece.base.end));

    let (mut merged, mut overlaps, mut copied, mut rest) = (Vec::new(), Vec::new(), 0, &all[..]);
    while !rest.is_empty() {
        let (group, later) = rest.split_at(group_length(rest));
        let range = group[0].base.start..group.iter().map(|piece| piece.base.end).max()?;
        let [our_lines, their_lines] = [true, false].map(|is_ours| side_of(&base, &range, group, is_ours));
        merged.extend_from_slice(&base.lines[copied..range.start]);
        if group.len() > 1 && our_lines != their_lines {
            overlaps.push(show_overlap(&ours, &our_lines, &their_lines));
        }
        merged.extend(if group.iter().any(|piece| piece.is_ours) { our_lines } else { their_lines });
        (copied, rest) = (range.end, later);
    }
    merged.extend_from_slice(&base.lines[copied..]);
    // A last line without an ending must stay last, or it would run into the next.
    if merged.iter().rev().skip(1).any(|line| !ours.is_ended(line)) {
        return None;
    }
    overlaps.truncate(SHOWN_OVERLAPS);
    let conflict =
        (!overlaps.is_empty()).then(|| format!("The same lines have changed since.\n{}", overlaps.join("\n")));
    Some((merged.concat(), conflict))
}

/// How many of the leading pieces overlap, directly or through each other.
fn group_length(pieces: &[Piece]) -> usize {
    let mut latest: [Option<&Piece>; 2] = [None, None];
    let joins = |(at, piece)| {
        let piece: &Piece = piece;
        let joins = at == 0 || latest[usize::from(!piece.is_ours)].is_some_and(|other| other.overlaps(piece));
        latest[usize::from(piece.is_ours)] = Some(piece);
        joins
    };
    pieces.iter().enumerate().map(joins).take_while(|&joins| joins).count()
}

/// What one side has in place of the base's `range`.
fn side_of<'a>(base: &Text<'a>, range: &Range<usize>, group: &[Piece<'a>], is_ours: bool) -> Vec<&'a [u8]> {
    let (mut lines, mut copied) = (Vec::new(), range.start);
    for piece in group.iter().filter(|piece| piece.is_ours == is_ours) {
        lines.extend_from_slice(&base.lines[copied..piece.base.start]);
        lines.extend_from_slice(piece.lines);
        copied = piece.base.end;
    }
    lines.extend_from_slice(&base.lines[copied..range.end]);
    lines
}

fn show_overlap(like: &Text, ours: &[&[u8]], theirs: &[&[u8]]) -> String {
    let [ours, theirs] = [ours, theirs].map(|lines| {
        let text = Text { lines: lines.to_vec(), encoding: like.encoding };
        let shown: String = (0..lines.len().min(SHOWN_LINES)).map(|index| text.show(index) + "\n").collect();
        if lines.len() > SHOWN_LINES { format!("{shown}({} more lines)\n", lines.len() - SHOWN_LINES) } else { shown }
    });
    format!("<<<<<<< now\n{ours}=======\n{theirs}>>>>>>> would become")
}
