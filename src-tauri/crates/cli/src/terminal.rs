//! All output and input. Text gets to the terminal only through [`Line`], which disarms its control characters.

mod spinner;

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

pub use self::spinner::{give_way_to, spinning};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const AMBER: Style = AnsiColor::Yellow.on_default();

static STDOUT_ERROR: OnceLock<io::Error> = OnceLock::new();

/// Styled text.
#[derive(Default)]
pub struct Line(Vec<(Style, String)>);

pub fn line(style: Style, text: impl Display) -> Line {
    Line::default().and(style, text)
}

impl Line {
    pub fn and(mut self, style: Style, text: impl Display) -> Self {
        self.0.push((style, harmless(&text.to_string()).into_owned()));
        self
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    /// A line of standard output.
    pub fn print(self) {
        self.and(PLAIN, '\n').print_part();
    }

    pub fn print_part(self) {
        write_to(anstream::stdout().lock(), self.render().as_bytes());
    }

    /// A line of standard error.
    pub fn tell(self) {
        self.and(PLAIN, '\n').tell_part();
    }

    pub fn tell_part(self) {
        let text = self.render();
        give_way_to(text.as_bytes());
        // There is nowhere left to report that this failed.
        let _ = anstream::stderr().write_all(text.as_bytes());
    }

    /// `anstream` takes the styles out again where they are not wanted.
    fn render(&self) -> String {
        let mut rendered = String::new();
        for (style, text) in &self.0 {
            let style = if text.is_empty() { &PLAIN } else { style };
            let _ = write!(rendered, "{style}{text}{style:#}");
        }
        rendered
    }
}

/// Characters that move the cursor, start an escape code or reorder text.
fn is_unsafe(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells such characters out. Dropping them would let a command read as something that it is not.
fn harmless(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    spell_out(&text.replace("\r\n", "\n"), |character| character.escape_default().to_string()).into()
}

fn spell_out(text: &str, spelling: impl Fn(char) -> String) -> String {
    let mut spelled = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) {
            spelled.push_str(&spelling(character));
        } else {
            spelled.push(character);
        }
    }
    spelled
}

pub fn print_json(value: &impl Serialize) {
    print_json_lines([value]);
}

/// A line for each value, in one write.
pub fn print_json_lines(values: impl IntoIterator<Item = impl Serialize>) {
    let mut lines = String::new();
    for value in values {
        let json =
            serde_json::to_string(&value).unwrap_or_else(|error| serde_json::json!(error.to_string()).to_string());
        // JSON has escaped the rest of ASCII's control characters.
        if json.is_ascii() && !json.contains('\x7f') {
            lines += &json;
        } else {
            lines += &spell_out(&json, json_escape);
        }
        lines.push('\n');
    }
    write_stdout(lines.as_bytes());
}

/// Harmless in a file too, which may be shown on a terminal later. The spelling is JSON's, so JSON keeps its meaning.
pub fn print_export(text: &str) {
    write_stdout(spell_out(text, json_escape).as_bytes());
}

fn json_escape(character: char) -> String {
    format!("\\u{:04x}", u32::from(character))
}

/// Byte for byte into a file or a pipe, and made harmless on a terminal.
pub fn print_document(bytes: &[u8]) {
    if io::stdout().is_terminal() {
        line(PLAIN, String::from_utf8_lossy(bytes)).print_part();
    } else {
        write_stdout(bytes);
    }
}

pub fn print_patch(patch: &[u8]) {
    if io::stdout().is_terminal() {
        String::from_utf8_lossy(patch).lines().for_each(|text| line(diff_style(text), text).print());
    } else {
        write_stdout(patch);
    }
}

pub fn diff_style(line: &str) -> Style {
    match line.chars().next() {
        Some('+') => GREEN,
        Some('-') => RED,
        Some(' ') => PLAIN,
        _ => DIM,
    }
}

fn write_stdout(bytes: &[u8]) {
    write_to(io::stdout().lock(), bytes);
}

fn write_to(mut stdout: impl Write, bytes: &[u8]) {
    give_way_to(bytes);
    if let Err(error) = stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        STDOUT_ERROR.get_or_init(|| error);
    }
}

/// The first failed write, such as to a pipe whose reader has gone.
pub fn stdout_error() -> Option<&'static io::Error> {
    STDOUT_ERROR.get()
}

/// Whether someone can see a question and answer it.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out_and_line_endings_kept() {
        let text = "a\x1b[2J\u{9b}1m\rb\u{202e}\r\n\tü";
        assert_eq!(harmless(text), "a\\u{1b}[2J\\u{9b}1m\\rb\\u{202e}\n\tü");
    }
}
