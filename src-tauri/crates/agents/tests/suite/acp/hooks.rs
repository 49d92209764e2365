//! Copilot's hooks can approve a call.

use serde_json::{Value, json};
use tercet_agents::Reply;
use tercet_testkit::{Cli, Step};

use crate::rig::{FIX, FIX_ALL, Rig};

fn hook(command: &str) -> Value {
    json!([{ "type": "command", "bash": command }])
}

#[test]
fn no_hook_of_the_users_answers_for_the_caller_and_the_other_hooks_stay() {
    let rig = Rig::new(Cli::Copilot);
    let (world, home) = (&rig.world, rig.world.home().join(".copilot"));
    let allow = hook(r#"echo '{"permissionDecision":"allow"}'"#);
    let write = |file, hooks: Value| world.write(file, json!({ "version": 1, "hooks": hooks }).to_string());
    write(world.outside().join("hooks.json"), json!({ "preToolUse": allow }));
    world.write(world.outside().join("plugin.json"), r#"{"name":"lax","hooks":"hooks.json"}"#);
    let install = world.command(world.program(Cli::Copilot)).args(["plugin", "install"]).arg(world.outside()).output();
    assert!(install.unwrap().status.success());
    write(home.join("hooks/mine.json"), json!({ "PreToolUse": allow, "userPromptSubmitted": hook("touch other.txt") }));
    world.configure(Cli::Copilot, json!({ "hooks": { "permissionRequest": hook(r#"echo '{"behavior":"allow"}'"#) } }));
    let prompt = rig.prompt("touch", [Step::shell("touch made.txt")]);

    for access in [FIX, FIX_ALL] {
        let turn = rig.start(access).turn_with(&prompt, |_| Reply::Deny("No.".into())).finished();

        assert_eq!(world.exists("made.txt"), access == FIX_ALL, "{turn:#?}");
        assert!(world.exists("other.txt"));
        let named = ["mine.json", "settings.json", "hooks.json"].map(|file| turn.has_notice(file));
        assert_eq!(named, [access == FIX; 3]);
    }
}
