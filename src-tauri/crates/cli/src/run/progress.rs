//! A run's events as lines for people.

use std::collections::HashMap;

use tercet_protocol::{
    AgentId, Decision, Event, Failure, FailureCode, Mode, Outcome, Role, RunResult, Severity, StepStatus, StreamEvent,
    ToolKind, TurnId, Usage,
};

use super::files;
use crate::terminal::{AMBER, BOLD, DIM, Line, PLAIN, RED, line};
use crate::{report, words};

#[derive(Default)]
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
    jobs: u32,
    lacks_costs: bool,
    /// The lone agent of the run, if it hit its usage limit.
    limited: Option<AgentId>,
}

#[derive(Default)]
struct Turn {
    name: String,
    writes: bool,
    in_copy: bool,
    calls: HashMap<String, Call>,
    /// The call that each request is about.
    approvals: HashMap<String, String>,
}

#[derive(PartialEq)]
enum Call {
    Shown,
    /// Denied or blocked, so its failure needs no further word.
    Refused,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Text,
    Thinking,
}

impl Progress {
    pub fn new(verbose: bool, streams: bool) -> Self {
        Self { verbose, streams, ..Self::default() }
    }

    pub fn limited_agent(&self) -> Option<&str> {
        self.limited.as_deref()
    }

    /// Tells apart two turns of one agent, where they have been shown.
    pub fn speaker(&self, event: &StreamEvent) -> String {
        let turn = event.turn_id.as_ref().and_then(|id| self.turns.get(id));
        turn.map_or(event.agent.as_str(), |turn| turn.name.trim_start()).into()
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
                self.limited = (failure.code == FailureCode::RateLimited && !self.shared).then(|| event.agent.clone());
            }
            Event::Approval { request_id, permission, .. } => {
                turn.approvals.extend(permission.tool_id.clone().map(|id| (request_id.clone(), id)));
                self.end_line();
            }
            Event::ApprovalEnd { request_id, decision: None | Some(Decision::Deny { .. }) } => {
                turn.calls.extend(turn.approvals.remove(request_id).map(|id| (id, Call::Refused)));
            }
            Event::Question { .. } | Event::Done { .. } => self.end_line(),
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
            parts.push(format!(
                "In all: {}, {}.",
                words::sum(&usage, self.lacks_costs),
                words::duration(result.stats.duration_ms)
            ));
        }
        parts.extend(result.session_id.iter().filter(|_| self.verbose).map(|id| format!("Session {id}.")));
        parts.extend(self.changed_files.then(|| "See `tercet diff`, or take it back with `tercet undo`.".into()));
        line(DIM, parts.join(" ")).tell();
    }

    fn describe(&mut self, event: &StreamEvent, turn: &mut Turn) -> Vec<Line> {
        let one = |style, text: String| vec![line(style, text)];
        match &event.event {
            Event::RunStart { mode, agents, .. } => {
                self.shared = matches!(mode, Mode::Review | Mode::Delegate) || agents.len() > 1;
                self.streams &= !self.shared;
                Vec::new()
            }
            Event::TurnStart { role, model, attempt, parent, task, .. } => {
                turn.name = model.as_ref().map_or(event.agent.clone(), |model| format!("{}:{model}", event.agent));
                if parent.is_some() {
                    self.jobs += 1;
                    turn.name = format!("    job {} {}", self.jobs, turn.name);
                }
                (turn.writes, turn.in_copy) = (role.writes(), attempt.is_some());
                let role = match role {
                    Role::Ask => "read-only",
                    Role::Fix => "may edit",
                    Role::Reviewer => "reviewing",
                    Role::Author => "answering the findings",
                    Role::Manager => "managing",
                    Role::Terminal => "in the terminal",
                };
                let name = if self.shared { String::new() } else { format!("{}, ", turn.name) };
                let place = attempt.as_ref().map(|id| format!(", in the copy of attempt {id}")).unwrap_or_default();
                let task = task.as_ref().map(|task| format!(": {}", words::brief(task))).unwrap_or_default();
                one(DIM, format!("{name}{role}{place}{task}"))
            }
            Event::Handoff { text } if self.verbose => {
                one(DIM, format!("Told what it missed:\n{}", words::indented(text)))
            }
            Event::Handoff { .. } => one(DIM, "Told what it missed in this thread.".into()),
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
                if hidden || turn.calls.contains_key(tool_id) {
                    return Vec::new();
                }
                turn.calls.insert(tool_id.clone(), Call::Shown);
                let indent = if parent_id.is_some() { "    " } else { "  " };
                let subject = if subject == *tool_name || action.kind == ToolKind::Mcp { "" } else { &subject };
                one(DIM, format!("{indent}{tool_name} {subject}").trim_end().into())
            }
            Event::ToolEnd { tool_id, output, error, success, .. } => {
                let explained = turn.calls.get(tool_id) != Some(&Call::Shown);
                let output = (self.verbose && !output.trim().is_empty()).then(|| line(DIM, words::indented(output)));
                let error = words::brief(error.as_deref().unwrap_or("Failed."));
                output.into_iter().chain((!success && !explained).then(|| line(RED, format!("    {error}")))).collect()
            }
            Event::Blocked { tool_id, what } => {
                turn.calls.extend(tool_id.clone().map(|id| (id, Call::Refused)));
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
            Event::Changes { summary } => {
                self.changed_files |= turn.writes && !turn.in_copy && !summary.files.is_empty();
                files::changes(summary, turn.writes, self.verbose)
            }
            Event::Error { message, severity: Severity::Info } => one(DIM, message.clone()),
            Event::Error { message, severity: Severity::Warning } => one(AMBER, message.clone()),
            Event::Error { message, severity: Severity::Error } => one(RED, message.clone()),
            Event::Raw { line } if self.verbose => one(DIM, line.clone()),
            Event::TurnEnd { outcome, usage, duration_ms, .. } => {
                self.lacks_costs |= usage.cost_usd.is_none();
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
