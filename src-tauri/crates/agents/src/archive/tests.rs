use proptest::prelude::*;
use serde_json::{Value, json};
use tercet_damage::{damage, seeded};

use super::*;
use crate::robustness::script;
use crate::{Agent, claude, codex};

const TIME: &str = "2027-01-02T03:04:05Z";

fn claude_rows() -> Vec<Value> {
    let row = |uuid: &str, parent: Option<&str>, kind: &str, content: Value| {
        let message = json!({ "id": uuid, "model": "m", "content": content });
        json!({ "type": kind, "uuid": uuid, "parentUuid": parent, "timestamp": TIME, "cwd": "/é", "message": message })
    };
    let call = |id: &str, name: &str, input| json!({ "type": "tool_use", "id": id, "name": name, "input": input });
    let edit = call("t1", "Edit", json!({ "file_path": "é", "old_string": "a", "new_string": "b", "more": {} }));
    let plan = call("t2", "TodoWrite", json!({ "todos": [{ "content": "é", "status": "pending" }] }));
    let result = json!({ "type": "tool_result", "tool_use_id": "t1", "content": [{ "type": "text", "text": "é" }] });
    vec![
        row("1", None, "user", json!("First")),
        row("2", Some("1"), "assistant", json!([{ "type": "thinking", "thinking": "Hm" }, edit, plan])),
        row("3", Some("2"), "user", json!([result])),
        row("4", Some("3"), "user", json!("<command-name>/x</command-name><command-args>é</command-args>")),
        row("5", Some("4"), "assistant", json!([{ "type": "text", "text": "Done" }])),
        json!({ "type": "last-prompt", "leafUuid": "5", "customTitle": "é" }),
        row("last", Some("5"), "user", json!("Last")),
    ]
}

fn codex_rows() -> Vec<Value> {
    let row = |kind: &str, payload: Value| json!({ "timestamp": TIME, "type": kind, "payload": payload });
    let event = |payload| row("event_msg", payload);
    let item = |item: Value| event(json!({ "type": "item_completed", "item": item }));
    let change = json!({ "/é": { "type": "update", "move_path": "/b", "unified_diff": "@@\n+é" } });
    vec![
        row("session_meta", json!({ "cwd": "/é", "history_base": { "thread_id": "t", "end_byte_offset": 9 } })),
        event(json!({ "type": "user_message", "message": "First" })),
        item(json!({ "type": "CommandExecution", "id": "c", "command": ["sh", "-c", "é"], "exit_code": 1 })),
        item(json!({ "type": "FileChange", "id": "f", "changes": change })),
        item(json!({ "type": "McpToolCall", "id": "m", "server": "a", "tool": "b", "arguments": { "c": {} } })),
        item(json!({ "type": "AgentMessage", "id": "a", "content": [{ "type": "Text", "text": "Done" }] })),
        event(json!({ "type": "user_message", "message": "Abandoned" })),
        event(json!({ "type": "thread_rolled_back", "num_turns": 1 })),
        event(json!({ "type": "task_complete", "error": { "message": "é" } })),
        event(json!({ "type": "user_message", "message": "Last" })),
    ]
}

/// Reads a session file, and checks that all of it can be stored and read back.
fn read(agent: &Agent, bytes: &[u8]) -> Vec<Entry> {
    let stored = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&stored, bytes).unwrap();
    let (archive, file) = (agent.archive().unwrap(), SessionFile { id: String::new(), path: stored.path().into() });
    archive.folder(&file);
    let entries: Vec<Entry> = archive.read(&file).entries.into_iter().map(|(_, entry)| entry).collect();
    for entry in &entries {
        if let Entry::Event(event) = entry {
            crate::robustness::assert_can_be_stored(event);
        }
    }
    entries
}

#[test]
fn the_undamaged_sessions_are_understood() {
    assert_eq!(read(&claude::agent(), script(&claude_rows()).as_bytes()).len(), 9);
    assert_eq!(read(&codex::agent(), script(&codex_rows()).as_bytes()).len(), 10);
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn what_follows_any_damage_is_imported(damage in damage()) {
        for (agent, rows) in [(claude::agent(), claude_rows()), (codex::agent(), codex_rows())] {
            let (earlier, last) = rows.split_at(rows.len() - 1);
            let bytes = [damage.to(script(earlier)), format!("\r\n{}", script(last)).into()].concat();
            prop_assert_eq!(read(&agent, &bytes).pop(), Some(Entry::Prompt("Last".into())));
        }
    }
}
