//! Closing a window, or quitting, asks first while an agent works.

use tauri::{Manager, Window};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};

use crate::engines::Engines;

pub fn quit(window: &Window) {
    let app = window.app_handle().clone();
    if app.state::<Engines>().are_working() {
        confirm(window, "Quitting", "Stop and quit", move || app.exit(0));
    } else {
        app.exit(0);
    }
}

pub fn confirm_close(window: &Window) {
    let closing = window.clone();
    confirm(window, "Closing the window", "Stop and close", move || {
        if let Err(error) = closing.destroy() {
            tracing::warn!(%error, "the window did not close");
        }
    });
}

fn confirm(window: &Window, doing: &str, button: &str, then: impl FnOnce() + Send + 'static) {
    window
        .dialog()
        .message(format!("{doing} stops it. Its text and its changes so far are kept, and you can resume later."))
        .title("An agent is still working")
        .kind(MessageDialogKind::Warning)
        .buttons(MessageDialogButtons::OkCancelCustom(button.into(), "Keep working".into()))
        .parent(window)
        .show(move |agreed| {
            if agreed {
                then();
            }
        });
}
