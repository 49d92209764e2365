//! The answer as it streams. Each block comes twice, as deltas and then whole, and a broken stream is taken back.

use tercet_protocol::Event;

use super::wire::Delta;
use crate::driver::Outbox;

#[derive(Default)]
pub struct Prose {
    /// The message whose deltas are arriving.
    message_id: String,
    shown: Vec<ShownBlock>,
    /// Text came last, with no tool call after it.
    ends_in_text: bool,
    /// The next text answers something else, such as a sub-agent's report.
    new_paragraph: bool,
}

#[derive(Default)]
struct ShownBlock {
    index: u32,
    text: String,
    thinking: String,
}

impl Prose {
    pub fn start_message(&mut self, id: String) {
        self.message_id = id;
        self.shown.clear();
    }

    /// Whether this message came as deltas. After a broken stream, Claude Code may fetch one whole.
    pub fn streamed(&self, message_id: &str) -> bool {
        self.message_id == message_id
    }

    pub fn show(&mut self, index: u32, delta: Delta, out: &mut Outbox) {
        if self.shown.last().is_none_or(|block| block.index != index) {
            self.shown.push(ShownBlock { index, ..ShownBlock::default() });
        }
        let Some(block) = self.shown.last_mut() else { return };
        if let Some(text) = delta.thinking.filter(|text| !text.is_empty()) {
            block.thinking.push_str(&text);
            out.event(Event::ThinkingDelta { text });
        }
        if let Some(mut text) = delta.text.filter(|text| !text.is_empty()) {
            if std::mem::take(&mut self.new_paragraph) && self.ends_in_text {
                text.insert_str(0, "\n\n");
            }
            self.ends_in_text = true;
            block.text.push_str(&text);
            out.event(Event::TextDelta { text });
        }
    }

    pub fn abandon(&mut self, from_index: u32, out: &mut Outbox) {
        let (mut text, mut thinking) = (String::new(), String::new());
        for block in self.shown.extract_if(.., |block| block.index >= from_index) {
            text.push_str(&block.text);
            thinking.push_str(&block.thinking);
        }
        if !(text.is_empty() && thinking.is_empty()) {
            out.event(Event::Retract { text, thinking });
        }
    }

    pub fn tool_called(&mut self) {
        self.ends_in_text = false;
    }

    pub fn end_reply(&mut self) {
        self.new_paragraph = true;
    }
}
