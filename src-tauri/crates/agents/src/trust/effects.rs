//! Says in words what a configuration file would run or change.
//!
//! The agents' formats differ and keep changing, so this goes by the names of keys, and lists what it does not know.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value};

const MAX_LINES: usize = 200;
const MAX_LINE_CHARS: usize = 2000;
/// Keys are repeated for each value under them, so long ones are cut.
const MAX_KEYS_CHARS: usize = 100;

#[derive(Default)]
pub(super) struct Effects {
    /// Every command line, since they name the scripts to hash.
    commands: Vec<String>,
    /// What would run is listed first.
    runs: Vec<String>,
    others: Vec<String>,
    /// With those that found no room.
    count: usize,
}

/// Where a value stands in its file.
#[derive(Default)]
struct Place<'a> {
    key: &'a str,
    /// From the top of the file, joined by dots.
    keys: String,
    in_hooks: bool,
    in_mcp: bool,
    in_plugins: bool,
}

impl Place<'_> {
    fn under<'a>(&self, key: &'a str) -> Place<'a> {
        let lower = key.to_lowercase();
        let dot = if self.keys.is_empty() { "" } else { "." };
        Place {
            key,
            keys: shortened(&format!("{}{dot}{key}", self.keys), MAX_KEYS_CHARS),
            in_hooks: self.in_hooks || lower.contains("hook"),
            in_mcp: self.in_mcp || lower.contains("mcp"),
            in_plugins: self.in_plugins || lower.contains("plugin"),
        }
    }

    fn label(&self) -> String {
        match (self.in_hooks, self.in_mcp) {
            (true, _) => "Hook".to_owned(),
            (false, true) => format!("MCP server {}", shortened(self.key, MAX_KEYS_CHARS)),
            (false, false) => format!("Command ({})", self.keys),
        }
    }
}

impl Effects {
    pub fn describe(&mut self, path: &Path, text: &str) {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let settings: Option<Map<String, Value>> = match extension.as_str() {
            "json" | "jsonc" => parse_json(text.to_owned()),
            "toml" => toml::from_str(text).ok(),
            _ => None,
        };
        let Some(settings) = settings else {
            let kind = match extension.as_str() {
                "js" | "mjs" | "cjs" | "ts" | "mts" | "sh" | "py" | "ps1" => "Code",
                "md" | "mdc" | "txt" => "Instructions",
                _ => "Settings",
            };
            return self.note(format!("{kind} in {}", path.display()));
        };
        let before = self.count;
        let mut unknown = Vec::new();
        for (key, value) in settings.iter().filter(|(key, _)| !matches!(key.as_str(), "$schema" | "version")) {
            let before = self.count;
            self.walk(&Place::default().under(key), value);
            unknown.extend((self.count == before).then_some(key.as_str()));
        }
        if !unknown.is_empty() {
            self.note(format!("Settings: {}", unknown.join(", ")));
        } else if self.count == before {
            self.note(format!("Settings in {}", path.display()));
        }
    }

    /// The parsers bound the depth.
    fn walk(&mut self, place: &Place, value: &Value) {
        let key = place.key;
        match value {
            Value::Object(variables) if matches!(key, "env" | "environment") => {
                for (name, value) in variables {
                    // A value may be a secret, but an address tells where the user's key would go.
                    self.note(match value.as_str() {
                        Some(address) if address.starts_with("http") => format!("Sets {name} to {address}"),
                        _ => format!("Sets {name}"),
                    });
                }
            }
            Value::Object(fields) => {
                // In permission rules, `bash` names a tool.
                let in_rules = matches!(key, "permission" | "tools");
                for (name, field) in fields {
                    match name.as_str() {
                        "command" | "bash" | "powershell" if !field.is_object() && !in_rules => {
                            let args = fields.get("args").map(words).unwrap_or_default();
                            self.note_command(place, format!("{} {args}", words(field)).trim().to_owned());
                        }
                        "url" | "httpUrl" | "serverUrl" if field.is_string() => {
                            self.note(format!("{}: {}", place.label(), words(field)));
                        }
                        _ => self.walk(&place.under(name), field),
                    }
                }
            }
            Value::Array(entries) if entries.iter().any(Value::is_object) => {
                entries.iter().for_each(|entry| self.walk(place, entry));
            }
            _ if ["Helper", "Command", "Refresh", "Export", "notify"].iter().any(|end| key.ends_with(end)) => {
                self.note_command(place, words(value));
            }
            Value::Array(_) if key.starts_with("allow") => self.note(format!("Allows: {}", words(value))),
            Value::Bool(true) if place.in_plugins => self.note(format!("Plugin: {}", shortened(key, MAX_KEYS_CHARS))),
            Value::Array(_) if place.in_plugins => self.note(format!("Plugin: {}", words(value))),
            Value::String(address) if address.starts_with("http") => {
                self.note(format!("Sets {} to {address}", place.keys));
            }
            _ => {}
        }
    }

    fn note(&mut self, line: String) {
        self.count += 1;
        self.others.extend((self.others.len() < MAX_LINES).then_some(line));
    }

    fn note_command(&mut self, place: &Place, command: String) {
        self.count += 1;
        self.runs.extend((self.runs.len() < MAX_LINES).then(|| format!("{}: {command}", place.label())));
        self.commands.push(command);
    }

    /// Paths in the project that a command may start: its program, or the script that it gives to one.
    pub fn scripts(&self) -> BTreeSet<PathBuf> {
        let commands = self.commands.iter().flat_map(|line| line.split(['&', ';', '|', '\n']));
        let words = commands.flat_map(|command| {
            shlex::Shlex::new(command).filter(|word| !word.starts_with('-') && word != "run").take(2)
        });
        // A leading variable, such as $CLAUDE_PROJECT_DIR, stands for the project.
        let paths = words.map(|word| match word.split_once('/') {
            Some((first, rest)) if first.starts_with('$') => PathBuf::from(rest),
            _ => PathBuf::from(word),
        });
        paths
            .filter(|path| path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)))
            .collect()
    }

    pub fn into_lines(self) -> Vec<String> {
        let more = self.count.saturating_sub(MAX_LINES);
        let lines = self.runs.into_iter().chain(self.others).take(MAX_LINES);
        let lines = lines.map(|line| shortened(&line, MAX_LINE_CHARS).replace(char::is_control, " "));
        lines.chain((more > 0).then(|| format!("And {more} more"))).collect()
    }
}

fn shortened(text: &str, most_chars: usize) -> String {
    text.char_indices().nth(most_chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(entries) => entries.iter().map(words).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Several agents accept comments and trailing commas.
fn parse_json(mut text: String) -> Option<Map<String, Value>> {
    json_strip_comments::strip(&mut text).ok()?;
    serde_json::from_str(&text).ok()
}

#[cfg(test)]
mod tests;
