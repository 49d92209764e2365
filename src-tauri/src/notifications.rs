//! Tells the user when a run ends or waits, unless its window is in front.

use notify_rust::{Notification, NotificationResponse};
use tauri::{AppHandle, Manager};
use tercet_protocol::{Cue, Event, Outcome, ReviewVerdict, RunResult, StreamEvent};

use crate::pump;
use crate::windows::{self, Projects};

const MAX_CHARS: usize = 160;

pub fn consider(app: &AppHandle, label: &str, event: &StreamEvent) {
    let Some((news, detail)) = news_of(&event.event) else { return };
    let (app, label, thread_id, detail) = (app.clone(), label.to_owned(), event.thread_id.clone(), excerpt(detail));
    // It waits for a click for as long as the notification stays.
    std::thread::spawn(move || {
        let window = app.get_webview_window(&label).filter(|window| !window.is_focused().unwrap_or(false))?;
        let project = app.state::<Projects>().of(&label).ok()?;
        let title = project.find_thread(Some(&thread_id)).ok()?.title;
        let (summary, body) = (excerpt(&format!("{news}: {title}")), format!("{}: {detail}", excerpt(&project.name())));
        drop(project);
        let open = || {
            pump::cue(&app, &label, Cue::Thread { thread_id });
            drop(windows::focus(&window));
        };
        show(&app, &summary, &body, open).inspect_err(|error| tracing::warn!(%error, "no notification was shown")).ok()
    });
}

/// A run that was stopped is no news: the user stopped it.
fn news_of(event: &Event) -> Option<(&'static str, &str)> {
    match event {
        Event::Approval { permission, .. } => Some(("Needs your approval", &permission.action.title)),
        Event::Question { questions, .. } => Some(("Has a question", &questions.first()?.text)),
        Event::Done { result } => match &**result {
            RunResult { outcome: Outcome::Cancelled, .. } => None,
            RunResult { review: Some(ReviewVerdict::Incomplete), .. } => Some(("Incomplete", "The review needs you.")),
            RunResult { error: Some(failure), .. } => Some(("Failed", &failure.message)),
            RunResult { review: Some(ReviewVerdict::Findings), .. } => Some(("Finished", "The review has findings.")),
            RunResult { review: Some(ReviewVerdict::Clean), .. } => Some(("Finished", "No finding is open.")),
            RunResult { outcome: Outcome::Finished, text, .. } => Some(("Finished", text)),
            RunResult { text, .. } => Some(("Failed", text)),
        },
        _ => None,
    }
}

/// One short line, with no control characters.
fn excerpt(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut chars = words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let start: String = chars.by_ref().take(MAX_CHARS).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

fn show(app: &AppHandle, summary: &str, body: &str, on_click: impl FnOnce()) -> notify_rust::error::Result<()> {
    let mut notification = Notification::new();
    notification.appname("Tercet").summary(summary).body(body);
    adapt(&mut notification, &app.config().identifier)?;
    notification.show()?.wait_for_response(|response: &NotificationResponse| {
        if response.is_default_action() {
            on_click();
        }
    })
}

/// Here only an action makes it clickable, and most services read its body as markup.
#[cfg(all(unix, not(target_os = "macos")))]
fn adapt(notification: &mut Notification, _app_id: &str) -> notify_rust::error::Result<()> {
    if notify_rust::get_capabilities()?.iter().any(|capability| capability == "body-markup") {
        notification.body = notification.body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    }
    notification.icon("tercet-desktop").action("default", "Open");
    Ok(())
}

#[cfg(target_os = "macos")]
fn adapt(_notification: &mut Notification, app_id: &str) -> notify_rust::error::Result<()> {
    // All calls but the first fail, as the sender is set once.
    drop(notify_rust::set_application(app_id));
    Ok(())
}

#[cfg(windows)]
fn adapt(notification: &mut Notification, app_id: &str) -> notify_rust::error::Result<()> {
    notification.app_id(app_id);
    Ok(())
}
