//! A run's events as lines for people.

use std::collections::HashMap;

use tercet_engine::count;
use tercet_protocol::{
    ChangeSummary, Event, Failure, Mode, Outcome, Role, RunResult, Severity, StepStatus, StreamEvent, ToolKind, TurnId,
    Usage,
};

use crate::terminal::{AMBER, BOLD, DIM, GREEN, Line, PLAIN, RED, line};
use crate::{commands, report, words};

pub struct Progress {
    verbose: bool,
    /// Text goes to standard output as it comes.
    streams: bool,
    /// Several agents work, so each line names its own.
    shared: bool,
    turns: HashMap<TurnId, Turn>,
    /// What the unfinished line on the screen holds.
    open_line: Option<Flow>,
    /// The failures that turns have reported. The run's result repeats one of them.
    reported: Vec<Failure>,
    changed_files: bool,
}

#[derive(Default)]
struct Turn {
    name: String,
    writes: bool,
    /// The calls that have been shown, and whether their failure needs no word.
    calls: HashMap<String, bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Text,
    Thinking,
}

impl Progress {
    pub fn new(verbose: bool, streams: bool) -> Self {
        let (turns, reported) = Default::default();
        Self { verbose, streams, shared: false, turns, open_line: None, reported, changed_files: false }
    }

    pub fn has_shown_answer(&self) -> bool {
        self.streams
    }

    pub fn show(&mut self, event: &StreamEvent) {
        let id = event.turn_id.clone().unwrap_or_default();
        let mut turn = self.turns.remove(&id).unwrap_or_default();
        for text in self.describe(event, &mut turn) {
            self.end_line();
            let name = if self.shared && event.turn_id.is_some() { format!("{}: ", turn.name) } else { String::new() };
            line(BOLD, name).then(text).tell();
        }
        match &event.event {
            Event::TurnEnd { error: Some(failure), .. } => {
                report(failure);
                self.reported.push(failure.clone());
            }
            Event::Approval { .. } | Event::Question { .. } | Event::Done { .. } => self.end_line(),
            _ => {}
        }
        self.turns.insert(id, turn);
    }

    /// The last words, after the answer.
    pub fn sign_off(&self, result: &RunResult) {
        result.error.iter().filter(|failure| !self.reported.contains(failure)).for_each(report);
        let mut parts = vec![format!("Thread {}.", words::short_id(&result.thread_id))];
        if self.shared {
            let usage = Usage { tokens: result.stats.tokens, cost_usd: result.cost_usd, ..Usage::default() };
            parts.push(format!("In all: {}, {}.", words::usage(&usage), words::duration(result.stats.duration_ms)));
        }
        parts.extend(result.session_id.iter().filter(|_| self.verbose).map(|id| format!("Session {id}.")));
        parts.extend(self.changed_files.then(|| "See `tercet diff`, or take it back with `tercet undo`.".into()));
        line(DIM, parts.join(" ")).tell();
    }

