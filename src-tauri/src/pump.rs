//! Carries updates to a page, at most one batch a frame. Sent one by one, a fast stream would freeze it.

use std::sync::Arc;
use std::time::Duration;

use tauri::{AppHandle, Emitter, EventTarget};
use tercet_engine::Listener;
use tercet_protocol::Update;
use tokio::sync::mpsc::unbounded_channel;

const EVENT_NAME: &str = "updates";
const FRAME: Duration = Duration::from_millis(16);
const MAX_BATCH: usize = 20_000;

/// The first update after a pause goes out at once.
pub fn to_window(app: &AppHandle, label: &str) -> Listener {
    let (sender, mut receiver) = unbounded_channel();
    let (app, target) = (app.clone(), EventTarget::webview_window(label));
    tauri::async_runtime::spawn(async move {
        let mut batch = Vec::new();
        while receiver.recv_many(&mut batch, MAX_BATCH).await > 0 {
            if let Err(error) = app.emit_to(target.clone(), EVENT_NAME, &batch) {
                tracing::warn!(%error, "the page missed updates, and will reload its thread");
            }
            batch.clear();
            tokio::time::sleep(FRAME).await;
        }
    });
    Arc::new(move |update| drop(sender.send(update)))
}

/// For what all windows share.
pub fn to_all(app: &AppHandle, updates: &[Update]) {
    if let Err(error) = app.emit(EVENT_NAME, updates) {
        tracing::warn!(%error, "the windows missed an update");
    }
}
