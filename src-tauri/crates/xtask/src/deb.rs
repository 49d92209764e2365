//! The Debian package. Tauri's bundler is not used: it knows only gzip, and gives no library's version.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::shell::{Run, command, root};
use crate::{PROGRAMS, Profile};

/// From the repository to below `/usr/share`.
const SHARED: [(&str, &str); 9] = [
    ("LICENSE", "doc/tercet/copyright"),
    ("src-tauri/packaging/tercet-desktop.desktop", "applications/tercet-desktop.desktop"),
    ("icons/32x32.png", "icons/hicolor/32x32/apps/tercet-desktop.png"),
    ("icons/128x128.png", "icons/hicolor/128x128/apps/tercet-desktop.png"),
    ("icons/icon.png", "icons/hicolor/512x512/apps/tercet-desktop.png"),
    ("icons/icon.svg", "icons/hicolor/scalable/apps/tercet-desktop.svg"),
    ("src-tauri/crates/cli/completions/tercet.bash", "bash-completion/completions/tercet"),
    ("src-tauri/crates/cli/completions/_tercet", "zsh/vendor-completions/_tercet"),
    ("src-tauri/crates/cli/completions/tercet.fish", "fish/vendor_completions.d/tercet.fish"),
];

/// Packs the programs that are built already.
pub fn build(profile: Profile) -> Result<()> {
    let folder = profile.folder().join("bundle/deb");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let tree = folder.join("debian/tercet");
    let install = |mode: &str, from: &Path, to: &Path| command("install").args(["-Dm", mode]).args([from, to]).run();
    let programs = PROGRAMS.map(|name| tree.join("usr/bin").join(name));
    for (name, installed) in PROGRAMS.iter().zip(&programs) {
        install("755", &profile.folder().join(name), installed)?;
    }
    for (from, to) in SHARED {
        install("644", from.as_ref(), &tree.join("usr/share").join(to))?;
    }

    // It insists on a source package's layout.
    fs::write(folder.join("debian/control"), "")?;
    let control = tree.join("DEBIAN/control");
    install("644", &root().join("src-tauri/packaging/control"), &control)?;
    let libraries = command("dpkg-shlibdeps").arg("-O").args(programs).current_dir(&folder).read()?;
    let size = command("du").args(["-sk", "--apparent-size", "usr"]).current_dir(&tree).read()?;
    let fields = format!(
        "Version: {}\nArchitecture: {}\nInstalled-Size: {}\nDepends: {}\n",
        env!("CARGO_PKG_VERSION"),
        command("dpkg").arg("--print-architecture").read()?,
        size.trim_end_matches("\tusr"),
        libraries.trim_start_matches("shlibs:Depends="),
    );
    fs::write(&control, fs::read_to_string(&control)? + &fields)?;

    // At this level xz looks back far enough to find the engine that both programs hold.
    let compression: &[&str] = if profile == Profile::Debug { &["-Znone"] } else { &["-Zxz", "-z9"] };
    command("dpkg-deb").args(compression).args(["--root-owner-group", "--build"]).args([&tree, &folder]).run_aside()?;
    Ok(fs::remove_dir_all(folder.join("debian"))?)
}
