//! What a turn's events add up to.

use std::collections::BTreeMap;

use serde_json::Value;
use tercet_protocol::{Action, Event, Timestamp, ToolKind, Usage, now};

use crate::changes::Explained;
use crate::text::clip;

/// The most of one tool's output, argument or diff that is shown and stored. The agent still gets all of it.
const MAX_TOOL_TEXT_BYTES: usize = 256 << 10;
const MAX_RAW_BYTES: usize = 16 << 10;
/// A command can write before its announcement reaches Tercet, and file times are coarse.
const CLOCK_SLACK_MS: u64 = 100;

#[derive(Default)]
pub(crate) struct Tally {
    pub text: String,
    pub session_id: Option<String>,
    pub structured_output: Option<Value>,
    /// The model has said or done something.
    pub heard: bool,
    pub blocked: bool,
    pub has_checkpoints: bool,
    pub failures_in_a_row: u32,
    pub streamed_bytes: usize,
    /// Where the text after the last tool call begins.
    answer_start: usize,
    /// Drivers count each prompt alone, and a turn may send several.
    earlier_usage: Usage,
    prompt_usage: Usage,
    open_tools: BTreeMap<String, OpenTool>,
    explained: Explained,
}

struct OpenTool {
    action: Action,
    since: Timestamp,
    output_bytes: usize,
    denied: bool,
}

pub(crate) fn unfinished_tool(tool_id: String) -> Event {
    Event::ToolEnd {
        tool_id,
        success: false,
        output: String::new(),
        error: Some("Did not finish.".into()),
        exit_code: None,
    }
}

impl Tally {
    /// Counts an event, and gives it back as it is to be shown, if at all.
    pub fn count(&mut self, mut event: Event) -> Option<Event> {
        match &mut event {
            Event::TextDelta { text } | Event::ThinkingDelta { text } => {
                self.heard = true;
                self.streamed_bytes += text.len();
            }
            Event::Retract { text, .. } if self.text.ends_with(text.as_str()) => {
                self.text.truncate(self.text.len() - text.len());
                self.answer_start = self.answer_start.min(self.text.len());
            }
            Event::ToolStart { tool_id, args, action, .. } => {
                self.heard = true;
                clip_strings(args);
                action.edits.iter_mut().for_each(|edit| clip(&mut edit.diff, MAX_TOOL_TEXT_BYTES));
                let new = || OpenTool { action: Action::default(), since: now(), output_bytes: 0, denied: false };
                self.open_tools.entry(tool_id.clone()).or_insert_with(new).action = action.clone();
                self.begin_answer();
            }
            Event::ToolOutput { tool_id, text } => {
                let tool = self.open_tools.get_mut(tool_id).filter(|tool| tool.output_bytes < MAX_TOOL_TEXT_BYTES)?;
                clip(text, MAX_TOOL_TEXT_BYTES);
                tool.output_bytes += text.len();
            }
            Event::ToolEnd { tool_id, success, output, error, .. } => {
                [output].into_iter().chain(error).for_each(|text| clip(text, MAX_TOOL_TEXT_BYTES));
                self.failures_in_a_row = if *success { 0 } else { self.failures_in_a_row + 1 };
                if let Some(tool) = self.open_tools.remove(tool_id) {
                    self.explain(tool, *success);
                }
            }
            Event::Blocked { .. } => {
                self.blocked = true;
                self.begin_answer();
            }
            Event::Steer { .. } => self.begin_answer(),
            Event::Usage { usage } => {
                self.prompt_usage = *usage;
                *usage = self.usage();
            }
            Event::Raw { line } => clip(line, MAX_RAW_BYTES),
            _ => {}
        }
        if let Event::TextDelta { text } = &event {
            self.text.push_str(text);
        }
        Some(event)
    }

    /// While a tool call waits for the user it changes nothing, so an edit in that time is not the agent's.
    pub fn decided(&mut self, tool_id: Option<&str>, action: &Action, allowed: bool) {
        if let Some(tool) = tool_id.and_then(|id| self.open_tools.get_mut(id)) {
            (tool.since, tool.denied) = (now(), !allowed);
        } else if allowed && action.kind == ToolKind::Edit {
            self.explained.paths.extend(action.paths.iter().cloned());
        }
    }

    /// Gives the paragraph break that parts a follow-up's text from what came before.
    pub fn begin_prompt(&mut self) -> Option<Event> {
        self.earlier_usage += std::mem::take(&mut self.prompt_usage);
        let gap = (!self.is_unanswered()).then(|| Event::TextDelta { text: "\n\n".into() });
        self.begin_answer();
        gap
    }

    pub fn forget_text(&mut self) {
        (self.text, self.answer_start) = (String::new(), 0);
    }

    pub fn close_tools(&mut self) -> Vec<Event> {
        let open = std::mem::take(&mut self.open_tools).into_iter();
        open.map(|(id, tool)| {
            self.explain(tool, true);
            unfinished_tool(id)
        })
        .collect()
    }

    pub fn usage(&self) -> Usage {
        let mut usage = self.earlier_usage;
        usage += self.prompt_usage;
        usage
    }

    pub fn is_unanswered(&self) -> bool {
        self.text[self.answer_start..].trim().is_empty()
    }

    pub fn answer(&self) -> &str {
        self.text[if self.is_unanswered() { 0 } else { self.answer_start }..].trim()
    }

    pub fn explained(&mut self) -> Explained {
        std::mem::take(&mut self.explained)
    }

    fn begin_answer(&mut self) {
        if !self.is_unanswered() {
            self.text.push_str("\n\n");
        }
        self.answer_start = self.text.len();
    }

    fn explain(&mut self, tool: OpenTool, may_have_edited: bool) {
        match tool.action.kind {
            _ if tool.denied => {}
            ToolKind::Edit if may_have_edited => self.explained.paths.extend(tool.action.paths),
            ToolKind::Command | ToolKind::Mcp | ToolKind::Other => {
                self.explained.commands.push((tool.since.saturating_sub(CLOCK_SLACK_MS), now()));
            }
            _ => {}
        }
    }
}

fn clip_strings(value: &mut Value) {
    match value {
        Value::String(text) => clip(text, MAX_TOOL_TEXT_BYTES),
        Value::Array(items) => items.iter_mut().for_each(clip_strings),
        Value::Object(fields) => fields.values_mut().for_each(clip_strings),
        _ => {}
    }
}
