//! What holds for every agent. Tests named after a CLI run the real one against a scripted model.
#![cfg(target_os = "linux")]

mod contract;
mod failures;
mod read_only;
mod rig;
mod stop;
mod trust;
