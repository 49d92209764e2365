//! Numbers a run's events, hands each to the listener at once, and stores them in batches.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tercet_protocol::{Event, Failure, StreamEvent, Update, now};

use crate::run::Totals;
use crate::{Engine, Listener, blocking};

/// Well inside the quarter of a second that a crash may cost.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Journal {
    engine: Arc<Engine>,
    listener: Listener,
    /// The run's first event, which lends its ids to the others.
    first: StreamEvent,
    state: Mutex<State>,
    /// Keeps batches in order.
    flushing: Mutex<()>,
}

#[derive(Default)]
struct State {
    seq: u64,
    unstored: Vec<StreamEvent>,
    totals: Totals,
}

impl Journal {
    /// Announces `first`, which is stored already.
    pub fn begin(engine: Arc<Engine>, listener: Listener, first: StreamEvent) -> Self {
        let state = Mutex::new(State { seq: first.seq, ..State::default() });
        listener(Update::Event { event: first.clone() });
        Self { engine, listener, first, state, flushing: Mutex::default() }
    }

    /// `turn` is a turn's id and its agent.
    pub fn emit(&self, turn: Option<(&str, &str)>, event: Event) {
        let mut state = self.state.lock();
        let event = self.record(&mut state, turn, event);
        (self.listener)(Update::Event { event });
    }

    pub fn totals(&self) -> Totals {
        self.state.lock().totals.clone()
    }

    /// Adds the run's last event without announcing it, since the thread must be free by the time anyone hears of it.
    pub fn end(&self, done: Event) -> StreamEvent {
        self.record(&mut self.state.lock(), None, done)
    }

    /// Events that cannot be stored are kept for the next try.
    pub fn flush(&self) -> Result<(), Failure> {
        let _flushing = self.flushing.lock();
        let batch = std::mem::take(&mut self.state.lock().unstored);
        if batch.is_empty() {
            return Ok(());
        }
        self.engine.history.append(&batch).inspect_err(|_| drop(self.state.lock().unstored.splice(0..0, batch)))
    }

    /// Flushes until that fails.
    pub async fn keep_flushing(self: Arc<Self>) -> Failure {
        loop {
            tokio::time::sleep(FLUSH_INTERVAL).await;
            let journal = self.clone();
            if !self.state.lock().unstored.is_empty()
                && let Err(failure) = blocking(move || journal.flush()).await
            {
                return failure;
            }
        }
    }

    fn record(&self, state: &mut State, turn: Option<(&str, &str)>, event: Event) -> StreamEvent {
        state.seq += 1;
        state.totals.count(turn.map(|(id, _)| id), &event);
        let event = StreamEvent {
            seq: state.seq,
            thread_id: self.first.thread_id.clone(),
            run_id: self.first.run_id.clone(),
            turn_id: turn.map(|(id, _)| id.to_owned()),
            agent: turn.map_or(self.first.agent.as_str(), |(_, agent)| agent).to_owned(),
            at: now(),
            event,
        };
        if !state.unstored.last_mut().is_some_and(|last| last.absorb(&event)) {
            state.unstored.push(event.clone());
        }
        event
    }
}
