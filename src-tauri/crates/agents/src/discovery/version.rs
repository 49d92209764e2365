//! Version numbers, as agents print them.

/// The first word that is dotted numbers, with any suffix such as `-beta.1`.
pub(super) fn find(text: &str) -> Option<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c));
    let mut words = words.map(|word| word.trim_start_matches('v').trim_end_matches('.'));
    words.find(|word| numbers(word).len() > 1).map(str::to_owned)
}

/// Builds from source call themselves 0.0.0, and are not old.
pub(super) fn is_older(version: &str, needed: &str) -> bool {
    let (mut version, needed) = (numbers(version), numbers(needed));
    version.resize(version.len().max(needed.len()), 0);
    version.iter().any(|number| *number > 0) && version < needed
}

pub(super) fn numbers(version: &str) -> Vec<u64> {
    version.split(['-', '+']).take(1).flat_map(|core| core.split('.')).map_while(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_found_among_words() {
        assert_eq!(find("2.1.358 (Claude Code)").as_deref(), Some("2.1.358"));
        assert_eq!(find("codex-cli 0.177.4-alpha.2\n").as_deref(), Some("0.177.4-alpha.2"));
        assert_eq!(find("GitHub Copilot CLI v1.0.102.\nRun 2 updates").as_deref(), Some("1.0.102"));
        assert_eq!(find("usage: agent [-v] 3"), None);
    }

    #[test]
    fn versions_compare_as_numbers() {
        assert!(is_older("0.9.12", "0.10.0"));
        assert!(!is_older("0.10", "0.10.0"));
        assert!(!is_older("2026.11.19-4f2a", "2026.06.22"));
        assert!(!is_older("0.0.0-dev", "1.2.0"));
    }
}
