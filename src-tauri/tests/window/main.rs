//! Drives the real window, with the real agent CLIs on a scripted model.
#![cfg(target_os = "linux")]

mod agents;
mod approvals;
mod ask;
mod attempts;
mod bad_input;
mod changes;
mod conversation;
mod delegate;
mod diff_view;
mod findings;
mod handoff;
mod layout;
mod main_job;
mod panes;
mod settings;
mod start;
mod support;
mod threads;
