//! Gives a copy of the project a repository of its own: the same history, HEAD and index, and no way back.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tercet_checkpoints::{Error, Folder, RelPath};

use super::{Git, records, split_at};
use crate::changes::Result;

/// The settings that decide how git reads the working tree, and who commits. None of them names a program.
const SETTINGS: [&str; 13] = [
    "core.autocrlf",
    "core.eol",
    "core.excludesfile",
    "core.filemode",
    "core.ignorecase",
    "core.precomposeunicode",
    "core.sparsecheckout",
    "core.sparsecheckoutcone",
    "core.symlinks",
    "extensions.objectformat",
    "index.sparse",
    "user.email",
    "user.name",
];

impl Git<'_> {
    /// `top` is the top of the copy's working tree.
    pub fn make_twin(&self, top: &Path) -> Result<()> {
        let head = match self.ask(&["symbolic-ref", "--quiet", "HEAD"])? {
            Some(branch) => format!("ref: {branch}\n"),
            None => self.head()?.unwrap_or_default() + "\n",
        };
        let refs = self.run(["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags"], b"")?;
        let files = [("HEAD", head.into_bytes()), ("packed-refs", refs), ("config", self.twin_config()?.into_bytes())];
        self.write_twin(top, files).map_err(Error::at(top))?;
        self.hide_what_is_outside(top)
    }

    fn twin_config(&self) -> Result<String> {
        let mut config = String::from("[core]\nrepositoryformatversion = 1\nbare = false\n");
        for setting in records(&self.run(["config", "-z", "--list"], b"")?).map(String::from_utf8_lossy) {
            let (key, value) = setting.split_once('\n').unwrap_or((&setting, "true"));
            if let Some((section, name)) = key.split_once('.').filter(|_| SETTINGS.contains(&key)) {
                let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
                config += &format!("[{section}]\n{name} = \"{value}\"\n");
            }
        }
        Ok(config)
    }

    fn write_twin(&self, top: &Path, files: [(&str, Vec<u8>); 3]) -> io::Result<()> {
        let (source, twin) = (&self.repository, top.join(".git"));
        for folder in ["refs/heads", "refs/tags", "info"] {
            fs::create_dir_all(twin.join(folder))?;
        }
        files.into_iter().try_for_each(|(name, bytes)| fs::write(twin.join(name), bytes))?;
        let mut copies = Vec::new();
        let own_names =
            fs::read_dir(&source.git_dir)?.flatten().filter_map(|child| child.file_name().into_string().ok());
        let index_files = own_names.filter(|name| name == "index" || name.starts_with("sharedindex."));
        for name in index_files.chain(["info/sparse-checkout".into()]) {
            copies.push((source.git_dir.join(&name), twin.join(name)));
        }
        copies.extend(
            ["shallow", "info/exclude", "info/attributes"].map(|name| (source.common_dir.join(name), twin.join(name))),
        );
        // The rules of the folders above a project that is only a part of its repository.
        for folder in std::iter::successors(source.prefix.parent(), RelPath::parent) {
            let files = [".gitignore", ".gitattributes"].map(|name| folder.join(name.as_bytes()));
            copies.extend(files.map(|file| (file.under(&source.top), file.under(top))));
        }
        for (from, to) in copies.into_iter().filter(|(from, _)| from.is_file()) {
            fs::copy(from, to)?;
        }
        object_folders(source.common_dir.join("objects"))
            .iter()
            .try_for_each(|from| link_objects(from, &twin.join("objects")))
    }

    /// Only the project is copied, and the rest of its repository must not show as deleted.
    fn hide_what_is_outside(&self, top: &Path) -> Result<()> {
        if self.repository.prefix.is_root() {
            return Ok(());
        }
        let twin = Git::at(self.worktree, &Folder::new(top, &self.worktree.data_dir))?;
        let listing = twin.run(["ls-files", "-z", "-t"], b"")?;
        let outside = records(&listing)
            .filter_map(|row| split_at(row, b' '))
            .filter(|(tag, path)| *tag == b"H" && self.inner(path).is_none());
        let paths: Vec<u8> = outside.flat_map(|(_, path)| [path, b"\0"].concat()).collect();
        twin.run(["update-index", "-z", "--skip-worktree", "--stdin"], &paths).map(drop)
    }
}

/// A repository's own folder of objects, and those that it borrows from.
fn object_folders(own: PathBuf) -> Vec<PathBuf> {
    let (mut folders, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![own]);
    while let Some(folder) = pending.pop() {
        let Some(folder) = dunce::canonicalize(folder).ok().filter(|real| seen.insert(real.clone())) else { continue };
        let alternates = Some(folder.join("info/alternates")).filter(|file| file.is_file());
        let alternates = alternates.and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
        pending.extend(alternates.lines().filter(|line| !line.starts_with('#')).map(|line| folder.join(line)));
        folders.push(folder);
    }
    folders
}

/// Git never changes an object's file, so a hard link shares nothing that could be written to.
fn link_objects(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for child in fs::read_dir(from)? {
        let child = child?;
        let (kind, name) = (child.file_type()?, child.file_name());
        let (source, target) = (child.path(), to.join(&name));
        if kind.is_dir() && name != "info" {
            link_objects(&source, &target)?;
        } else if kind.is_file() && !name.as_encoded_bytes().starts_with(b"tmp_") {
            match fs::hard_link(&source, &target) {
                // The data folder may be on another disk.
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => drop(fs::copy(source, target)?),
                _ => {}
            }
        }
    }
    Ok(())
}
