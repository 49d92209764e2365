//! A terminal session's entries as runs.

use tercet_agents::Entry;
use tercet_history::SeatedSession;
use tercet_protocol::{AgentChoice, Event, Failure, FailureCode, Mode, Outcome, Role, StreamEvent, Timestamp, Usage};

use crate::new_id;
use crate::run::{Conclusion, Totals};
use crate::setup::Seat;
use crate::turn::Tally;

/// Stands before the rest of a turn that was still working at the last import.
const CONTINUED: &str = "(continued in the terminal)";

/// A message, and all that answered it.
#[derive(Default)]
pub(super) struct Exchange {
    pub prompt: String,
    pub ended_at: Timestamp,
    began_at: Timestamp,
    model: Option<String>,
    events: Vec<(Timestamp, Event)>,
    stopped: bool,
    error: Option<String>,
}

impl Exchange {
    pub fn split(entries: Vec<(Timestamp, Entry)>, after: Option<Timestamp>) -> Vec<Self> {
        let (mut exchanges, mut model) = (Vec::<Self>::new(), None);
        for (at, entry) in entries {
            let begin = |prompt: &str| Self { prompt: prompt.into(), began_at: at, ..Self::default() };
            match &entry {
                Entry::Model(name) => {
                    model = Some(name.clone());
                    continue;
                }
                _ if after.is_some_and(|after| at <= after) => continue,
                Entry::Prompt(prompt) => exchanges.push(begin(prompt)),
                Entry::Event(Event::TextDelta { .. } | Event::ToolStart { .. })
                    if exchanges.is_empty() && after.is_some() =>
                {
                    exchanges.push(begin(CONTINUED));
                }
                _ => {}
            }
            let Some(exchange) = exchanges.last_mut() else { continue };
            exchange.ended_at = exchange.ended_at.max(at);
            match entry {
                Entry::Event(event) => {
                    (exchange.stopped, exchange.error) = (false, None);
                    exchange.model.clone_from(&model);
                    exchange.events.push((at, event));
                }
                Entry::Stopped => exchange.stopped = true,
                Entry::Failed(error) => exchange.error = Some(error),
                Entry::Prompt(_) | Entry::Model(_) => {}
            }
        }
        exchanges
    }

    /// What it spent is left unknown: usage is of Tercet's own turns.
    pub fn into_run(self, run_id: String, into: &SeatedSession, choice: &AgentChoice) -> Vec<StreamEvent> {
        let Self { prompt, began_at, ended_at, model, events, stopped, error } = self;
        let error = error.map(|error| Failure::new(FailureCode::Agent, error, "This happened in the terminal."));
        let outcome = match (&error, stopped) {
            (Some(_), _) => Outcome::Failed,
            (None, true) => Outcome::Cancelled,
            (None, false) => Outcome::Finished,
        };
        let (mut tally, mut totals, duration_ms) = (Tally::default(), Totals::default(), ended_at - began_at);
        let attempt = Seat::parts(&into.seat).1.map(str::to_owned);
        let start = Event::TurnStart { role: Role::Terminal, group: 0, model, attempt, parent: None, task: None };
        let mut turn = vec![(began_at, start)];
        turn.extend(events.into_iter().filter_map(|(at, event)| Some((at, tally.count(event)?))));
        let end = Event::TurnEnd { outcome, usage: Usage::default(), duration_ms, error: error.clone() };
        turn.extend(tally.close_tools().into_iter().chain([end]).map(|event| (ended_at, event)));
        turn.iter().for_each(|(_, event)| totals.count(None, event));

        let session_id = Some(into.session.id.clone());
        let conclusion = Conclusion { error, session_id, ..Conclusion::new(outcome, tally.answer().to_owned()) };
        let result = Box::new(totals.into_result(conclusion, &into.thread_id, duration_ms));
        let turn_id = new_id();
        let wrap = |turn_id, (at, event)| StreamEvent {
            seq: 0,
            thread_id: into.thread_id.clone(),
            run_id: run_id.clone(),
            turn_id,
            agent: choice.agent.clone(),
            at,
            event,
        };
        let first =
            Event::RunStart { prompt, attached: None, mode: Mode::Ask, agents: vec![choice.clone()], errand: None };
        let turn = turn.into_iter().map(|event| wrap(Some(turn_id.clone()), event));
        let done = wrap(None, (ended_at, Event::Done { result }));
        [wrap(None, (began_at, first))].into_iter().chain(turn).chain([done]).collect()
    }
}
