//! Agents are found as in the user's terminal, also from a desktop icon.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use tercet_agents::{Discovery, Greeting, SessionConfig, catalog};
use tercet_protocol::{AgentOptions, Model, SignIn};
use tercet_testkit::{Cli, World};

use crate::fake::{self, NAME, SOURCE, js};
use crate::rig::{FIX, Rig, agent, block_on, environment};

fn discovery(world: &World) -> Discovery {
    Discovery::new(environment(world), world.tercet_home().join("agents.json"))
}

/// Discovery may look everywhere, and only the fake agent is ever asked for.
fn from_a_desktop_icon() -> Rig {
    let rig = fake::rig();
    rig.world.remove_var("TERCET_AGENT_PATH");
    rig.world.set_var("PATH", "/usr/bin:/bin");
    rig
}

fn install(rig: &Rig, folder: &str) -> PathBuf {
    let program = rig.world.home().join(folder).join(NAME);
    rig.world.write_program(&program, SOURCE);
    program
}

fn found(rig: &Rig, explicit: Option<&Path>) -> Option<PathBuf> {
    discovery(&rig.world).locate(&rig.agent, explicit).map(|found| found.program)
}

fn answer(rig: &Rig, code: &str) -> String {
    let found = discovery(&rig.world).locate(&rig.agent, None).unwrap();
    let config = SessionConfig { program: found.program, environment: found.environment, ..rig.config(FIX) };
    rig.start_with(config).turn(&js(code)).finished().text()
}

#[test]
fn an_agent_in_nvm_runs_with_the_node_beside_it() {
    let rig = from_a_desktop_icon();
    let old = rig.world.outside();
    rig.world.write_program(old.join("node"), "#!/bin/sh\necho 'too old' >&2; exit 1\n");
    rig.world.set_var("PATH", format!("{}:/usr/bin:/bin", old.display()));
    let program = install(&rig, ".nvm/versions/node/v22.1.0/bin");
    symlink(which::which("node").unwrap(), program.with_file_name("node")).unwrap();

    assert_eq!(answer(&rig, "say('Found.')"), "Found.");
}

#[test]
fn each_better_place_wins_over_the_ones_before() {
    let rig = from_a_desktop_icon();
    let world = &rig.world;
    assert_eq!(found(&rig, None), None);
    let places = [
        ".local/share/mise/shims",
        ".asdf/shims",
        ".volta/bin",
        ".local/bin",
        ".local/share/fnm/node-versions/v20.1.0/installation/bin",
        ".nvm/versions/node/v9.0.0/bin",
        ".nvm/versions/node/v22.1.0/bin",
    ];
    for place in places {
        assert_eq!(Some(install(&rig, place)), found(&rig, None));
    }
    world.write(world.home().join(".nvm/alias/default"), "9\n");
    assert!(found(&rig, None).unwrap().starts_with(world.home().join(places[5])));

    let in_login_path = install(&rig, "my tools");
    let profile = "printf 'Welcome'; sleep 9001 & [[ $- == *i* ]] && PATH=\"$HOME/my tools:$PATH\"\n";
    world.write(world.home().join(".bash_profile"), profile);
    block_on(discovery(world).rescan());
    assert_eq!(found(&rig, None), Some(in_login_path));
    world.wait_until_gone("");

    let inherited = install(&rig, "inherited");
    world.set_var("PATH", inherited.parent().unwrap());
    assert_eq!(found(&rig, None), Some(inherited));

    assert_eq!(Some(install(&rig, "chosen")), found(&rig, Some(&Path::new("~/chosen").join(NAME))));
    assert_eq!(found(&rig, Some(Path::new("/no/such/agent"))), None);

    world.set_var("TERCET_AGENT_PATH", world.outside());
    assert_eq!(found(&rig, None), None);
}

