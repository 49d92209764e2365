//! The approvals and questions that wait for the user.

use std::collections::HashMap;

use parking_lot::Mutex;
use tercet_protocol::{Answers, Decision, ThreadId, Update};
use tokio::sync::mpsc::UnboundedSender;

use crate::{Listener, Project, new_id};

pub(crate) enum Response {
    Decision(Decision),
    Answers(Option<Answers>),
}

/// Carries a response, with its request's id, to the turn that asked.
pub(crate) type Responder = UnboundedSender<(String, Response)>;

pub(crate) struct Inbox {
    waiting: Mutex<HashMap<String, (ThreadId, Responder)>>,
    listener: Listener,
}

impl Inbox {
    pub fn new(listener: Listener) -> Self {
        Self { waiting: Mutex::default(), listener }
    }

    /// Gives the new request's id.
    pub fn open(&self, thread: &str, responder: Responder) -> String {
        let id = new_id();
        self.waiting.lock().insert(id.clone(), (thread.to_owned(), responder));
        (self.listener)(Update::Threads);
        id
    }

    pub fn close(&self, id: &str) {
        self.waiting.lock().remove(id);
        (self.listener)(Update::Threads);
    }

    pub fn waits_in(&self, thread: &str) -> bool {
        self.waiting.lock().values().any(|(waiting, _)| waiting == thread)
    }

    /// A response that comes after its request has closed is dropped.
    fn respond(&self, id: &str, response: Response) {
        if let Some((_, responder)) = self.waiting.lock().get(id) {
            responder.send((id.to_owned(), response)).ok();
        }
    }
}

impl Project {
    pub fn decide(&self, request_id: &str, decision: Decision) {
        self.inbox.respond(request_id, Response::Decision(decision));
    }

    pub fn deny_unattended(&self, request_id: &str) {
        let reason = "Nobody is there to approve it. Go on without it, and say what you left out.";
        self.decide(request_id, Decision::Deny { reason: Some(reason.into()) });
    }

    /// With no answers, skips the questions.
    pub fn answer(&self, request_id: &str, answers: Option<Answers>) {
        self.inbox.respond(request_id, Response::Answers(answers));
    }
}
