//! What git has stored for a path, and how that would look in the working tree.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use tercet_checkpoints::{Blob, Contents, Entry, Hash, Kind, MAX_FILE_SIZE, RelPath, with_endings_of};

use super::{Git, joined, records, split_at};
use crate::changes::Result;

const SUBMODULE: &str = "160000";
const LINK: &str = "120000";
const ATTRIBUTES: [&str; 5] = ["text", "eol", "filter", "ident", "working-tree-encoding"];

/// A file in a commit or in the index.
#[derive(Debug, Clone, PartialEq)]
pub struct Stored {
    pub mode: String,
    pub id: String,
}

pub type Tree = BTreeMap<RelPath, Stored>;

/// A stored file's bytes, or its absence, ready to be compared with files of the working tree.
#[derive(Clone, Copy)]
pub struct Version {
    pub entry: Option<Entry>,
    /// A filter such as LFS stands between what is stored and the working tree, and was not run.
    pub opaque: bool,
    /// The bytes before any change of line endings.
    stored: Option<Blob>,
    conversions: Conversions,
    tracks_modes: bool,
}

#[derive(Clone, Copy, Default)]
struct Conversions {
    endings: bool,
    filter: bool,
    /// `ident` or an encoding, which git applies by itself.
    built_in: bool,
}

impl Version {
    /// With the line endings and permission bits of `model`, as far as git does not tell them apart.
    pub fn like(&self, contents: &Contents, model: Option<Entry>) -> Result<Option<Entry>> {
        let Some((mut entry, model)) = self.entry.zip(model) else { return Ok(self.entry) };
        if entry.kind != Kind::File || model.kind != Kind::File {
            return Ok(self.entry);
        }
        if !self.tracks_modes || entry.git_mode() == model.git_mode() {
            entry.mode = model.mode;
        }
        if let Some(stored) = self.stored.filter(|_| self.conversions.endings && entry.blob != model.blob) {
            let converted = with_endings_of(&contents.read(stored)?, &contents.read(model.blob)?);
            entry.blob = converted.map_or(stored, |bytes| contents.hold(bytes));
        }
        Ok(Some(entry))
    }

    /// Stands in for an opaque version, on the guess that the file was as committed when it looked like `entry`.
    pub fn assuming(self, entry: Option<Entry>) -> Self {
        Self { entry: self.entry.and(entry), stored: None, ..self }
    }

    /// The mode that git would record for a file that follows this one.
    pub fn mode_for(&self, entry: Entry) -> &'static str {
        match self.entry.filter(|old| old.kind == entry.kind) {
            _ if self.tracks_modes || entry.kind == Kind::Link => entry.git_mode(),
            old => old.map_or("100644", |old| old.git_mode()),
        }
    }

    /// Git leaves the line endings of a file alone once it has stored it with CRLF.
    pub fn keeps_crlf(&self, contents: &Contents) -> Result<bool> {
        let raw = self.stored.filter(|_| !self.conversions.filter && !self.conversions.built_in);
        Ok(raw
            .map(|blob| contents.read(blob))
            .transpose()?
            .is_some_and(|bytes| bytes.windows(2).any(|pair| pair == b"\r\n")))
    }
}

