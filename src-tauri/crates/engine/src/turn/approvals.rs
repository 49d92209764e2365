//! Answers an agent's requests by the policy, or puts them to the user as cards.

use tercet_agents::{Access, Reply, RequestId, delegation};
use tercet_protocol::{Decision, Event, Permission, Question, ToolKind};

use super::crew::Rank;
use super::exchange::Exchange;
use crate::inbox::Response;
use crate::policy::Ruling;
use crate::text::headline;

pub(super) struct Card {
    pub request: RequestId,
    subject: Subject,
}

enum Subject {
    /// With no grant, it can only be allowed once.
    Approval {
        permission: Box<Permission>,
        grant: Option<String>,
    },
    Question,
}

pub(super) struct Denial {
    what: String,
    reason: Option<String>,
}

/// The action in a few words.
pub(crate) fn describe(permission: &Permission) -> String {
    let action = &permission.action;
    let path = action.paths.first().map(|path| format!("{} {}", permission.tool_name, path.display()));
    let title = Some(action.title.clone()).filter(|title| !title.is_empty());
    action.command.as_deref().map(headline).or(path).or(title).unwrap_or_else(|| permission.tool_name.clone())
}

impl Exchange<'_> {
    pub fn consider(&mut self, request: RequestId, permission: Permission) {
        if self.halt.is_some() {
            return self.session.reply(request, Reply::Deny("The user stopped this turn.".into()));
        }
        let delegates = permission.action.kind == ToolKind::Mcp && delegation::names_tool(&permission.tool_name);
        if delegates && matches!(self.turn.spec.rank, Rank::Manager { .. }) {
            return self.allow(request, &permission);
        }
        let (grant, caution) = match self.policy.rule(&permission) {
            Ruling::Allow => return self.allow(request, &permission),
            Ruling::Refuse => return self.refuse(request, &permission),
            Ruling::Ask { grant } if self.is_granted(&grant) => return self.allow(request, &permission),
            Ruling::Ask { grant } => (Some(grant), None),
            Ruling::Caution(caution) => (None, Some(caution)),
        };
        let request_id = self.open_card(request, Subject::Approval { permission: Box::new(permission.clone()), grant });
        self.turn.emit(Event::Approval { request_id, permission, caution });
    }

    pub fn put_question(&mut self, request: RequestId, questions: Vec<Question>) {
        if self.halt.is_some() {
            return self.session.reply(request, Reply::Answers(None));
        }
        let request_id = self.open_card(request, Subject::Question);
        self.turn.emit(Event::Question { request_id, questions });
    }

    pub fn respond(&mut self, id: &str, response: Response) {
        let Some(Card { request, subject }) = self.cards.remove(id) else { return };
        let request_id = id.to_owned();
        let closing = match (subject, response) {
            (Subject::Question, Response::Answers(answers)) => {
                self.session.reply(request, Reply::Answers(answers.clone()));
                Event::QuestionEnd { request_id, answers }
            }
            (Subject::Approval { permission, grant }, Response::Decision(decision)) => {
                self.carry_out(request, &permission, grant, &decision);
                Event::ApprovalEnd { request_id, decision: Some(decision) }
            }
            (subject, _) => return drop(self.cards.insert(request_id, Card { request, subject })),
        };
        self.turn.run.project.inbox.close(id);
        self.turn.emit(closing);
    }

    pub fn withdraw_cards(&mut self, which: impl Fn(&Card) -> bool) {
        for (request_id, card) in self.cards.extract_if(|_, card| which(card)) {
            self.turn.run.project.inbox.close(&request_id);
            self.turn.emit(match card.subject {
                Subject::Question => Event::QuestionEnd { request_id, answers: None },
                Subject::Approval { permission, .. } => {
                    self.tally.decided(permission.tool_id.as_deref(), &permission.action, false);
                    Event::ApprovalEnd { request_id, decision: None }
                }
            });
        }
    }

    /// Denials that call for a follow-up: the agent gave up at one, or cannot be told the user's reason in any other
    /// way.
    pub fn unheard_denials(&mut self) -> Option<String> {
        let denials = std::mem::take(&mut self.denials);
        let deaf = !self.setup.agent.profile().hears_denial_reason;
        let due = |denial: &Denial| self.tally.is_unanswered() || (deaf && denial.reason.is_some());
        if !denials.iter().any(due) {
            return None;
        }
        let lines = denials.iter().map(|Denial { what, reason }| match reason {
            Some(reason) => format!("- {what}\n  Their reason: {reason}"),
            None => format!("- {what}"),
        });
        Some(lines.collect::<Vec<_>>().join("\n"))
    }

    fn carry_out(&mut self, request: RequestId, permission: &Permission, grant: Option<String>, decision: &Decision) {
        if let Decision::Deny { reason } = decision {
            let reason = reason.as_deref().map(str::trim).filter(|reason| !reason.is_empty());
            let message = format!("The user denied this. {}", reason.unwrap_or("Do not try it again in another way."));
            self.denials.push(Denial { what: describe(permission), reason: reason.map(str::to_owned) });
            return self.deny(request, permission, message);
        }
        if let Some(grant) = grant.filter(|_| *decision == Decision::AllowInThread)
            && let Err(failure) = self.turn.run.project.history().grant(&self.turn.run.record.thread_id, &grant)
        {
            self.turn.emit(Event::warning(failure.to_string()));
        }
        self.allow(request, permission);
    }

    fn refuse(&mut self, request: RequestId, permission: &Permission) {
        if self.setup.config.access != Access::ReadOnly {
            return self.deny(request, permission, "Only the user changes the mode. Carry on in this one.".into());
        }
        self.show(Event::Blocked { tool_id: permission.tool_id.clone(), what: describe(permission) });
        self.deny(request, permission, "You are read-only here. Describe the change in words instead.".into());
    }

    fn allow(&mut self, request: RequestId, permission: &Permission) {
        self.tally.decided(permission.tool_id.as_deref(), &permission.action, true);
        self.session.reply(request, Reply::Allow);
    }

    fn deny(&mut self, request: RequestId, permission: &Permission, message: String) {
        self.tally.decided(permission.tool_id.as_deref(), &permission.action, false);
        self.session.reply(request, Reply::Deny(message));
    }

    fn is_granted(&self, grant: &str) -> bool {
        self.turn.run.project.history().is_granted(&self.turn.run.record.thread_id, grant).unwrap_or(false)
    }

    fn open_card(&mut self, request: RequestId, subject: Subject) -> String {
        let id = self.turn.run.project.inbox.open(&self.turn.run.record.thread_id, self.responder.clone());
        self.cards.insert(id.clone(), Card { request, subject });
        id
    }
}
