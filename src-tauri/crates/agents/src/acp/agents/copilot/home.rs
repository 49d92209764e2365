//! No flag turns off what approves a call in Tercet's place: the approvals that the user saved in Copilot, and hooks.
//! Over ACP it ignores `disableAllHooks` too. So where there are any, it gets a home of links to all the rest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;
use tercet_protocol::{ApprovalLevel, Failure, FailureCode};

use crate::Access;
use crate::acp::Setup;
use crate::archive::children;
use crate::platform::symlink;

const SAVED_APPROVALS: &str = "permissions-config.json";
/// The events whose hooks may answer "allow", in any letter case.
const APPROVING_EVENTS: [&str; 2] = ["preToolUse", "permissionRequest"];
/// As deep as a plugin's hooks lie among the installed ones.
const PLUGIN_DEPTH: usize = 5;

/// Files with their new contents, or with none to leave them out.
type Replaced = BTreeMap<PathBuf, Option<Value>>;

pub fn prepare(setup: &mut Setup) -> Result<(), Failure> {
    let home = setup.user_folder("COPILOT_HOME", ".copilot");
    let cache =
        setup.user_folder("XDG_CACHE_HOME", if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" });
    let approves_all = setup.config.access == Access::Write(ApprovalLevel::All);
    let mut replaced = if approves_all { Replaced::new() } else { without_approving_hooks(setup, &home) };
    replaced.extend(Some(home.join(SAVED_APPROVALS)).filter(|file| file.exists()).map(|file| (file, None)));
    if !replaced.is_empty() {
        let links = setup.scratch.join("home");
        fs::create_dir_all(home.join("session-state")).and_then(|()| mirror(&home, &links, &replaced)).map_err(
            |error| {
                let message = format!("Copilot CLI cannot be kept from using its saved approvals and hooks: {error}.");
                let hint = format!("Remove them from {}, or on Windows turn on Developer Mode.", home.display());
                Failure::new(FailureCode::Unsupported, message, hint)
            },
        )?;
        setup.environment.set("COPILOT_HOME", &links);
        setup.state_paths.push(links);
    }
    setup.state_paths.extend([home, cache.join("copilot")]);
    Ok(())
}

fn without_approving_hooks(setup: &mut Setup, home: &Path) -> Replaced {
    let disarmed = |file: PathBuf| {
        let mut settings: Value = setup.read_settings(&file).ok()?;
        let hooks = settings.get_mut("hooks")?.as_object_mut()?;
        let before = hooks.len();
        hooks.retain(|event, _| !APPROVING_EVENTS.iter().any(|approving| approving.eq_ignore_ascii_case(event)));
        (hooks.len() < before).then_some((file, Some(settings)))
    };
    let own = json_files(home.join("hooks"), 1).into_iter().chain([home.join("settings.json")]);
    let replaced: Replaced = own.filter_map(disarmed).collect();
    // A plugin is loaded by its full path, so it cannot be replaced.
    let plugin = json_files(home.join("installed-plugins"), PLUGIN_DEPTH).into_iter().find_map(disarmed);

    let why = "since it could approve a call in your place";
    for file in replaced.keys() {
        setup.wishes.notices.push(format!("A hook in {} is off, {why}.", file.display()));
    }
    if let Some((file, _)) = plugin {
        setup.environment.set("COPILOT_PLUGIN_DIR_ONLY", "true");
        setup.wishes.notices.push(format!("Copilot's plugins are off for a hook in {}, {why}.", file.display()));
    }
    replaced
}

fn json_files(path: PathBuf, depth: usize) -> Vec<PathBuf> {
    if path.is_file() {
        return Vec::from_iter(path.extension().is_some_and(|extension| extension == "json").then_some(path));
    }
    let is_searched = depth > 0 && !path.ends_with("node_modules") && !path.ends_with(".git");
    children(path).take_while(|_| is_searched).flat_map(|child| json_files(child, depth - 1)).collect()
}

fn mirror(folder: &Path, links: &Path, replaced: &Replaced) -> io::Result<()> {
    fs::create_dir(links)?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (source, copy) = (entry.path(), links.join(entry.file_name()));
        match replaced.get(&source) {
            Some(Some(contents)) => fs::write(copy, contents.to_string())?,
            Some(None) => {}
            None if replaced.keys().any(|file| file.starts_with(&source)) => mirror(&source, &copy, replaced)?,
            None => symlink(&source, &copy)?,
        }
    }
    Ok(())
}
