//! An untrusted start drops the project's instruction files along with its settings, so Tercet passes them in.

use std::path::Path;

/// One section for each file. A link that leaves the project is not followed.
pub fn read(folder: &Path, names: &[&str]) -> Vec<String> {
    let mut seen = Vec::new();
    let section = |name: &str| {
        let path = dunce::canonicalize(folder.join(name)).ok()?;
        if !path.starts_with(folder) || !path.is_file() || seen.contains(&path) {
            return None;
        }
        let bytes = std::fs::read(&path).ok()?;
        seen.push(path);
        let text = String::from_utf8_lossy(&bytes);
        Some(format!("The project's instructions, from {name}:\n\n{}", text.trim_start_matches('\u{feff}')))
    };
    names.iter().copied().filter_map(section).collect()
}
