//! Opens a line in the user's editor. A file is never handed to the system's default program, which might run it.

use std::process::Stdio;

use tercet_protocol::Failure;

use crate::Project;

/// Tried in order when Settings names none.
const KNOWN_EDITORS: [&str; 8] = [
    "code --goto {file}:{line}",
    "zed {file}:{line}",
    "codium --goto {file}:{line}",
    "subl {file}:{line}",
    "idea --line {line} {file}",
    "kate --line {line} {file}",
    "gnome-text-editor +{line} {file}",
    "gedit +{line} {file}",
];
const HINT: &str = "Name your editor in Settings, such as: code --goto {file}:{line}";

impl Project {
    pub(crate) fn open_in_editor(&self, path: &str, line: Option<u32>) -> Result<(), Failure> {
        let file = self.worktree.resolve(path)?;
        let chosen = self.engine.settings()?.editor.filter(|command| !command.trim().is_empty());
        let commands = chosen.as_deref().map_or(KNOWN_EDITORS.to_vec(), |command| vec![command]);
        let environment = &self.engine.environment;
        let found = commands.into_iter().filter_map(tercet_agents::split_words).find_map(|words| {
            let (name, args) = words.split_first()?;
            Some((which::which_in(name, environment.get("PATH"), &self.engine.home).ok()?, args.to_vec()))
        });
        let Some((program, mut args)) = found else {
            let message =
                chosen.map_or("No editor was found.".into(), |command| format!("\"{command}\" was not found."));
            return Err(Failure::bad_input(message, HINT));
        };
        if !args.iter().any(|arg| arg.contains("{file}")) {
            args.push("{file}".into());
        }
        let line = line.unwrap_or(1).to_string();
        // Not supervised: the editor is the user's, and outlives Tercet.
        tokio::process::Command::new(&program)
            .args(args.iter().map(|arg| arg.replace("{line}", &line).replace("{file}", &file.to_string_lossy())))
            .env_clear()
            .envs(environment.iter())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map(drop)
            .map_err(|error| Failure::bad_input(format!("{} did not start: {error}.", program.display()), HINT))
    }
}
