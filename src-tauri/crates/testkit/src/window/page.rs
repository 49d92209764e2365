//! What a user does and sees in the current window.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{App, Target};
use crate::wait::poll;

const LOCATE: &str = include_str!("locate.js");

impl App<'_> {
    /// Clicks the first match that is enabled.
    #[track_caller]
    pub fn click(&self, target: impl Into<Target>) {
        self.act(&target.into(), "click", &json!({}));
    }

    /// Types after what the field holds. WebKit's driver drops emoji.
    #[track_caller]
    pub fn type_in(&self, target: impl Into<Target>, text: &str) {
        self.act(&target.into(), "value", &json!({ "text": text }));
    }

    /// Presses keys together, wherever the focus is: `&[key::CONTROL, 'k']`.
    pub fn press(&self, keys: &[char]) {
        let down = keys.iter().map(|key| json!({ "type": "keyDown", "value": key }));
        let up = keys.iter().rev().map(|key| json!({ "type": "keyUp", "value": key }));
        let keyboard = json!({ "type": "key", "id": "keyboard", "actions": down.chain(up).collect::<Vec<_>>() });
        self.driver.post::<()>("/actions", json!({ "actions": [keyboard] })).unwrap();
    }

    /// The first match's text, or its value if it is a field.
    #[track_caller]
    pub fn text(&self, target: impl Into<Target>) -> String {
        let target = target.into();
        let read = "found.map((element) => element.matches('input, textarea') ? element.value : element.innerText)[0]";
        self.retry(&format!("{target:?}"), || self.on(&target, read))
    }

    /// An attribute of the first match.
    #[track_caller]
    pub fn attribute(&self, target: impl Into<Target>, name: &str) -> Option<String> {
        let (target, read) = (target.into(), format!("found[0].getAttribute({name:?})"));
        self.retry(&format!("{target:?}"), || self.on(&target, &read))
    }

    /// The text of each match at this moment, without waiting.
    pub fn texts(&self, target: impl Into<Target>) -> Vec<String> {
        self.on(&target.into(), "found.map((element) => element.innerText)").unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, target: impl Into<Target>) {
        self.wait_until_found(&target.into(), "found.length > 0");
    }

    #[track_caller]
    pub fn wait_until_gone(&self, target: impl Into<Target>) {
        self.wait_until_found(&target.into(), "found.length === 0");
    }

    /// Waits until the page shows `text` anywhere.
    #[track_caller]
    pub fn wait_for_text(&self, text: &str) {
        self.wait_for(Target::named("body", text));
    }

    /// Runs the body of an async function in the page. It can call `locate({ selector, name: null })`.
    #[track_caller]
    pub fn script<T: DeserializeOwned>(&self, body: &str) -> T {
        self.try_script(body).unwrap()
    }

    /// Runs `body` until it returns true.
    #[track_caller]
    pub fn wait_for_script(&self, body: &str) {
        self.retry(body, || self.try_script::<bool>(body)?.then_some(()).ok_or_else(|| "it never held".to_owned()));
    }

    /// Saves `target/screenshots/NAME.png`.
    pub fn screenshot(&self, name: &str) -> PathBuf {
        self.try_screenshot(name).unwrap()
    }

    pub(super) fn describe_failure(&self) {
        if let Ok(text) = self.try_script::<String>("return document.body.innerText") {
            let test = std::thread::current().name().unwrap_or("failure").replace("::", "-");
            eprintln!("The page said:\n{text}\nScreenshot: {:?}", self.try_screenshot(&test));
        }
    }

    fn try_screenshot(&self, name: &str) -> Result<PathBuf, String> {
        // Sooner than that, the picture can be of an older frame.
        self.try_script::<()>("for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame)")?;
        let picture =
            BASE64_STANDARD.decode(self.driver.get::<String>("/screenshot")?).map_err(|error| error.to_string())?;
        let path = crate::repository().join(format!("target/screenshots/{name}.png"));
        self.desktop.world().write(&path, picture);
        Ok(path)
    }

    fn try_script<T: DeserializeOwned>(&self, body: &str) -> Result<T, String> {
        let script = format!("{LOCATE}\nreturn (async () => {{\n{body}\n}})()");
        self.driver.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    fn on<T: DeserializeOwned>(&self, target: &Target, expression: &str) -> Result<T, String> {
        self.try_script(&with_found(target, expression))
    }

    #[track_caller]
    fn wait_until_found(&self, target: &Target, condition: &str) {
        self.wait_for_script(&with_found(target, condition));
    }

    /// The element is looked up anew for each attempt, since the page may have replaced or covered it.
    #[track_caller]
    fn act(&self, target: &Target, action: &str, body: &Value) {
        self.retry(&format!("{target:?}"), || {
            let element: Option<BTreeMap<String, String>> =
                self.on(target, "found.find((element) => !element.disabled)")?;
            let id = element.and_then(|element| element.into_values().next()).ok_or("no enabled element matches")?;
            self.driver.post::<()>(&format!("/element/{id}/{action}"), body.clone())
        });
    }

    #[track_caller]
    fn retry<T>(&self, what: &str, mut attempt: impl FnMut() -> Result<T, String>) -> T {
        let mut last = String::new();
        let Some(value) = poll(|| attempt().map_err(|error| last = error).ok()) else {
            panic!("gave up waiting for {what}: {last}")
        };
        value
    }
}

fn with_found(target: &Target, expression: &str) -> String {
    format!("const found = locate({}); return {expression}", json!(target))
}
