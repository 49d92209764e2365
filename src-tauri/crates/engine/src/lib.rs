//! Projects, runs, approvals and modes: all that Tercet decides, for the window and the command line alike.
//!
//! An [`Engine`] stands for the data folder and the agents on this machine. It opens a [`Project`], which starts runs
//! and tells its listener of every [`Update`](tercet_protocol::Update). Each mode is built from one operation, running a
//! turn. Everything here needs a Tokio runtime.

mod attempts;
pub mod changes;
mod diagnostics;
mod digest;
mod editor;
mod engine;
mod export;
mod home;
mod housekeeping;
mod inbox;
mod inert_markdown;
mod input;
mod journal;
mod launch;
mod lineup;
mod log;
mod mcp;
mod modes;
mod platform;
mod policy;
mod pool;
mod project;
mod prompts;
mod recovery;
mod requests;
mod review;
mod roster;
mod run;
mod search;
mod secrets;
mod settings;
mod settings_view;
mod setup;
mod terminal;
mod test_command;
mod text;
mod thread_lock;
mod threads;
mod transcript;
mod turn;
mod undo;
mod usage;
mod whereabouts;

pub use diagnostics::standing;
pub use engine::Engine;
pub use log::{log_failure, start_log};
pub use mcp::serve_mcp;
pub use platform::check_display;
pub use project::{Listener, Project};
pub use settings::{parse_mcp_servers, write_whole as write_settings};
pub use tercet_agents::{Environment, text as text_input};
pub use text::count;

/// Runs blocking work off the async threads.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

pub(crate) fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}
