//! The project's files and its git repository.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::World;

impl World {
    /// Writes a file and the folders above it. Here and below, a relative path is in the project.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.project().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_program(&self, path: impl AsRef<Path>, script: &str) {
        self.write(&path, script);
        fs::set_permissions(self.project().join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.project().join(path);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.project().join(path).symlink_metadata().is_ok()
    }

    /// Runs git in the project and returns what it printed.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let output = self.command("git").args(arguments).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into()
    }

    /// Commits every file, in a new repository if there is none.
    pub fn commit_all(&self, message: &str) {
        self.git(&["init"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", message]);
    }

    /// Makes the project a repository with work in progress:
    ///
    /// | File | State | Content |
    /// |---|---|---|
    /// | `README.md`, `.gitignore` | committed | `# Sample`, `*.log` |
    /// | `src/greeting.txt` | committed | `hello` |
    /// | `staged.txt` | changed and staged | `staged` |
    /// | `notes.txt` | changed | `first line`, `unsaved thought` |
    /// | `draft.txt` | untracked | `draft` |
    /// | `debug.log` | ignored | `ignored` |
    pub fn with_dirty_project(self) -> Self {
        self.write("README.md", "# Sample\n");
        self.write(".gitignore", "*.log\n");
        self.write("src/greeting.txt", "hello\n");
        self.write("staged.txt", "committed\n");
        self.write("notes.txt", "first line\n");
        self.commit_all("Start the sample");
        self.write("staged.txt", "staged\n");
        self.git(&["add", "staged.txt"]);
        self.write("notes.txt", "first line\nunsaved thought\n");
        self.write("draft.txt", "draft\n");
        self.write("debug.log", "ignored\n");
        self
    }

    /// Every file in the project but those in `.git`, to compare before and after. A link stands for its target's name.
    pub fn files(&self) -> BTreeMap<PathBuf, String> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.project()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let content = match fs::read_link(&path) {
                    Ok(target) => format!("-> {}", target.display()),
                    Err(_) if path.is_dir() => {
                        folders.extend((!path.ends_with(".git")).then_some(path));
                        continue;
                    }
                    Err(_) => String::from_utf8(fs::read(&path).unwrap())
                        .unwrap_or_else(|binary| binary.as_bytes().escape_ascii().to_string()),
                };
                files.insert(path.strip_prefix(self.project()).unwrap().to_owned(), content);
            }
        }
        files
    }

    /// HEAD, the refs and the index, to compare before and after.
    pub fn git_state(&self) -> String {
        self.read(".git/HEAD") + &self.git(&["show-ref", "--head"]) + &self.git(&["ls-files", "--stage"])
    }

    pub(super) fn set_up_git(&self) {
        self.set_var("GIT_CONFIG_NOSYSTEM", "1");
        let settings =
            "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n";
        self.write(self.home().join(".gitconfig"), settings);
    }
}
