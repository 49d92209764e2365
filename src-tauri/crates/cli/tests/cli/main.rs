//! `tercet` as people and scripts use it, on the real agent CLIs. These are the engine's end-to-end tests too.
#![cfg(target_os = "linux")]

mod approvals;
mod ask;
mod bad_input;
mod changes;
mod completions;
mod delegate;
mod demo;
mod diagnostics;
mod escapes;
mod faults;
mod history;
mod manual;
mod mcp;
mod options;
mod review;
mod secrets;
mod shell;
mod stopping;
mod teamwork;
mod terminal;
mod windows_files;
