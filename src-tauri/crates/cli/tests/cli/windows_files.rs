//! Files and standard input as Windows editors and PowerShell write them.

use std::fs::File;

use serde_json::json;
use tercet_testkit::Step;

use crate::shell::{Running, command, world};

#[test]
fn every_file_is_read_with_a_byte_order_mark_and_crlf() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let world = world();
        let save = |path, text: String| world.write(path, encode(&format!("\u{feff}{text}\n").replace('\n', "\r\n")));
        let (outside, (program, args)) = (world.outside(), world.mcp_command());
        let steps = [Step::mcp_read("notes", world.project().join("draft.txt")), Step::text(r#"{"größe": 3}"#)];
        let settings = json!({ "agents": { "claude": { "options": { "model": "haiku" } } } });
        save(world.tercet_home().join("settings.json"), format!("{settings:#}"));
        save(outside.join("mcp"), format!("{:#}", json!({ "notes": { "command": program, "args": args } })));
        save(outside.join("schema"), format!("{:#}", json!({ "required": ["größe"] })));
        save(outside.join("system"), "Speak of crème.".into());
        save(outside.join("prompt"), format!("Wie groß?\n{}", world.script("size", steps)));
        save(world.project().join("CLAUDE.md"), "Mind the soufflé.".into());
        let flags = "--mcp-config ../outside/mcp --output-schema ../outside/schema --system-file ../outside/system";
        let mut ask = command(&world, &["ask", "-"]);
        ask.args(flags.split(' ')).stdin(File::open(outside.join("prompt")).unwrap());

        assert_eq!(Running::new(ask).end().exits(0).stdout, "{\"größe\":3}\n");

        let request = world.last_request();
        assert!(request.model.contains("haiku") && request.results()[0].contains("draft"));
        for text in ["Wie groß?", "Speak of crème.", "Mind the soufflé."] {
            assert!(request.mentions(text), "{text}");
        }
        assert!(!request.mentions("\u{feff}Wie") && !request.mentions("\u{feff}Speak"));
    }
}
