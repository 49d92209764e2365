//! What holds for every driver, whatever its agent prints. Each driver's tests damage a conversation of their own.

use std::collections::{HashSet, VecDeque};
use std::path::Path;

use serde_json::{Value, json};
use tercet_protocol::{ApprovalLevel, Event, ToolKind};

use crate::adapter::Purpose;
use crate::driver::{Driver, Outbox};
use crate::session::{Screen, line_text};
use crate::{Access, Agent, Environment, Reply, RequestId, SessionConfig, Update};

pub const FIX: Access = Access::Write(ApprovalLevel::All);
/// Where each protocol says yes to a request, and in which word.
const GRANTS: [(&str, &str); 5] = [
    ("/response/response/behavior", "allow"),
    ("/response/response/hookSpecificOutput/permissionDecision", "allow"),
    ("/result/decision", "accept"),
    ("/result/action", "accept"),
    ("/result/outcome/optionId", "allow"),
];

/// A line each. An object is the agent's, and a string is a cue for the caller, such as "prompt" or "deny".
pub fn script(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Plays a [`script`] to the agent's driver, and panics if that breaks a promise.
///
/// `"$id"` stands for the id of the driver's oldest unanswered request, and `"$prompt"` for that of its prompt.
pub fn play(agent: &Agent, access: Access, script: &[u8]) -> Played {
    let folder = tempfile::tempdir().unwrap();
    let driver = agent.0.launch(&config(folder.path(), access), Purpose::Turns, folder.path()).unwrap().driver;
    let mut caller = Caller::new(driver, access);
    for line in script.split(|byte| *byte == b'\n').filter_map(|line| line_text(line.to_vec())) {
        caller.take(line);
        caller.check_outbox();
    }
    caller.played
}

pub fn config(folder: &Path, access: Access) -> SessionConfig {
    SessionConfig {
        program: "agent".into(),
        environment: Environment::from_iter([("HOME", folder)]),
        folder: folder.into(),
        access,
        trusted: true,
        options: Default::default(),
        resume: None,
        system_sandbox: false,
    }
}

#[derive(Debug, Default)]
pub struct Played {
    pub updates: Vec<Update>,
    pub sent: Vec<Value>,
}

impl Played {
    pub fn raw_lines(&self) -> Vec<&Update> {
        self.updates.iter().filter(|update| matches!(update, Update::Event(Event::Raw { .. }))).collect()
    }

    pub fn grants(&self) -> usize {
        self.sent.iter().filter(|line| is_grant(line)).count()
    }
}

fn is_grant(line: &Value) -> bool {
    GRANTS.iter().any(|(place, word)| line.pointer(place).is_some_and(|said| said == word))
}

struct Caller {
    driver: Box<dyn Driver>,
    access: Access,
    out: Outbox,
    played: Played,
    in_turn: bool,
    has_allowed: bool,
    prompt_id: Value,
    unanswered: VecDeque<Value>,
    requests: VecDeque<RequestId>,
    started_tools: HashSet<String>,
}

impl Caller {
    fn new(driver: Box<dyn Driver>, access: Access) -> Self {
        let (out, played, prompt_id, unanswered, requests, started_tools) = Default::default();
        let (in_turn, has_allowed) = (false, false);
        let mut caller =
            Self { driver, access, out, played, in_turn, has_allowed, prompt_id, unanswered, requests, started_tools };
        caller.driver.open(&mut caller.out);
        caller.check_outbox();
        caller
    }

    fn take(&mut self, mut line: String) {
        let is_ready = !self.in_turn && matches!(self.out.greeting, Some(Ok(_)));
        match line.trim_matches('"') {
            "prompt" if is_ready => {
                self.in_turn = true;
                self.driver.prompt(&"Go.".into(), &mut self.out);
                self.prompt_id = self.out.lines.back().map(|line| line["uuid"].clone()).unwrap_or_default();
            }
            "prompt" => {}
            "steer" => self.driver.steer("And this.", &mut self.out),
            "stop" => self.driver.interrupt(&mut self.out),
            "sweep" => self.driver.end_background(&mut self.out),
            "allow" => self.reply(Reply::Allow),
            "answer" => self.reply(Reply::Answers(Some(vec![vec!["A".into()], Vec::new()]))),
            "deny" => self.reply(Reply::Deny("No.".into())),
            _ => {
                if line.contains(r#""$id""#) {
                    let Some(id) = self.unanswered.pop_front() else { return };
                    line = line.replace(r#""$id""#, &id.to_string());
                }
                self.driver.receive(&line.replace(r#""$prompt""#, &self.prompt_id.to_string()), &mut self.out);
            }
        }
    }

    fn reply(&mut self, reply: Reply) {
        if let Some(request) = self.requests.pop_front() {
            self.has_allowed |= !matches!(reply, Reply::Deny(_));
            self.driver.reply(request, reply, &mut self.out);
        }
    }

    fn check_outbox(&mut self) {
        self.in_turn |= std::mem::take(&mut self.out.works_again);
        for line in self.out.lines.drain(..) {
            assert!(self.has_allowed || !is_grant(&line), "the caller has allowed nothing: {line}");
            self.unanswered.extend(line.get("method").and(line.get("id")).cloned());
            self.played.sent.push(line);
        }
        while let Some(mut update) = self.out.updates.pop_front() {
            Screen::new(&Environment::default(), &Default::default()).update(&mut update);
            self.check(&update);
            self.played.updates.push(update);
        }
    }

    fn check(&mut self, update: &Update) {
        match update {
            Update::End(_) => assert!(std::mem::take(&mut self.in_turn), "a turn ended twice"),
            Update::Question(request, _) => self.requests.push_back(*request),
            Update::Permission(request, permission) => {
                let writes = matches!(permission.action.kind, ToolKind::Edit | ToolKind::Command);
                assert!(!(writes && self.access == Access::ReadOnly), "a reader asks to write: {permission:?}");
                assert_can_be_stored(permission.as_ref());
                self.requests.push_back(*request);
            }
            Update::Event(event) => {
                assert_can_be_stored(event);
                match event {
                    Event::ToolStart { tool_id, .. } => drop(self.started_tools.insert(tool_id.clone())),
                    Event::ToolEnd { tool_id, .. } => {
                        assert!(self.started_tools.remove(tool_id), "a call ended that was not under way: {event:?}");
                    }
                    _ => {}
                }
            }
            Update::SessionId(_) | Update::Withdrawn(_) | Update::Steered(_) => {}
        }
    }
}

/// One event that cannot be read back would make its whole thread unreadable.
pub fn assert_can_be_stored<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) {
    let stored = json!([[[value]]]).to_string();
    serde_json::from_str::<[[[T; 1]; 1]; 1]>(&stored).unwrap_or_else(|error| panic!("{error} in {stored}"));
}
