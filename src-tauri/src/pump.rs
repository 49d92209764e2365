//! Carries updates to a page, in batches. Sent one by one, a fast stream would freeze it.
//!
//! Each page has channels of its own, as any page could listen to a Tauri event that is meant for another.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager};
use tercet_engine::Listener;
use tercet_protocol::{Cue, Event, StreamEvent, Update};
use tokio::sync::mpsc::unbounded_channel;

use crate::notifications;

/// The page draws with its next frame, so a pause as long as a frame would make text wait for two.
const PAUSE: Duration = Duration::from_millis(4);
/// After more updates than anyone reads, fewer batches matter more.
const BUSY_BATCH: usize = 16;
const BUSY_PAUSE: Duration = Duration::from_millis(16);
const MAX_BATCH: usize = 20_000;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Entry {
    Update(Box<Update>),
    /// A delta that comes right after the one before it, in the same stream. `ui/src/host/deltas.ts` joins the two.
    More(String),
}

#[derive(Clone)]
pub struct Page {
    pub updates: Channel<Vec<Entry>>,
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
            let pause = if batch.len() < BUSY_BATCH { PAUSE } else { BUSY_PAUSE };
            let entries = pack(batch.drain(..));
            deliver(&app, &label, |page| page.updates.send(entries));
            tokio::time::sleep(pause).await;
        }
    });
    Arc::new(move |update| drop(sender.send(update)))
}

/// For what all windows share.
pub fn to_all(app: &AppHandle, updates: &[Update]) {
    for label in app.webview_windows().keys() {
        deliver(app, label, |page| page.updates.send(pack(updates.iter().cloned())));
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

fn pack(updates: impl Iterator<Item = Update>) -> Vec<Entry> {
    let (mut entries, mut head) = (Vec::new(), 0);
    for update in updates {
        let more = match (entries.get(head), &update) {
            (Some(Entry::Update(first)), Update::Event { event }) => text_after(first, entries.len() - head, event),
            _ => None,
        };
        if more.is_none() {
            head = entries.len();
        }
        entries.push(more.map_or_else(|| Entry::Update(Box::new(update)), Entry::More));
    }
    entries
}

/// The text of `next`, if it goes on with the stream of `first`, of which `count` deltas have come.
fn text_after(first: &Update, count: usize, next: &StreamEvent) -> Option<String> {
    let Update::Event { event: first } = first else { return None };
    let follows = first.run_id == next.run_id && first.turn_id == next.turn_id && first.seq + count as u64 == next.seq;
    match (&first.event, &next.event) {
        (Event::TextDelta { .. }, Event::TextDelta { text })
        | (Event::ThinkingDelta { .. }, Event::ThinkingDelta { text }) => follows.then(|| text.clone()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn only_the_next_delta_of_the_same_stream_is_sent_as_bare_text() {
        let delta = |seq: u64, turn: &str, kind: &str| {
            let ids = json!({ "seq": seq, "threadId": "t", "runId": "r", "turnId": turn, "agent": "a", "at": 0,
                              "type": kind, "text": seq.to_string() });
            json!({ "type": "event", "event": ids })
        };
        let text = |seq, turn| delta(seq, turn, "text_delta");
        let (thought, threads) = (delta(6, "b", "thinking_delta"), json!({ "type": "threads" }));
        let sent = [text(1, "a"), text(2, "a"), text(3, "a"), text(4, "b"), text(5, "b"), thought.clone()];
        let later = [text(7, "b"), threads, text(8, "b"), text(10, "b")];
        let updates = sent.iter().chain(&later).map(|update| serde_json::from_value(update.clone()).unwrap());
        let packed = [text(1, "a"), "2".into(), "3".into(), text(4, "b"), "5".into(), thought];
        assert_eq!(json!(pack(updates)), packed.into_iter().chain(later).collect::<Value>());
    }
}
