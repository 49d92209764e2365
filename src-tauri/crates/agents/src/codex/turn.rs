//! One of Tercet's turns: the main thread's work, and that of every sub-agent that it starts.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use tercet_protocol::{Event, Usage};

use super::calls::Calls;
use super::prose::Prose;
use super::rollout::{Record, Rollout};
use super::shell;
use super::tools::{Outcome, Tool};
use super::wire::{Body, Item};
use crate::driver::Outbox;
use crate::{Prompt, TurnEnd};

/// What one of Codex's threads does in this turn.
#[derive(Default)]
pub struct Work {
    /// Codex's id of its latest turn there.
    pub turn_id: Option<String>,
    pub is_running: bool,
    /// For a sub-agent, the call that stands for it.
    call: Option<String>,
    /// For a sub-agent, its last message or its error.
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Turn {
    read_only: bool,
    /// The prompt, until there is a thread to take it.
    pub waiting_prompt: Option<Prompt>,
    /// Steering texts, until the turn has an id.
    pub waiting_steers: Vec<String>,
    /// `turn/start` and `turn/steer` requests with no reply yet.
    pub starting: usize,
    pub threads: BTreeMap<String, Work>,
    /// Set once it is clear that the turn will not finish. All its work is then interrupted.
    pub early_end: Option<TurnEnd>,
    pub prose: Prose,
    pub usage: Usage,
    reported_calls: HashSet<String>,
    /// A reported command's output looks like a refused write, so a script may only be repeating it.
    has_shown_refusal: bool,
}

impl Turn {
    pub fn new(read_only: bool, prompt: &Prompt) -> Self {
        Self { read_only, waiting_prompt: Some(prompt.clone()), ..Self::default() }
    }

    pub fn is_working(&self) -> bool {
        self.waiting_prompt.is_some() || self.starting > 0 || self.threads.values().any(|work| work.is_running)
    }

    fn parent_id(&self, thread: &str) -> Option<String> {
        self.threads.get(thread)?.call.clone()
    }

    /// A turn's reply and its notifications come in any order.
    pub fn began(&mut self, thread: &str, turn_id: String) {
        let work = self.threads.entry(thread.into()).or_default();
        if work.turn_id.as_ref() != Some(&turn_id) {
            (work.turn_id, work.is_running) = (Some(turn_id), true);
        }
    }

    pub fn ended(&mut self, thread: &str, calls: &mut Calls, out: &mut Outbox) {
        let Some(work) = self.threads.get_mut(thread) else { return };
        work.is_running = false;
        if let Some(call) = &work.call {
            calls.end(call, std::mem::take(&mut work.outcome), out);
        }
    }

    /// Takes any item but the main thread's messages and reasoning.
    pub fn item(&mut self, thread: &str, item: Item, is_complete: bool, calls: &mut Calls, out: &mut Outbox) {
        let Item { id, status, body } = item;
        let tool = match &body {
            Body::SubAgentActivity { kind, agent_path, .. } if kind == "started" => {
                Some(Tool::sub_agent(agent_path.rsplit('/').next().unwrap_or_default()))
            }
            body => Tool::of(body),
        };
        if let Some(tool) = tool {
            // A command that Tercet has given up on may still report its end, even in a later turn.
            let is_stale = matches!(body, Body::CommandExecution { .. }) && is_complete && calls.get(&id).is_none();
            if is_stale {
                return;
            }
            self.start_call(&id, thread, tool, calls, out);
        }
        match body {
            _ if !is_complete => {}
            Body::AgentMessage { text, .. } => self.threads.entry(thread.into()).or_default().outcome.output = text,
            Body::SubAgentActivity { kind, agent_thread_id, .. } if kind == "started" => {
                self.spawned(agent_thread_id, id, calls, out);
            }
            Body::CollabAgentToolCall { tool, mut receiver_thread_ids, .. }
                if tool == "spawnAgent" && !receiver_thread_ids.is_empty() =>
            {
                self.spawned(receiver_thread_ids.swap_remove(0), id, calls, out);
            }
            Body::ContextCompaction {} => out.event(Event::info("Codex summarised the conversation to make room.")),
            body => self.end_call(&id, Outcome::of(body, status.as_deref()), calls, out),
        }
    }

    /// Reports the commands that only the rollout shows.
    pub fn catch_up(
        &mut self,
        thread: &str,
        rollout: &mut Rollout,
        folder: &Path,
        calls: &mut Calls,
        out: &mut Outbox,
    ) {
        let Some(turn_id) = self.threads.get(thread).and_then(|work| work.turn_id.as_ref()) else { return };
        for record in rollout.read(turn_id) {
            match record {
                Record::Command { id, .. } if self.reported_calls.contains(&id) => {}
                Record::Command { id, arguments, outcome } => {
                    let cwd = arguments.workdir.map_or_else(|| folder.into(), |workdir| folder.join(workdir));
                    self.start_call(&id, thread, Tool::script(arguments.cmd, Some(cwd)), calls, out);
                    calls.end_read_only(&id, outcome, out);
                }
                Record::Script { output } => {
                    if !std::mem::take(&mut self.has_shown_refusal) && shell::refused_write(&output).is_some() {
                        out.event(Event::Blocked { tool_id: None, what: "Run a command that writes".into() });
                    }
                }
            }
        }
    }

    fn start_call(&mut self, id: &str, thread: &str, tool: Tool, calls: &mut Calls, out: &mut Outbox) {
        let parent_id = self.parent_id(thread);
        if self.reported_calls.insert(id.into()) && parent_id.is_none() {
            self.prose.tool_call();
        }
        calls.start(id, thread, tool, parent_id, out);
    }

    fn end_call(&mut self, id: &str, outcome: Outcome, calls: &mut Calls, out: &mut Outbox) {
        if self.read_only {
            self.has_shown_refusal |= shell::refused_write(&outcome.output).is_some();
            calls.end_read_only(id, outcome, out);
        } else {
            calls.end(id, outcome, out);
        }
    }

    /// The call stays open until the sub-agent has ended, which it may have done already.
    fn spawned(&mut self, thread: String, call: String, calls: &mut Calls, out: &mut Outbox) {
        let work = self.threads.entry(thread.clone()).or_default();
        work.call = Some(call);
        work.is_running |= work.turn_id.is_none();
        if !work.is_running {
            self.ended(&thread, calls, out);
        }
    }
}
