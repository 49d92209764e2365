//! The installers for macOS and Windows, which Tauri's bundler makes from `tauri.conf.json`.

use std::env::consts::EXE_SUFFIX;
use std::fs;

use anyhow::Result;

use crate::shell::{Run, command};
use crate::{Profile, npm};

/// Bundles the programs that are built already, with `tercet` beside `tercet-desktop`.
pub fn build(profile: Profile, kinds: &str) -> Result<()> {
    let folder = profile.folder().join("bundle");
    fs::create_dir_all(&folder)?;
    // The bundler wants the system in a second program's name, and takes it out again.
    let system = command("rustc").args(["--print", "host-tuple"]).read()?;
    let cli = profile.folder().join(format!("tercet{EXE_SUFFIX}"));
    fs::copy(cli, folder.join(format!("tercet-{system}{EXE_SUFFIX}")))?;
    // Not in tauri.conf.json, where it would make every build of the app demand that file.
    let config = folder.join("cli.json");
    fs::write(&config, format!(r#"{{"bundle":{{"externalBin":["target/{}/bundle/tercet"]}}}}"#, profile.name()))?;
    let mut tauri = npm::ui_tool("tauri")?;
    tauri.args(["bundle", "--bundles", kinds, "--config"]).arg(config);
    tauri.args((profile == Profile::Debug).then_some("--debug")).run()
}