#[test]
fn what_cannot_run_is_passed_over() {
    let rig = from_a_desktop_icon();
    let (world, home) = (&rig.world, rig.world.home());
    world.write(home.join("plain").join(NAME), SOURCE);
    fs::create_dir_all(home.join("folder").join(NAME)).unwrap();
    let runnable = install(&rig, "runnable");
    world.set_var("PATH", format!("{0}/plain:{0}/folder:{0}/runnable", home.display()));

    assert_eq!(found(&rig, None), Some(runnable));
}

#[test]
fn an_appimage_keeps_its_libraries_to_itself() {
    let rig = fake::rig();
    let variables = [
        ("APPDIR", "/tmp/.mount_app"),
        ("LD_LIBRARY_PATH", "/tmp/.mount_app/usr/lib:/opt/mine:/tmp/.mount_app2"),
        ("PYTHONHOME", "/tmp/.mount_app/usr/"),
        ("HTTPS_PROXY", "http://localhost:1"),
    ];
    variables.iter().for_each(|(name, value)| rig.world.set_var(name, value));

    let seen =
        answer(&rig, &format!("say({:?}.map((name) => process.env[name] ?? '-').join(' '))", variables.map(|v| v.0)));

    assert_eq!(seen, "- /opt/mine:/tmp/.mount_app2 - http://localhost:1");
}

#[test]
fn a_probe_is_shared_on_disk_until_the_program_changes() {
    let rig = fake::rig();
    let (world, agent) = (&rig.world, &rig.agent);
    let cache = world.tercet_home().join("agents.json");
    world.write(&cache, "{ not json");
    let (window, terminal) = (discovery(world), discovery(world));
    assert!(terminal.is_stale(agent, None));

    let status = block_on(window.probe(agent, None, &AgentOptions::default())).unwrap();

    assert_eq!(status.version.as_deref(), Some("1.2.3"));
    assert_eq!((terminal.status(agent, None), terminal.is_stale(agent, None)), (status, false));
    assert_eq!(fs::metadata(&cache).unwrap().permissions().mode() & 0o777, 0o600);

    let models = vec![Model { id: "m".into(), name: "M".into(), efforts: Vec::new() }];
    terminal.remember(agent, &Greeting { sign_in: SignIn::SignedOut, models: models.clone() });
    world.write_program(world.agent_path().join(NAME), &SOURCE.replace("1.2.3", "1.10.0"));
    let status = window.status(agent, None);
    assert_eq!((status.version, status.sign_in, status.models), (None, SignIn::SignedOut, models));
    assert!(window.is_stale(agent, None));
}

#[test]
fn an_old_program_is_named_as_such_and_not_started() {
    let world = World::offering(&[]);
    let script = "#!/bin/sh\n[ \"$1\" = --version ] && exec echo codex-cli 0.9.0\nexit 2\n";
    world.write_program(world.program(Cli::Codex), script);
    let codex = agent(Cli::Codex);

    let status = block_on(discovery(&world).probe(&codex, None, &AgentOptions::default())).unwrap();

    assert_eq!((status.path, status.version.as_deref()), (Some(world.program(Cli::Codex)), Some("0.9.0")));
    assert!(status.needs_version.is_some() && status.needs_version == codex.profile().min_version);
}

#[test]
fn a_program_named_agent_must_prove_that_it_is_cursor() {
    let world = World::offering(&[]);
    let cursor = catalog(&[]).into_iter().find(|agent| agent.profile().id == "cursor").unwrap();
    let (program, discovery) = (world.agent_path().join("agent"), discovery(&world));
    for (help, is_cursor) in [("Usage: agent, the build agent", false), ("Start the Cursor Agent", true)] {
        world.write_program(&program, &format!("#!/bin/sh\n[ \"$1\" = --help ] && echo '{help}'\n"));
        assert!(discovery.locate(&cursor, None).is_none() && discovery.is_stale(&cursor, None));

        // Past its help it does nothing, so taking it for the agent ends in an error.
        let probed = block_on(discovery.probe(&cursor, None, &AgentOptions::default()));

        assert_eq!((probed.is_err(), discovery.locate(&cursor, None).is_some()), (is_cursor, is_cursor));
        assert!(!discovery.is_stale(&cursor, None));
    }
}
