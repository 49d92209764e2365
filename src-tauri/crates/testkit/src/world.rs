//! A throw-away machine for one test.

mod accounts;
mod acp;
mod debate;
mod mcp;
mod processes;
mod project;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use parking_lot::Mutex;
use tempfile::TempDir;

pub use self::processes::Process;
use crate::model::Model;
use crate::service::Service;
use crate::{Cli, Request, Step, When, wait_for};

const RENDERER_SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// A home, a project folder and a scripted model, with all five CLIs on offer and signed in to that model.
///
/// Dropping it ends its processes and deletes its files.
pub struct World {
    root: TempDir,
    model: Model,
    variables: Mutex<BTreeMap<String, OsString>>,
    http_mcp: OnceLock<Service>,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    pub fn new() -> Self {
        Self::offering(&Cli::ALL)
    }

    /// A world where only these CLIs are installed.
    pub fn offering(clis: &[Cli]) -> Self {
        assert_isolated();
        let root = tempfile::Builder::new().prefix("world").tempdir().unwrap();
        let model = Model::start(root.path().join("project")).unwrap();
        let world = Self { root, model, variables: Mutex::default(), http_mcp: OnceLock::new() };
        let temporary = world.root().join("tmp");
        for folder in [&world.home(), &world.project(), &world.outside(), &world.agent_path(), &temporary] {
            fs::create_dir(folder).unwrap();
        }
        world.set_var("HOME", world.home());
        world.set_var("TMPDIR", temporary);
        world.set_var("TERCET_HOME", world.tercet_home());
        world.set_var("TERCET_AGENT_PATH", world.agent_path());
        world.set_var("PATH", std::env::var_os("PATH").unwrap());
        world.set_var("LANG", "C.UTF-8");
        world.set_var("SHELL", "/bin/bash");
        world.set_var(RENDERER_SWITCH, "0");
        world.set_var(processes::MARK, world.root());
        world.set_up_git();
        for cli in Cli::ALL {
            world.set_up(cli);
        }
        for &cli in clis {
            world.install(cli);
        }
        world
    }

    /// The folder that holds all the others.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn home(&self) -> PathBuf {
        self.root().join("home")
    }

    /// Empty, and no git repository, until a test makes it so.
    pub fn project(&self) -> PathBuf {
        self.root().join("project")
    }

    /// A folder that is neither in the project nor in the home.
    pub fn outside(&self) -> PathBuf {
        self.root().join("outside")
    }

    /// Tercet's data folder, which does not exist at first.
    pub fn tercet_home(&self) -> PathBuf {
        self.root().join("tercet")
    }

    /// The only folder where Tercet looks for agents. It is not on PATH.
    pub fn agent_path(&self) -> PathBuf {
        self.root().join("agents")
    }

    pub fn program(&self, cli: Cli) -> PathBuf {
        self.agent_path().join(cli.id())
    }

    pub fn install(&self, cli: Cli) {
        std::os::unix::fs::symlink(cli.pinned(), self.program(cli)).unwrap();
    }

    pub fn uninstall(&self, cli: Cli) {
        fs::remove_file(self.program(cli)).unwrap();
    }

    /// All the variables for an agent, `tercet` or the window.
    pub fn env(&self) -> BTreeMap<String, OsString> {
        self.variables.lock().clone()
    }

    pub fn set_var(&self, name: &str, value: impl Into<OsString>) {
        self.variables.lock().insert(name.to_owned(), value.into());
    }

    pub fn remove_var(&self, name: &str) {
        self.variables.lock().remove(name);
    }

    /// Lets the app choose how to draw. Otherwise it draws as with a GPU, which screenshots need.
    pub fn use_own_renderer(&self) {
        self.remove_var(RENDERER_SWITCH);
    }

    /// A command that runs in the project, with this world's variables alone and no input.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.env()).current_dir(self.project()).stdin(Stdio::null());
        command
    }

    /// Adds a script, and returns the marker that chooses it from anywhere in a prompt: `[script:NAME]`.
    pub fn script(&self, name: &str, steps: impl IntoIterator<Item = Step>) -> String {
        let marker = format!("[script:{name}]");
        self.model.add_marked(marker.clone(), steps.into_iter().collect());
        marker
    }

    /// Adds a script that needs no marker. It wins over markers, and over the rules added before it.
    pub fn script_when(&self, when: When, steps: impl IntoIterator<Item = Step>) {
        self.model.add_rule(when, steps.into_iter().collect());
    }

    /// The base address of the scripted API for this CLI.
    pub fn model_url(&self, cli: Cli) -> String {
        self.model.url(cli)
    }

    /// What the model was sent, oldest first, without the CLIs' housekeeping (titles, routing, token counts).
    pub fn requests(&self) -> Vec<Request> {
        self.model.requests()
    }

    #[track_caller]
    pub fn last_request(&self) -> Request {
        self.requests().pop().expect("the model got no request")
    }

    #[track_caller]
    pub fn wait_for_request(&self, wanted: impl Fn(&Request) -> bool) -> Request {
        wait_for("a request to the model", || self.requests().into_iter().find(&wanted))
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.end_processes();
    }
}

/// Real CLIs must never see a developer's login or a real service.
fn assert_isolated() {
    let no_route = fs::read_to_string("/proc/net/route").is_ok_and(|table| table.lines().count() <= 1);
    assert!(
        no_route && std::env::var_os("TERCET_TEST_ISOLATED").is_some(),
        "this test starts real agent CLIs, so it runs only in isolation: use `cargo xtask test [FILTER]`"
    );
}
