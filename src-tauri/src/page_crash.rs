//! Loads a page again when its web process has died. Runs live in this process, so they go on meanwhile.
//!
//! On macOS, Tauri does this by itself.

use std::time::Duration;

use tauri::WebviewWindow;

/// Keeps a page that dies as it loads from taking the whole processor.
const PAUSE: Duration = Duration::from_millis(500);

#[cfg(target_os = "linux")]
pub fn reload_after_crash(window: &WebviewWindow) -> tauri::Result<()> {
    use webkit2gtk::WebViewExt;

    let crashed = window.clone();
    window.with_webview(move |view| {
        view.inner().connect_web_process_terminated(move |_, reason| {
            tracing::warn!(?reason, "a page's process ended");
            tauri::async_runtime::spawn(reload(crashed.clone()));
        });
    })
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "WebView2 has only a COM interface")]
pub fn reload_after_crash(window: &WebviewWindow) -> tauri::Result<()> {
    use webview2_com::Microsoft::Web::WebView2::Win32::COREWEBVIEW2_PROCESS_FAILED_KIND_RENDER_PROCESS_EXITED;
    use webview2_com::ProcessFailedEventHandler;

    let crashed = window.clone();
    window.with_webview(move |view| {
        let handler = ProcessFailedEventHandler::create(Box::new(move |_, failure| {
            let mut kind = Default::default();
            // SAFETY: the pointer is to a local that outlives the call.
            failure.map_or(Ok(()), |failure| unsafe { failure.ProcessFailedKind(&mut kind) })?;
            if kind == COREWEBVIEW2_PROCESS_FAILED_KIND_RENDER_PROCESS_EXITED {
                tracing::warn!("a page's process ended");
                tauri::async_runtime::spawn(reload(crashed.clone()));
            }
            Ok(())
        }));
        // SAFETY: this runs on the web view's own thread, and the token's place outlives the call.
        let added =
            unsafe { view.controller().CoreWebView2().and_then(|view| view.add_ProcessFailed(&handler, &mut 0)) };
        if let Err(error) = added {
            tracing::warn!(%error, "a crashed page will not load again");
        }
    })
}

async fn reload(window: WebviewWindow) {
    tokio::time::sleep(PAUSE).await;
    if let Err(error) = window.reload() {
        tracing::warn!(%error, "the page did not load again");
    }
}
