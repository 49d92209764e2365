//! The settings file. The window writes it through tauri-plugin-store, which takes a damaged file for an empty one and
//! does not save atomically. So it is read here, and a last good copy is kept beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use parking_lot::Mutex;
use regex::Regex;
use serde::Deserialize;
use tercet_agents::text::read_file;
use tercet_protocol::{Failure, McpServer, Settings, now};

use crate::home::cannot_write;
use crate::text::{clip, regex};

const MAX_PROBLEM_BYTES: usize = 1000;

pub(crate) struct SettingsFile {
    path: PathBuf,
    last_good: PathBuf,
    /// Keeps this process from reading a save that is half done.
    turn: Mutex<()>,
}

pub(crate) struct Loaded {
    pub settings: Settings,
    /// Why the last good copy is in use.
    pub problem: Option<String>,
}

impl SettingsFile {
    pub fn new(home: &Path) -> Self {
        Self { path: home.join("settings.json"), last_good: home.join("settings.good.json"), turn: Mutex::default() }
    }

    /// A damaged file with no good copy is an error: defaults would switch on agents that the user switched off.
    pub fn load(&self) -> Result<Loaded, Failure> {
        let _turn = self.turn.lock();
        self.read()
    }

    /// Gives a report for the user if it had to set a damaged file aside.
    pub fn change(
        &self,
        edit: impl FnOnce(&mut Settings),
        save: impl FnOnce(&Path, &Settings) -> Result<(), Failure>,
    ) -> Result<Option<String>, Failure> {
        let _turn = self.turn.lock();
        let Loaded { mut settings, problem } = self.read()?;
        edit(&mut settings);
        check(&settings)?;
        let report = problem.map(|problem| self.set_aside(&problem)).transpose()?;
        write_whole(&self.last_good, &settings)?;
        if !self.path.exists() {
            // It may hold keys, and the store would create it readable by all.
            write_whole(&self.path, &settings)?;
        }
        save(&self.path, &settings).map(|()| report)
    }

    /// Sets a damaged file aside and reports it, or makes a sound one the last good copy, as it may have been edited by
    /// hand. With no good copy it fails, unless the user chose to start `afresh`.
    pub fn mend(&self, afresh: bool) -> Result<Option<String>, Failure> {
        let _turn = self.turn.lock();
        let Loaded { settings, problem } = self.read().or_else(|failure| match afresh {
            true => {
                Ok(Loaded { settings: Settings::default(), problem: Some("The default settings are in use.".into()) })
            }
            false => Err(failure),
        })?;
        let report = problem.map(|problem| self.set_aside(&problem)).transpose()?;
        if report.is_some() {
            write_whole(&self.path, &settings)?;
        }
        if self.path.exists() && parse(&self.last_good).ok().as_ref() != Some(&settings) {
            write_whole(&self.last_good, &settings)?;
        }
        Ok(report)
    }

    fn set_aside(&self, problem: &str) -> Result<String, Failure> {
        let name = format!("settings.damaged-{}.json", now());
        let aside = self.path.with_file_name(&name);
        std::fs::rename(&self.path, &aside).map_err(|error| cannot_write(&aside, &error))?;
        Ok(format!("{problem} The damaged file is kept as {name}."))
    }

    fn read(&self) -> Result<Loaded, Failure> {
        if !self.path.exists() {
            return Ok(Loaded { settings: Settings::default(), problem: None });
        }
        parse(&self.path).map(|settings| Loaded { settings, problem: None }).or_else(|failure| {
            let problem = Some(format!("{} The last good settings are in use.", failure.message));
            parse(&self.last_good).map(|settings| Loaded { settings, problem }).map_err(|_| failure)
        })
    }
}

/// Replaces a file in one step.
pub fn write_whole(path: &Path, settings: &Settings) -> Result<(), Failure> {
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(&serde_json::to_vec_pretty(settings)?)?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(|error| cannot_write(path, &error))
}

fn parse(path: &Path) -> Result<Settings, Failure> {
    let settings = serde_json::from_str(&read_file(path)?).map_err(|error| {
        Failure::bad_input(
            format!("{} is damaged: {}.", path.display(), problem_in(&error)),
            "Mend the file, or move it aside.",
        )
    })?;
    check(&settings).map(|()| settings).map_err(|failure| {
        Failure::bad_input(format!("{} is damaged. {}", path.display(), failure.message), failure.hint)
    })
}

/// Without the value that serde quotes, which may be a key.
fn problem_in(error: &serde_json::Error) -> String {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| regex(r#"string "(?:[^"\\]|\\.)*""#));
    let mut problem = QUOTED.replace(&error.to_string(), "string").into_owned();
    clip(&mut problem, MAX_PROBLEM_BYTES);
    problem
}

fn check(settings: &Settings) -> Result<(), Failure> {
    let mut ids: BTreeSet<String> =
        tercet_agents::catalog(&[]).iter().map(|agent| agent.profile().id.clone()).collect();
    for agent in &settings.custom_agents {
        let refuse =
            |why: &str, hint: &str| Err(Failure::bad_input(format!("The agent \"{}\" {why}.", agent.name), hint));
        if agent.id.is_empty() || !agent.id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
            return refuse("has no usable id", "Use letters, digits and hyphens.");
        }
        if !ids.insert(agent.id.to_lowercase()) {
            return refuse("has the id of another agent", "Give it another name.");
        }
        if agent.command.trim().is_empty() {
            return refuse("has no command", "Enter the program that starts it.");
        }
    }
    let agents = tercet_agents::catalog(&settings.custom_agents);
    let known: Vec<&str> = agents.iter().map(|agent| agent.profile().id.as_str()).collect();
    let mut named = settings.agents.keys().chain(settings.projects.values().flat_map(|project| project.agents.keys()));
    named.find(|id| !known.contains(&id.as_str())).map_or(Ok(()), |id| {
        let hint = format!("Remove its settings, or write one of these exactly: {}.", known.join(", "));
        Err(Failure::bad_input(format!("There is no agent \"{id}\"."), hint))
    })
}

/// Reads the usual `{"mcpServers": {...}}`, or what is inside it, with or without the outer braces. Like the editors
/// that have such files, it allows comments and trailing commas.
pub fn parse_mcp_servers(text: &str) -> Result<BTreeMap<String, McpServer>, Failure> {
    #[derive(Deserialize)]
    struct Wrapper {
        #[serde(rename = "mcpServers", alias = "servers", alias = "mcp_servers")]
        servers: Option<serde_json::Value>,
    }
    let mut text = text.to_owned();
    // What cannot be stripped is not JSON either, and is reported as such below.
    let _ = json_strip_comments::strip(&mut text);
    let text = text.trim().trim_end_matches(',');
    let text = if text.starts_with('"') { format!("{{{text}}}") } else { text.to_owned() };
    let servers = serde_json::from_str(&text).and_then(|wrapper: Wrapper| match wrapper.servers {
        Some(servers) => serde_json::from_value(servers),
        None => serde_json::from_str(&text),
    });
    servers.map_err(|error| {
        Failure::bad_input(
            format!("That is not a list of MCP servers: {}.", problem_in(&error)),
            r#"Use JSON such as {"mcpServers": {"name": {"command": "...", "args": []}}}."#,
        )
    })
}

#[cfg(test)]
mod tests;
