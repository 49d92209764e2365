//! The answer's text and thinking, and how much of them a broken stream takes back.

use std::mem::take;

use tercet_protocol::Event;

use crate::driver::Outbox;

#[derive(Default)]
pub struct Prose {
    /// Of the message that is streaming. Codex keeps the completed ones when it retries.
    text: String,
    /// Since the last completed message or tool call.
    thinking: String,
    /// A message is complete, and no tool call has come since.
    follows_text: bool,
    has_streamed_reasoning: bool,
    thinking_needs_break: bool,
}

impl Prose {
    /// Not every retry is announced, so a message or reasoning that begins over an unfinished message replaces it.
    pub fn begin_item(&mut self, out: &mut Outbox) {
        if !self.text.is_empty() {
            self.retract(out);
        }
        self.has_streamed_reasoning = false;
    }

    pub fn text(&mut self, mut text: String, out: &mut Outbox) {
        if text.is_empty() {
            return;
        }
        if self.follows_text && self.text.is_empty() {
            text.insert_str(0, "\n\n");
        }
        self.text.push_str(&text);
        out.event(Event::TextDelta { text });
    }

    pub fn complete_text(&mut self, whole: String, out: &mut Outbox) {
        if self.text.is_empty() {
            self.text(whole, out);
        }
        self.follows_text |= !take(&mut self.text).is_empty();
        self.thinking.clear();
    }

    pub fn thinking(&mut self, mut text: String, out: &mut Outbox) {
        if text.is_empty() {
            return;
        }
        if take(&mut self.thinking_needs_break) && !self.thinking.is_empty() {
            text.insert_str(0, "\n\n");
        }
        self.has_streamed_reasoning = true;
        self.thinking.push_str(&text);
        out.event(Event::ThinkingDelta { text });
    }

    pub fn break_thinking(&mut self) {
        self.thinking_needs_break = true;
    }

    pub fn complete_thinking(&mut self, summary: &[String], out: &mut Outbox) {
        if !self.has_streamed_reasoning {
            self.thinking(summary.join("\n\n"), out);
        }
        self.break_thinking();
    }

    pub fn tool_call(&mut self) {
        self.follows_text = false;
        self.thinking.clear();
    }

    pub fn retract(&mut self, out: &mut Outbox) {
        if !self.text.is_empty() || !self.thinking.is_empty() {
            out.event(Event::Retract { text: take(&mut self.text), thinking: take(&mut self.thinking) });
        }
    }
}
