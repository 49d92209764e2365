//! Follows a run to its end: shows its events, puts its requests to the user, and stops it on a signal.

use std::collections::VecDeque;
use std::time::Duration;

use tercet_protocol::{Event, Failure, FailureCode, RunResult, RunStarted, StreamEvent, Update};
use tokio::sync::mpsc::UnboundedReceiver;

use super::cards::{Card, Response};
use super::progress::Progress;
use crate::terminal::{self, AMBER, PLAIN, line};
use crate::{Context, Exit, keyboard, words};

/// How many waiting updates are taken, and printed, at once.
const BATCH: usize = 1024;
/// Waking for each delta would cost a fast stream more than printing it.
const GATHER_DELTAS: Duration = Duration::from_millis(1);

struct Follower<'a> {
    context: &'a mut Context,
    progress: &'a mut Progress,
    card: Option<Card>,
    /// Events wait here while a card is open, so that nothing is printed into it.
    queue: VecDeque<StreamEvent>,
}

pub async fn follow(
    context: &mut Context,
    run: &RunStarted,
    progress: &mut Progress,
    mut stop_requests: UnboundedReceiver<()>,
) -> Result<RunResult, Failure> {
    let mut follower = Follower { context, progress, card: None, queue: VecDeque::new() };
    let (mut stopping, mut updates) = (false, Vec::new());
    loop {
        tokio::select! {
            Some(()) = stop_requests.recv() => {
                if std::mem::replace(&mut stopping, true) {
                    // As after a crash, the agents end with this process and the next command closes the run.
                    std::process::exit(Exit::Cancelled as i32);
                }
            }
            typed = keyboard::answer(), if follower.card.is_some() => follower.take_answer(typed.as_deref()),
            count = follower.context.updates.recv_many(&mut updates, BATCH) => if count == 0 {
                return Err(Failure::new(FailureCode::Crashed, "The run was lost.", "Send the message again."));
            },
        }
        follower.queue.extend(updates.drain(..).filter_map(|update| match update {
            Update::Event { event } if event.run_id == run.run_id => Some(event),
            _ => None,
        }));
        let is_streaming = follower.queue.back().is_some_and(|queued| is_delta(&queued.event));
        if let Some(result) = follower.catch_up() {
            return Ok(result);
        }
        if is_streaming && follower.context.updates.len() < BATCH {
            tokio::time::sleep(GATHER_DELTAS).await;
        }
        if stopping || terminal::stdout_error().is_some() {
            follower.context.project.cancel_run(&run.thread_id);
        }
    }
}

impl Follower<'_> {
    fn catch_up(&mut self) -> Option<RunResult> {
        loop {
            if let Some(card) = &self.card {
                self.queue.iter().find(|queued| closes(&queued.event, &card.request_id))?;
                line(PLAIN, "(withdrawn)").tell();
                self.card = None;
            }
            if self.context.json {
                let deltas = self.queue.iter().take_while(|queued| is_delta(&queued.event)).count();
                terminal::print_json_lines(self.queue.drain(..deltas));
            }
            let event = self.queue.pop_front()?;
            if self.context.json {
                terminal::print_json(&event);
            } else {
                self.progress.show(&event);
            }
            match event.event {
                Event::Done { result } => return Some(*result),
                Event::Approval { request_id, permission, caution } if !terminal::is_interactive() => {
                    let action = permission.action;
                    let subject = words::brief(action.command.as_ref().unwrap_or(&action.title));
                    line(AMBER, format!("Denied {}: {subject}", permission.tool_name)).tell();
                    let why = caution.unwrap_or_else(|| "--allowed-tools or --approve can let it through.".into());
                    line(PLAIN, format!("    There is no terminal to ask on. {why}")).tell();
                    self.context.project.deny_unattended(&request_id);
                }
                Event::Question { request_id, questions } if !terminal::is_interactive() => {
                    for question in questions {
                        line(AMBER, format!("Not answered, for want of a terminal: {}", question.text)).tell();
                    }
                    self.context.project.answer(&request_id, None);
                }
                Event::Approval { ref request_id, ref permission, ref caution } => {
                    self.ask(Card::approval(
                        request_id.clone(),
                        self.progress.speaker(&event),
                        permission,
                        caution.as_deref(),
                    ));
                }
                Event::Question { ref request_id, ref questions } => {
                    self.ask(Card::questions(request_id.clone(), self.progress.speaker(&event), questions.clone()))
                }
                _ => {}
            }
        }
    }

    fn ask(&mut self, card: Card) {
        keyboard::prompt(card.prompt());
        self.card = Some(card);
    }

    fn take_answer(&mut self, typed: Option<&str>) {
        let Some(mut card) = self.card.take() else { return };
        match card.take(typed) {
            Some(Response::Decision(decision)) => self.context.project.decide(&card.request_id, decision),
            Some(Response::Answers(answers)) => self.context.project.answer(&card.request_id, answers),
            None => self.ask(card),
        }
    }
}

fn is_delta(event: &Event) -> bool {
    matches!(event, Event::TextDelta { .. } | Event::ThinkingDelta { .. })
}

fn closes(event: &Event, id: &str) -> bool {
    match event {
        Event::ApprovalEnd { request_id, .. } | Event::QuestionEnd { request_id, .. } => request_id == id,
        event => matches!(event, Event::Done { .. }),
    }
}
