//! Many runs at once, in several windows and in other processes.

use std::path::Path;

use serde_json::{Value, json};
use tercet_testkit::World;
use tercet_testkit::window::{App, Target, key};

use crate::support::*;

const WINDOWS: usize = 5;
const THREADS_EACH: usize = 4;
const WORDS: usize = 80;
const TERMINALS: [&str; 2] = ["terminal-a", "terminal-b"];

fn words(name: &str) -> impl Iterator<Item = String> {
    (0..WORDS).map(move |number| format!("{name}.{number} "))
}

/// Has the scripted agent say half of its words, and the rest once `signal` exists.
fn prompt(name: &str, signal: &Path) -> String {
    let mut steps: Vec<Value> = words(name).map(|word| json!({"say": word})).collect();
    steps.insert(WORDS / 2, json!({"await": signal}));
    format!("{name}\n{}", json!(steps))
}

fn names_in(window: usize) -> impl Iterator<Item = String> {
    (0..THREADS_EACH).map(move |thread| format!("window{window}-thread{thread}"))
}

fn start_thread(app: &App, name: &str, signal: &Path) {
    app.press(&[key::CONTROL, 'n']);
    app.wait_for(Target::named("h2", "New thread"));
    app.script::<()>(&format!("document.execCommand('insertText', false, {})", json!(prompt(name, signal))));
    app.press(&[key::ENTER]);
    app.wait_for(Target::named(PROSE, &format!("{name}.{}", WORDS / 2 - 1)));
}

#[test]
fn twenty_threads_in_five_windows_and_two_terminals_lose_and_cross_nothing() {
    let world = World::offering(&[]);
    let signal = world.outside().join("go");
    world.install_acp_agent("counter", &json!({}));
    let agent = json!({"id": "counter", "name": "Counter", "command": "counter"});
    world.write(world.tercet_home().join("settings.json"), json!({"customAgents": [agent]}).to_string());
    let app = open(&world);
    let mut windows = vec![app.window()];
    for window in 0..WINDOWS {
        if window > 0 {
            let folder = world.outside().join(format!("project{window}"));
            std::fs::create_dir(&folder).unwrap();
            windows.push(app.open_another(&folder));
        }
        names_in(window).for_each(|name| start_thread(&app, &name, &signal));
        app.wait_for_script(&format!(
            "return document.querySelectorAll('[data-state=working]').length === {THREADS_EACH}"
        ));
    }
    let terminals = TERMINALS.map(|name| tercet(&world).args(["ask", &prompt(name, &signal)]).spawn().unwrap());
    app.switch_to(&windows[0]);
    for name in TERMINALS {
        app.wait_for(Target::named("[data-state=working_elsewhere]", name));
    }

    world.write(&signal, "");

    for mut terminal in terminals {
        assert!(terminal.wait().unwrap().success());
    }
    for (window, handle) in windows.iter().enumerate() {
        app.switch_to(handle);
        // Threads change places as they finish.
        app.wait_until_gone(format!("{THREAD}:not([data-state=idle])").as_str());
        let elsewhere = TERMINALS.map(String::from).into_iter().filter(|_| window == 0);
        let names: Vec<_> = elsewhere.chain(names_in(window)).collect();
        // The last one comes first: it is open, so it was drawn from the events as they came.
        for name in names.iter().rev() {
            app.click(Target::named(THREAD, name));
            app.wait_for(Target::named("h2", name));
            app.wait_for_outcome("finished");
            app.hear(&format!("{name}.{}", WORDS - 1));
            // On a slow machine, a note that the agent is silent parts the two halves.
            assert_eq!(app.texts(format!("{PROSE} p").as_str()).join(" "), words(name).collect::<String>().trim());
        }
        assert_eq!(app.texts(THREAD).len(), names.len());
    }
}
