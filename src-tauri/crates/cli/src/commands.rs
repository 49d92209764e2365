//! The commands that do more than send a message.

mod agents;
mod attempts;
mod changes;
mod completions;
mod demo;
mod history;
mod mcp;
mod merge;
mod open;
mod review;
mod threads;
mod trust;
mod usage;

pub use agents::agents;
pub use attempts::{attempt_table, attempts, discard, find_attempt, tell_attempt_choices};
pub use changes::{checkpoint, diff, settle_consent};
pub use completions::completions;
pub use demo::demo;
pub use history::{act_on_thread, export, import, search};
pub use mcp::mcp;
pub use merge::{apply, redo, undo};
pub use open::open;
pub use review::review;
pub use threads::{fork, threads};
pub use trust::trust;
pub use usage::usage;
