//! The kit's MCP server, with the tools `write_note{path, text}` and `read_note{path}`. Give them absolute paths.

use crate::World;
use crate::service::Service;

const SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/mcp-server.mjs");

impl World {
    /// The program and arguments that serve MCP over standard input and output.
    pub fn mcp_command(&self) -> (String, Vec<String>) {
        ("node".into(), vec![SERVER.into()])
    }

    /// The address of the same server over HTTP. It is not among [`World::processes`].
    pub fn mcp_url(&self) -> &str {
        &self.http_mcp.get_or_init(|| Service::start("node", &[SERVER, "--http"])).address
    }
}
