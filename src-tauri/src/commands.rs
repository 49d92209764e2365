//! What a page may call. All are async, so that none runs on the thread that draws the windows.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::value::RawValue;
use tauri::ipc::Invoke;
use tauri::{AppHandle, Manager, State, Url, Window};
use tauri_plugin_dialog::{DialogExt, FilePath};
use tercet_engine::{Engine, Project};
use tercet_protocol::{AgentStatus, Failure, ProjectSummary, Request, RunOptions, RunStarted, Settings, Update};
use tokio::sync::oneshot;

use crate::windows::{self, Projects};
use crate::{pump, settings_store};

type Shared<'a> = State<'a, Arc<Engine>>;

pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![
        start_run,
        resume_run,
        cancel_run,
        request,
        agents,
        refresh_agents,
        settings,
        save_settings,
        set_agent_enabled,
        recent_projects,
        open_project,
        forget_project,
        open_link,
        save_file,
    ]
}

/// Asks agents that are new, changed or newly switched on for their details, in the background.
pub fn find_new_agents(app: &AppHandle) {
    let app = app.clone();
    tauri::async_runtime::spawn(async move { look_for_agents(&app, false).await });
}

async fn look_for_agents(app: &AppHandle, again: bool) -> Result<Vec<AgentStatus>, Failure> {
    app.state::<Arc<Engine>>().refresh_agents(again, || pump::to_all(app, &[Update::Agents])).await
}

fn project(window: &Window) -> Result<Arc<Project>, Failure> {
    window.state::<Projects>().of(window.label())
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
async fn agents(engine: Shared<'_>) -> Result<Vec<AgentStatus>, Failure> {
    engine.agents()
}

#[tauri::command]
async fn refresh_agents(app: AppHandle) -> Result<Vec<AgentStatus>, Failure> {
    look_for_agents(&app, true).await
}

#[tauri::command]
async fn settings(engine: Shared<'_>) -> Result<Settings, Failure> {
    engine.settings()
}

#[tauri::command]
async fn save_settings(app: AppHandle, settings: Settings) -> Result<(), Failure> {
    settings_store::change(&app, |stored| *stored = settings)
}

#[tauri::command]
async fn set_agent_enabled(app: AppHandle, agent: String, enabled: bool) -> Result<(), Failure> {
    settings_store::change(&app, |settings| settings.agents.entry(agent).or_default().enabled = Some(enabled))
}

#[tauri::command]
async fn recent_projects(engine: Shared<'_>) -> Result<Vec<ProjectSummary>, Failure> {
    engine.recent_projects()
}

/// With no path, asks for a folder.
#[tauri::command]
async fn open_project(window: Window, path: Option<PathBuf>) -> Result<(), Failure> {
    let path = match path {
        Some(path) => Some(path),
        None => {
            chosen(|reply| window.dialog().file().set_parent(&window).set_title("Open a project").pick_folder(reply))
                .await
        }
    };
    path.map_or(Ok(()), |path| windows::show_project(window.app_handle(), &path))
}

#[tauri::command]
async fn forget_project(engine: Shared<'_>, projects: State<'_, Projects>, path: PathBuf) -> Result<(), Failure> {
    if projects.is_open(&path) {
        return Err(Failure::bad_input("That project is open.", "Close its window first."));
    }
    engine.forget_project(&path)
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
    let path = chosen(|reply| window.dialog().file().set_parent(&window).set_file_name(name).save_file(reply)).await;
    let Some(path) = path else { return Ok(false) };
    tokio::fs::write(&path, text).await.map(|()| true).map_err(|error| {
        Failure::bad_input(format!("{} could not be written: {error}.", path.display()), "Choose another place.")
    })
}

/// Waits for a native file dialog.
async fn chosen(show: impl FnOnce(Box<dyn FnOnce(Option<FilePath>) + Send>)) -> Option<PathBuf> {
    let (sender, receiver) = oneshot::channel();
    show(Box::new(move |path| drop(sender.send(path))));
    receiver.await.ok()??.into_path().ok()
}
