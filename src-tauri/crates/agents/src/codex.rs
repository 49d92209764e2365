//! Codex, over `app-server`.
