//! The start screen, and one window for each open project.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tauri::{AppHandle, DragDropEvent, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window, WindowEvent};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};
use tercet_engine::{Engine, Project};
use tercet_protocol::{Failure, FailureCode};

use crate::engines::Engines;
use crate::pump::{self, Pages};
use crate::quitting;
use crate::window_size::WindowSize;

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

/// The demo's for its window, and the user's own for all others.
pub fn engine_of(window: &Window) -> Arc<Engine> {
    let project = window.state::<Projects>().of(window.label());
    project.map_or_else(|_| window.state::<Engines>().own.clone(), |project| project.engine().clone())
}

pub enum Wanted {
    Start,
    Project(PathBuf),
    Demo,
}

impl Wanted {
    /// By the argument of a program that was started in `folder`.
    pub fn by(argument: Option<impl AsRef<OsStr>>, folder: &Path) -> Self {
        match argument.as_ref().map(AsRef::as_ref) {
            None => Self::Start,
            Some(flag) if flag == "--demo" => Self::Demo,
            Some(named) => Self::Project(folder.join(named)),
        }
    }
}

/// Shows a project, or the start screen if there is none or it cannot be opened.
pub fn show(app: &AppHandle, wanted: Wanted) {
    let opened = match wanted {
        Wanted::Start => None,
        Wanted::Project(folder) => Some(show_project(app, &folder)),
        Wanted::Demo => Some(show_demo(app)),
    };
    if matches!(opened, Some(Ok(()))) {
        return;
    }
    for failure in [show_start(app).err(), opened.and_then(Result::err)].into_iter().flatten() {
        complain(app, &failure, || {});
    }
}

pub fn show_project(app: &AppHandle, path: &Path) -> Result<(), Failure> {
    open(app, &app.state::<Engines>().own, path, &json!({ "kind": "project" }))
}

pub fn show_demo(app: &AppHandle) -> Result<(), Failure> {
    let (engine, folder) = app.state::<Engines>().demo()?;
    open(app, &engine, &folder, &json!({ "kind": "project", "demo": tercet_demo::suggestions() }))
}

/// `page` tells the page what it is.
fn open(app: &AppHandle, engine: &Arc<Engine>, path: &Path, page: &Value) -> Result<(), Failure> {
    let (folder, projects) = (Engine::project_folder(path)?, app.state::<Projects>());
    let mut open = projects.open.lock();
    if let Some(label) = open.iter().find(|(_, project)| project.folder() == folder).map(|(label, _)| label.clone()) {
        drop(open);
        return app.get_webview_window(&label).map_or(Ok(()), |window| focus(&window));
    }
    let label = format!("project-{}", projects.opened.fetch_add(1, Ordering::Relaxed));
    let project = engine.open_project(&folder, pump::to_window(app, &label))?;
    open.insert(label.clone(), project.clone());
    drop(open);

    let built = build(app, &label, page, &project.name(), WindowSize::remembered(app));
    built.inspect_err(|_| drop(projects.open.lock().remove(&label)))?;
    tauri::async_runtime::spawn(project.follow_other_processes());
    app.get_webview_window(START_LABEL).map_or(Ok(()), |start| start.close().map_err(window_failure))
}

fn show_start(app: &AppHandle) -> Result<(), Failure> {
    match app.get_webview_window(START_LABEL) {
        Some(window) => focus(&window),
        None => build(app, START_LABEL, &json!({ "kind": "start" }), "Tercet", WindowSize::START),
    }
}

fn build(app: &AppHandle, label: &str, page: &Value, title: &str, size: WindowSize) -> Result<(), Failure> {
    let built = WebviewWindowBuilder::new(app, label, WebviewUrl::default())
        .title(title)
        .inner_size(size.width.into(), size.height.into())
        .maximized(size.maximized)
        .min_inner_size(800.0, 600.0)
        .prevent_overflow()
        .zoom_hotkeys_enabled(true)
        .data_directory(app.state::<Engines>().own.home().join("webview"))
        .initialization_script(format!("window.__TERCET__ = {page};"))
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build();
    #[cfg(not(target_os = "macos"))]
    let built = built.and_then(|window| crate::page_crash::reload_after_crash(&window));
    built.map(drop).map_err(window_failure)
}

pub fn focus(window: &WebviewWindow) -> Result<(), Failure> {
    window.unminimize().and_then(|()| window.set_focus()).map_err(window_failure)
}

pub fn window_failure(error: tauri::Error) -> Failure {
    Failure::new(FailureCode::Crashed, format!("The window cannot be shown: {error}."), "Restart Tercet.")
}

/// For failures that have no page to show them.
pub fn complain(app: &AppHandle, failure: &Failure, then: impl FnOnce() + Send + 'static) {
    tercet_engine::log_failure("a window cannot open", failure);
    eprintln!("{failure}");
    let message = format!("{}\n\n{}", failure.message, failure.hint);
    app.dialog().message(message).title("Tercet").kind(MessageDialogKind::Error).show(|_| then());
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    let projects = window.state::<Projects>();
    match event {
        WindowEvent::CloseRequested { api, .. } => {
            let Ok(project) = projects.of(window.label()) else { return };
            WindowSize::remember(window);
            if project.is_working() {
                api.prevent_close();
                quitting::confirm_close(window);
            }
        }
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            if let Ok(project) = projects.of(window.label()) {
                project.note_drop(paths.clone());
            }
        }
        WindowEvent::Destroyed => {
            window.state::<Pages>().disconnect(window.label());
            let closed = projects.open.lock().remove(window.label());
            if let Some(project) = closed {
                tauri::async_runtime::spawn(async move { project.close() });
            }
        }
        _ => {}
    }
}
