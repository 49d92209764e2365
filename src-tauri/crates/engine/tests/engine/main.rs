//! The engine as a library, on the real CLIs. The command line's tests cover approvals, limits and crashes.
#![cfg(target_os = "linux")]

mod delegate;
mod history;
mod hooks;
mod input;
mod review;
mod rig;
mod stored;
mod terminal;
mod threads;
mod warm;
