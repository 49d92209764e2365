//! What differs between two versions of a file: as counts, as hunks to show, and as a patch.

mod endings;
mod hunks;
mod patch;
mod renames;
mod show;
mod stats;
mod text;
mod words;

pub use endings::with_endings_of;
pub use hunks::{Comparison, Span};
pub use patch::{PatchStyle, write_patch};
pub use renames::pair_renames;
pub use show::file_diff;
pub use stats::Stats;
pub use text::Text;
pub(crate) use text::{Edit, MAX_TEXT_SIZE, edits};

use crate::{Change, Contents, Result};

impl Contents<'_> {
    /// Runs `work` on the lines of a change, if both its sides are text.
    pub fn compare<T>(&self, change: &Change, work: impl FnOnce(&Comparison) -> T) -> Result<Option<T>> {
        if !change.is_captured() || change.entries().any(|entry| entry.blob.size > MAX_TEXT_SIZE) {
            return Ok(None);
        }
        let (old, new) = (self.bytes(change.before)?, self.bytes(change.after)?);
        Ok(Comparison::new(&old, &new).map(|comparison| work(&comparison)))
    }
}
