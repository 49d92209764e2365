//! A report of why each agent works or does not, fit to paste into a bug report.

use std::fmt::Write;

use tercet_agents::{Agent, Secrets, catalog};
use tercet_protocol::{AgentStatus, Failure, ReadOnlyHold, Settings, SignIn};

use crate::roster::{explicit_path, global_options};
use crate::secrets::mask_secrets;
use crate::{Engine, log};

const LABEL_WIDTH: usize = 10;
const QUOTED_LINES: usize = 5;

/// An agent's state in a few words, with the command that mends it.
pub fn standing(agent: &AgentStatus) -> String {
    match (&agent.path, &agent.needs_version, &agent.sign_in) {
        _ if !agent.enabled => "switched off".into(),
        (None, ..) => format!("not installed: {}", agent.install_hint),
        (_, Some(needed), _) => format!("too old, needs {needed}: {}", agent.install_hint),
        (.., SignIn::SignedOut) => format!("signed out: {}", agent.sign_in_hint),
        (.., SignIn::SignedIn { credential }) => format!("signed in: {credential}"),
        (.., SignIn::Unknown) => "installed, sign-in unknown".into(),
    }
}

#[derive(Default)]
struct Report(String);

impl Report {
    fn heading(&mut self, text: &str) {
        let gap = if self.0.is_empty() { "" } else { "\n" };
        let _ = writeln!(self.0, "{gap}{text}");
    }

    /// Leaves out an empty text, and lines up a text of several lines.
    fn row(&mut self, mut label: &str, text: &str) {
        for line in text.lines() {
            let _ = writeln!(self.0, "  {:LABEL_WIDTH$}{line}", std::mem::take(&mut label));
        }
    }
}

impl Engine {
    /// From what is known already: it starts no agent. It names variables, and never gives their values.
    pub fn diagnostics(&self) -> Result<String, Failure> {
        use std::env::consts::{ARCH, OS};
        let settings = self.settings()?;
        let mut report = Report::default();
        report.heading(&format!("Tercet {} on {OS}, {ARCH}", env!("CARGO_PKG_VERSION")));
        report.row("data", &self.home.to_string_lossy());
        report.row("log", &log::file_in(&self.home).to_string_lossy());
        let git = which::which_in("git", self.environment.get("PATH"), &self.home);
        report.row("git", &git.map_or("none on PATH".into(), |git| git.display().to_string()));
        let sandbox = self.discovery.sandbox();
        report.row("sandbox", &sandbox.map_or_else(|why| format!("none. {why}"), |path| path.display().to_string()));

        for (source, folders) in self.discovery.searched_folders() {
            report.heading(&format!("Agents are looked for in {source}"));
            folders.iter().for_each(|folder| report.row("", &folder.to_string_lossy()));
            report.row("", if folders.is_empty() { "(no further folder)" } else { "" });
        }
        for agent in catalog(&settings.custom_agents) {
            self.describe(&settings, &agent, &mut report);
        }
        Ok(report.0)
    }

    fn describe(&self, settings: &Settings, agent: &Agent, report: &mut Report) {
        let status = self.status(settings, agent);
        report.heading(&format!("{} ({})", status.id, status.name));
        report.row("state", &standing(&status));
        let Some(path) = &status.path else {
            return report.row("why", &self.discovery.why_missing(agent, explicit_path(settings, agent)).join("\n"));
        };
        if let Some(problem) = self.discovery.problem(agent) {
            report.row("why", &format!("It failed when it was last asked.\n{problem}"));
        } else if status.sign_in == SignIn::SignedOut {
            report.row("why", &self.why_signed_out(settings, agent));
        }
        report.row("path", &path.to_string_lossy());
        report.row("version", status.version.as_deref().unwrap_or("unknown"));
        report.row(
            "ask",
            match &status.read_only {
                ReadOnlyHold::Held { by_agent: true, by_system: true } => "held by the agent and the system's sandbox",
                ReadOnlyHold::Held { by_agent: true, .. } => "held by the agent alone, for want of a sandbox",
                ReadOnlyHold::Held { .. } => "held by the system's sandbox",
                ReadOnlyHold::NotHeld { reason } => reason,
            },
        );
        let mut efforts: Vec<&str> = Vec::new();
        for effort in status.models.iter().flat_map(|model| &model.efforts) {
            if !efforts.contains(&effort.as_str()) {
                efforts.push(effort);
            }
        }
        report.row("models", &status.models.iter().map(|model| model.id.as_str()).collect::<Vec<_>>().join(", "));
        report.row("efforts", &efforts.join(", "));
    }

    fn why_signed_out(&self, settings: &Settings, agent: &Agent) -> String {
        let chosen = global_options(settings, &agent.profile().id).env.unwrap_or_default();
        let keys = agent.profile().key_variables.iter().map(|name| {
            let is_set = chosen.contains_key(name) || self.environment.get(name).is_some();
            format!("{name} is {}set.\n", if is_set { "" } else { "not " })
        });
        format!(
            "It had no sign-in when it was last asked. `tercet agents --refresh` asks again.\n{}\
             A window opened from an icon lacks your shell's variables: set those in the agent's options.",
            keys.collect::<String>()
        )
    }

    /// Keeps a failed probe for the report. Its known secrets are masked already. As the report is meant to be
    /// shared, so is every other value that the user gave the agent.
    pub(crate) fn note_failed_probe(&self, settings: &Settings, agent: &Agent, failure: &Failure) {
        let id = &agent.profile().id;
        tracing::warn!(agent = id, code = ?failure.code, "probe failed");
        let output: Vec<&str> = failure.detail.iter().flat_map(|detail| detail.trim().lines()).collect();
        let mut problem = format!("{failure}\n{}", output[output.len().saturating_sub(QUOTED_LINES)..].join("\n"));

        let options = global_options(settings, id);
        let custom = settings.custom_agents.iter().filter(|custom| custom.id == *id);
        let variables = options.env.iter().chain(custom.clone().map(|custom| &custom.env)).flat_map(|env| env.values());
        let arguments = options.cli_flags.iter().chain(custom.flat_map(|custom| &custom.args));
        let words = arguments.flat_map(|text| text.split([' ', '=', '"', '\''])).filter(|word| !word.starts_with('-'));
        let mut secrets = Secrets::default();
        variables.map(String::as_str).chain(words).for_each(|value| secrets.add_value(value));
        secrets.mask(&mut problem);
        self.discovery.note_problem(agent, mask_secrets(problem.trim_end()).into());
    }
}
