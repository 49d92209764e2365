//! Text as editors save it: UTF-8, or whatever its byte order mark says.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tercet_protocol::Failure;

/// The most that a prompt, or a file of settings, instructions or a schema, may hold.
pub const MAX_BYTES: usize = 8 << 20;

/// Reads a file of at most [`MAX_BYTES`].
pub fn read_file(path: &Path) -> Result<String, Failure> {
    let name = path.display().to_string();
    read(File::open(path).map_err(|error| unreadable(&name, &error))?, &name)
}

/// Reads at most [`MAX_BYTES`] to their end. `name` stands for the source in an error.
pub fn read(source: impl Read, name: &str) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() > MAX_BYTES {
        let hint = "Shorten it, or leave the text in a file that the agent opens by itself.";
        return Err(Failure::bad_input(format!("{name} is over {} MB.", MAX_BYTES >> 20), hint));
    }
    Ok(decode(&bytes))
}

pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(crate) fn is_utf16(path: &Path) -> bool {
    let mut mark = [0; 2];
    File::open(path).and_then(|mut file| file.read_exact(&mut mark)).is_ok()
        && encoding_rs::Encoding::for_bom(&mark).is_some()
}

fn unreadable(name: &str, error: &io::Error) -> Failure {
    Failure::bad_input(format!("{name} cannot be read: {error}."), "Check that it is a file, and that you may read it.")
}
