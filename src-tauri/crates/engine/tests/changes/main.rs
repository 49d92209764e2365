//! Checkpoints, undo and commit on real folders and real git. A shell script stands in for the agent.
#![cfg(target_os = "linux")]

mod attempts;
mod commit;
mod diffs;
mod failures;
mod fidelity;
mod git_scopes;
mod random;
mod retention;
mod review;
mod rig;
mod turns;
mod undo;
mod watch;
