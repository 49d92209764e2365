//! System libraries and tools, through the distribution's package manager.

use std::io::IsTerminal;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::Run;

/// Something that has to be there, and its package for apt and for pacman. RPM systems ask for it by what it provides.
#[derive(Clone, Copy)]
pub struct Need {
    thing: Thing,
    apt: &'static str,
    pacman: &'static str,
}

#[derive(Clone, Copy)]
enum Thing {
    Program(&'static str),
    Library(&'static str),
}

const fn program(name: &'static str, apt: &'static str, pacman: &'static str) -> Need {
    Need { thing: Thing::Program(name), apt, pacman }
}

pub const TO_BUILD: &[Need] = &[
    program("pkg-config", "pkg-config", "pkgconf"),
    Need { thing: Thing::Library("webkit2gtk-4.1"), apt: "libwebkit2gtk-4.1-dev", pacman: "webkit2gtk-4.1" },
    Need { thing: Thing::Library("dbus-1"), apt: "libdbus-1-dev", pacman: "dbus" },
    program("node", "nodejs", "nodejs"),
    program("npm", "npm", "npm"),
    program("git", "git", "git"),
    program("bwrap", "bubblewrap", "bubblewrap"),
];

pub const TO_PACK: &[Need] = &[program("dpkg-shlibdeps", "dpkg-dev", "dpkg")];

pub const TO_BENCH: &[Need] = &[program("chromium", "chromium", "chromium")];

pub const TO_TEST: &[Need] = &[
    program("ip", "iproute2", "iproute2"),
    program("unshare", "util-linux", "util-linux"),
    program("Xvfb", "xvfb", "xorg-server-xvfb"),
    program("dbus-daemon", "dbus", "dbus"),
    program("WebKitWebDriver", "webkit2gtk-driver", "webkitgtk-6.0"),
    program("time", "time", "time"),
    program("zsh", "zsh", "zsh"),
    program("fish", "fish", "fish"),
];

impl Need {
    fn is_met(&self) -> bool {
        match self.thing {
            Thing::Program(name) => which::which(name).is_ok(),
            Thing::Library(name) => {
                Command::new("pkg-config").args(["--exists", name]).status().is_ok_and(|status| status.success())
            }
        }
    }

    fn name(&self) -> &'static str {
        let (Thing::Program(name) | Thing::Library(name)) = self.thing;
        name
    }

    fn rpm(&self) -> String {
        match self.thing {
            Thing::Program(name) => format!("/usr/bin/{name}"),
            Thing::Library(name) => format!("pkgconfig({name})"),
        }
    }
}

/// Installs what is missing, after saying so. macOS and Windows bring their own web view.
pub fn install(needs: &[Need]) -> Result<()> {
    let missing = || needs.iter().filter(|need| !need.is_met());
    let names = || missing().map(Need::name).collect::<Vec<_>>().join(", ");
    if !cfg!(target_os = "linux") || missing().next().is_none() {
        return Ok(());
    }
    let has = |manager: &str| which::which(manager).is_ok();
    let packages = |name: fn(&Need) -> String| missing().map(name).collect::<Vec<_>>().join(" ");
    let lines = if has("apt-get") {
        let install = "env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends";
        vec!["apt-get update".to_owned(), format!("{install} {}", packages(|need| need.apt.into()))]
    } else if has("dnf") {
        vec![format!("dnf install --assumeyes {}", packages(Need::rpm))]
    } else if has("zypper") {
        vec![format!("zypper --non-interactive install {}", packages(Need::rpm))]
    } else if has("pacman") {
        vec![format!("pacman --sync --needed --noconfirm {}", packages(|need| need.pacman.into()))]
    } else {
        bail!("found none of apt-get, dnf, zypper and pacman: install {} and try again", names());
    };

    let prefix = as_root()?;
    let lines: Vec<String> = lines.iter().map(|line| format!("{prefix}{line}")).collect();
    eprintln!("Missing on this system: {}. Installing with:\n  {}", names(), lines.join("\n  "));
    for line in &lines {
        Command::new("env")
            .args(line.split(' '))
            .run_aside()
            .context("run the commands above yourself, then try again")?;
    }
    ensure!(missing().next().is_none(), "still missing after the install: {}", names());
    Ok(())
}

fn as_root() -> Result<&'static str> {
    Ok(match Command::new("id").arg("-u").read()?.as_str() {
        "0" => "",
        _ if std::io::stdin().is_terminal() => "sudo ",
        _ => "sudo --non-interactive ",
    })
}
