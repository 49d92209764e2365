//! What a page may call, if `permissions/pages.toml` lets it. All are async, so that none runs on the thread that
//! draws the windows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::value::RawValue;
use tauri::ipc::{Channel, Invoke};
use tauri::{AppHandle, LogicalPosition, Manager, Url, Window, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};
use tercet_engine::{Engine, Project};
use tercet_protocol::{
    AgentStatus, Cue, Failure, MenuEntry, ProjectSummary, Request, RunOptions, RunStarted, Settings, Update,
};
use tokio::sync::oneshot;

use crate::pump::{self, Entry, Page, Pages};
use crate::window_size::WindowSize;
use crate::windows::{self, Projects, engine_of};
use crate::{menu, quitting, settings_store};

pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![
        connect,
        start_run,
        resume_run,
        cancel_run,
        request,
        agents,
        refresh_agents,
        diagnostics,
        check_settings,
        settings,
        save_settings,
        set_agent_enabled,
        recent_projects,
        pick_project,
        open_recent,
        locate_project,
        forget_project,
        open_demo,
        show_menu,
        quit,
        open_link,
        save_file,
        pick_attachments,
    ]
}

/// Asks agents that are new, changed or newly switched on for their details, in the background.
pub fn find_new_agents(app: &AppHandle, engine: Arc<Engine>) {
    let app = app.clone();
    tauri::async_runtime::spawn(async move { look_for_agents(&app, &engine, false).await });
}

async fn look_for_agents(app: &AppHandle, engine: &Engine, again: bool) -> Result<Vec<AgentStatus>, Failure> {
    engine.refresh_agents(again, || pump::to_all(app, &[Update::Agents])).await
}

fn project(window: &Window) -> Result<Arc<Project>, Failure> {
    window.state::<Projects>().of(window.label())
}

#[tauri::command]
async fn connect(window: Window, updates: Channel<Vec<Entry>>, cues: Channel<Cue>) {
    window.state::<Pages>().connect(window.label(), Page { updates, cues });
}

#[tauri::command]
async fn start_run(window: Window, options: RunOptions) -> Result<RunStarted, Failure> {
    project(&window)?.start_run(options).await
}

#[tauri::command]
async fn resume_run(window: Window, options: RunOptions) -> Result<RunStarted, Failure> {
    project(&window)?.resume_run(options).await
}

#[tauri::command]
async fn cancel_run(window: Window, thread_id: String) -> Result<(), Failure> {
    project(&window).map(|project| project.cancel_run(&thread_id))
}

#[tauri::command]
async fn request(window: Window, request: Request) -> Result<Box<RawValue>, Failure> {
    project(&window)?.request(request).await
}

#[tauri::command]
async fn agents(window: Window) -> Result<Vec<AgentStatus>, Failure> {
    engine_of(&window).agents()
}

#[tauri::command]
async fn refresh_agents(window: Window) -> Result<Vec<AgentStatus>, Failure> {
    look_for_agents(window.app_handle(), &engine_of(&window), true).await
}

#[tauri::command]
async fn diagnostics(window: Window) -> Result<String, Failure> {
    engine_of(&window).diagnostics()
}

/// Gives a report if a damaged file was set aside.
#[tauri::command]
async fn check_settings(window: Window, afresh: bool) -> Result<Option<String>, Failure> {
    engine_of(&window).mend_settings(afresh)
}

#[tauri::command]
async fn settings(window: Window) -> Result<Settings, Failure> {
    project(&window)?.settings()
}

#[tauri::command]
async fn save_settings(window: Window, settings: Settings) -> Result<(), Failure> {
    let project = project(&window)?;
    settings_store::change(&window, |stored| project.merge_settings(settings, stored))
}

#[tauri::command]
async fn set_agent_enabled(window: Window, agent: String, enabled: bool) -> Result<(), Failure> {
    settings_store::change(&window, |settings| settings.agents.entry(agent).or_default().enabled = Some(enabled))
}

#[tauri::command]
async fn recent_projects(window: Window) -> Result<Vec<ProjectSummary>, Failure> {
    engine_of(&window).recent_projects()
}

