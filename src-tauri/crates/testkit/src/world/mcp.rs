//! The kit's MCP server, with the tools `write_note{path, text}` and `read_note{path}`. Give them absolute paths.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::World;

const SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/mcp-server.mjs");

pub(super) struct HttpServer {
    child: Child,
    url: String,
}

impl World {
    /// The program and arguments that serve MCP over standard input and output.
    pub fn mcp_command(&self) -> (String, Vec<String>) {
        ("node".into(), vec![SERVER.into()])
    }

    /// The address of the same server over HTTP. It is not among [`World::processes`].
    pub fn mcp_url(&self) -> &str {
        &self.http_mcp.get_or_init(HttpServer::start).url
    }
}

impl HttpServer {
    fn start() -> Self {
        let mut child =
            Command::new("node").args([SERVER, "--http"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, url }
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}
