use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use crate::DEADLINE;

/// Holds every reply that reaches it until the test opens it. Once open, it stays open.
#[derive(Clone, Default)]
pub struct Gate(Arc<(Mutex<State>, Condvar)>);

#[derive(Default)]
struct State {
    arrivals: usize,
    open: bool,
}

impl Gate {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&self) {
        let (state, changed) = &*self.0;
        state.lock().open = true;
        changed.notify_all();
    }

    /// How many replies have come this far.
    pub fn arrivals(&self) -> usize {
        self.0.0.lock().arrivals
    }

    /// Blocks until a reply has sent all that comes before the gate.
    #[track_caller]
    pub fn wait_reached(&self) {
        self.wait_reached_by(1);
    }

    #[track_caller]
    pub fn wait_reached_by(&self, replies: usize) {
        let (state, changed) = &*self.0;
        let mut state = state.lock();
        changed.wait_while_for(&mut state, |state| state.arrivals < replies, DEADLINE);
        assert!(state.arrivals >= replies, "{} of {replies} replies reached the gate", state.arrivals);
    }

    pub(super) fn pass(&self) {
        let (state, changed) = &*self.0;
        let mut state = state.lock();
        state.arrivals += 1;
        changed.notify_all();
        changed.wait_while(&mut state, |state| !state.open);
    }
}
