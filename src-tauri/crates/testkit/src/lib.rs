//! Scripted model APIs, pinned agent CLIs and throw-away homes for tests.
//!
//! A test makes a [`World`], gives it a script of [`Step`]s, and puts the script's marker in a prompt. The same
//! script runs on every [`Cli`]; `tests/scripts.rs` shows how. The kit needs Linux, for its namespaces.
#![cfg(target_os = "linux")]

mod cli;
mod model;
mod mount;
mod service;
mod wait;
pub mod window;
mod world;

use std::path::Path;

pub use cli::Cli;
pub use model::{CLOSING_REPLY, DEFAULT_REPLY, Entry, Gate, Request, Step, USAGE, Usage, When};
pub use mount::Mount;
pub use wait::{DEADLINE, wait_for, wait_until};
pub use world::{Process, World};

/// The top folder of Tercet's source.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap()
}
