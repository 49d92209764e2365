//! Finds, confines and drives coding agent CLIs.

mod acp;
mod adapter;
mod catalog;
mod claude;
mod codex;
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
mod trust;

pub use adapter::{Agent, Profile};
pub use catalog::catalog;
pub use config::{Access, SessionConfig};
pub use discovery::{Discovery, Installation};
pub use driver::{Greeting, Reply, RequestId, TurnEnd, Update};
pub use environment::Environment;
pub use process::{Invocation, Supervised};
pub use session::{MAX_LINE_BYTES, Session};
pub use trust::{ProjectConfig, scan_project_config};
