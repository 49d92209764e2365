//! `cargo xtask`: the commands that work on a fresh clone. It must build before any system library is there.

mod bundle;
mod deb;
mod npm;
mod shell;
mod system;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Result, bail, ensure};

use crate::shell::{Run, cargo, isolated, root};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

Each command first installs what it needs.

  run [DIR]                           Build the app and open it
  test [ARGUMENT...]                  Run every test, or pass the arguments on to `cargo test`
  lint                                Check formatting, lints and types
  package [--debug]                   Build target/release/tercet, tercet-desktop and this system's package
  bench [--json] [--quick] [FILTER]   Measure release builds beside their baselines
                                      (--quick only checks the rows, on debug builds and tiny inputs)";

const PROGRAMS: [&str; 2] = ["tercet", "tercet-desktop"];

#[derive(Clone, Copy, PartialEq)]
enum Profile {
    Debug,
    Release,
}

impl Profile {
    fn name(self) -> &'static str {
        if self == Self::Debug { "debug" } else { "release" }
    }

    fn folder(self) -> PathBuf {
        root().join("target").join(self.name())
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments.as_slice() {
        ["run", rest @ ..] => run(rest),
        ["test", rest @ ..] => test(rest),
        ["lint"] => lint(),
        ["package"] => package(Profile::Release),
        ["package", "--debug"] => package(Profile::Debug),
        ["bench", rest @ ..] => bench(rest),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = &outcome {
        eprintln!("error: {error:#}");
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

/// The page is embedded in the app, so it has to exist before any of the app compiles.
fn prepare_build() -> Result<()> {
    system::install(system::TO_BUILD)?;
    npm::build_ui()
}

fn prepare_isolation() -> Result<()> {
    system::install(&[system::TO_BUILD, system::TO_TEST].concat())?;
    if !isolated("true").status()?.success() {
        bail!(
            "cannot isolate the tests: this system does not let you create namespaces. Run as root, or allow user \
             namespaces (on Ubuntu: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0)"
        );
    }
    npm::install_clis()?;
    npm::build_ui()
}

fn run(arguments: &[&str]) -> Result<()> {
    prepare_build()?;
    build(Profile::Release, &[])?;
    Command::new(Profile::Release.folder().join("tercet-desktop")).args(arguments).run()
}

fn test(arguments: &[&str]) -> Result<()> {
    let mut tests = cargo("test");
    if cfg!(target_os = "linux") {
        prepare_isolation()?;
        tests.arg("--config").arg(format!("target.'cfg(unix)'.runner = [{:?}]", shell::isolator()));
    } else {
        eprintln!("The tests that start an agent CLI or the window are left out: only Linux can isolate them.");
        prepare_build()?;
    }
    if arguments.is_empty() {
        npm::ui_script("test")?.run()?;
    }
    tests.arg("--no-fail-fast").args(arguments).run()
}

fn lint() -> Result<()> {
    prepare_build()?;
    let checks = [
        cargo("fmt").args(["--all", "--check"]).run(),
        npm::ui_script("lint")?.run(),
        // The Markdown there is prompts, whose layout is part of what they say.
        npm::ui_tool("biome")?
            .args(["ci", "--error-on-warnings", "--config-path=ui", "--md-formatter-enabled=false", "src-tauri"])
            .run(),
        npm::ui_script("check")?.run(),
        cargo("clippy").args(["--all-targets", "--", "--deny", "warnings"]).run(),
    ];
    let failures: Vec<String> = checks.into_iter().filter_map(|check| Some(format!("{:#}", check.err()?))).collect();
    ensure!(failures.is_empty(), failures.join("\nerror: "));
    Ok(())
}

fn package(profile: Profile) -> Result<()> {
    prepare_build()?;
    build(profile, &[])?;
    pack(profile)?;
    eprintln!("tercet and tercet-desktop are in {}, and packages in its bundle folder", profile.folder().display());
    Ok(())
}

fn pack(profile: Profile) -> Result<()> {
    match std::env::consts::OS {
        "macos" => bundle::build(profile, "app,dmg"),
        "windows" => bundle::build(profile, "nsis"),
        _ if Path::new("/etc/debian_version").exists() => {
            system::install(system::TO_PACK).and_then(|()| deb::build(profile))
        }
        _ => {
            eprintln!("No .deb is made: only a system of Debian's family can tell which packages it needs.");
            Ok(())
        }
    }
}

fn bench(arguments: &[&str]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the benchmarks need Linux, whose namespaces isolate the agent CLIs");
    system::install(system::TO_BENCH)?;
    prepare_isolation()?;
    let quick = arguments.contains(&"--quick");
    let profile = if quick { Profile::Debug } else { Profile::Release };
    build(profile, &["--bin", "tercet-bench", "--example", "bare-window"])?;
    if arguments.iter().filter(|word| !word.starts_with('-')).all(|filter| "package".contains(filter)) {
        pack(profile)?;
    }
    // As a program of its own: as a dependency, it would switch on features in the crates that it is measured against.
    let mut baseline = cargo("install");
    baseline.args(["cli-agents@0.3.0", "--features", "cli", "--locked", "--quiet", "--root"]).arg(profile.folder());
    baseline.args(quick.then_some("--debug")).run()?;
    isolated(profile.folder().join("tercet-bench")).args(arguments).run()
}

/// Builds both programs, and `more` targets. Features come from the whole workspace, whatever is built: a selection of
/// packages would have others, and compile Tauri once more.
fn build(profile: Profile, more: &[&str]) -> Result<()> {
    let mut build = cargo("build");
    build.args(PROGRAMS.iter().flat_map(|name| ["--bin", name])).args(more);
    // An example brings in the features of the tests, whose debug build is then reused.
    build.arg(if profile == Profile::Debug { "--examples" } else { "--release" }).run()
}
