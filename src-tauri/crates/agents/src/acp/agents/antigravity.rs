//! Antigravity's CLI, from its release notes. It has not been run, so only the system's sandbox counts as holding it.

use tercet_protocol::{Failure, OptionName};

use super::strings;
use crate::Profile;
use crate::acp::{Quirks, Row, Setup};
use crate::delegation::USUAL_CALL_LIMIT;

pub(in crate::acp) fn row() -> Row {
    use OptionName::*;
    let profile = Profile {
        id: "antigravity".into(),
        name: "Antigravity CLI".into(),
        short_name: "Antigravity".into(),
        commands: strings(&["agy"]),
        install_hint: "https://antigravity.google/docs/cli/overview".into(),
        sign_in_hint: "agy acp --login".into(),
        // The first with `agy acp`.
        min_version: Some("1.5.0".into()),
        project_config: strings(&[".agents", ".gemini"]),
        options: vec![Model, Effort, McpServers, AllowedTools],
        mcp_call_limit: Some(USUAL_CALL_LIMIT),
        ..Profile::default()
    };
    Row { profile, recipe: Box::new(recipe), flags: &[], quirks: Quirks::NONE }
}

fn recipe(setup: &mut Setup) -> Result<(), Failure> {
    setup.args(["acp"]);
    // A resumed session keeps its mode, which may be "accept-edits" or "auto".
    setup.wishes.mode = Some(if setup.wishes.read_only { "plan" } else { "default" });
    setup.wishes.credential = Some("Google account".into());
    setup.hide_untrusted_config();
    setup.state_paths.push(setup.home().join(".gemini"));
    Ok(())
}
