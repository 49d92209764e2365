use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// A server that the kit itself needs. It is not among a world's processes, and ends when it is dropped.
pub(crate) struct Service {
    child: Child,
    /// The first line that it printed.
    pub address: String,
}

impl Service {
    pub fn start(program: &str, arguments: &[&str]) -> Self {
        let started = Command::new(program).args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child =
            started.unwrap_or_else(|error| panic!("cannot start {program}: {error}; run `cargo xtask test`"));
        let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
        Self { address: first.unwrap_or_else(|| panic!("{program} ended at once")).unwrap(), child }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
