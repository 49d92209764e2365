//! A page reaches only its own project, even if a script got into it.

use serde_json::{Value, json};
use tercet_testkit::window::{App, Desktop, Theme};
use tercet_testkit::{Cli, Step, World};

use crate::support::*;

fn invoke(app: &App, command: &str, arguments: Value) -> Result<Value, Value> {
    let call = format!("__TAURI_INTERNALS__.invoke({command:?}, {arguments})");
    app.script(&format!("return {call}.then((Ok) => ({{ Ok }}), (Err) => ({{ Err }}))"))
}

#[track_caller]
fn is_refused(app: &App, command: &str, arguments: Value) {
    let error = invoke(app, command, arguments).unwrap_err().to_string();
    assert!(error.contains("not allowed"), "{command}: {error}");
}

#[test]
fn a_page_cannot_hear_read_or_change_another_project() {
    let world = World::offering(&[Cli::Claude]);
    let [own, other] = [world.project(), world.outside()].map(|folder| folder.display().to_string());
    let secret = json!({"agents": {}, "testCommand": "secret"});
    world.write(world.tercet_home().join("settings.json"), json!({"projects": {&other: secret}}).to_string());
    let app = open(&world);
    let first = app.window();

    is_refused(&app, "plugin:event|listen", json!({"event": "updates", "target": {"kind": "Any"}, "handler": 1}));
    app.script::<()>(
        "window.overheard = [];
        const parts = __TAURI_INTERNALS__;
        const ear = () => `__CHANNEL__:${parts.transformCallback((batch) => overheard.push(JSON.stringify(batch)))}`;
        await parts.invoke('connect', { updates: ear(), cues: ear() });",
    );
    app.open_another(&world.outside());
    app.complete(&world.script("private", [Step::text("Quince")]));
    let thread = invoke(&app, "request", json!({"request": {"type": "threads"}})).unwrap()[0]["id"].clone();
    app.switch_to(&first);

    let mut settings = invoke(&app, "settings", json!({})).unwrap();
    assert_eq!(settings["projects"], json!({}));
    settings["projects"] = json!({&own: {"testCommand": "mine"}, &other: {"testCommand": "planted"}});
    invoke(&app, "save_settings", json!({"settings": settings})).unwrap();
    assert_eq!(
        saved_settings(&world)["projects"],
        json!({&own: {"agents": {}, "testCommand": "mine"}, &other: secret})
    );
    app.wait_for_script("return overheard.some((batch) => batch.includes('settings'))");
    assert!(!app.script::<String>("return overheard.join()").contains("Quince"));

    for request in ["thread", "delete_thread"] {
        invoke(&app, "request", json!({"request": {"type": request, "threadId": thread}})).unwrap_err();
    }
    for command in ["recent_projects", "open_recent", "locate_project", "forget_project", "plugin:store|load"] {
        is_refused(&app, command, json!({"path": other}));
    }
    is_refused(&app, "plugin:dialog|open", json!({"options": {}}));
}

#[test]
fn the_start_page_names_no_new_folder_and_runs_no_foreign_code() {
    let world = World::offering(&[]);
    let app = App::launch(Desktop::new(&world, Theme::Light), PROGRAM, &[]);
    app.wait_for_text("None yet");

    let error = invoke(&app, "open_recent", json!({"path": world.project()})).unwrap_err();
    assert_eq!(error["message"], "That is not a recent project.");
    is_refused(&app, "settings", json!({}));

    let server = world.model_url(Cli::Claude);
    app.script::<()>(&format!(
        "window.refused = new Set();
        addEventListener('securitypolicyviolation', (event) => refused.add(event.effectiveDirective.split('-')[0]));
        document.body.append(Object.assign(document.createElement('script'), {{ text: 'window.ran = true' }}));
        document.body.insertAdjacentHTML('beforeend', '<img src={server}><iframe src={server}></iframe><style>*{{}}</style>');
        fetch('{server}').catch(() => {{}});"
    ));
    app.wait_for_script("return [...refused].sort().join() === 'connect,frame,img,script,style' && !window.ran");
}
