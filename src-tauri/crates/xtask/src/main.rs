//! `cargo xtask`: the commands that work on a fresh clone. It must build before any system library is there.

mod npm;
mod shell;
mod system;

use std::process::{Command, ExitCode};

use anyhow::{Result, bail, ensure};

use crate::shell::{Run, cargo, isolated, root};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

Each command first installs what it needs.

  run [DIR]                           Build the app and open it
  test [ARGUMENT...]                  Run every test, or pass the arguments on to `cargo test`
  lint                                Check formatting, lints and types
  package [--debug]                   Build target/release/tercet, tercet-desktop and, on Linux, a .deb
  bench [--json] [--quick] [FILTER]   Measure release builds beside their baselines
                                      (--quick only checks the rows, on debug builds and tiny inputs)";

const PRODUCT: [&str; 4] = ["--package", "tercet-desktop", "--package", "tercet"];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments.as_slice() {
        ["run", rest @ ..] => run(rest),
        ["test", rest @ ..] => test(rest),
        ["lint"] => lint(),
        ["package"] => package(false),
        ["package", "--debug"] => package(true),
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

fn prepare_tests() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "tests and benchmarks need Linux, whose namespaces isolate the agent CLIs");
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
    cargo("build").arg("--release").args(PRODUCT).run()?;
    Command::new(root().join("target/release/tercet-desktop")).args(arguments).run()
}

fn test(arguments: &[&str]) -> Result<()> {
    prepare_tests()?;
    if arguments.is_empty() {
        npm::ui_script("test")?.run()?;
    }
    let runner = format!("target.'cfg(unix)'.runner = [{:?}]", shell::isolator());
    cargo("test").args(["--no-fail-fast", "--config", &runner]).args(arguments).run()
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

fn package(debug: bool) -> Result<()> {
    prepare_build()?;
    let profile = build(debug, &PRODUCT)?;
    if cfg!(target_os = "linux") {
        let files = format!(
            r#"{{"bundle":{{"linux":{{"deb":{{"files":{{"/usr/bin/tercet":"target/{profile}/tercet"}}}}}}}}}}"#
        );
        let mut bundle = npm::ui_tool("tauri")?;
        bundle.args(["bundle", "--bundles", "deb", "--config", &files]).args(debug.then_some("--debug")).run()?;
    }
    eprintln!("tercet and tercet-desktop are in {}", root().join("target").join(profile).display());
    Ok(())
}

fn bench(arguments: &[&str]) -> Result<()> {
    prepare_tests()?;
    let targets = [&PRODUCT[..], &["--package", "tercet-bench", "--bins", "--example", "bare-window"]].concat();
    let quick = arguments.contains(&"--quick");
    let programs = root().join("target").join(build(quick, &targets)?);
    // As a program of its own: as a dependency, it would switch on features in the crates that it is measured against.
    let mut baseline = cargo("install");
    baseline.args(["cli-agents@0.3.0", "--features", "cli", "--locked", "--quiet", "--root"]).arg(&programs);
    baseline.args(quick.then_some("--debug")).run()?;
    isolated(programs.join("tercet-bench")).args(arguments).run()
}

/// Builds `targets` and returns the name of their folder in `target`.
fn build(debug: bool, targets: &[&str]) -> Result<&'static str> {
    if debug {
        // Everything, as for the tests: a smaller selection has other features, and would compile Tauri again.
        cargo("build").args(["--bins", "--examples"]).run().map(|()| "debug")
    } else {
        cargo("build").arg("--release").args(targets).run().map(|()| "release")
    }
}
