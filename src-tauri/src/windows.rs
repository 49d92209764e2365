//! The start screen, and one window for each open project.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window, WindowEvent};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};
use tercet_engine::{Engine, Project};
use tercet_protocol::{Failure, FailureCode};

use crate::pump;

const START_LABEL: &str = "start";

/// The open projects, by their window's label.
#[derive(Default)]
pub struct Projects {
    open: Mutex<HashMap<String, Arc<Project>>>,
    opened: AtomicU32,
}

impl Projects {
    /// A page reaches only the project of its own window.
    pub fn of(&self, label: &str) -> Result<Arc<Project>, Failure> {
        let none = || Failure::bad_input("This window has no project.", "Open a folder first.");
        self.open.lock().get(label).cloned().ok_or_else(none)
    }

    pub fn is_open(&self, folder: &Path) -> bool {
        self.open.lock().values().any(|project| project.folder() == folder)
    }
}

/// Shows a project, or the start screen if there is none or it cannot be opened.
pub fn show(app: &AppHandle, folder: Option<&Path>) {
    let opened = folder.map(|folder| show_project(app, folder));
    if matches!(opened, Some(Ok(()))) {
        return;
    }
    for failure in [show_start(app).err(), opened.and_then(Result::err)].into_iter().flatten() {
        complain(app, &failure, || {});
    }
}

pub fn show_project(app: &AppHandle, path: &Path) -> Result<(), Failure> {
    let (folder, projects) = (Engine::project_folder(path)?, app.state::<Projects>());
    let mut open = projects.open.lock();
    if let Some(label) = open.iter().find(|(_, project)| project.folder() == folder).map(|(label, _)| label.clone()) {
        drop(open);
        return app.get_webview_window(&label).map_or(Ok(()), |window| focus(&window));
    }
    let label = format!("project-{}", projects.opened.fetch_add(1, Ordering::Relaxed));
    let project = app.state::<Arc<Engine>>().open_project(&folder, pump::to_window(app, &label))?;
    open.insert(label.clone(), project.clone());
    drop(open);

    let built = build(app, &label, "project", &project.name(), (1440.0, 860.0));
    built.inspect_err(|_| drop(projects.open.lock().remove(&label)))?;
    tauri::async_runtime::spawn(project.follow_other_processes());
    app.get_webview_window(START_LABEL).map_or(Ok(()), |start| start.close().map_err(window_failure))
}

fn show_start(app: &AppHandle) -> Result<(), Failure> {
    match app.get_webview_window(START_LABEL) {
        Some(window) => focus(&window),
        None => build(app, START_LABEL, "start", "Tercet", (880.0, 640.0)),
    }
}

fn build(app: &AppHandle, label: &str, kind: &str, title: &str, (width, height): (f64, f64)) -> Result<(), Failure> {
    WebviewWindowBuilder::new(app, label, WebviewUrl::default())
        .title(title)
        .inner_size(width, height)
        .min_inner_size(800.0, 600.0)
        .prevent_overflow()
        .zoom_hotkeys_enabled(true)
        .data_directory(app.state::<Arc<Engine>>().home().join("webview"))
        .initialization_script(format!("window.__TERCET__ = {{ kind: \"{kind}\" }};"))
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build()
        .map(drop)
        .map_err(window_failure)
}

fn focus(window: &WebviewWindow) -> Result<(), Failure> {
    window.unminimize().and_then(|()| window.set_focus()).map_err(window_failure)
}

fn window_failure(error: tauri::Error) -> Failure {
    Failure::new(FailureCode::Crashed, format!("The window cannot be shown: {error}."), "Restart Tercet.")
}

/// For failures that have no page to show them.
pub fn complain(app: &AppHandle, failure: &Failure, then: impl FnOnce() + Send + 'static) {
    eprintln!("{failure}");
    let message = format!("{}\n\n{}", failure.message, failure.hint);
    app.dialog().message(message).title("Tercet").kind(MessageDialogKind::Error).show(|_| then());
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    let projects = window.state::<Projects>();
    match event {
        WindowEvent::CloseRequested { api, .. }
            if projects.of(window.label()).is_ok_and(|project| project.is_working()) =>
        {
            api.prevent_close();
            confirm_close(window.clone());
        }
        WindowEvent::Destroyed => {
            let closed = projects.open.lock().remove(window.label());
            if let Some(project) = closed {
                tauri::async_runtime::spawn(async move { project.close() });
            }
        }
        _ => {}
    }
}

fn confirm_close(window: Window) {
    let question = window
        .dialog()
        .message("Closing the window stops it. Its text and its changes so far are kept, and you can resume later.")
        .title("An agent is still working")
        .kind(MessageDialogKind::Warning)
        .buttons(MessageDialogButtons::OkCancelCustom("Stop and close".into(), "Keep working".into()))
        .parent(&window);
    question.show(move |close| {
        if close && let Err(error) = window.destroy() {
            tracing::warn!(%error, "the window did not close");
        }
    });
}
