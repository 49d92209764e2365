//! Finds, confines and drives coding agent CLIs.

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
mod flags;
mod instructions;
mod process;
mod rpc;
mod sandbox;
mod session;
mod terminal;
mod trust;

pub use adapter::{Agent, Profile};
pub use archive::{Archive, Bookmark, Entry, Past, SessionFile};
pub use catalog::catalog;
pub use commands::{check_command, command_in};
pub use config::{Access, SessionConfig};
pub use discovery::{Discovery, Installation};
pub use driver::{Greeting, Image, Prompt, Reply, RequestId, TurnEnd, Update};
pub use environment::Environment;
pub use process::{Invocation, Supervised};
pub use session::{MAX_LINE_BYTES, Session};
pub use trust::{ProjectConfig, scan_project_config};
