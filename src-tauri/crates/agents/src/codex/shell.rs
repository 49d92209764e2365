//! Reads the command lines that Codex runs.

use std::path::Path;

/// The script in `/bin/bash -lc SCRIPT`. Any other form, PowerShell's included, has none.
pub fn script(command: &str) -> Option<String> {
    let [shell, flag, script] = <[String; 3]>::try_from(shlex::split(command)?).ok()?;
    let name = Path::new(&shell).file_name()?.to_str()?;
    let is_shell = shell.starts_with('/') && matches!(name, "bash" | "zsh" | "sh");
    (is_shell && matches!(flag.as_str(), "-lc" | "-c")).then_some(script)
}

/// For a script that certainly does nothing but read, every word that may name a file. Codex reads files no other way.
///
/// Whatever a shell would expand or redirect makes it uncertain.
pub fn read_operands(script: &str) -> Option<Vec<String>> {
    let mut parts = vec![String::new()];
    let mut quote = None;
    let mut characters = script.chars().peekable();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if character == open => quote = None,
            (Some('"'), '$' | '`' | '!') => return None,
            (Some('"'), '\\') if matches!(characters.peek(), Some('"' | '\\' | '\n')) => return None,
            (Some(_), _) => {}
            (None, '\'' | '"') => quote = Some(character),
            (None, '|' | ';' | '&') => {
                if character == '&' && characters.next() != Some('&') {
                    return None;
                }
                parts.push(String::new());
                continue;
            }
            (None, _) if character.is_alphanumeric() || " _-+.,/:=@".contains(character) => {}
            (None, _) => return None,
        }
        parts.last_mut().into_iter().for_each(|part| part.push(character));
    }
    let mut operands = Vec::new();
    for part in parts {
        let words = shlex::split(&part).filter(|words| is_reader(words))?;
        if words.iter().any(|word| word.starts_with('-') && word.contains('/')) {
            return None;
        }
        operands.extend(words.into_iter().skip(1).filter(|word| !word.starts_with('-')));
    }
    Some(operands)
}

fn is_reader(words: &[String]) -> bool {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        ["cat" | "grep" | "head" | "ls" | "nl" | "pwd" | "tail" | "wc", ..] => true,
        // These two options name a program to run.
        ["rg", ..] => !words.iter().any(|word| word.starts_with("--pre") || word.starts_with("--hostname-bin")),
        ["sed", "-n", lines, ref files @ ..] => {
            let is_range = |range: &str| range.chars().all(|character| character.is_ascii_digit() || character == ',');
            lines.strip_suffix('p').is_some_and(is_range) && !files.iter().any(|file| file.starts_with('-'))
        }
        _ => false,
    }
}

/// The line of a command's output that shows a write stopped by the sandbox, on Linux, macOS or Windows.
pub fn refused_write(output: &str) -> Option<&str> {
    let signs = ["ead-only file system", "peration not permitted", "Access is denied", "Access to the path"];
    output.lines().find(|line| signs.iter().any(|sign| line.contains(sign)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_shell_wrapper_is_dropped() {
        assert_eq!(script(r#"/bin/zsh -lc "echo 'a b'""#).as_deref(), Some("echo 'a b'"));
        for command in ["./bash -lc ls", "/bin/python -c ls", "/bin/bash -lc ls extra", "/bin/bash -lc 'open"] {
            assert_eq!(script(command), None, "{command}");
        }
    }

    #[test]
    fn a_script_only_reads_when_nothing_in_it_can_write_or_run_a_program() {
        for script in ["cat 'a b'", r#"rg -n "a|b\(" src | head -5"#, "nl -ba a | sed -n '1,20p'", "pwd && ls; wc a"] {
            assert!(read_operands(script).is_some(), "{script}");
        }
        assert_eq!(read_operands("ls -l a | grep b ../c").unwrap(), ["a", "b", "../c"]);
        let others = [
            "",
            "cat a > b",
            "cat $(touch b)",
            "cat \"`touch b`\"",
            "cat a; rm a",
            "cat a & rm a",
            "cat a\nrm a",
            r#"cat "\" '"; rm a; '"#,
            "X=1 cat a",
            "./cat a",
            "rg --pre run a",
            "rg '--p'\"re\"=run a",
            "rg a *",
            "sed -n 1p a -i",
            "sed -n '1w b.p' a",
            "git status",
            "grep --file=/etc/passwd a",
        ];
        for script in others {
            assert_eq!(read_operands(script), None, "{script}");
        }
    }
}
