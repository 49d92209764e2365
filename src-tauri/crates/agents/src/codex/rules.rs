//! Makes Codex ask about the commands that its saved rules allow.
//!
//! The server cannot be told to ignore rules, but the strictest matching rule wins, and a thread loads rules from the
//! folder that it starts in. So it starts in a scratch folder that repeats every rule as a prompt, and then moves to
//! the project.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tercet_protocol::{Failure, FailureCode};

use crate::SessionConfig;
use crate::platform::symlink;

/// Marks the top of the folders whose configuration loads.
pub const ROOT_MARKER: &str = ".tercet-root";

const PROMPT_RULE: &str = "def tercet_prompt(pattern, *rest, **named):
    prefix_rule(pattern = pattern, decision = \"prompt\")
";

pub struct RulesRoot {
    pub folder: PathBuf,
    /// A link in `folder` to a project whose own configuration has to load as well.
    pub project_link: Option<PathBuf>,
}

/// `None` when there are no rules.
pub fn overrule(home: &Path, config: &SessionConfig, scratch: &Path) -> Result<Option<RulesRoot>, Failure> {
    let project = Some(config.folder.join(".codex")).filter(|folder| config.trusted && folder.is_dir());
    let sources = [home, system_folder()].into_iter().chain(project.as_deref());
    let files = sources.flat_map(|folder| fs::read_dir(folder.join("rules")).into_iter().flatten().flatten());
    let rules: Vec<String> = files
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "rules") && path.is_file())
        .filter_map(|path| fs::read_to_string(path).ok())
        .filter(|rules| rules.contains("prefix_rule"))
        .collect();
    if rules.is_empty() {
        return Ok(None);
    }
    let folder = scratch.join("start");
    let root = RulesRoot { project_link: project.map(|_| folder.join("project")), folder };
    write(&root, &rules, &config.folder).map_err(|error| {
        let message = format!("Codex's saved rules could not be made to ask for approval: {error}.");
        Failure::new(FailureCode::Storage, message, "Check the temporary folder. On Windows, turn on Developer Mode.")
    })?;
    Ok(Some(root))
}

fn write(root: &RulesRoot, rules: &[String], project: &Path) -> io::Result<()> {
    let folder = root.folder.join(".codex/rules");
    fs::create_dir_all(&folder)?;
    for (number, rules) in rules.iter().enumerate() {
        let prompts = rules.replace("prefix_rule", "tercet_prompt");
        fs::write(folder.join(format!("{number}.rules")), format!("{PROMPT_RULE}\n{prompts}"))?;
    }
    fs::write(root.folder.join(ROOT_MARKER), "")?;
    root.project_link.as_ref().map_or(Ok(()), |link| symlink(project, link))
}

fn system_folder() -> &'static Path {
    Path::new(if cfg!(windows) { r"C:\ProgramData\OpenAI\Codex" } else { "/etc/codex" })
}
