//! Drives the real window through WebKitWebDriver.

mod desktop;
mod keyboard;
mod page;
mod target;
mod transfer;
mod webdriver;

use std::ffi::OsStr;
use std::path::PathBuf;

use serde_json::json;

pub use self::desktop::{Desktop, Theme};
pub use self::target::{Target, key, native_key};
use self::webdriver::WebDriver;
use crate::{Process, World, wait_for, wait_until};

/// A running app on a desktop of its own. Every look-up waits for its target, so a test needs no sleeps.
///
/// When a test fails, the page's text is printed, and a screenshot is left in `target/screenshots/`.
pub struct App<'world> {
    driver: WebDriver,
    program: PathBuf,
    desktop: Desktop<'world>,
}

impl<'world> App<'world> {
    /// Starts `program` in the light theme with the world's project as its argument.
    pub fn open(world: &'world World, program: impl Into<PathBuf>) -> Self {
        Self::launch(Desktop::new(world, Theme::Light), program, &[world.project().as_os_str()])
    }

    pub fn launch(desktop: Desktop<'world>, program: impl Into<PathBuf>, arguments: &[&OsStr]) -> Self {
        let program = program.into();
        Self { driver: WebDriver::start(&desktop, &program, arguments), program, desktop }
    }

    /// For what happens beside the page: a second instance, `tercet open`, the native dialogs.
    pub fn desktop(&self) -> &Desktop<'world> {
        &self.desktop
    }

    /// The app's own process, unless it has ended.
    pub fn process(&self) -> Option<Process> {
        let program = self.program.to_string_lossy();
        self.desktop.world().processes().into_iter().find(|process| process.command.starts_with(&*program))
    }

    /// Ends the app as a crash would.
    pub fn kill(&self) {
        if let Some(process) = self.process() {
            process.kill();
            // It loses its command line before its last thread lets go of the name on the bus.
            let threads = || std::fs::read_dir(format!("/proc/{}/task", process.id)).map_or(0, Iterator::count);
            wait_until("the app's threads to end", || threads() <= 1);
        }
        self.wait_for_exit();
    }

    pub fn wait_for_exit(&self) {
        wait_until("the app to exit", || self.process().is_none());
    }

    /// Starts the app again in the same world. One that is still running is killed first: for an orderly exit, use
    /// [`Desktop::close_window`] and [`App::wait_for_exit`] before this.
    pub fn restart(&mut self, arguments: &[&OsStr]) {
        self.kill();
        self.driver = WebDriver::start(&self.desktop, &self.program, arguments);
    }

    /// Runs the program a second time, and waits until it has handed over to the first.
    #[track_caller]
    pub fn launch_again(&self, arguments: &[&OsStr]) {
        let mut second = self.desktop.command(&self.program).args(arguments).spawn().unwrap();
        let status = wait_for("the second instance to exit", || second.try_wait().unwrap());
        assert!(status.success(), "the second instance ended with {status}");
    }

    /// A handle for each window.
    pub fn windows(&self) -> Vec<String> {
        self.driver.get("/window/handles").unwrap()
    }

    /// The window that commands go to.
    pub fn window(&self) -> String {
        self.driver.get("/window").unwrap()
    }

    pub fn switch_to(&self, window: &str) {
        self.driver.post::<()>("/window", json!({ "handle": window })).unwrap();
    }

    /// Waits for a window that is not in `known`, switches to it, and returns its handle.
    #[track_caller]
    pub fn switch_to_new(&self, known: &[String]) -> String {
        let window = wait_for("a new window", || self.windows().into_iter().find(|window| !known.contains(window)));
        self.switch_to(&window);
        window
    }

    /// Gives every window this size.
    pub fn resize(&self, width: u32, height: u32) {
        self.desktop.resize_windows(width, height);
        self.wait_for_script(&format!("return innerWidth === {width} && innerHeight === {height}"));
    }
}

impl Drop for App<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.describe_failure();
        }
    }
}
