//! A thread as a document. Tools' output is left out and likely keys are masked, since exports get shared.

use serde::Serialize;
use tercet_history::RunRecord;
use tercet_protocol::{ExportFormat, Failure, Outcome, ToolKind, Usage};

use crate::Project;
use crate::digest::{Part, RunDigest, TurnDigest};
use crate::inert_markdown::{literal, quoted};

#[derive(Serialize)]
struct Document {
    id: String,
    title: String,
    usage: Usage,
    messages: Vec<RunDigest>,
}

impl Project {
    /// With no id, the latest thread.
    pub fn export_thread(&self, id: Option<&str>, format: ExportFormat) -> Result<String, Failure> {
        let thread = self.find_thread(id)?;
        let mask = self.engine.masker();
        let read = |run: RunRecord| Ok(self.masked(RunDigest::of(self.history().events(&run.id)?), &mask));
        let digests =
            self.history().runs_from(&thread.id, 0)?.into_iter().map(read).collect::<Result<Vec<_>, Failure>>()?;
        let mut title = thread.title;
        mask(&mut title);
        match format {
            ExportFormat::Markdown => {
                let sections = [format!("# {}", literal(&title))].into_iter().chain(digests.iter().map(section));
                Ok(sections.collect::<Vec<_>>().join("\n\n") + "\n")
            }
            ExportFormat::Json => {
                let document = Document { id: thread.id, title, usage: thread.usage, messages: digests };
                Ok(serde_json::to_string_pretty(&document).expect("it has only text, numbers and lists") + "\n")
            }
            ExportFormat::Sarif => {
                Err(Failure::bad_input("Only a review exports as SARIF.", "Choose Markdown or JSON."))
            }
        }
    }

    fn masked(&self, mut digest: RunDigest, mask: &impl Fn(&mut String)) -> RunDigest {
        let inside = format!("{}{}", self.folder.display(), std::path::MAIN_SEPARATOR);
        digest.attached.iter_mut().chain([&mut digest.prompt]).for_each(mask);
        digest.turns.iter_mut().flat_map(|turn| &mut turn.error).for_each(mask);
        for part in digest.turns.iter_mut().flat_map(|turn| &mut turn.parts) {
            match part {
                Part::Tool { subject, .. } => {
                    *subject = subject.replace(&inside, "");
                    mask(subject);
                }
                Part::Text { text } | Part::Steer { text } => mask(text),
            }
        }
        digest
    }
}

fn section(digest: &RunDigest) -> String {
    let message = format!("## You ({:?})\n\n{}", digest.mode, quoted(&digest.message()));
    [message].into_iter().chain(digest.turns.iter().map(turn)).collect::<Vec<_>>().join("\n\n")
}

fn turn(turn: &TurnDigest) -> String {
    let name =
        [Some(&turn.agent), turn.model.as_ref()].into_iter().flatten().map(|word| literal(word)).collect::<Vec<_>>();
    let mut blocks = vec![format!("## {}", name.join(", "))];
    for part in &turn.parts {
        match (part, blocks.last_mut().filter(|block| block.starts_with("- "))) {
            (Part::Text { text }, _) => blocks.extend(Some(quoted(text)).filter(|quote| !quote.is_empty())),
            (Part::Tool { kind, subject, .. }, Some(list)) => {
                *list += &format!("\n- {} {}", verb(*kind), literal(subject))
            }
            (Part::Steer { text }, _) => blocks.push(format!("You, meanwhile:\n\n{}", quoted(text))),
            (Part::Tool { kind, subject, .. }, None) => blocks.push(format!("- {} {}", verb(*kind), literal(subject))),
        }
    }
    let changed =
        turn.changed_files.iter().map(|file| format!("{} (+{} −{})", literal(&file.path), file.added, file.removed));
    blocks.extend(
        (!turn.changed_files.is_empty()).then(|| format!("Changed: {}", changed.collect::<Vec<_>>().join(", "))),
    );
    blocks.extend(match (&turn.error, turn.outcome) {
        (Some(error), _) => Some(format!("Failed: {}", literal(error))),
        (None, Some(Outcome::Cancelled)) => Some("Stopped.".to_owned()),
        _ => None,
    });
    blocks.join("\n\n")
}

fn verb(kind: ToolKind) -> &'static str {
    match kind {
        ToolKind::Read => "Read:",
        ToolKind::Search => "Search:",
        ToolKind::Edit => "Edit:",
        ToolKind::Command => "Command:",
        ToolKind::Fetch => "Fetch:",
        ToolKind::SubAgent => "Sub-agent:",
        ToolKind::Mcp | ToolKind::Think | ToolKind::SwitchMode | ToolKind::Other => "Tool:",
    }
}