impl Git<'_> {
    /// The project's files in a commit. Submodules are left out.
    pub fn tree(&self, commit: Option<&str>) -> Result<Tree> {
        let Some(commit) = commit else { return Ok(Tree::new()) };
        let file = |(path, fields): (RelPath, Vec<&str>)| match fields[..] {
            [mode, _, id] if mode != SUBMODULE => Some((path, Stored { mode: mode.into(), id: id.into() })),
            _ => None,
        };
        Ok(self.rows(&self.list(&["ls-tree", "-r", "-z", commit])?).filter_map(file).collect())
    }

    /// What is staged, and the paths that are unmerged or that git has been told not to look at.
    pub fn index(&self) -> Result<(Tree, BTreeSet<RelPath>)> {
        let (mut staged, mut special) = (Tree::new(), BTreeSet::new());
        for (path, fields) in self.rows(&self.list(&["ls-files", "-z", "--stage", "-v"])?) {
            match fields[..] {
                ["H", mode, id, "0"] if mode != SUBMODULE => {
                    drop(staged.insert(path, Stored { mode: mode.into(), id: id.into() }))
                }
                _ => drop(special.insert(path)),
            }
        }
        Ok((staged, special))
    }

    fn rows<'o>(&self, output: &'o [u8]) -> impl Iterator<Item = (RelPath, Vec<&'o str>)> {
        records(output).filter_map(|row| {
            let (fields, path) = split_at(row, b'\t')?;
            Some((self.inner(path)?, str::from_utf8(fields).ok()?.split(' ').collect()))
        })
    }

    /// The bytes as git stores them, for each of `paths` that `tree` has.
    pub fn entries(&self, contents: &Contents, tree: &Tree, paths: &[RelPath]) -> Result<Vec<Option<Entry>>> {
        let ids: BTreeSet<_> = paths.iter().filter_map(|path| Some(tree.get(path)?.id.as_str())).collect();
        let blobs = self.blobs(contents, ids)?;
        let entry = |stored: &Stored| {
            let (kind, mode) = match stored.mode.as_str() {
                LINK => (Kind::Link, 0),
                "100755" => (Kind::File, 0o755),
                _ => (Kind::File, 0o644),
            };
            let unknown =
                Entry { kind: Kind::Unreadable, mode, blob: Blob { hash: Hash::of(stored.id.as_bytes()), size: 0 } };
            blobs.get(&stored.id).map_or(unknown, |&blob| Entry { kind, mode, blob })
        };
        Ok(paths.iter().map(|path| tree.get(path).map(entry)).collect())
    }

    /// Without those that are missing or too large.
    fn blobs(&self, contents: &Contents, ids: BTreeSet<&str>) -> Result<HashMap<String, Blob>> {
        let mut blobs = HashMap::new();
        if ids.is_empty() {
            return Ok(blobs);
        }
        let sizes = self.run(
            ["cat-file", "--batch-check"],
            ids.iter().map(|id| format!("{id}\n")).collect::<String>().as_bytes(),
        )?;
        let small =
            sizes.split(|&byte| byte == b'\n').filter_map(header).filter(|&(_, size)| size as u64 <= MAX_FILE_SIZE);
        let output =
            self.run(["cat-file", "--batch"], small.map(|(id, _)| format!("{id}\n")).collect::<String>().as_bytes())?;
        let mut rest = &output[..];
        while let Some((line, body)) = split_at(rest, b'\n')
            && let Some((id, size)) = header(line)
            && let Some((bytes, [b'\n', later @ ..])) = body.split_at_checked(size)
        {
            blobs.insert(id.to_owned(), contents.hold(bytes.to_vec()));
            rest = later;
        }
        Ok(blobs)
    }

    pub fn versions(&self, contents: &Contents, tree: &Tree, paths: &[RelPath]) -> Result<Vec<Version>> {
        let mut versions = Vec::new();
        let all = paths.iter().zip(self.entries(contents, tree, paths)?).zip(self.conversions(paths)?);
        for ((path, mut entry), conversions) in all {
            let opaque = conversions.filter && !self.unbound;
            let is_rewritten = conversions.filter || conversions.built_in;
            let raw = entry;
            // With no file to take the line endings from, git has to say what a checkout would write.
            if let Some(file) = entry.as_mut().filter(|entry| entry.kind == Kind::File && !opaque)
                && (is_rewritten || (conversions.endings && contents.present(path)?.is_none()))
            {
                // A filter's output is wanted with LF, since `like` chooses its line endings.
                let settings = if is_rewritten { &["-c", "core.autocrlf=false", "-c", "core.eol=lf"][..] } else { &[] };
                let mut arguments: Vec<_> = settings.iter().chain(&["cat-file", "--filters"]).map(Into::into).collect();
                arguments.extend([joined("--path=", &self.outer(path)), tree[path].id.clone().into()]);
                file.blob = contents.hold(self.run(arguments, b"")?);
            }
            let stored =
                if is_rewritten { entry } else { raw }.filter(|entry| entry.kind == Kind::File).map(|file| file.blob);
            versions.push(Version { entry, opaque, stored, conversions, tracks_modes: self.tracks_modes });
        }
        Ok(versions)
    }

    fn conversions(&self, paths: &[RelPath]) -> Result<Vec<Conversions>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let input: Vec<u8> = paths.iter().flat_map(|path| [self.outer(path).as_bytes(), b"\0"].concat()).collect();
        let output = self.run(["check-attr", "-z", "--stdin"].iter().chain(&ATTRIBUTES), &input)?;
        let values: Vec<_> = records(&output).skip(2).step_by(3).collect();
        let is_set = |value: &[u8]| !matches!(value, b"unspecified" | b"unset");
        let conversions = |&[text, eol, filter, ident, encoding]: &[&[u8]; 5]| Conversions {
            endings: text != b"unset" && (self.auto_crlf || is_set(text) || is_set(eol)),
            filter: self.filters.contains(filter),
            built_in: is_set(ident) || is_set(encoding),
        };
        Ok(values.as_chunks().0.iter().map(conversions).collect())
    }
}

/// The id and size in a line such as `<id> blob 12`.
fn header(line: &[u8]) -> Option<(&str, usize)> {
    let (id, size) = str::from_utf8(line).ok()?.split_once(" blob ")?;
    Some((id, size.parse().ok()?))
}
