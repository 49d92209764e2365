//! The desktop app: windows, commands, the event pump and the settings store. The engine decides all else.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod pump;
mod settings_store;
mod windows;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use tauri::{AppHandle, Manager, RunEvent};
use tercet_engine::{Engine, Environment};

const USAGE: &str = "Usage: tercet-desktop [DIR]

Opens the project in DIR, or brings its window to the front. With no DIR, shows the start screen.";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let folder = match arguments.as_slice() {
        [flag] if flag == "--help" || flag == "-h" => return say(USAGE),
        [flag] if flag == "--version" || flag == "-V" => {
            return say(concat!("tercet-desktop ", env!("CARGO_PKG_VERSION")));
        }
        [] | [_] => arguments.first().map(PathBuf::from),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(tracing::Level::WARN).init();

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, folder| {
            let (app, project) = (app.clone(), arguments.get(1).map(|named| Path::new(&folder).join(named)));
            // On Windows, a window that is made inside this callback deadlocks.
            tauri::async_runtime::spawn(async move { windows::show(&app, project.as_deref()) });
        }))
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_store::Builder::default().build())
        .manage(windows::Projects::default())
        .invoke_handler(commands::handler())
        .on_window_event(windows::on_event)
        .setup(move |app| {
            start(app.handle(), folder.as_deref());
            Ok(())
        })
        .build(tauri::generate_context!());
    match app {
        Ok(app) => ExitCode::from(app.run_return(on_run_event) as u8),
        Err(error) => {
            eprintln!("Tercet cannot start: {error}");
            ExitCode::FAILURE
        }
    }
}

fn say(text: &str) -> ExitCode {
    println!("{text}");
    ExitCode::SUCCESS
}

fn start(app: &AppHandle, folder: Option<&Path>) {
    match Engine::open(Environment::inherited()) {
        Ok(engine) => {
            app.manage(engine);
            windows::show(app, folder);
            commands::find_new_agents(app);
        }
        Err(failure) => {
            let handle = app.clone();
            windows::complain(app, &failure, move || handle.exit(1));
        }
    }
}

fn on_run_event(app: &AppHandle, event: RunEvent) {
    if let (RunEvent::Exit, Some(engine)) = (event, app.try_state::<Arc<Engine>>()) {
        tauri::async_runtime::block_on(engine.shut_down());
    }
}
