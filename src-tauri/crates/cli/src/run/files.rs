//! The files that a turn changed, a line each.

use tercet_engine::count;
use tercet_protocol::ChangeSummary;

use crate::terminal::{AMBER, BOLD, DIM, GREEN, Line, PLAIN, RED, line};
use crate::words;

pub fn changes(summary: &ChangeSummary, by_writer: bool, verbose: bool) -> Vec<Line> {
    let files = count(summary.files.len(), "file");
    let heading = match (by_writer, summary.files.is_empty()) {
        (true, true) => line(DIM, "No file changed."),
        (true, false) => line(BOLD, format!("{files} changed:")),
        (false, _) => line(AMBER, "The folder changed during this read-only turn, perhaps by your own hand:"),
    };
    let most = if verbose { usize::MAX } else { 30 };
    let shown = summary.files.iter().take(most).map(|file| {
        let kind = words::name(file.kind);
        let from = file.renamed_from.as_ref().map(|from| format!("{from} -> ")).unwrap_or_default();
        let mut text = line(PLAIN, words::path(format!("  {kind:8} {from}{}", file.path)));
        for (style, sign, lines) in [(GREEN, '+', file.added), (RED, '-', file.removed)] {
            text = if lines > 0 { text.and(style, format!(" {sign}{lines}")) } else { text };
        }
        text.and(AMBER, words::marks(file.ignored, file.may_be_yours && by_writer))
    });
    let rest = summary.files.len().saturating_sub(most);
    let rest = (rest > 0).then(|| line(DIM, format!("  and {rest} more")));
    let unrestorable = summary.unrestorable.iter().map(|sentence| line(AMBER, format!("  {sentence}")));
    [heading].into_iter().chain(shown).chain(rest).chain(unrestorable).collect()
}
