//! Places in the Changes pane.

use tercet_testkit::window::{App, Target};

pub const DIFF: &str = "[aria-label=Diff]";
pub const FILE_LIST: &str = "[aria-label='Changed files']";

/// A line of code in the diff that holds `text`.
pub fn line(text: &str) -> Target {
    Target::named("code", text).within(DIFF)
}

pub fn type_keys(app: &App, keys: &str) {
    keys.chars().for_each(|key| app.press(&[key]));
}

#[track_caller]
pub fn wait_for_hunk(app: &App, first_line: u32, state: &str) {
    app.wait_for(format!("[aria-label^='Hunk at line {first_line} '][data-state={state}]").as_str());
}

/// Text as it reads on one line.
pub fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
