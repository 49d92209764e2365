//! Ends the runs that a crash left open, so that no thread stays "working".

use std::collections::BTreeMap;

use tercet_history::RunRecord;
use tercet_protocol::{Event, Failure, FailureCode, Outcome, Role, StreamEvent, ThreadId, TurnId, Update, Usage};

use crate::Project;
use crate::run::{Conclusion, Totals};
use crate::thread_lock::ThreadLock;

struct OpenTurn {
    start: StreamEvent,
    usage: Usage,
    has_changes: bool,
    /// What would close each open card and tool call, by its id.
    closers: BTreeMap<String, Event>,
}

pub(crate) fn interruption() -> Failure {
    let message = "Tercet was closed while the agent was working.";
    Failure::new(FailureCode::Interrupted, message, "Resume to carry on from here.")
}

impl Project {
    /// Gives the threads that are working in another process.
    pub(crate) async fn close_interrupted_runs(&self) -> Result<Vec<ThreadId>, Failure> {
        let mut elsewhere = Vec::new();
        for run in self.history().open_runs(&self.id)? {
            if self.live_run(&run.thread_id).is_some() {
                continue;
            }
            match self.lock_thread(&run.thread_id) {
                Ok(lock) => self.close_run(&run, &lock).await?,
                Err(failure) if failure.code == FailureCode::Busy => elsewhere.push(run.thread_id),
                Err(failure) => return Err(failure),
            }
        }
        Ok(elsewhere)
    }

    pub(crate) async fn close_run(&self, run: &RunRecord, _lock: &ThreadLock) -> Result<(), Failure> {
        let mut events = self.history().events(&run.id)?;
        let (Some(first), Some(last)) = (events.first().cloned(), events.last().cloned()) else { return Ok(()) };
        if matches!(last.event, Event::Done { .. }) {
            return Ok(());
        }
        let failure = interruption();
        let stored = events.len();
        for (id, turn) in open_turns(&events) {
            let mut closing: Vec<Event> = turn.closers.into_values().collect();
            let writes = matches!(turn.start.event, Event::TurnStart { role, attempt: None, .. } if Role::writes(role));
            if writes && !turn.has_changes {
                closing.extend(self.recovered_changes(id).await);
            }
            let duration_ms = last.at.saturating_sub(turn.start.at);
            let error = Some(failure.clone());
            closing.push(Event::TurnEnd { outcome: Outcome::Failed, usage: turn.usage, duration_ms, error });
            events.extend(closing.into_iter().map(|event| StreamEvent { event, at: last.at, ..turn.start.clone() }));
        }
        let mut totals = Totals::default();
        events.iter().for_each(|event| totals.count(event.turn_id.as_deref(), &event.event));
        let result = totals.into_result(Conclusion::failed(failure), &run.thread_id, last.at.saturating_sub(first.at));
        events.push(StreamEvent { event: Event::Done { result: Box::new(result) }, at: last.at, ..first });

        let mut closing = events.split_off(stored);
        for (event, seq) in closing.iter_mut().zip(last.seq + 1..) {
            event.seq = seq;
        }
        self.history().append(&closing)?;
        closing.into_iter().for_each(|event| (self.listener)(Update::Event { event }));
        (self.listener)(Update::Threads);
        Ok(())
    }

    async fn recovered_changes(&self, turn: TurnId) -> Option<Event> {
        match self.with_worktree(move |worktree| worktree.summary(&turn)).await {
            Ok(summary) => summary.map(|summary| Event::Changes { summary }),
            Err(failure) => Some(Event::warning(failure.to_string())),
        }
    }
}

fn open_turns(events: &[StreamEvent]) -> BTreeMap<TurnId, OpenTurn> {
    let mut turns = BTreeMap::new();
    for event in events {
        let Some(id) = &event.turn_id else { continue };
        let turn = turns.entry(id.clone()).or_insert_with(|| OpenTurn {
            start: event.clone(),
            usage: Usage::default(),
            has_changes: false,
            closers: BTreeMap::new(),
        });
        let mut opened = |id: &String, closer: Event| drop(turn.closers.insert(id.clone(), closer));
        match &event.event {
            Event::Approval { request_id: id, .. } => {
                opened(id, Event::ApprovalEnd { request_id: id.clone(), decision: None })
            }
            Event::Question { request_id: id, .. } => {
                opened(id, Event::QuestionEnd { request_id: id.clone(), answers: None })
            }
            Event::ToolStart { tool_id, .. } => opened(tool_id, crate::turn::unfinished_tool(tool_id.clone())),
            Event::ApprovalEnd { request_id: id, .. }
            | Event::QuestionEnd { request_id: id, .. }
            | Event::ToolEnd { tool_id: id, .. } => drop(turn.closers.remove(id)),
            Event::Usage { usage } => turn.usage = *usage,
            Event::Changes { .. } => turn.has_changes = true,
            Event::TurnEnd { .. } => drop(turns.remove(id)),
            _ => {}
        }
    }
    turns
}
