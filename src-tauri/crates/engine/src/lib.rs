//! Projects, runs, approvals and modes.
