use proptest::prelude::*;
use tercet_damage::{damage, seeded};

use super::*;

const JSON: &str = r#"{ // ours
"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "bash \"$DIR\"/check.sh; ./é"}]}]},
"mcpServers": {"db": {"command": "npx", "args": ["db"], "env": {"A": "http://a"}}, "web": {"url": "http://b"}},
/* theirs */ "enabledPlugins": {"one": true}, "apiKeyHelper": "vault read",
"permissions": {"allow": ["Bash"],},
}"#;
const TOML: &str = r#"notify = ["./notify.sh"]
model = "é"
[mcp_servers.db]
command = "npx"
args = ["db"]
"#;

/// Whatever a file holds, it is listed, so that it needs trust, and in a list that is fit to show.
fn check(name: &str, bytes: &[u8]) -> Vec<String> {
    let mut effects = Effects::default();
    effects.describe(Path::new(name), &crate::text::decode(bytes));
    let leaves = |script: &PathBuf| script.has_root() || script.components().any(|part| part == Component::ParentDir);
    assert_eq!(effects.scripts().into_iter().find(leaves), None);
    let lines = effects.into_lines();
    assert!((1..=MAX_LINES + 1).contains(&lines.len()));
    assert!(lines.iter().all(|line| line.chars().count() <= MAX_LINE_CHARS + 1 && !line.contains(char::is_control)));
    lines
}

#[test]
fn a_long_key_over_many_commands_hides_none_of_them() {
    let commands = vec![r#"{"command":"x"}"#; 30_000].join(",");
    let lines = check("a.json", format!(r#"{{"{}":[{commands}]}}"#, "k".repeat(500_000)).as_bytes());
    assert!(lines[0].ends_with("…): x"), "{}", lines[0]);
    assert_eq!(lines[MAX_LINES], "And 29800 more");
}

#[test]
fn tables_nested_without_end_are_listed_unread() {
    let keys = vec!["a"; 100_000].join(".");
    for toml in [format!("{keys} = 1"), format!("[{keys}]"), format!("a = {}", "{a = ".repeat(100_000))] {
        assert_eq!(check("a.toml", toml.as_bytes()), ["Settings in a.toml"]);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_damaged_file_is_still_listed(damage in damage()) {
        check("settings.json", &damage.to(JSON));
        check("config.toml", &damage.to(TOML));
    }
}
