//! Carries updates to a page, at most one batch a frame. Sent one by one, a fast stream would freeze it.
//!
//! Each page has channels of its own, as any page could listen to a Tauri event that is meant for another.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager};
use tercet_engine::Listener;
use tercet_protocol::{Cue, Update};
use tokio::sync::mpsc::unbounded_channel;

use crate::notifications;

const FRAME: Duration = Duration::from_millis(16);
const MAX_BATCH: usize = 20_000;

#[derive(Clone)]
pub struct Page {
    pub updates: Channel<Vec<Update>>,
    pub cues: Channel<Cue>,
}

/// The pages that have connected, by their window's label.
#[derive(Default)]
pub struct Pages(Mutex<HashMap<String, Page>>);

impl Pages {
    pub fn connect(&self, label: &str, page: Page) {
        let _before_reload = self.0.lock().insert(label.into(), page);
    }

    pub fn disconnect(&self, label: &str) {
        let _closed = self.0.lock().remove(label);
    }
}

/// The first update after a pause goes out at once.
pub fn to_window(app: &AppHandle, label: &str) -> Listener {
    let (sender, mut receiver) = unbounded_channel();
    let (app, label) = (app.clone(), label.to_owned());
    tauri::async_runtime::spawn(async move {
        let mut batch = Vec::new();
        while receiver.recv_many(&mut batch, MAX_BATCH).await > 0 {
            for update in &batch {
                if let Update::Event { event } = update {
                    notifications::consider(&app, &label, event);
                }
            }
            let batch = std::mem::take(&mut batch);
            deliver(&app, &label, |page| page.updates.send(batch));
            tokio::time::sleep(FRAME).await;
        }
    });
    Arc::new(move |update| drop(sender.send(update)))
}

/// For what all windows share.
pub fn to_all(app: &AppHandle, updates: &[Update]) {
    for label in app.webview_windows().keys() {
        deliver(app, label, |page| page.updates.send(updates.to_vec()));
    }
}

pub fn cue(app: &AppHandle, label: &str, cue: Cue) {
    deliver(app, label, |page| page.cues.send(cue));
}

/// A page that has not connected yet misses nothing: it loads what is stored afterwards.
fn deliver(app: &AppHandle, label: &str, send: impl FnOnce(Page) -> tauri::Result<()>) {
    let page = app.state::<Pages>().0.lock().get(label).cloned();
    if let Some(Err(error)) = page.map(send) {
        tracing::warn!(%error, "a page missed updates, and will reload its thread");
    }
}
