//! Finds, confines and drives the coding agent CLIs that a user has installed, under the user's own sign-in.
//!
//! This finds an agent, streams its answer, and cancels it after 40 lines. It needs only this crate and Tokio.
//!
//! ```no_run
#![doc = include_str!("../examples/ask.rs")]
//! ```
//!
//! # Defaults
//!
//! - A [`Task`] can only read. The agent's own restrictions hold it, and so does the system's sandbox where there is
//!   one. A [writing](Task::writing) task asks before each edit and command, as `examples/fix.rs` shows.
//! - A folder's hooks, MCP servers and settings stay off until you [trust](Task::trusting) them.
//! - Every process ends when its [`Run`] is dropped, and when your program dies.
//! - Keys and MCP secrets are masked in failures and notices.
//!
//! # Beneath a task
//!
//! | To | Use |
//! |---|---|
//! | Keep an agent between turns, steer it, answer its questions, or give it images and MCP servers | [`Session`] |
//! | Cache versions, sign-ins and models, or add an ACP agent | [`Discovery`], [`catalog`] |
//! | Show what a folder's configuration would run | [`scan_project_config`] |
//! | Read the sessions that an agent keeps on disk | [`Archive`] |
//! | Run any program so that nothing outlives it | [`Supervised`] |
#![warn(missing_docs)]

mod acp;
mod adapter;
mod archive;
mod catalog;
mod claude;
mod codex;
mod commands;
mod config;
pub mod delegation;
mod discovery;
mod driver;
mod edits;
mod environment;
mod failures;
mod flags;
mod instructions;
mod platform;
mod process;
#[cfg(test)]
mod robustness;
mod rpc;
mod sandbox;
mod secrets;
mod session;
mod task;
mod terminal;
pub mod text;
mod trust;

pub use adapter::{Agent, Profile};
pub use archive::{Archive, Bookmark, Entry, Past, SessionFile};
pub use catalog::catalog;
pub use commands::{check_command, command_in};
pub use config::{Access, SessionConfig, extra_folder};
pub use discovery::{Discovery, Installation, Installed, discover};
pub use driver::{Greeting, Image, Prompt, Reply, RequestId, TurnEnd, Update};
pub use environment::Environment;
pub use platform::split_words;
pub use process::{Invocation, Supervised};
pub use secrets::Secrets;
pub use session::{MAX_LINE_BYTES, Session};
pub use task::{Run, Task};
pub use tercet_protocol::{self as protocol, Event, Failure};
pub use trust::{ProjectConfig, scan_project_config};
