//! What the reviewers are shown, and where their findings point.

use std::borrow::Cow;
use std::path::Path;

use tercet_protocol::{Failure, ReviewScope, ScopePreview};

use super::point::Raised;
use crate::Project;
use crate::secrets::{is_secret_file, mask_secrets};
use crate::setup::Seat;
use crate::text::count;

/// About 50,000 tokens. A larger diff goes to each reviewer in parts, each in a session of its own.
const PART_BYTES: usize = 200_000;
const MAX_PARTS: usize = 25;

pub(super) struct Scope {
    pub preview: ScopePreview,
    /// A patch for each file.
    pub patches: Vec<String>,
}

impl Scope {
    /// Such as "7 files, +212 −31".
    pub fn size(&self) -> String {
        let files = &self.preview.files;
        let (added, removed): (u32, u32) =
            (files.iter().map(|file| file.added).sum(), files.iter().map(|file| file.removed).sum());
        format!("{}, +{added} −{removed}", count(files.len(), "file"))
    }

    /// The diff in parts that each fit a prompt. Nothing is left out.
    pub fn parts(&self) -> Result<Vec<String>, Failure> {
        let parts = split(&self.patches, PART_BYTES);
        if parts.len() > MAX_PARTS {
            let message =
                format!("{} is too large to review at once ({}, about 5 MB at most).", self.preview.label, self.size());
            return Err(Failure::bad_input(message, "Review it by paths, or a commit at a time."));
        }
        Ok(parts)
    }
}

fn split(patches: &[String], limit: usize) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for patch in patches {
        let mut rest = patch.as_str();
        while !rest.is_empty() {
            let most = rest.floor_char_boundary(limit);
            let end =
                if rest.len() <= limit { most } else { rest[..most].rfind('\n').map_or(most, |newline| newline + 1) };
            let name = patch.lines().next().filter(|_| rest.len() < patch.len());
            let piece =
                format!("{}{}", name.map(|name| format!("{name} (continued)\n")).unwrap_or_default(), &rest[..end]);
            match parts.last_mut() {
                Some(part) if part.len() + piece.len() <= limit => part.push_str(&piece),
                _ => parts.push(piece),
            }
            rest = &rest[end..];
        }
    }
    parts
}

impl Project {
    pub async fn preview_scope(&self, scope: ReviewScope) -> Result<ScopePreview, Failure> {
        Ok(self.gather_scope(scope).await?.preview)
    }

    pub(super) async fn gather_scope(&self, scope: ReviewScope) -> Result<Scope, Failure> {
        self.with_worktree(move |worktree| {
            let patch = worktree.review_patch(&scope)?;
            let mut held_back: Vec<String> = patch.ignored.iter().map(|path| format!("{path} is ignored.")).collect();
            let (mut files, mut patches) = (Vec::new(), Vec::new());
            for (file, text) in patch.files {
                if is_secret_file(&file.path) || file.renamed_from.as_deref().is_some_and(is_secret_file) {
                    held_back.push(format!("{} may hold secrets.", file.path));
                    continue;
                }
                let masked = mask_secrets(&text);
                if matches!(masked, Cow::Owned(_)) {
                    held_back.push(format!("A likely key in {} is masked.", file.path));
                }
                patches.push(masked.into_owned());
                files.push(file);
            }
            let no_author = (!patch.checked_out)
                .then(|| format!("An author cannot work on {}: it is not what is checked out.", patch.label));
            Ok(Scope { preview: ScopePreview { label: patch.label, files, held_back, no_author }, patches })
        })
        .await
    }

    /// Makes each finding's path relative to the project, and marks those that point at nothing.
    pub(super) async fn place_findings(
        &self,
        scope: ReviewScope,
        reviewer: &Seat,
        mut findings: Vec<Raised>,
    ) -> Result<Vec<Raised>, Failure> {
        let folder = reviewer.folder(self).clone();
        self.with_worktree(move |worktree| {
            for finding in &mut findings {
                let Some(file) = &finding.file else { continue };
                let named = Path::new(file.trim_start_matches("file://"));
                let named = named.strip_prefix(&folder).unwrap_or(named).to_string_lossy().replace('\\', "/");
                let named = named.trim_start_matches("./");
                // Models also copy the a/ and b/ of a diff's header.
                let mut spellings =
                    [Some(named), named.strip_prefix("a/"), named.strip_prefix("b/")].into_iter().flatten();
                let found = spellings.find_map(|path| Some((path, worktree.scope_lines(&scope, path)?)));
                finding.misplaced = found.is_none_or(|(_, lines)| finding.line.is_some_and(|line| line > lines));
                finding.file = Some(found.map_or(named, |(path, _)| path).to_owned());
            }
            Ok(findings)
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_diff_is_split_with_no_line_lost() {
        let big = format!("diff big\n{}", (0..100).map(|n| format!("+é{n}\n")).collect::<String>());
        let patches = ["diff a\n+a\n".to_owned(), big, "diff b\n+b\n".to_owned()];
        let parts = split(&patches, 100);
        assert!(parts.len() > 4 && parts[2].starts_with("diff big (continued)\n+"));
        assert_eq!(parts.concat().replace("diff big (continued)\n", ""), patches.concat());
    }
}
