//! The types that Tercet's engine, window and command line exchange.
//!
//! `ui/src/host/protocol.ts` is generated from them: see `tests/typescript.rs`.

mod action;
mod agent;
mod attempt;
mod changes;
mod event;
mod failure;
mod input;
mod request;
mod review;
mod run;
mod search;
mod settings;
mod terminal;
mod thread;
mod usage;
mod window;

pub use action::*;
pub use agent::*;
pub use attempt::*;
pub use changes::*;
pub use event::*;
pub use failure::*;
pub use input::*;
pub use request::*;
pub use review::*;
pub use run::*;
pub use search::*;
pub use settings::*;
pub use terminal::*;
pub use thread::*;
pub use usage::*;
pub use window::*;

/// `claude`, `codex`, `gemini`, ..., or the id of a custom agent.
pub type AgentId = String;
pub type ThreadId = String;
pub type RunId = String;
pub type TurnId = String;
pub type AttemptId = String;
/// Milliseconds since the Unix epoch.
pub type Timestamp = u64;

pub fn now() -> Timestamp {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64)
}
