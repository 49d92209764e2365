//! Cursor's CLI, from its documentation. It has not been run, so only the system's sandbox counts as holding it.

use tercet_protocol::{Failure, OptionName};

use super::strings;
use crate::Profile;
use crate::acp::{Quirks, Row, Setup};
use crate::delegation::USUAL_CALL_LIMIT;
use crate::flags::{Flag, switch, valued};

const FLAGS: &[Flag] = &[switch("--disable-auto-update"), valued("--model")];

pub(in crate::acp) fn row() -> Row {
    let profile = Profile {
        id: "cursor".into(),
        name: "Cursor CLI".into(),
        short_name: "Cursor".into(),
        commands: strings(&["cursor-agent"]),
        ambiguous_command: Some(("agent".into(), "Cursor".into())),
        install_hint: "https://cursor.com/docs/cli/installation".into(),
        sign_in_hint: "cursor-agent login".into(),
        key_variables: strings(&["CURSOR_API_KEY", "CURSOR_AUTH_TOKEN"]),
        // It also runs Claude Code's hooks, and loads `.envrc`.
        project_config: strings(&[".cursor", ".claude/settings.json", ".claude/settings.local.json", ".envrc"]),
        options: vec![OptionName::Model, OptionName::McpServers, OptionName::AllowedTools],
        mcp_call_limit: Some(USUAL_CALL_LIMIT),
        ..Profile::default()
    };
    // Signed out, `authenticate` waits for a browser, so it comes after a session has opened.
    let quirks = Quirks { authenticate: Some("cursor_login"), ..Quirks::NONE };
    Row { profile, recipe: Box::new(recipe), flags: FLAGS, quirks }
}

fn recipe(setup: &mut Setup) -> Result<(), Failure> {
    setup.args(["acp"]);
    // Its "plan" mode may write Markdown.
    setup.wishes.mode = Some(if setup.wishes.read_only { "ask" } else { "agent" });
    setup.wishes.credential = Some("Cursor account".into());
    setup.environment.set("NO_OPEN_BROWSER", "1");
    setup.hide_untrusted_config();
    let config = setup.user_folder("XDG_CONFIG_HOME", ".config").join("cursor");
    setup.state_paths.extend([setup.user_folder("CURSOR_CONFIG_DIR", ".cursor"), config]);
    Ok(())
}
