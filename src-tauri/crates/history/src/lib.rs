//! Threads and their events, in SQLite.
