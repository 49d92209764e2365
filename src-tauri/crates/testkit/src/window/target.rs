use serde::Serialize;

/// Elements that are showing. A plain string is a CSS selector.
#[derive(Debug, Clone, Serialize)]
pub struct Target {
    selector: String,
    name: Option<String>,
    within: Option<Box<Target>>,
}

impl Target {
    /// Those that match `selector` and are called `name`, by their label or else their text. Names that equal it are
    /// preferred to those that begin with it, and these to those that hold it.
    pub fn named(selector: &str, name: &str) -> Self {
        Self { name: Some(name.into()), ..selector.into() }
    }

    /// Anything that is pressed: a button, tab, menu item, option, switch, link or summary.
    pub fn button(name: &str) -> Self {
        let roles = "[role=button], [role=tab], [role^=menuitem], [role=option], [role=radio], [role=switch]";
        Self::named(&format!("button, a, summary, [type=checkbox], [type=radio], {roles}"), name)
    }

    /// Anything that is typed in.
    pub fn field(name: &str) -> Self {
        Self::named("input, textarea, select", name)
    }

    pub fn within(self, container: impl Into<Self>) -> Self {
        Self { within: Some(Box::new(container.into())), ..self }
    }
}

impl From<&str> for Target {
    fn from(selector: &str) -> Self {
        Self { selector: selector.into(), name: None, within: None }
    }
}

impl From<&Self> for Target {
    fn from(target: &Self) -> Self {
        target.clone()
    }
}

/// WebDriver's codes for keys that have no character.
pub mod key {
    pub const BACKSPACE: char = '\u{e003}';
    pub const TAB: char = '\u{e004}';
    pub const ENTER: char = '\u{e007}';
    pub const SHIFT: char = '\u{e008}';
    pub const CONTROL: char = '\u{e009}';
    pub const ESCAPE: char = '\u{e00c}';
    pub const PAGE_UP: char = '\u{e00e}';
    pub const LEFT: char = '\u{e012}';
    pub const UP: char = '\u{e013}';
    pub const RIGHT: char = '\u{e014}';
    pub const DOWN: char = '\u{e015}';
}

/// X11's symbols for keys, for native dialogs and menus.
pub mod native_key {
    pub const ENTER: u32 = 0xff0d;
    pub const RIGHT: u32 = 0xff53;
    pub const DOWN: u32 = 0xff54;
}
