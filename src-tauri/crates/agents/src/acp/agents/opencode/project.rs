//! OpenCode writes to the configuration that it loads: a `$schema`, a `.gitignore`, packages. So it never loads the
//! project's own, and gets a copy of it if that is trusted.

use std::path::Path;
use std::{fs, io};

use serde_json::{Value, json};
use tercet_protocol::Failure;

use crate::acp::Setup;
use crate::instructions;

const MAX_DEPTH: usize = 8;

pub fn config(setup: &mut Setup) -> Result<Value, Failure> {
    setup.environment.set("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
    let mut config = json!({});
    for folder in setup.project_folders() {
        setup
            .wishes
            .instructions
            .extend(instructions::read(folder, &["AGENTS.md", "CLAUDE.md"], false)?.into_iter().next());
        if setup.config.trusted {
            load(setup, folder, &mut config)?;
        }
    }
    Ok(config)
}

fn load(setup: &mut Setup, folder: &Path, config: &mut Value) -> Result<(), Failure> {
    for name in ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"] {
        let path = folder.join(name);
        let mut file = setup.read_settings(&path)?;
        anchor(&mut file, "plugin", path.parent().unwrap_or(folder), |entry| entry.starts_with('.'));
        anchor(&mut file, "instructions", folder, |entry| !entry.contains("://") && !entry.starts_with('~'));
        merge(config, file);
    }
    if folder.join(".opencode").is_dir() {
        let copy = setup.scratch.join("project");
        copy_folder(&folder.join(".opencode"), &copy, 0).map_err(|error| setup.cannot_prepare(&error))?;
        setup.environment.set("OPENCODE_CONFIG_DIR", &copy);
        setup.state_paths.push(copy);
    }
    Ok(())
}

/// As OpenCode merges its files.
pub fn merge(base: &mut Value, top: Value) {
    let (Value::Object(base), Value::Object(top)) = (base, top) else { return };
    for (key, value) in top {
        let adds_up = key == "plugin" || key == "instructions";
        match (base.entry(key).or_insert(Value::Null), value) {
            (known @ Value::Object(_), value @ Value::Object(_)) => merge(known, value),
            (Value::Array(known), Value::Array(more)) if adds_up => known.extend(more),
            (known, value) => *known = value,
        }
    }
}

/// Keeps a list's relative paths true, away from their file.
fn anchor(file: &mut Value, list: &str, folder: &Path, is_path: fn(&str) -> bool) {
    for entry in file.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(path) = entry.as_str().filter(|entry| is_path(entry)) {
            *entry = json!(folder.join(path).to_string_lossy());
        }
    }
}

fn copy_folder(from: &Path, to: &Path, depth: usize) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let source = from.join(&name);
        // These two are merged with the others.
        if depth == 0 && (name == "opencode.json" || name == "opencode.jsonc") {
            continue;
        }
        if source.is_file() {
            fs::copy(source, to.join(name))?;
        } else if source.is_dir() && name != "node_modules" && depth < MAX_DEPTH {
            copy_folder(&source, &to.join(name), depth + 1)?;
        }
    }
    Ok(())
}
