//! An agent that the user added. Its read-only arguments are unproven, so only the system's sandbox counts as holding
//! it, and no extra flag is known to be safe.

use std::path::Path;

use tercet_protocol::{CustomAgent, OptionName};

use crate::Profile;
use crate::acp::{Quirks, Row, Setup};
use crate::delegation::USUAL_CALL_LIMIT;

/// Where programs keep their state by custom, under their own name.
const STATE_FOLDERS: [(&str, &str); 4] = [
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
    ("XDG_CACHE_HOME", ".cache"),
];

pub(in crate::acp) fn row(agent: &CustomAgent) -> Row {
    use OptionName::*;
    let program = Path::new(&agent.command).file_stem().unwrap_or("agent".as_ref()).to_string_lossy().into_owned();
    let dot_folder = format!(".{program}");
    let profile = Profile {
        id: agent.id.clone(),
        name: agent.name.clone(),
        short_name: agent.name.clone(),
        custom: true,
        commands: vec![agent.command.clone()],
        install_hint: agent.command.clone(),
        sign_in_hint: agent.command.clone(),
        project_config: vec![dot_folder.clone()],
        options: vec![Model, Effort, McpServers, AllowedTools],
        mcp_call_limit: Some(USUAL_CALL_LIMIT),
        ..Profile::default()
    };
    let agent = agent.clone();
    let recipe = move |setup: &mut Setup| {
        setup.args(&agent.args);
        if setup.wishes.read_only {
            setup.args(&agent.read_only_args);
        }
        let for_this_run = setup.config.options.env.iter().flatten();
        setup.environment.extend(agent.env.iter().chain(for_this_run));
        setup.hide_untrusted_config();
        let state = STATE_FOLDERS.map(|(variable, default)| setup.user_folder(variable, default).join(&program));
        let state = state.into_iter().chain([setup.home().join(&dot_folder)]);
        setup.state_paths.extend(state.filter(|folder| folder.is_dir()));
        Ok(())
    };
    Row { profile, recipe: Box::new(recipe), flags: &[], quirks: Quirks::NONE }
}
