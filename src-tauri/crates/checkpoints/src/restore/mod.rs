//! Carries changes onto the files as they are now, around whatever else has happened to them.

mod merge;
mod plan;
mod write;

pub use merge::{Merged, merge};
pub use plan::{Plan, plan};
pub use write::{apply, remove_leftovers};
