//! Drives the real window, with the real agent CLIs on a scripted model.
#![cfg(target_os = "linux")]

mod agents;
mod approvals;
mod ask;
mod attempts;
mod attention;
mod bad_input;
mod boundaries;
mod changes;
mod commands;
mod composer;
mod conversation;
mod crowd;
mod day;
mod delegate;
mod diagnostics;
mod diff_view;
mod faults;
mod find;
mod findings;
mod first_run;
mod handoff;
mod history;
mod inspect;
mod layout;
mod main_job;
mod markup;
mod notification_service;
mod panes;
mod second_opinion;
mod settings;
mod start;
mod support;
mod threads;