    fn describe(&mut self, event: &StreamEvent, turn: &mut Turn) -> Vec<Line> {
        let one = |style, text: String| vec![line(style, text)];
        match &event.event {
            Event::RunStart { mode, agents, .. } => {
                self.shared = *mode == Mode::Review || agents.len() > 1;
                self.streams &= !self.shared;
                Vec::new()
            }
            Event::TurnStart { role, model, .. } => {
                turn.name = model.as_ref().map_or(event.agent.clone(), |model| format!("{}:{model}", event.agent));
                turn.writes = role.writes();
                let task = match role {
                    Role::Ask => "read-only",
                    Role::Fix => "may edit",
                    Role::Reviewer => "reviewing",
                    Role::Author => "answering the findings",
                };
                one(DIM, if self.shared { task.into() } else { format!("{}, {task}", turn.name) })
            }
            Event::Round { round, note } => one(BOLD, format!("Round {round}: {note}")),
            Event::Status { text } => one(DIM, text.clone()),
            Event::TextDelta { text } if self.streams => self.flow(Flow::Text, text),
            Event::ThinkingDelta { text } if self.verbose && !self.shared => self.flow(Flow::Thinking, text),
            Event::Retract { text, .. } if self.streams && !text.is_empty() => {
                one(AMBER, "The stream broke. The text above is withdrawn.".into())
            }
            Event::ToolStart { tool_id, tool_name, action, parent_id, .. } => {
                let subject = words::brief(action.command.as_ref().unwrap_or(&action.title));
                let hidden = action.kind == ToolKind::Think && !self.verbose;
                if hidden || turn.calls.insert(tool_id.clone(), false).is_some() {
                    return Vec::new();
                }
                let indent = if parent_id.is_some() { "    " } else { "  " };
                let subject = if subject == *tool_name { "" } else { &subject };
                one(DIM, format!("{indent}{tool_name} {subject}").trim_end().into())
            }
            Event::ToolEnd { tool_id, output, error, success, .. } => {
                let explained = turn.calls.get(tool_id) != Some(&false);
                let output = (self.verbose && !output.trim().is_empty()).then(|| line(DIM, words::indented(output)));
                let error = words::brief(error.as_deref().unwrap_or("Failed."));
                output.into_iter().chain((!success && !explained).then(|| line(RED, format!("    {error}")))).collect()
            }
            Event::Blocked { tool_id, what } => {
                turn.calls.extend(tool_id.clone().map(|id| (id, true)));
                one(AMBER, format!("Blocked {}. Changes need `tercet fix`.", words::brief(what)))
            }
            Event::Plan { steps } => {
                let mark = |status| match status {
                    StepStatus::Pending => ' ',
                    StepStatus::InProgress => '>',
                    StepStatus::Completed => 'x',
                };
                steps.iter().map(|step| line(DIM, format!("  [{}] {}", mark(step.status), step.text))).collect()
            }
            Event::Quota { quota } if self.verbose || quota.used_percent >= 80.0 => {
                let resets = quota.resets_at.map(|at| format!(", resets at {}", words::local_time(at)));
                one(
                    AMBER,
                    format!("{:.0}% of the plan's limit is used{}.", quota.used_percent, resets.unwrap_or_default()),
                )
            }
            Event::Changes { summary } => self.changes(summary, turn.writes),
            Event::Error { message, severity: Severity::Info } => one(DIM, message.clone()),
            Event::Error { message, severity: Severity::Warning } => one(AMBER, message.clone()),
            Event::Error { message, severity: Severity::Error } => one(RED, message.clone()),
            Event::Raw { line } if self.verbose => one(DIM, line.clone()),
            Event::TurnEnd { outcome, usage, duration_ms, .. } => {
                let (style, word) = match outcome {
                    Outcome::Finished => (DIM, "Done in"),
                    Outcome::Cancelled => (AMBER, "Stopped after"),
                    Outcome::TimedOut => (RED, "Timed out after"),
                    Outcome::Failed => (RED, "Failed after"),
                };
                let spent = if *usage == Usage::default() && *outcome != Outcome::Finished {
                    String::new()
                } else {
                    format!(": {}", words::usage(usage))
                };
                vec![line(style, format!("{word} {}", words::duration(*duration_ms))).and(DIM, format!("{spent}."))]
            }
            _ => Vec::new(),
        }
    }

    fn changes(&mut self, summary: &ChangeSummary, by_writer: bool) -> Vec<Line> {
        self.changed_files |= by_writer && !summary.files.is_empty();
        let files = count(summary.files.len(), "file");
        let heading = match (by_writer, summary.files.is_empty()) {
            (true, true) => line(DIM, "No file changed."),
            (true, false) => line(BOLD, format!("{files} changed:")),
            (false, _) => line(AMBER, "The folder changed during this read-only turn, perhaps by your own hand:"),
        };
        let most = if self.verbose { usize::MAX } else { 30 };
        let shown = summary.files.iter().take(most).map(|file| {
            let kind = format!("{:?}", file.kind).to_lowercase();
            let from = file.renamed_from.as_ref().map(|from| format!("{from} -> ")).unwrap_or_default();
            let mut text = line(PLAIN, format!("  {kind:8} {from}{}", file.path));
            for (style, sign, lines) in [(GREEN, '+', file.added), (RED, '-', file.removed)] {
                text = if lines > 0 { text.and(style, format!(" {sign}{lines}")) } else { text };
            }
            text.and(AMBER, commands::marks(file.ignored, file.may_be_yours && by_writer))
        });
        let rest = summary.files.len().saturating_sub(most);
        let rest = (rest > 0).then(|| line(DIM, format!("  and {rest} more")));
        let unrestorable = summary.unrestorable.iter().map(|sentence| line(AMBER, format!("  {sentence}")));
        [heading].into_iter().chain(shown).chain(rest).chain(unrestorable).collect()
    }

    fn flow(&mut self, flow: Flow, text: &str) -> Vec<Line> {
        if self.open_line != Some(flow) {
            self.end_line();
        }
        match flow {
            Flow::Text => line(PLAIN, text).print_part(),
            Flow::Thinking => line(DIM, text).tell_part(),
        }
        self.open_line = (!text.ends_with('\n')).then_some(flow);
        Vec::new()
    }

    fn end_line(&mut self) {
        match self.open_line.take() {
            Some(Flow::Text) => Line::default().print(),
            Some(Flow::Thinking) => Line::default().tell(),
            None => {}
        }
    }
}
