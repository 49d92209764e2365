//! What the window's tests do again and again.

use std::path::Path;
use std::process::{Command, Stdio};

use tercet_testkit::window::{App, Desktop, Target, Theme, key};
use tercet_testkit::{Cli, World, wait_until};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_tercet-desktop");

pub const CONVERSATION: &str = "[aria-label=Conversation]";
pub const COMPOSER: &str = "[aria-label=Composer]";
pub const MESSAGE: &str = "textarea[aria-label=Message]";
pub const THREAD: &str = "[data-testid=thread]";
pub const PROSE: &str = "[data-testid=text-item]";
pub const APPROVAL: &str = "[data-testid=approval]";
pub const SIDE_COLUMN: &str = "aside";
pub const DIALOG: &str = "dialog";
pub const MENU: &str = "[role=menu]";

/// Opens the world's project, and waits for the composer.
pub fn open(world: &World) -> App<'_> {
    open_in(world, Theme::Light)
}

pub fn open_in(world: &World, theme: Theme) -> App<'_> {
    let app = App::launch(Desktop::new(world, theme), PROGRAM, &[world.project().as_os_str()]);
    app.wait_for(MESSAGE);
    app
}

/// The command line, with its answer left unread.
pub fn tercet(world: &World) -> Command {
    let mut command = world.command(Path::new(PROGRAM).with_file_name("tercet"));
    command.stdout(Stdio::null());
    command
}

/// As the sidebar and the menus call it.
pub fn name_of(cli: Cli) -> &'static str {
    match cli {
        Cli::Claude => "Claude Code",
        Cli::Codex => "Codex",
        Cli::Gemini => "Gemini",
        Cli::OpenCode => "OpenCode",
        Cli::Copilot => "Copilot",
    }
}

pub fn switch_of(cli: Cli) -> Target {
    Target::named("[role=switch]", name_of(cli))
}

pub trait User {
    /// "Ask", "Fix" or "Review".
    fn choose_mode(&self, mode: &str);
    /// Opens the menu that has this label, and chooses an item.
    fn choose(&self, menu: &str, item: &str);
    /// Adds `text` to the composer and presses Enter.
    fn send(&self, text: &str);
    /// Sends a message and waits until its run has finished.
    fn complete(&self, text: &str);
    /// Waits until the thread's latest run has this outcome, such as "finished" or "cancelled".
    fn wait_for_outcome(&self, outcome: &str);
    /// Waits until the conversation shows `text`.
    fn hear(&self, text: &str);
    /// Waits until a field holds exactly `text`.
    fn wait_for_value(&self, selector: &str, text: &str);
    /// Waits until other programs would paste `text`, but for white space at its end.
    fn wait_for_clipboard(&self, text: &str);
    /// Opens another folder through a second instance, switches to its window, and returns the window's handle.
    fn open_another(&self, folder: &Path) -> String;
    /// Runs the palette's best match for these words.
    fn command(&self, words: &str);
    /// Loads the page again.
    fn reload(&self);
}

const LAST_RUN_END: &str = "[...document.querySelectorAll('[data-testid=run-end]')].at(-1)";

impl User for App<'_> {
    #[track_caller]
    fn choose_mode(&self, mode: &str) {
        self.wait_for(COMPOSER);
        // A narrow composer has a menu in place of the row of modes.
        if self.script::<bool>(&format!("return document.querySelector('{COMPOSER}').clientWidth < 580")) {
            self.choose("Mode", mode);
        } else {
            self.click(Target::named("[role=radio]", mode).within(COMPOSER));
        }
    }

    #[track_caller]
    fn choose(&self, menu: &str, item: &str) {
        self.click(Target::named("[aria-haspopup=menu]", menu));
        let item = Target::button(item).within(MENU);
        if ["Agent", "Manager", "Reviewer"].iter().any(|seat| menu.starts_with(seat)) {
            // On a first start these grow upwards when the models arrive, which may be between aiming and clicking.
            let find = format!("const item = locate({}).find((item) => !item.disabled);", serde_json::json!(item));
            self.wait_for_script(&format!("{find} item?.click(); return !!item"));
        } else {
            self.click(item);
        }
    }

    #[track_caller]
    fn send(&self, text: &str) {
        self.click(MESSAGE);
        if !text.is_empty() {
            self.type_in(MESSAGE, text);
        }
        self.press(&[key::ENTER]);
    }

    #[track_caller]
    fn complete(&self, text: &str) {
        self.script::<()>(&format!("window.runBefore = {LAST_RUN_END}"));
        self.send(text);
        self.wait_for_script(&format!("return {LAST_RUN_END} !== window.runBefore"));
        self.wait_for_outcome("finished");
    }

    #[track_caller]
    fn wait_for_outcome(&self, outcome: &str) {
        self.wait_for_script(&format!("return {LAST_RUN_END}?.dataset.outcome === {outcome:?}"));
        // A turn that changed files opens the side column a moment later, which would move what is clicked next.
        self.script::<()>(&format!(
            "const wrote = /files? changed [+−]/.test(document.querySelector('{CONVERSATION}').innerText.replace(/\\s+/g, ' '));
             const until = performance.now() + 3000;
             while (wrote && !document.querySelector('{SIDE_COLUMN}') && performance.now() < until)
               await new Promise(requestAnimationFrame);
             for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);"
        ));
    }

    #[track_caller]
    fn hear(&self, text: &str) {
        self.wait_for(Target::named(&format!("{CONVERSATION} > div"), text));
    }

    #[track_caller]
    fn wait_for_value(&self, selector: &str, text: &str) {
        self.wait_for_script(&format!("return document.querySelector({selector:?})?.value === {text:?}"));
    }

    #[track_caller]
    fn wait_for_clipboard(&self, text: &str) {
        wait_until(&format!("{text:?} on the clipboard"), || self.desktop().clipboard().trim_end() == text);
    }

    #[track_caller]
    fn open_another(&self, folder: &Path) -> String {
        let known = self.windows();
        self.launch_again(&[folder.as_os_str()]);
        let window = self.switch_to_new(&known);
        self.wait_for(MESSAGE);
        window
    }

    #[track_caller]
    fn command(&self, words: &str) {
        self.press(&[key::CONTROL, 'k']);
        self.type_in(Target::field("Command or thread"), words);
        self.wait_for("dialog [role=option]");
        self.press(&[key::ENTER]);
    }

    #[track_caller]
    fn reload(&self) {
        self.script::<()>("window.stale = true; setTimeout(() => location.reload())");
        self.wait_for_script("return !window.stale");
        self.wait_for(MESSAGE);
    }
}

/// The settings file as it is on disk, or null before it is written.
pub fn saved_settings(world: &World) -> serde_json::Value {
    let text = std::fs::read_to_string(world.tercet_home().join("settings.json")).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_default()
}

pub fn is_saved_off(world: &World, cli: Cli) -> bool {
    saved_settings(world)["agents"][cli.id()]["enabled"] == false
}
