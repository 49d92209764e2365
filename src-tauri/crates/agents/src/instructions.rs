//! The project's instruction files, where an agent would miss them. An untrusted start drops them along with the
//! project's settings, and agents take every file for UTF-8.

use std::path::Path;

use tercet_protocol::Failure;

use crate::text;

/// One section for each file that Tercet has to pass in. A link that leaves the project is not followed.
pub fn read(folder: &Path, names: &[&str], agent_reads_them: bool) -> Result<Vec<String>, Failure> {
    let (mut seen, mut sections) = (Vec::new(), Vec::new());
    for name in names {
        let Ok(path) = dunce::canonicalize(folder.join(name)) else { continue };
        let is_new = path.starts_with(folder) && path.is_file() && !seen.contains(&path);
        if is_new && (!agent_reads_them || text::is_utf16(&path)) {
            sections.push(format!("The project's instructions, from {name}:\n\n{}", text::read_file(&path)?));
            seen.push(path);
        }
    }
    Ok(sections)
}
