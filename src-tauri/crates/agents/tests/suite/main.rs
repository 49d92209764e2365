//! What holds for every agent. Tests named after a CLI run the real one against a scripted model.
#![cfg(target_os = "linux")]

mod acp;
mod claude;
mod codex;
mod contract;
mod credentials;
mod discovery;
mod failures;
mod fake;
mod framing;
mod instructions;
mod library;
mod processes;
mod project_config;
mod read_only;
mod rig;
mod sandbox;
mod stop;
mod trust;
