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
        let argument = self.profile().resume_argument.as_deref().filter(|_| !session.starts_with('-'))?;
        let is_on_path = |name: &&str| environment.find_program(name).as_deref() == Some(program);
        let name = self.profile().commands.iter().map(String::as_str).find(is_on_path);
        let words = [name.or(program.to_str())?, argument, session];
        if cfg!(windows) { Some(for_powershell(folder.to_str()?, words)) } else { for_posix(folder.to_str()?, words) }
    }
}

fn for_posix(folder: &str, words: [&str; 3]) -> Option<String> {
    Some(format!("cd {} && {}", shlex::try_quote(folder).ok()?, shlex::try_join(words).ok()?))
}

fn for_powershell(folder: &str, words: [&str; 3]) -> String {
    // It takes the curly quotes for straight ones.
    let quote = |word: &str| {
        let doubled = "'‘’‚‛".chars().fold(word.to_owned(), |word, mark| word.replace(mark, &format!("{mark}{mark}")));
        format!("'{doubled}'")
    };
    format!("Set-Location -LiteralPath {} -ErrorAction Stop; & {}", quote(folder), words.map(quote).join(" "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn powershell_gets_every_word_as_a_literal() {
        assert_eq!(
            super::for_powershell(r"C:\Bo’s $x's", ["codex", "resume", "1"]),
            r"Set-Location -LiteralPath 'C:\Bo’’s $x''s' -ErrorAction Stop; & 'codex' 'resume' '1'"
        );
    }
}
