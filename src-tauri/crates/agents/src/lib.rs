//! Finds, confines and drives coding agent CLIs.

mod acp;
mod adapter;
mod claude;
mod codex;
mod config;
mod driver;
mod edits;
mod environment;
mod rpc;

pub use adapter::{Agent, Profile};
pub use config::{Access, SessionConfig};
pub use driver::{Reply, RequestId, TurnEnd, Update};
pub use environment::Environment;
