//! A project's instructions reach the model as Windows editors save them.

use tercet_agents::SessionConfig;
use tercet_testkit::{Cli, on_every_cli};

use crate::rig::{ASK, Rig};

on_every_cli!(utf16_instructions_reach_the_model);

const RULE: &str = "Always mention the crème brûlée.";

/// In a trusted folder, where most agents read the file by themselves.
fn utf16_instructions_reach_the_model(cli: Cli) {
    let rig = Rig::new(cli);
    let text = format!("\u{feff}# Rules\r\n{RULE}\r\n");
    let name = if cli == Cli::Claude { "CLAUDE.md" } else { "AGENTS.md" };
    rig.world.write(name, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());

    rig.start(ASK).turn("Hello.").finished();

    assert!(rig.world.last_request().mentions(RULE));
}

#[test]
fn an_untrusted_folders_instructions_are_decoded_and_limited() {
    let rig = Rig::new(Cli::Claude);
    let untrusted = || SessionConfig { trusted: false, ..rig.config(ASK) };
    rig.world.write("CLAUDE.md", format!("\u{feff}{RULE}\r\n"));
    let big_endian = "\u{feff}Be brief.\r\n".encode_utf16().flat_map(u16::to_be_bytes);
    rig.world.write("AGENTS.md", big_endian.collect::<Vec<_>>());

    rig.start_with(untrusted()).turn("Hello.").finished();

    let request = rig.world.last_request();
    assert!(request.mentions(RULE) && request.mentions("Be brief.") && !request.mentions("\u{feff}"));
    std::fs::File::create(rig.world.project().join("AGENTS.md")).unwrap().set_len(1 << 40).unwrap();
    assert!(rig.refusal(untrusted()).message.contains("AGENTS.md is over 8 MB"));
}
