//! The tool calls that have begun and not yet ended. Codex never completes some, and completes others after their turn.

use std::collections::{BTreeMap, BTreeSet};

use tercet_protocol::{Event, ToolKind};

use super::shell;
use super::tools::{Outcome, SHELL_TOOL, Tool};
use crate::driver::Outbox;

struct Call {
    thread: String,
    tool: Tool,
}

#[derive(Default)]
pub struct Calls {
    open: BTreeMap<String, Call>,
}

impl Calls {
    pub fn get(&self, id: &str) -> Option<&Tool> {
        self.open.get(id).map(|call| &call.tool)
    }

    /// An MCP approval does not name its call.
    pub fn find(&self, thread: &str, tool: &Tool) -> Option<String> {
        self.open.iter().find(|(_, call)| call.thread == thread && call.tool == *tool).map(|(id, _)| id.clone())
    }

    /// Says nothing if the call is already known as it is.
    pub fn start(&mut self, id: &str, thread: &str, tool: Tool, parent_id: Option<String>, out: &mut Outbox) {
        if self.get(id) != Some(&tool) {
            let Tool { name, args, action } = tool.clone();
            out.event(Event::ToolStart { tool_id: id.into(), tool_name: name, args, action, parent_id });
            self.open.insert(id.into(), Call { thread: thread.into(), tool });
        }
    }

    pub fn end(&mut self, id: &str, Outcome { output, error, exit_code }: Outcome, out: &mut Outbox) {
        if self.open.remove(id).is_some() {
            out.event(Event::ToolEnd { tool_id: id.into(), success: error.is_none(), output, error, exit_code });
        }
        out.background_commands = out.background_commands.min(self.commands().count());
    }

    /// Ends a call of a read-only session, and tells if the sandbox stopped it.
    pub fn end_read_only(&mut self, id: &str, outcome: Outcome, out: &mut Outbox) {
        let command = self.get(id).filter(|tool| tool.action.kind == ToolKind::Command);
        if let Some(tool) = command.filter(|_| shell::refused_write(&outcome.output).is_some()) {
            out.event(blocked(Some(id.into()), tool));
        }
        self.end(id, outcome, out);
    }

    /// Ends all but the commands, which outlive their turn.
    pub fn end_turn(&mut self, out: &mut Outbox) {
        self.abandon(|call| call.tool.name != SHELL_TOOL, out);
        out.background_commands = self.open.len();
    }

    pub fn threads_with_commands(&self) -> BTreeSet<String> {
        self.commands().map(|call| call.thread.clone()).collect()
    }

    pub fn end_thread(&mut self, thread: &str, out: &mut Outbox) {
        self.abandon(|call| call.thread == thread, out);
    }

    fn commands(&self) -> impl Iterator<Item = &Call> {
        self.open.values().filter(|call| call.tool.name == SHELL_TOOL)
    }

    fn abandon(&mut self, is_over: impl Fn(&Call) -> bool, out: &mut Outbox) {
        let ids: Vec<String> = self.open.iter().filter(|(_, call)| is_over(call)).map(|(id, _)| id.clone()).collect();
        ids.iter().for_each(|id| self.end(id, Outcome::error("Stopped"), out));
    }
}

pub fn blocked(tool_id: Option<String>, tool: &Tool) -> Event {
    let verb = if tool.action.kind == ToolKind::Edit { "Edit" } else { "Run" };
    Event::Blocked { tool_id, what: format!("{verb} {}", tool.action.title) }
}
