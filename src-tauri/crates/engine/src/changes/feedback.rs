//! What the agent hears of the user's review with the next message.

use std::collections::BTreeMap;

use tercet_checkpoints::{Record, RelPath, Store};
use tercet_protocol::{Failure, LineComment};

use super::attempts::Work;
use super::records::{Comment, Operation, Outcome, QuotedHunk};
use super::{Result, Worktree};
use crate::prompts::fenced;

const MAX_COMMENT_BYTES: usize = 1 << 20;
const MAX_NOTES: usize = 200;

const REVERTED: &str = "The user reverted these changes. Do not make them again unless asked:";
const RESTORED: &str = "The user put these changes back after reverting them. They are in the files again:";
const COMMENTS: &str = "The user commented on these lines of the diff:";

#[derive(Debug, Clone)]
pub struct Feedback {
    /// To go before the user's message.
    pub text: String,
    comments: Vec<Comment>,
    operations: Vec<String>,
}

impl Worktree {
    pub fn save_comment(&self, thread_id: &str, comment: LineComment) -> Result<()> {
        if comment.text.trim().is_empty() {
            return Err(Failure::bad_input("The comment is empty.", "Write something, or delete the comment."));
        }
        if comment.text.len() + comment.quote.len() > MAX_COMMENT_BYTES {
            return Err(Failure::bad_input("The comment and its lines are over 1 MB.", "Choose fewer lines."));
        }
        let saved = Comment { thread_id: thread_id.into(), comment };
        self.with_store(|store| Ok(store.write(|| store.save(&saved))?))?;
        self.changed(thread_id);
        Ok(())
    }

    pub fn delete_comment(&self, thread_id: &str, id: &str) -> Result<()> {
        self.if_stored(|store| Ok(store.write(|| store.delete::<Comment>(&Comment::key_of(thread_id, id)))?))?;
        self.changed(thread_id);
        Ok(())
    }

    /// It names ignored files, but never quotes them.
    pub fn pending_feedback(&self, thread_id: &str) -> Result<Option<Feedback>> {
        self.if_stored(|store| {
            // Those on uncommitted changes belong to no thread.
            let mut operations: Vec<Operation> = [store.owned_by(thread_id)?, store.owned_by("")?].concat();
            operations.sort_by_key(|operation| operation.order);
            operations.retain(|operation| operation.untold.as_deref() == Some(thread_id));
            let comments = store.owned_by::<Comment>(thread_id)?;
            let [reverted, restored] = notes(&operations);
            let sections =
                [(REVERTED, reverted), (RESTORED, restored), (COMMENTS, remarks(store, thread_id, &comments)?)];
            let sections = sections.into_iter().filter(|(_, entries)| !entries.is_empty());
            let sections: Vec<_> =
                sections.map(|(heading, entries)| format!("{heading}\n\n{}", entries.join("\n"))).collect();
            let operations = operations.iter().map(Record::key).collect();
            Ok((!sections.is_empty()).then(|| Feedback { text: sections.join("\n\n"), comments, operations }))
        })
    }

    /// A comment that was edited in the meantime waits for the next message.
    pub fn mark_delivered(&self, feedback: Feedback) -> Result<()> {
        self.with_store(|store| {
            store.write(|| {
                for sent in &feedback.comments {
                    if store.get::<Comment>(&sent.key())?.as_ref() == Some(sent) {
                        store.delete::<Comment>(&sent.key())?;
                    }
                }
                for key in &feedback.operations {
                    store.get(key)?.map(|told| store.save(&Operation { untold: None, ..told })).transpose()?;
                }
                Ok(())
            })
        })?;
        feedback.comments.first().inspect(|sent| self.changed(&sent.thread_id));
        Ok(())
    }
}

/// What stands reverted and what stands restored. A change that went and came back unheard of is in neither.
fn notes(operations: &[Operation]) -> [Vec<String>; 2] {
    let mut standing = BTreeMap::<&RelPath, Vec<&Operation>>::new();
    for operation in operations {
        let hunk = |operation: &Operation| operation.hunk.as_ref().map(|hunk| hunk.id);
        for path in operation.files() {
            let earlier = standing.entry(path).or_default();
            let had = earlier.len();
            let covers = |other| hunk(operation).is_none() || hunk(operation) == hunk(other);
            earlier.retain(|other| other.restores == operation.restores || !covers(other));
            if earlier.len() == had {
                earlier.push(operation);
            }
        }
    }
    let mut notes = [Vec::new(), Vec::new()];
    for (path, operation) in standing.iter().flat_map(|(path, all)| all.iter().map(move |operation| (*path, operation)))
    {
        let name = path.to_string();
        notes[usize::from(operation.restores)].push(match &operation.hunk {
            Some(QuotedHunk { line, .. }) if operation.ignored.contains(path) => {
                format!("- {name:?}, near line {line}")
            }
            Some(QuotedHunk { line, lines, .. }) => {
                format!("- {name:?}, near line {line}:\n{}", fenced(&lines.join("\n")))
            }
            None => format!("- {name:?}, the whole change"),
        });
    }
    notes.map(|mut notes| {
        notes.dedup();
        let more = notes.drain(notes.len().min(MAX_NOTES)..).count();
        notes.extend((more > 0).then(|| format!("- and {more} more: read a file again before you rely on it")));
        notes
    })
}

fn remarks(store: &Store, thread_id: &str, comments: &[Comment]) -> Result<Vec<String>> {
    let mut ignored = Vec::new();
    if !comments.is_empty() {
        ignored.extend(store.owned_by::<Outcome>(thread_id)?.into_iter().flat_map(|outcome| outcome.items));
        ignored.extend(store.owned_by::<Work>(thread_id)?.into_iter().flat_map(|work| work.items));
        ignored.retain(|item| item.ignored);
    }
    let remark = |Comment { comment, .. }: &Comment| {
        let LineComment { path, first_line: first, last_line: last, quote, text, .. } = comment;
        let lines = if last > first { format!("lines {first} to {last}") } else { format!("line {first}") };
        let side = if comment.old_side { " of the text before the change" } else { "" };
        let is_private = ignored.iter().any(|item| item.change.path == path.as_str().into());
        let quote = if is_private || quote.is_empty() { String::new() } else { format!("\n{}", fenced(quote)) };
        format!("- {path:?}, {lines}{side}:{quote}\n{}", text.trim())
    };
    Ok(comments.iter().map(remark).collect())
}
