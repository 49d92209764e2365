use serde_json::json;
use tercet_agents::SessionConfig;
use tercet_testkit::Step;

use super::{DIRECT_MODEL, blocked, rig};
use crate::rig::{ASK, FIX};

#[test]
fn every_refused_write_shows_once_also_after_a_resume_and_in_a_sub_agent() {
    for model in [DIRECT_MODEL, ""] {
        let rig = rig(model);
        rig.world.write("error.log", "Read-only file system\n");
        let mut resume = None;
        for _ in 0..2 {
            let mut chat = rig.start_with(SessionConfig { resume, ..rig.config(ASK) });
            let helper = rig.world.script("helper", [Step::shell("touch e")]);
            let delegate = match model {
                DIRECT_MODEL => Step::call("multi_agent_v1.spawn_agent", json!({ "message": helper })),
                _ => Step::sub_agent(helper),
            };
            let steps = [
                Step::shell("touch a"),
                Step::read("error.log"),
                Step::shell("touch b; true"),
                Step::escalated_shell("touch c"),
                Step::write("d", "x\n"),
                delegate,
            ];
            let turn = chat.turn(&rig.prompt("write", steps)).finished();
            let attempts = blocked(&turn);
            assert_eq!(attempts.len(), 5, "{turn:#?}");
            assert_eq!(attempts[1..4], ["Run touch b; true", "Run touch c", "Edit d"]);
            assert!(model.is_empty() || [attempts[0], attempts[4]] == ["Run touch a", "Run touch e"], "{turn:#?}");
            resume = chat.close();
        }
    }
}

#[test]
fn the_users_notify_program_does_not_run() {
    let rig = rig("notify = ['sh', '-c', 'echo >> notified']");
    for access in [ASK, FIX] {
        rig.start(access).turn("Hello.").finished();
        assert!(access == FIX || !rig.world.exists("notified"));
    }
    tercet_testkit::wait_until("the program to run in Fix", || rig.world.exists("notified"));
}

#[test]
fn saved_trust_and_the_folders_above_load_nothing() {
    let rig = rig("");
    let (world, folder) = (&rig.world, rig.world.project().join("a \"b\".c"));
    for folder in [&world.project(), &folder] {
        world.configure_codex(&format!("projects.'{}'.trust_level = 'trusted'", folder.display()));
    }
    world.write(".codex/config.toml", "developer_instructions = 'From above.'");
    world.write(folder.join(".codex/config.toml"), "model = 'own'");
    for trusted in [false, true] {
        rig.start_with(SessionConfig { folder: folder.clone(), trusted, ..rig.config(ASK) }).turn("Hello.").finished();
        let request = world.last_request();
        assert_eq!((request.model == "own", request.mentions("From above.")), (trusted, false));
    }
}
