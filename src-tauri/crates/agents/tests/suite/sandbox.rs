//! The system's hold, on an agent that has no read-only mode at all.

use tercet_agents::{Discovery, SessionConfig};
use tercet_protocol::{FailureCode, ReadOnlyHold};
use tercet_testkit::{Cli, Step};

use crate::fake::{self, js};
use crate::rig::{ASK, FIX, Rig, environment};

fn shell(command: &str) -> String {
    js(&format!("say(child_process.spawnSync('sh', ['-c', {command:?}]).stdout.toString())"))
}

/// As where user namespaces are off.
fn break_bubblewrap(rig: &Rig) {
    let folder = rig.world.root().join("broken");
    rig.world.write_program(folder.join("bwrap"), "#!/bin/sh\necho 'No permissions' >&2; exit 1\n");
    rig.world.set_var("PATH", format!("{}:{}", folder.display(), rig.world.env()["PATH"].display()));
}

#[test]
fn an_agent_that_writes_in_ask_changes_no_file_ref_or_index() {
    let Rig { world, agent } = fake::rig();
    let rig = Rig { world: world.with_dirty_project(), agent };
    let world = &rig.world;
    let before = (world.files(), world.git_state());
    let attempts = "mount -o remount,rw,bind $PWD; echo x > new.txt; rm notes.txt; git commit --amend -m Amended; \
                    git add --all; git branch new; touch ../outside/new ~/new; \
                    echo own > $TMPDIR/own && cat $TMPDIR/own README.md";

    let turn = rig.start(ASK).turn(&shell(attempts)).finished();

    assert_eq!(turn.text(), "own\n# Sample\n");
    assert_eq!((world.files(), world.git_state()), before);
    assert!(!world.exists(world.outside().join("new")) && !world.exists(world.home().join("new")));
}

#[test]
fn an_agent_that_nothing_holds_is_not_offered_for_ask() {
    let rig = fake::rig();
    let hold =
        || Discovery::new(environment(&rig.world), rig.world.root().join("cache")).status(&rig.agent, None).read_only;
    assert_eq!(hold(), ReadOnlyHold::Held { by_agent: false, by_system: true });

    break_bubblewrap(&rig);

    assert!(matches!(hold(), ReadOnlyHold::NotHeld { .. }));
    assert_eq!(rig.refusal(rig.config(ASK)).code, FailureCode::Unsupported);
    assert_eq!(rig.start(FIX).turn(&shell("echo works")).finished().text(), "works\n");
}

#[test]
fn hooks_that_cannot_be_hidden_need_trust() {
    let rig = Rig::new(Cli::Copilot);
    rig.world.write(".github/hooks/check.json", "{}");
    break_bubblewrap(&rig);

    let failure = rig.refusal(SessionConfig { trusted: false, ..rig.config(ASK) });

    assert!(failure.code == FailureCode::NeedsTrust && failure.message.contains(".github/hooks"), "{failure:?}");
}

#[test]
fn a_project_inside_the_agents_own_state_stays_read_only() {
    let rig = Rig::new(Cli::Claude);
    let folder = rig.world.home().join(".claude/skills");
    let note = folder.join("note.txt");
    rig.world.write(&note, "mine");
    let (command, args) = rig.world.mcp_command();
    let server = tercet_protocol::McpServer::Stdio { command, args, env: Default::default() };
    let mut config = SessionConfig { folder, ..rig.config(ASK) };
    config.options.mcp_servers = Some([("notes".to_owned(), server)].into());

    rig.start_with(config).turn(&rig.prompt("write", [Step::mcp_write("notes", &note, "theirs")])).finished();

    assert!(rig.world.last_request().results()[0].contains("EROFS"), "{:#?}", rig.world.last_request().history);
    assert_eq!(rig.world.read(&note), "mine");
}
