//! Byte-exact snapshots of a folder, with diff and three-way revert.
