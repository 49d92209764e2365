use proptest::prelude::*;
use tercet_damage::{damage, seeded};

use super::*;

const CODEX_OFF: &str = "{\r\n\"agents\": {\"codex\": {\"enabled\": false}}\r\n}\r\n";
/// Every value that must stay out of an error holds "hush".
const SERVERS: &str = r#"{
"db": {"command": "db", "args": ["--key=hush"], "env": {"KEY": "hush"}},
"docs": {"url": "http://me:hush@127.0.0.1/mcp", "headers": {"Authorization": "Bearer hush"}}
}"#;

fn every_kind_of_setting() -> String {
    format!(
        r#"{{
"agents": {{"claude": {{"options": {{"env": {{"KEY": "hush"}}, "maxBudgetUsd": 0.5, "mcpServers": {SERVERS}}}}}}},
"customAgents": [{{"id": "own", "name": "Own", "command": "own", "args": ["hush"], "env": {{"KEY": "hush"}}}}],
"projects": {{"/é": {{"agents": {{"own": {{"timeoutSecs": 9}}}}, "copyIgnored": [".env"]}}}},
"editor": "edit {{file}}"
}}"#
    )
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Settings, Failure> {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("settings.json"), bytes).unwrap();
    SettingsFile::new(home.path()).load().map(|loaded| loaded.settings)
}

#[test]
fn a_file_saved_by_a_windows_editor_is_read() {
    let utf16 = format!("\u{feff}{CODEX_OFF}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{CODEX_OFF}").into_bytes(), utf16] {
        assert!(!load(bytes).unwrap().is_enabled("codex"));
    }
}

#[test]
fn a_damaged_file_never_switches_an_agent_on_and_is_kept() {
    let home = tempfile::tempdir().unwrap();
    let file = SettingsFile::new(home.path());
    std::fs::write(&file.path, &CODEX_OFF[..20]).unwrap();
    assert!(file.load().err().unwrap().message.contains("line 2"));

    std::fs::write(&file.path, CODEX_OFF).unwrap();
    file.change(|_| {}, write_whole).unwrap();
    std::fs::write(&file.path, "half").unwrap();
    let loaded = file.load().unwrap();
    assert!(!loaded.settings.is_enabled("codex") && loaded.problem.is_some());

    file.change(|_| {}, write_whole).unwrap();
    let mut files = std::fs::read_dir(home.path()).unwrap();
    assert!(files.any(|entry| std::fs::read(entry.unwrap().path()).unwrap() == b"half"));
}

#[test]
fn mcp_servers_are_read_as_people_paste_them() {
    let inner = r#""docs": {"type": "http", "url": "http://127.0.0.1/mcp"}, "db": {"command": "db"}"#;
    for text in [
        format!(r#"{{"mcpServers": {{{inner}}}}}"#),
        format!(r#""mcpServers": {{{inner}}},"#),
        inner.into(),
        format!("// Ours\r\n{{\"servers\": {{{inner},}}, \"inputs\": []}}"),
    ] {
        assert_eq!(parse_mcp_servers(&text).unwrap().into_keys().collect::<Vec<_>>(), ["db", "docs"]);
    }
    assert!(parse_mcp_servers(r#"{"db": {"cmd": "db"}}"#).unwrap_err().message.contains("\"command\""));
}

#[test]
fn a_mistyped_name_is_named_and_a_misplaced_value_is_not() {
    load(every_kind_of_setting()).unwrap();
    for (right, wrong) in [("codex", "Codex"), ("codex", "kodex"), ("enabled", "Enabled"), ("agents", "agent")] {
        let failure = load(CODEX_OFF.replace(right, wrong)).unwrap_err();
        assert!(failure.message.contains(wrong), "{failure}");
    }
    let failure = load(every_kind_of_setting().replacen(r#"{"KEY": "hush"}"#, r#""KEY=\"hush\"""#, 1)).unwrap_err();
    assert!(failure.message.contains("string, expected a map at line 2"), "{failure}");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn damaged_settings_are_refused_without_their_secrets_or_survive_a_save(damage in damage()) {
        match load(damage.to(every_kind_of_setting())) {
            Ok(settings) => prop_assert_eq!(load(serde_json::to_vec(&settings).unwrap()), Ok(settings)),
            Err(failure) => prop_assert!(!failure.to_string().contains("hush"), "{failure}"),
        }
    }

    #[test]
    fn damaged_mcp_servers_are_refused_without_their_secrets_or_survive_a_save(damage in damage()) {
        let bytes = damage.to(format!("{{ /* ours */\n\"mcpServers\": {SERVERS},\n}}"));
        match parse_mcp_servers(&String::from_utf8_lossy(&bytes)) {
            Ok(servers) => {
                let saved = serde_json::json!({ "mcpServers": servers }).to_string();
                prop_assert_eq!(parse_mcp_servers(&saved), Ok(servers));
            }
            Err(failure) => prop_assert!(!failure.to_string().contains("hush"), "{failure}"),
        }
    }
}
