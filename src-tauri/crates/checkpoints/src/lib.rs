//! Byte-exact snapshots of a folder, with diff and three-way revert.
//!
//! A [`Store`] takes a [`Snapshot`] of a [`Folder`]. Two snapshots give a list of [`Change`]s. [`plan`] works out how
//! to carry changes, or their reverse, onto the files as they are now, and [`apply`] writes that.
//!
//! Everything is synchronous. No program is started, and nothing inside `.git` is written.

mod blob;
mod cache;
mod contents;
mod copy;
mod diff;
mod entry;
mod error;
mod folder;
mod lock;
mod path;
mod platform;
mod repository;
mod restore;
mod rules;
mod scan;
mod snapshot;
mod store;
mod watch;

pub use blob::{Blob, Hash};
pub use contents::Contents;
pub use copy::{Copied, CopyOptions, disk_usage, remove_folder};
pub use diff::{Comparison, PatchStyle, Span, Stats, Text, file_diff, pair_renames, with_endings_of, write_patch};
pub use entry::{Change, Entry, Kind, MAX_FILE_SIZE};
pub use error::{Error, Result};
pub use folder::Folder;
pub use lock::WriteLock;
pub use path::RelPath;
pub use platform::{Stat, path_from_bytes};
pub use repository::{GitState, Repository};
pub use restore::{Merged, Plan, apply, merge, plan, remove_leftovers};
pub use scan::{ScanOptions, Totals};
pub use snapshot::{IgnoreRules, Snapshot};
pub use store::{Record, Roots, Store};
pub use watch::Watch;
