//! The desktop app: windows, commands, the event pump and the settings store. The engine decides all else.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod engines;
mod menu;
mod notifications;
#[cfg(not(target_os = "macos"))]
mod page_crash;
mod pump;
mod quitting;
mod renderer;
mod settings_store;
mod window_size;
mod windows;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use tauri::{AppHandle, Manager, RunEvent};
use tercet_engine::{Environment, check_display, start_log};

use crate::engines::Engines;
use crate::windows::Wanted;

const USAGE: &str = "Usage: tercet-desktop [DIR | --demo]

Opens the project in DIR, or brings its window to the front. With no DIR, shows the start screen.
--demo opens a sample project with scripted agents.";

fn main() -> ExitCode {
    if tercet_demo::serve_if_agent() {
        return ExitCode::SUCCESS;
    }
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let wanted = match arguments.as_slice() {
        [flag] if flag == "--help" || flag == "-h" => return say(USAGE),
        [flag] if flag == "--version" || flag == "-V" => {
            return say(concat!("tercet-desktop ", env!("CARGO_PKG_VERSION")));
        }
        [] | [_] => Wanted::by(arguments.first(), Path::new("")),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    // Taken first, so that agents do not inherit what is set for the web view.
    let environment = Environment::inherited();
    if let Err(failure) = check_display(&environment) {
        eprintln!("{failure}");
        return ExitCode::FAILURE;
    }
    renderer::choose();
    start_log(&environment, "tercet-desktop");

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, folder| {
            take_over(app, Wanted::by(arguments.get(1), Path::new(&folder)));
        }))
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_store::Builder::default().build())
        .manage(windows::Projects::default())
        .manage(pump::Pages::default())
        .invoke_handler(commands::handler())
        .on_window_event(windows::on_event)
        .on_menu_event(menu::on_event)
        .setup(move |app| {
            start(app.handle(), environment, wanted);
            Ok(())
        })
        .build(tauri::generate_context!());
    match app {
        Ok(app) => ExitCode::from(app.run_return(on_run_event) as u8),
        Err(error) => {
            tracing::error!(%error, "the app cannot start");
            eprintln!("Tercet cannot start: {error}");
            ExitCode::FAILURE
        }
    }
}

fn say(text: &str) -> ExitCode {
    // Where `println!` would panic on a closed pipe.
    let _ = writeln!(std::io::stdout(), "{text}");
    ExitCode::SUCCESS
}

fn start(app: &AppHandle, environment: Environment, wanted: Wanted) {
    match Engines::open(environment) {
        Ok(engines) => {
            let own = engines.own.clone();
            app.manage(engines);
            windows::show(app, wanted);
            commands::find_new_agents(app, own);
        }
        Err(failure) => {
            let handle = app.clone();
            windows::complain(app, &failure, move || handle.exit(1));
        }
    }
}

/// Shows what a second instance was started for. Going by the main thread lets this one finish starting first.
fn take_over(app: &AppHandle, wanted: Wanted) {
    let handle = app.clone();
    let queued = app.run_on_main_thread(move || {
        if handle.try_state::<Engines>().is_some() {
            // On Windows, a window that is made inside a callback deadlocks.
            tauri::async_runtime::spawn(async move { windows::show(&handle, wanted) });
        }
    });
    if let Err(error) = queued {
        tracing::warn!(%error, "a second instance was not heard");
    }
}

fn on_run_event(app: &AppHandle, event: RunEvent) {
    if let (RunEvent::Exit, Some(engines)) = (event, app.try_state::<Engines>()) {
        tauri::async_runtime::block_on(engines.shut_down());
    }
}
