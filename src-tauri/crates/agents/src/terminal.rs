//! The command that continues a session in the agent's own interface.

use std::path::Path;

use crate::{Agent, Environment};

impl Agent {
    /// The program goes by its bare name if `PATH` leads to it.
    pub fn resume_command(
        &self,
        environment: &Environment,
        program: &Path,
        folder: &Path,
        session: &str,
    ) -> Option<String> {
        let arguments = self.profile().resume_arguments;
        if arguments.is_empty() || session.starts_with('-') {
            return None;
        }
        let is_on_path = |name: &&str| environment.find_program(name).as_deref() == Some(program);
        let name = self.profile().commands.iter().map(String::as_str).find(is_on_path);
        let words = &[&[name.or(program.to_str())?], arguments, &[session]].concat();
        if cfg!(windows) { Some(for_powershell(folder.to_str()?, words)) } else { for_posix(folder.to_str()?, words) }
    }
}

fn for_posix(folder: &str, words: &[&str]) -> Option<String> {
    Some(format!("cd {} && {}", shlex::try_quote(folder).ok()?, shlex::try_join(words.iter().copied()).ok()?))
}

fn for_powershell(folder: &str, words: &[&str]) -> String {
    // It takes the curly quotes for straight ones.
    let quote = |word: &str| {
        let doubled = "'‘’‚‛".chars().fold(word.to_owned(), |word, mark| word.replace(mark, &format!("{mark}{mark}")));
        format!("'{doubled}'")
    };
    let words: Vec<String> = words.iter().copied().map(quote).collect();
    format!("Set-Location -LiteralPath {} -ErrorAction Stop; & {}", quote(folder), words.join(" "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn powershell_gets_every_word_as_a_literal() {
        assert_eq!(
            super::for_powershell(r"C:\Bo’s $x's", &["codex", "resume", "1"]),
            r"Set-Location -LiteralPath 'C:\Bo’’s $x''s' -ErrorAction Stop; & 'codex' 'resume' '1'"
        );
    }
}
