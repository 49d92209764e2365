//! Finds the commands that the sandbox stopped at once, for which Codex sends no message.
//!
//! They show only in the thread's rollout, or in raw events that a resumed thread cannot have. So this is the one place
//! where the driver reads a file: the lines that were added since it last looked.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use serde::Deserialize;

use super::tools::{Outcome, SHELL_TOOL};
use super::wire::{Content, joined};
use crate::MAX_LINE_BYTES;

pub struct Rollout {
    path: PathBuf,
    offset: u64,
    /// By call id, until their output is recorded.
    commands: HashMap<String, ShellArguments>,
}

pub enum Record {
    Command {
        id: String,
        arguments: ShellArguments,
        outcome: Outcome,
    },
    /// What a model's JavaScript printed. The commands that it ran are not recorded.
    Script {
        output: String,
    },
}

#[derive(Deserialize)]
pub struct ShellArguments {
    pub cmd: String,
    pub workdir: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Line {
    payload: Entry,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Entry {
    FunctionCall { name: String, arguments: String, call_id: String },
    FunctionCallOutput { call_id: String, output: String },
    CustomToolCallOutput { output: Vec<Content> },
}

impl Rollout {
    pub fn from_start(path: PathBuf) -> Self {
        Self { path, offset: 0, commands: HashMap::new() }
    }

    pub fn from_end(path: PathBuf) -> Self {
        Self { offset: path.metadata().map_or(0, |file| file.len()), ..Self::from_start(path) }
    }

    /// A sub-agent's rollout begins with its parent's history, so only lines that name `turn` count.
    pub fn read(&mut self, turn: &str) -> Vec<Record> {
        let mut records = Vec::new();
        let Ok(mut file) = File::open(&self.path).map(BufReader::new) else { return records };
        let mut bytes = Vec::new();
        let is_placed = file.seek(SeekFrom::Start(self.offset)).is_ok();
        while is_placed
            && (&mut file).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes).is_ok()
            && bytes.ends_with(b"\n")
        {
            self.offset += bytes.len() as u64;
            let line = String::from_utf8_lossy(&bytes);
            if line.contains("\"call_id\"") && line.contains(turn) {
                records.extend(serde_json::from_str(&line).ok().and_then(|line: Line| self.record(line.payload)));
            }
            bytes.clear();
        }
        records
    }

    fn record(&mut self, entry: Entry) -> Option<Record> {
        match entry {
            Entry::FunctionCall { name, arguments, call_id } => {
                let arguments = serde_json::from_str(&arguments).ok().filter(|_| name == SHELL_TOOL)?;
                self.commands.insert(call_id, arguments);
                None
            }
            Entry::FunctionCallOutput { call_id, output } => {
                let arguments = self.commands.remove(&call_id)?;
                let (header, output) = output.split_once("\nOutput:\n")?;
                let code = header.lines().find_map(|line| line.strip_prefix("Process exited with code "))?;
                let exit_code = code.parse().ok().filter(|code| *code != 0)?;
                let outcome = Outcome::exited(output.into(), Some(exit_code));
                Some(Record::Command { id: call_id, arguments, outcome })
            }
            Entry::CustomToolCallOutput { output } => Some(Record::Script { output: joined(output) }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_is_not_utf8_does_not_hide_the_next() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let line = r#"{"payload":{"type":"custom_tool_call_output","call_id":"turn","output":[]}}"#;
        std::fs::write(&file, [b"\xff\n", line.as_bytes(), b"\n"].concat()).unwrap();
        assert_eq!(Rollout::from_start(file.path().into()).read("turn").len(), 1);
    }
}
