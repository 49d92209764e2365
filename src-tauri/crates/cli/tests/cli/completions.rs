//! The completion scripts, in real shells.

use std::path::Path;

use tercet_testkit::{Cli, World};

use crate::shell::{Running, TERCET, tercet, typed};

/// What is typed after `tercet`, and the words that one Tab makes of it.
const CASES: [(&str, &str); 9] = [
    ("chec", "checkpoint"),
    ("threads ren", "threads rename"),
    ("fix --appr", "fix --approve"),
    ("fix --approve ed", "fix --approve edits"),
    ("ask -a cl", "ask -a claude"),
    ("ask -a claude:hai", "ask -a claude:haiku"),
    ("ask --agent=claude:haiku,mi", "ask --agent=claude:haiku,mine"),
    ("review -a mine --author claude:hai", "review -a mine --author claude:haiku"),
    ("ask --attach src/gree", "ask --attach src/greeting.txt"),
];

/// Its agents have been seen once, and would now leave a trace if they were started.
fn world() -> World {
    let world = crate::shell::world();
    tercet(&world, &["agents"]).exits(0);
    world.uninstall(Cli::Claude);
    for program in ["claude", "my-agent"] {
        world.write_program(world.agent_path().join(program), "#!/bin/sh\ntouch \"$HOME/started\"\n");
    }
    let settings = r#"{"customAgents": [{"id": "mine", "name": "My: agent", "command": "my-agent"}]}"#;
    world.write(world.tercet_home().join("settings.json"), settings);
    let path = [Path::new(TERCET).parent().unwrap().as_os_str(), &world.env()["PATH"]].join(":".as_ref());
    world.set_var("PATH", path);
    world
}

fn install(world: &World, shell: &str, path: &str) {
    world.write(world.home().join(path), tercet(world, &["completions", shell]).exits(0).stdout);
}

/// Each completed line is run behind an `echo`, which shows what the shell made of it.
fn press_tab(world: &World, shell: &str) {
    let mut terminal = typed(world, shell);
    for (start, whole) in CASES {
        terminal.expect("ready> ").press(&format!("tercet {start}\t\x01echo $((6*7)) \n"));
        terminal.expect("42 tercet ").expect("\n");
        assert!(terminal.times_printed(&format!("42 tercet {whole}\r\n")) == 1, "{start}: {:#?}", leave(terminal));
    }
    leave(terminal);
    assert!(!world.home().join("started").exists());
}

fn leave(mut terminal: Running) -> String {
    terminal.expect("ready> ").press("exit\n");
    terminal.end().stdout
}

#[test]
fn bash_completes_commands_flags_agents_models_and_files() {
    let world = world();
    install(&world, "bash", "tercet.bash");
    world.write(world.home().join(".bashrc"), "PS1='ready> '; stty cols 200; source ~/tercet.bash\n");
    press_tab(&world, "bash --noprofile -i");
}

#[test]
fn zsh_does_from_the_first_tab() {
    let world = world();
    install(&world, "zsh", "functions/_tercet");
    let setup = "PS1='ready> '; stty cols 200; bindkey -e; fpath+=~/functions; autoload compinit; compinit -u\n";
    world.write(world.home().join(".zshrc"), setup);
    press_tab(&world, "zsh --no-globalrcs -i");
}

#[test]
fn fish_does() {
    let world = world();
    install(&world, "fish", "tercet.fish");
    for (start, whole) in CASES {
        let mut fish = world.command("fish");
        fish.args(["--no-config", "--command", &format!("source ~/tercet.fish; complete -C 'tercet {start}'")]);
        let offered = Running::new(fish).end().exits(0).stdout;
        let values: Vec<_> = offered.lines().filter_map(|line| line.split('\t').next()).collect();
        assert_eq!(values, [whole.rsplit(' ').next().unwrap()]);
    }
    assert!(!world.home().join("started").exists());
}
