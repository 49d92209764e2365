//! Claude Code, over stream-json and its control protocol.
