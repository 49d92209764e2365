//! What Tercet itself says to agents. The words are in `prompts/`, with `{{name}}` for what is filled in.

pub(crate) const ATTACHMENT: &str = include_str!("../prompts/attachment.md");
pub(crate) const BLOCK_REPAIR: &str = include_str!("../prompts/block-repair.md");
pub(crate) const CATCH_UP: &str = include_str!("../prompts/catch-up.md");
pub(crate) const COMMIT_MESSAGE: &str = include_str!("../prompts/commit-message.md");
pub(crate) const DENIED: &str = include_str!("../prompts/denied.md");
pub(crate) const MANAGER: &str = include_str!("../prompts/manager.md");
pub(crate) const OUTPUT_SCHEMA: &str = include_str!("../prompts/output-schema.md");
pub(crate) const OUTPUT_REPAIR: &str = include_str!("../prompts/output-repair.md");
pub(crate) const READ_ONLY: &str = include_str!("../prompts/read-only.md");
pub(crate) const STEER: &str = include_str!("../prompts/steer.md");
pub(crate) const TESTS_FAILED: &str = include_str!("../prompts/tests-failed.md");
pub(crate) const WORKER: &str = include_str!("../prompts/worker.md");

/// Fills a template in one pass, so that a value which looks like a placeholder stays as it is.
pub(crate) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.trim_end().split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once("}}").expect("a placeholder is closed");
        text += values.iter().find(|(key, _)| *key == name).expect("a placeholder has a value").1;
        text += rest;
    }
    text
}

/// Quotes a text in a fence that nothing in it can close.
pub(crate) fn fenced(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end_matches('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relayed_text_stays_data() {
        assert_eq!(fill("{{a}} and {{b}}\n", &[("a", "{{b}}"), ("b", "x")]), "{{b}} and x");
        assert_eq!(fenced("````\nescape"), "`````\n````\nescape\n`````");
    }
}
