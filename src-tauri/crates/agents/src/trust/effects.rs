//! Says in words what a configuration file would run or change.
//!
//! The agents' formats differ and keep changing, so this goes by the names of keys, and lists what it does not know.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value};

const MAX_LINES: usize = 200;
const MAX_LINE_CHARS: usize = 2000;

#[derive(Default)]
pub(super) struct Effects {
    /// Command lines, which come first and name the scripts to hash.
    runs: Vec<(String, String)>,
    others: Vec<String>,
}

impl Effects {
    pub fn describe(&mut self, path: &Path, text: &str) {
        let text = text.trim_start_matches('\u{feff}');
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
            return self.others.push(format!("{kind} in {}", path.display()));
        };
        let before = self.count();
        let mut unknown = Vec::new();
        for (key, value) in settings.iter().filter(|(key, _)| !matches!(key.as_str(), "$schema" | "version")) {
            let before = self.count();
            self.walk(&mut vec![key], value);
            unknown.extend((self.count() == before).then_some(key.as_str()));
        }
        if !unknown.is_empty() {
            self.others.push(format!("Settings: {}", unknown.join(", ")));
        } else if self.count() == before {
            self.others.push(format!("Settings in {}", path.display()));
        }
    }

    fn count(&self) -> usize {
        self.runs.len() + self.others.len()
    }

    /// `keys` leads from the top of the file to `value`. The parsers bound its depth.
    fn walk<'a>(&mut self, keys: &mut Vec<&'a str>, value: &'a Value) {
        let key = keys.last().copied().unwrap_or_default();
        let within = |word: &str| keys.iter().any(|key| key.to_lowercase().contains(word));
        let label = match () {
            () if within("hook") => "Hook".to_owned(),
            () if within("mcp") => format!("MCP server {key}"),
            () => format!("Command ({})", keys.join(".")),
        };
        match value {
            Value::Object(variables) if matches!(key, "env" | "environment") => {
                // A value may be a secret, but an address tells where the user's key would go.
                self.others.extend(variables.iter().map(|(name, value)| match value.as_str() {
                    Some(address) if address.starts_with("http") => format!("Sets {name} to {address}"),
                    _ => format!("Sets {name}"),
                }));
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    match name.as_str() {
                        "command" | "bash" | "powershell" if !field.is_object() && !within_rules(keys) => {
                            let args = fields.get("args").map(words).unwrap_or_default();
                            self.runs.push((label.clone(), format!("{} {args}", words(field)).trim().to_owned()));
                        }
                        "url" | "httpUrl" | "serverUrl" if field.is_string() => {
                            self.others.push(format!("{label}: {}", words(field)));
                        }
                        _ => {
                            keys.push(name);
                            self.walk(keys, field);
                            keys.pop();
                        }
                    }
                }
            }
            Value::Array(entries) if entries.iter().any(Value::is_object) => {
                entries.iter().for_each(|entry| self.walk(keys, entry));
            }
            _ if ["Helper", "Command", "Refresh", "Export", "notify"].iter().any(|end| key.ends_with(end)) => {
                self.runs.push((label, words(value)));
            }
            Value::Array(_) if key.starts_with("allow") => self.others.push(format!("Allows: {}", words(value))),
            Value::Bool(true) if within("plugin") => self.others.push(format!("Plugin: {key}")),
            Value::Array(_) if within("plugin") => self.others.push(format!("Plugin: {}", words(value))),
            Value::String(address) if address.starts_with("http") => {
                self.others.push(format!("Sets {} to {address}", keys.join(".")));
            }
            _ => {}
        }
    }

    /// Paths in the project that a command may start: its program, or the script that it gives to one.
    pub fn scripts(&self) -> BTreeSet<PathBuf> {
        let commands = self.runs.iter().flat_map(|(_, line)| line.split(['&', ';', '|', '\n']));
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
        let more = self.count().saturating_sub(MAX_LINES);
        let lines = self.runs.into_iter().map(|(label, line)| format!("{label}: {line}")).chain(self.others);
        let lines = lines.take(MAX_LINES).map(|line| {
            let mut chars = line.chars().map(|c| if c.is_control() { ' ' } else { c });
            let shown: String = chars.by_ref().take(MAX_LINE_CHARS).collect();
            if chars.next().is_some() { shown + "…" } else { shown }
        });
        lines.chain((more > 0).then(|| format!("And {more} more"))).collect()
    }
}

/// In permission rules, `bash` names a tool.
fn within_rules(keys: &[&str]) -> bool {
    keys.last().is_some_and(|key| matches!(*key, "permission" | "tools"))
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
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_is_described(text in r#"[a/*"\\,:\[\]{}\né]{0,24}"#) {
            let mut effects = Effects::default();
            effects.describe(Path::new("settings.json"), &text);
            prop_assert!(!effects.into_lines().is_empty());
        }
    }
}
