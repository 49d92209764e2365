use std::fmt;
use std::path::PathBuf;

/// One of the real agent CLIs, at the version pinned in `clis/package.json`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cli {
    Claude,
    Codex,
    Gemini,
    OpenCode,
    Copilot,
}

impl Cli {
    pub const ALL: [Self; 5] = [Self::Claude, Self::Codex, Self::Gemini, Self::OpenCode, Self::Copilot];

    /// Its agent id in Tercet, which is also the name of its program.
    pub fn id(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
            Self::Copilot => "copilot",
        }
    }

    pub(crate) fn pinned(self) -> PathBuf {
        let program = crate::repository().join("target/clis/node_modules/.bin").join(self.id());
        program.canonicalize().unwrap_or_else(|_| panic!("{self} is not installed for tests: run `cargo xtask test`"))
    }
}

impl fmt::Display for Cli {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.id())
    }
}

/// Makes a module with one test for each CLI out of `fn name(cli: Cli)`, or for those listed after it.
#[macro_export]
macro_rules! on_every_cli {
    ($($test:ident),+ $(,)?) => {
        $($crate::on_every_cli!($test: claude = Claude, codex = Codex, gemini = Gemini, opencode = OpenCode, copilot = Copilot);)+
    };
    ($test:ident: $($name:ident = $cli:ident),+ $(,)?) => {
        mod $test {
            $(#[test]
            fn $name() {
                super::$test($crate::Cli::$cli)
            })+
        }
    };
}
