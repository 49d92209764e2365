//! Loads a page again when its web process has died. Runs live in this process, so they go on meanwhile.
//!
//! On macOS, Tauri does this by itself.

use std::time::Duration;

use tauri::WebviewWindow;
use webkit2gtk::WebViewExt;

/// Keeps a page that dies as it loads from taking the whole processor.
const PAUSE: Duration = Duration::from_millis(500);

pub fn reload_after_crash(window: &WebviewWindow) -> tauri::Result<()> {
    let crashed = window.clone();
    window.with_webview(move |view| {
        view.inner().connect_web_process_terminated(move |_, reason| {
            tracing::warn!(?reason, "a page's process ended");
            tauri::async_runtime::spawn(reload(crashed.clone()));
        });
    })
}

async fn reload(window: WebviewWindow) {
    tokio::time::sleep(PAUSE).await;
    if let Err(error) = window.reload() {
        tracing::warn!(%error, "the page did not load again");
    }
}
