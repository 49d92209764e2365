//! What a script can do: speak, read and edit.

use std::fs;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Message, SESSION, send};

/// Slow enough to be seen streaming.
const WORD_TIME: Duration = Duration::from_millis(18);
const TOOL_TIME: Duration = Duration::from_millis(250);
const ALLOW: &str = "allow";

pub struct Cancelled;
pub type Played<T = ()> = Result<T, Cancelled>;

pub struct Edit {
    pub path: &'static str,
    pub old: &'static str,
    pub new: &'static str,
}

pub struct Turn<'a> {
    pub agent: &'a str,
    pub read_only: bool,
    pub folder: &'a Path,
    pub inbox: &'a Receiver<Message>,
    /// Tool calls so far in the session.
    pub calls: &'a mut u32,
}

impl Turn<'_> {
    pub fn say(&self, text: &str) -> Played {
        text.split_inclusive(' ').try_for_each(|word| {
            chunk(word);
            self.pause(WORD_TIME)
        })
    }

    /// Ends the reply with the JSON block that a review asks for.
    pub fn conclude(&self, text: &str, block: &Value) -> Played {
        self.say(text)?;
        chunk(&format!("\n\n```json\n{block:#}\n```"));
        Ok(())
    }

    /// A file's text, unseen by the user. One that is gone is empty.
    pub fn peek(&self, path: &str) -> String {
        fs::read_to_string(self.folder.join(path)).unwrap_or_default()
    }

    pub fn read(&mut self, path: &str) -> Played<String> {
        let call = self.announce("read", path, json!([]));
        self.pause(TOOL_TIME)?;
        finish(&call, true);
        Ok(self.peek(path))
    }

    /// Says whether the edit is now in the file. It asks first, as a real agent does.
    pub fn edit(&mut self, &Edit { path, old, new }: &Edit) -> Played<bool> {
        let (before, file) = (self.peek(path), self.folder.join(path));
        if before.contains(new) || !before.contains(old) {
            return Ok(before.contains(new));
        }
        let after = before.replacen(old, new, 1);
        let diff = json!([{ "type": "diff", "path": file.to_string_lossy(), "oldText": before, "newText": after }]);
        let call = self.announce("edit", path, diff);
        self.pause(TOOL_TIME)?;
        // The user may have saved the file while the question was open.
        let done = self.is_allowed(&call)? && self.peek(path) == before && fs::write(file, after).is_ok();
        finish(&call, done);
        Ok(done)
    }

    fn announce(&mut self, kind: &str, path: &str, content: Value) -> Value {
        *self.calls += 1;
        let call = json!({
            "sessionUpdate": "tool_call",
            "toolCallId": format!("call-{}", self.calls),
            "kind": kind,
            "title": path,
            "status": "pending",
            "locations": [{ "path": self.folder.join(path).to_string_lossy() }],
            "content": content,
        });
        update(&call);
        call
    }

    fn is_allowed(&self, call: &Value) -> Played<bool> {
        let options = json!([
            { "optionId": ALLOW, "kind": "allow_once", "name": "Allow" },
            { "optionId": "deny", "kind": "reject_once", "name": "Deny" },
        ]);
        let params = json!({ "sessionId": SESSION, "toolCall": call, "options": options });
        send(json!({ "id": *self.calls, "method": "session/request_permission", "params": params }));
        let answer = self.inbox.recv().ok().filter(|message| message.method.is_none()).ok_or(Cancelled)?;
        Ok(answer.result.and_then(|answer| answer.outcome.option_id).is_some_and(|option| option == ALLOW))
    }

    /// During a turn, all that comes unasked is a cancellation.
    fn pause(&self, time: Duration) -> Played {
        match self.inbox.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => Ok(()),
            _ => Err(Cancelled),
        }
    }
}

fn update(update: &Value) {
    send(json!({ "method": "session/update", "params": { "sessionId": SESSION, "update": update } }));
}

fn chunk(text: &str) {
    update(&json!({ "sessionUpdate": "agent_message_chunk", "content": { "type": "text", "text": text } }));
}

fn finish(call: &Value, success: bool) {
    let status = if success { "completed" } else { "failed" };
    update(&json!({ "sessionUpdate": "tool_call_update", "toolCallId": call["toolCallId"], "status": status }));
}

/// The first line that holds `text`, counted from 1.
pub fn line_of(file: &str, text: &str) -> Option<usize> {
    file.lines().position(|line| line.contains(text)).map(|index| index + 1)
}
