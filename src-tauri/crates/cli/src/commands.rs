//! Every command but `ask` and `fix`.

mod agents;
mod changes;
mod open;
mod review;
mod threads;
mod trust;

pub use agents::agents;
pub use changes::{checkpoint, diff, marks, redo, settle_consent, undo};
pub use open::open;
pub use review::review;
pub use threads::threads;
pub use trust::trust;
