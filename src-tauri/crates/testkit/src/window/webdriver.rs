use std::ffi::OsStr;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::Response;

use super::Desktop;
use crate::{DEADLINE, wait_until};

/// One W3C WebDriver session, with the driver's process and the app that it started.
pub(super) struct WebDriver {
    process: Child,
    http: ureq::Agent,
    url: String,
}

#[derive(Deserialize)]
struct Reply {
    value: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Session {
    session_id: String,
}

impl WebDriver {
    pub fn start(desktop: &Desktop, program: &Path, arguments: &[&OsStr]) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).unwrap().port();
        let process = (desktop.command("WebKitWebDriver"))
            .args(["--host=127.0.0.1", &format!("--port={port}")])
            .env("TAURI_WEBVIEW_AUTOMATION", "true")
            .process_group(0)
            .spawn()
            .expect("WebKitWebDriver is missing: run `cargo xtask test`");
        let http = ureq::Agent::config_builder().http_status_as_error(false).timeout_global(Some(DEADLINE)).build();
        let mut driver = Self { process, http: http.into(), url: format!("http://127.0.0.1:{port}") };
        wait_until("WebKitWebDriver", || driver.get::<Value>("/status").is_ok());

        let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
        let wanted = json!({
            "webkitgtk:browserOptions": { "binary": program, "args": arguments },
            "timeouts": { "script": DEADLINE.as_millis() },
        });
        let session: Session = driver.post("/session", json!({ "capabilities": { "alwaysMatch": wanted } })).unwrap();
        driver.url += &format!("/session/{}", session.session_id);
        driver
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, String> {
        read(self.http.get(format!("{}{path}", self.url)).call())
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, body: Value) -> Result<T, String> {
        read(self.http.post(format!("{}{path}", self.url)).content_type("application/json").send(body.to_string()))
    }
}

fn read<T: DeserializeOwned>(response: Result<Response<ureq::Body>, ureq::Error>) -> Result<T, String> {
    let response = response.map_err(|error| error.to_string())?;
    let succeeded = response.status().is_success();
    let Reply { value } =
        serde_json::from_reader(response.into_body().into_reader()).map_err(|error| error.to_string())?;
    if !succeeded {
        return Err(value.to_string());
    }
    T::deserialize(&value).map_err(|error| format!("{error} in {value}"))
}

impl Drop for WebDriver {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}
