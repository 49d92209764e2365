//! A run's events as the message and turns that they amount to, for hand-offs, search and export.

use serde::Serialize;
use tercet_protocol::{
    Action, AgentId, AttemptId, Event, FileChange, Mode, Outcome, Role, StreamEvent, Timestamp, ToolKind, TurnId, Usage,
};

/// It holds no tool's arguments or output, which is where the contents of ignored files would be.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RunDigest {
    pub at: Timestamp,
    pub mode: Mode,
    pub prompt: String,
    pub attached: Option<String>,
    /// The names of the attached files.
    pub files: Vec<String>,
    /// Each is whole, though they may have streamed side by side.
    pub turns: Vec<TurnDigest>,
    /// Absent while the run is working.
    pub outcome: Option<Outcome>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TurnDigest {
    #[serde(skip)]
    id: Option<TurnId>,
    #[serde(skip)]
    pub is_job: bool,
    pub at: Timestamp,
    pub agent: AgentId,
    pub model: Option<String>,
    pub role: Role,
    pub attempt: Option<AttemptId>,
    pub parts: Vec<Part>,
    /// Without ignored files.
    pub changed_files: Vec<FileChange>,
    pub outcome: Option<Outcome>,
    pub error: Option<String>,
    pub usage: Usage,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Part {
    Text {
        text: String,
    },
    /// What the user said at this point of the turn.
    Steer {
        text: String,
    },
    Tool {
        id: String,
        kind: ToolKind,
        subject: String,
    },
}

impl RunDigest {
    pub fn of(events: Vec<StreamEvent>) -> Self {
        let mut digest = Self::default();
        for StreamEvent { turn_id, agent, at, event, .. } in events {
            match event {
                Event::RunStart { prompt, attached, mode, .. } => {
                    digest = Self { at, mode, prompt, attached, ..digest }
                }
                Event::Attachments { files } => digest.files = files.into_iter().map(|file| file.name).collect(),
                Event::Done { result } => digest.outcome = Some(result.outcome),
                Event::TurnStart { role, model, attempt, parent, .. } => digest.turns.push(TurnDigest {
                    id: turn_id,
                    is_job: parent.is_some(),
                    at,
                    agent,
                    model,
                    role,
                    attempt,
                    parts: Vec::new(),
                    changed_files: Vec::new(),
                    outcome: None,
                    error: None,
                    usage: Usage::default(),
                }),
                event => {
                    if let Some(turn) = digest.turns.iter_mut().rfind(|turn| turn.id == turn_id) {
                        turn.take(event);
                    }
                }
            }
        }
        digest
    }

    /// All that the user sent.
    pub fn message(&self) -> String {
        let files = (!self.files.is_empty()).then(|| format!("[Attached {}]", self.files.join(", ")));
        self.attached.iter().chain([&self.prompt]).chain(&files).map(String::as_str).collect::<Vec<_>>().join("\n\n")
    }
}

impl TurnDigest {
    /// All that the agent said, and what the user said in between.
    pub fn text(&self) -> String {
        let texts = self.parts.iter().filter_map(|part| match part {
            Part::Text { text } => Some(text.trim().to_owned()),
            Part::Steer { text } => Some(format!("[User, meanwhile: {text}]")),
            Part::Tool { .. } => None,
        });
        texts.collect::<Vec<_>>().join("\n\n")
    }

    fn take(&mut self, event: Event) {
        match (event, self.parts.last_mut()) {
            (Event::TextDelta { text: more }, Some(Part::Text { text })) => text.push_str(&more),
            (Event::TextDelta { text }, _) => self.parts.push(Part::Text { text }),
            (Event::Steer { text }, _) => self.parts.push(Part::Steer { text }),
            (Event::Retract { text: taken, .. }, Some(Part::Text { text })) if text.ends_with(&taken) => {
                text.truncate(text.len() - taken.len());
            }
            (Event::ToolStart { tool_id, tool_name, action, .. }, _) => {
                let known = self.parts.iter().rposition(|part| matches!(part, Part::Tool { id, .. } if *id == tool_id));
                let tool = Part::Tool { id: tool_id, kind: action.kind, subject: subject(action, tool_name) };
                match known {
                    Some(at) => self.parts[at] = tool,
                    None => self.parts.push(tool),
                }
            }
            (Event::Changes { summary }, _) => {
                self.changed_files = summary.files.into_iter().filter(|file| !file.ignored).collect();
            }
            (Event::TurnEnd { outcome, usage, error, .. }, _) => {
                (self.outcome, self.usage, self.error) = (Some(outcome), usage, error.map(|failure| failure.message));
            }
            _ => {}
        }
    }
}

/// A command's first line only: the rest is often the text of a file.
fn subject(action: Action, tool_name: String) -> String {
    let paths = action.paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ");
    let command = action.command.as_deref().and_then(|command| command.lines().next()).unwrap_or_default();
    [command, &paths, &action.title].into_iter().find(|text| !text.is_empty()).map_or(tool_name, str::to_owned)
}