/// No page can name a new folder: the user picks it.
#[tauri::command]
async fn pick_project(window: Window) -> Result<(), Failure> {
    let folder = pick_folder(&window, "Open a project").await;
    folder.map_or(Ok(()), |folder| windows::show_project(window.app_handle(), &folder))
}

#[tauri::command]
async fn open_recent(window: Window, path: PathBuf) -> Result<(), Failure> {
    if engine_of(&window).recent_projects()?.iter().all(|recent| recent.path != path) {
        return Err(Failure::bad_input("That is not a recent project.", "Open its folder."));
    }
    windows::show_project(window.app_handle(), &path)
}

/// Asks where a recent project was moved to, and opens it there.
#[tauri::command]
async fn locate_project(window: Window, path: PathBuf) -> Result<(), Failure> {
    let Some(folder) = pick_folder(&window, "Where is the project now?").await else { return Ok(()) };
    refuse_if_open(&window, &path).and_then(|()| refuse_if_open(&window, &Engine::project_folder(&folder)?))?;
    engine_of(&window).move_project(&path, &folder)?;
    windows::show_project(window.app_handle(), &folder)
}

#[tauri::command]
async fn forget_project(window: Window, path: PathBuf) -> Result<(), Failure> {
    refuse_if_open(&window, &path)?;
    engine_of(&window).forget_project(&path)
}

fn refuse_if_open(window: &Window, folder: &Path) -> Result<(), Failure> {
    if window.state::<Projects>().is_open(folder) {
        return Err(Failure::bad_input("That project is open.", "Close its window first."));
    }
    Ok(())
}

#[tauri::command]
async fn open_demo(app: AppHandle) -> Result<(), Failure> {
    windows::show_demo(&app)
}

#[tauri::command]
async fn show_menu(window: Window, entries: Vec<MenuEntry>, at: Option<LogicalPosition<f64>>) -> Result<(), Failure> {
    menu::show(&window, &entries, at).map_err(windows::window_failure)
}

#[tauri::command]
async fn quit(window: Window) {
    if project(&window).is_ok() {
        WindowSize::remember(&window);
    }
    quitting::quit(&window);
}

/// Only web addresses: any other kind could start a program.
#[tauri::command]
async fn open_link(url: String) -> Result<(), Failure> {
    let refuse =
        |why: String| Failure::bad_input(format!("The link cannot be opened: {why}."), "Copy it into your browser.");
    let address = Url::parse(&url).ok().filter(|address| matches!(address.scheme(), "http" | "https"));
    let address = address.ok_or_else(|| refuse("it is no web address".into()))?;
    tauri_plugin_opener::open_url(address, None::<&str>).map_err(|error| refuse(error.to_string()))
}

/// Says whether the user chose a file.
#[tauri::command]
async fn save_file(window: Window, name: String, text: String) -> Result<bool, Failure> {
    let dialog = file_dialog(&window, "Save as").set_file_name(name);
    let Some(path) = chosen(|reply| dialog.save_file(reply)).await.and_then(local) else { return Ok(false) };
    tokio::fs::write(&path, text).await.map(|()| true).map_err(|error| {
        Failure::bad_input(format!("{} could not be written: {error}.", path.display()), "Choose another place.")
    })
}

#[tauri::command]
async fn pick_attachments(window: Window) -> Result<(), Failure> {
    let project = project(&window)?;
    let dialog = file_dialog(&window, "Attach files").set_directory(project.folder());
    if let Some(files) = chosen(|reply| dialog.pick_files(reply)).await {
        project.note_drop(files.into_iter().filter_map(local).collect());
    }
    Ok(())
}

async fn pick_folder(window: &Window, title: &str) -> Option<PathBuf> {
    chosen(|reply| file_dialog(window, title).pick_folder(reply)).await.and_then(local)
}

fn file_dialog(window: &Window, title: &str) -> FileDialogBuilder<Wry> {
    window.dialog().file().set_parent(window).set_title(title)
}

fn local(file: FilePath) -> Option<PathBuf> {
    file.into_path().ok()
}

/// Waits for a native file dialog.
async fn chosen<T: Send + 'static>(show: impl FnOnce(Box<dyn FnOnce(Option<T>) + Send>)) -> Option<T> {
    let (sender, receiver) = oneshot::channel();
    show(Box::new(move |choice| drop(sender.send(choice))));
    receiver.await.ok()?
}
