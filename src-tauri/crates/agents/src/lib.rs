//! Finds, confines and drives coding agent CLIs.

mod acp;
mod adapter;
mod claude;
mod codex;
mod config;
mod driver;
mod edits;
mod environment;
mod process;
mod rpc;
mod sandbox;
mod session;

pub use adapter::{Agent, Profile};
pub use config::{Access, SessionConfig};
pub use driver::{Greeting, Reply, RequestId, TurnEnd, Update};
pub use environment::Environment;
pub use process::{Invocation, Supervised};
pub use session::{MAX_LINE_BYTES, Session};
