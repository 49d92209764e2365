//! Patches in git's format.

use std::ops::Range;

use super::hunks::sign;
use super::text::Encoding;
use super::{Comparison, Span};
use crate::{Change, Contents, Entry, Error, RelPath, Repository, Result};

const BASE85: &[u8; 85] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";

pub struct PatchStyle {
    /// Put before each path.
    prefix: RelPath,
    /// Names the blobs of a binary patch. With none, binary files are only mentioned, and all text is UTF-8.
    object_hash: Option<gix_hash::Kind>,
}

impl PatchStyle {
    /// For people and models. Paths start at the project.
    pub fn readable() -> Self {
        Self { prefix: RelPath::default(), object_hash: None }
    }

    /// For `git apply`, which inside a repository takes paths from its top.
    pub fn exact(repository: Option<&Repository>) -> Self {
        Self {
            prefix: repository.map(|repository| repository.prefix.clone()).unwrap_or_default(),
            object_hash: Some(repository.map_or(gix_hash::Kind::Sha1, Repository::object_hash)),
        }
    }

    /// Quoted as git does, if it holds a byte that would break the line.
    fn name(&self, side: &str, path: &RelPath) -> String {
        let bytes = [side.as_bytes(), self.prefix.join(path.as_bytes()).as_bytes()].concat();
        let is_plain = |byte: &u8| !byte.is_ascii_control() && !b"\"\\".contains(byte);
        match str::from_utf8(&bytes) {
            Ok(name) if bytes.iter().all(is_plain) => name.into(),
            _ => {
                let escape = |byte: &u8| match is_plain(byte) && byte.is_ascii() {
                    true => char::from(*byte).to_string(),
                    false => format!("\\{byte:03o}"),
                };
                format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
            }
        }
    }
}

/// Appends a change to `patch`. What git cannot express, such as an empty folder, adds nothing.
pub fn write_patch(contents: &Contents, change: &Change, style: &PatchStyle, patch: &mut Vec<u8>) -> Result<()> {
    if !change.is_captured() {
        return Ok(());
    }
    let [before, after] = [change.before, change.after].map(|entry| entry.filter(|entry| entry.kind.has_contents()));
    let file = |before, after| Change { before, after, ..change.clone() };
    match before.zip(after) {
        Some((old, new)) if old.kind != new.kind => {
            write_file(contents, &file(before, None), style, patch)?;
            write_file(contents, &file(None, after), style, patch)
        }
        _ => write_file(contents, &file(before, after), style, patch),
    }
}

fn write_file(contents: &Contents, change: &Change, style: &PatchStyle, patch: &mut Vec<u8>) -> Result<()> {
    let old_path = change.renamed_from.as_ref().unwrap_or(&change.path);
    let mut header = match (change.before.map(|old| old.git_mode()), change.after.map(|new| new.git_mode())) {
        (None, Some(new)) => format!("new file mode {new}\n"),
        (Some(old), None) => format!("deleted file mode {old}\n"),
        (Some(old), Some(new)) if old != new => format!("old mode {old}\nnew mode {new}\n"),
        _ => String::new(),
    };
    if change.renamed_from.is_some() {
        header += &format!("rename from {}\nrename to {}\n", style.name("", old_path), style.name("", &change.path));
    }
    let blob = |entry: Option<Entry>| entry.map(|entry| entry.blob).filter(|blob| blob.size > 0);
    let same_bytes = blob(change.before) == blob(change.after);
    if same_bytes && header.is_empty() {
        return Ok(());
    }
    let (old_name, new_name) = (style.name("a/", old_path), style.name("b/", &change.path));
    patch.extend(format!("diff --git {old_name} {new_name}\n{header}").bytes());
    if same_bytes {
        return Ok(());
    }
    let label = |entry: Option<Entry>, name: String| match entry {
        Some(_) if name.contains(' ') => name + "\t",
        Some(_) => name,
        None => "/dev/null".into(),
    };
    let labels = (label(change.before, old_name), label(change.after, new_name));
    let wrote_lines = contents.compare(change, |comparison| {
        let is_wide = [&comparison.old, &comparison.new].iter().any(|text| text.encoding != Encoding::Bytes);
        let exact = style.object_hash.is_some();
        if !(is_wide && exact) {
            patch.extend(format!("--- {}\n+++ {}\n", labels.0, labels.1).bytes());
            comparison.spans().iter().for_each(|span| write_hunk(comparison, span, exact, patch));
        }
        !(is_wide && exact)
    })?;
    match style.object_hash {
        _ if wrote_lines == Some(true) => {}
        Some(object_hash) => write_binary(contents, change, object_hash, patch)?,
        None => patch.extend(format!("Binary files {} and {} differ\n", labels.0, labels.1).bytes()),
    }
    Ok(())
}

fn write_hunk(comparison: &Comparison, span: &Span, exact: bool, patch: &mut Vec<u8>) {
    let range = |lines: &Range<usize>| format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len());
    patch.extend(format!("@@ -{} +{} @@\n", range(&span.old), range(&span.new)).bytes());
    for (kind, index) in span.rows() {
        let side = comparison.side(kind);
        patch.push(sign(kind) as u8);
        if exact {
            patch.extend(side.lines[index]);
        } else {
            patch.extend(side.decode(index).bytes());
        }
        if !side.is_ended(side.lines[index]) {
            patch.extend(b"\n\\ No newline at end of file\n");
        }
    }
}

fn write_binary(contents: &Contents, change: &Change, object_hash: gix_hash::Kind, patch: &mut Vec<u8>) -> Result<()> {
    let (old, new) = (contents.bytes(change.before)?, contents.bytes(change.after)?);
    let id = |entry: Option<Entry>, bytes: &[u8]| {
        let mut hasher = gix_hash::hasher(object_hash);
        hasher.update(format!("blob {}\0", bytes.len()).as_bytes());
        hasher.update(bytes);
        entry.map_or(Ok(object_hash.null()), |_| hasher.try_finalize().map_err(|_| Error::Missing))
    };
    patch
        .extend(format!("index {}..{}\nGIT binary patch\n", id(change.before, &old)?, id(change.after, &new)?).bytes());
    // The second literal lets the patch be applied in reverse.
    for bytes in [new, old] {
        patch.extend(format!("literal {}\n", bytes.len()).bytes());
        for line in miniz_oxide::deflate::compress_to_vec_zlib(&bytes, 6).chunks(52) {
            // The digits from the tenth on are A to Z and a to z, which is how a line states its length.
            patch.push(BASE85[9 + line.len()]);
            for group in line.chunks(4) {
                let value = (0..4).fold(0, |value, at| value << 8 | u32::from(*group.get(at).unwrap_or(&0)));
                patch.extend((0..5).rev().map(|place| BASE85[(value / 85u32.pow(place) % 85) as usize]));
            }
            patch.push(b'\n');
        }
        patch.push(b'\n');
    }
    Ok(())
}
