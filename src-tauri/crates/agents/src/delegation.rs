//! What the drivers must know of Tercet's own MCP server.

use std::time::Duration;

/// The server's name.
pub const SERVER: &str = "tercet";
/// The name of its one tool.
pub const TOOL: &str = "delegate";
/// A variable that is set for managers and workers, and must reach the MCP servers that they start.
pub const MARKER: &str = "TERCET_DELEGATION";

/// What an agent is told to wait for one call to the server.
pub(crate) const CALL_LIMIT: Duration = Duration::from_secs(24 * 3600);
/// The default of the MCP SDKs, assumed for agents that have not been run.
pub(crate) const USUAL_CALL_LIMIT: Duration = Duration::from_secs(60);

/// Agents join the two names in their own ways: `mcp__tercet__delegate`, `tercet_delegate`, `tercet-delegate`.
pub fn names_tool(name: &str) -> bool {
    let mut words: Vec<&str> = name.split(['_', '-', ':', '/', '.', ' ']).filter(|word| !word.is_empty()).collect();
    words.dedup();
    match words[..] {
        [SERVER, TOOL] => true,
        [prefix, SERVER, TOOL] => prefix.eq_ignore_ascii_case("mcp"),
        _ => false,
    }
}
