//! A turn's tool calls, from start to result.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use tercet_protocol::{Action, Event, ToolKind};

use super::tools::{self, Place};
use super::wire::{Block, ShellResult, ToolUse, parse};
use crate::driver::Outbox;

#[derive(Default)]
pub struct Calls(BTreeMap<String, Call>);

struct Call {
    action: Action,
    parent_id: Option<String>,
    /// A sub-agent whose result only says that it has started.
    in_background: bool,
}

impl Calls {
    /// Announces a call, and again if it now reads differently. Returns what it does.
    pub fn start(&mut self, tool: &ToolUse, parent_id: Option<&str>, place: &Place, out: &mut Outbox) -> Action {
        let action = tools::action(&tool.name, &tool.input, place);
        let known = self.0.get(&tool.id);
        let parent_id = parent_id.map(String::from).or_else(|| known?.parent_id.clone());
        if known.is_none_or(|call| call.action != action || call.parent_id != parent_id) {
            out.event(Event::ToolStart {
                tool_id: tool.id.clone(),
                tool_name: tool.name.clone(),
                args: tool.input.clone(),
                action: action.clone(),
                parent_id: parent_id.clone(),
            });
            self.0.insert(tool.id.clone(), Call { action: action.clone(), parent_id, in_background: false });
        }
        action
    }

    pub fn move_to_background(&mut self, id: &str) {
        if let Some(call) = self.0.get_mut(id) {
            call.in_background = true;
        }
    }

    pub fn end(&mut self, result: &Block, details: Option<&RawValue>, out: &mut Outbox) {
        let Some(call) = self.0.get(result.tool_use_id).filter(|call| !call.in_background) else { return };
        let success = result.is_error != Some(true);
        let text = result.content.map(text_of).unwrap_or_default();
        let exit_code = (call.action.kind == ToolKind::Command).then(|| exit_code(success, &text, details)).flatten();
        self.finish(result.tool_use_id, success, text, exit_code, out);
    }

    pub fn end_in_background(&mut self, id: &str, success: bool, report: String, out: &mut Outbox) {
        if self.0.get(id).is_some_and(|call| call.in_background) {
            self.finish(id, success, report, None, out);
        }
    }

    /// Ends the calls that a broken stream or an interrupt left without a result.
    pub fn abandon(&mut self, out: &mut Outbox) {
        while let Some((id, _)) = self.0.pop_first() {
            self.finish(&id, false, "The call did not finish.".into(), None, out);
        }
    }

    fn finish(&mut self, id: &str, success: bool, text: String, exit_code: Option<i32>, out: &mut Outbox) {
        self.0.remove(id);
        let (output, error) = match (success, exit_code) {
            (true, _) => (text, None),
            (false, Some(_)) => {
                let (status, output) = text.split_once('\n').unwrap_or((&text, ""));
                (output.into(), Some(status.into()))
            }
            (false, None) => (String::new(), Some(bare_error(&text).into())),
        };
        out.event(Event::ToolEnd { tool_id: id.into(), success, output, error, exit_code });
    }
}

/// Without the wrapping that is meant for the model. A denial comes back as the hook's error.
fn bare_error(text: &str) -> &str {
    let denial = text.strip_prefix("PreToolUse:").and_then(|rest| rest.split_once(" hook error: "));
    denial
        .map_or(text, |(_, reason)| reason)
        .trim_start_matches("<tool_use_error>")
        .trim_end_matches("</tool_use_error>")
}

fn text_of(content: &RawValue) -> String {
    parse(content.get()).unwrap_or_else(|| {
        let blocks: Vec<Block> = parse(content.get()).unwrap_or_default();
        let text =
            |block: &Block| if block.kind == "text" { block.text.to_string() } else { format!("[{}]", block.kind) };
        blocks.iter().map(text).collect::<Vec<_>>().join("\n")
    })
}

fn exit_code(success: bool, text: &str, details: Option<&RawValue>) -> Option<i32> {
    if !success {
        return text.lines().next()?.strip_prefix("Exit code ")?.parse().ok();
    }
    let details: ShellResult = parse(details?.get())?;
    (details.background_task_id.is_none() && details.return_code_interpretation.is_none()).then_some(0)
}
