//! What comes from npm: the page's packages, and the agent CLIs that tests run.

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, command, isolated, root};

const LOCK: &str = "package-lock.json";
/// What Vite needs.
const OLDEST_NODE: [u32; 2] = [20, 19];

/// Builds `ui/dist` if a source is newer. A needless build would make Cargo compile the app again.
pub fn build_ui() -> Result<()> {
    let ui = root().join("ui");
    install(&ui, || Ok(()))?;
    let sources = newest_below(&ui)?;
    if fs::metadata(ui.join("dist/index.html")).and_then(|page| page.modified()).is_ok_and(|built| built >= sources) {
        return Ok(());
    }
    ui_script("build")?.run_aside()
}

pub fn ui_script(name: &str) -> Result<Command> {
    let mut npm = npm(&root().join("ui"))?;
    npm.args(["run", name]);
    Ok(npm)
}

/// A program from the page's packages, run at the top of the repository.
pub fn ui_tool(name: &str) -> Result<Command> {
    let folder = root().join("ui/node_modules/.bin");
    Ok(command(which::which_in(name, Some(folder), root()).with_context(|| format!("ui has no {name}"))?))
}

pub fn install_clis() -> Result<()> {
    let (pins, cache) = (root().join("src-tauri/crates/testkit/clis"), root().join("target/clis"));
    fs::create_dir_all(&cache)?;
    for name in ["package.json", LOCK] {
        fs::copy(pins.join(name), cache.join(name))?;
    }
    // These two put their native program in place with a script, which may also run it.
    install(&cache, || {
        for (package, script) in [("@anthropic-ai/claude-code", "install.cjs"), ("opencode-ai", "postinstall.mjs")] {
            isolated("node").arg(script).current_dir(cache.join("node_modules").join(package)).run_aside()?;
        }
        Ok(())
    })
}

/// Installs the locked packages, unless an install of this very lock file has got to the end.
fn install(folder: &Path, finish: impl FnOnce() -> Result<()>) -> Result<()> {
    let (lock, installed) = (fs::read(folder.join(LOCK))?, folder.join("node_modules/.installed-lock"));
    if fs::read(&installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    check_node()?;
    eprintln!("Installing npm packages in {}", folder.display());
    npm(folder)?.args(["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]).run_aside()?;
    finish()?;
    Ok(fs::write(installed, lock)?)
}

fn npm(folder: &Path) -> Result<Command> {
    // On Windows it is npm.cmd, which Command does not find by itself.
    let mut npm = command(which::which("npm").context("npm is missing: install Node.js from https://nodejs.org")?);
    npm.current_dir(folder);
    Ok(npm)
}

fn check_node() -> Result<()> {
    let version = command("node").arg("--version").read()?;
    let version = version.trim_start_matches('v');
    let [major, minor] = OLDEST_NODE;
    ensure!(
        version.split('.').map_while(|part| part.parse::<u32>().ok()).ge(OLDEST_NODE),
        "Node.js {version} is too old to build the page: install {major}.{minor} or later from https://nodejs.org"
    );
    Ok(())
}

/// Folders count too, since deleting a file changes only its folder.
fn newest_below(folder: &Path) -> io::Result<SystemTime> {
    let mut newest = SystemTime::UNIX_EPOCH;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name() == "node_modules" || entry.file_name() == "dist" {
            continue;
        }
        let metadata = entry.metadata()?;
        newest = newest.max(metadata.modified()?);
        if metadata.is_dir() {
            newest = newest.max(newest_below(&entry.path())?);
        }
    }
    Ok(newest)
}
