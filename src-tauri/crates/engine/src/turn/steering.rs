//! Brings the user's words into a turn that is under way.

use tercet_protocol::Event;
use tokio::sync::watch;

use super::exchange::Exchange;
use super::{Halt, Turn};
use crate::input::Steer;
use crate::prompts;

pub(super) struct Steering {
    /// All of the run's. Absent for a turn that does not answer the user.
    said: Option<watch::Receiver<Vec<Steer>>>,
    taken: usize,
    /// Offered to the agent, which has not said that it heard them.
    unheard: Vec<Steer>,
}

impl Steering {
    pub fn new(turn: &Turn<'_>) -> Self {
        Self { said: turn.spec.answers_user().then(|| turn.run.steers.subscribe()), taken: 0, unheard: Vec::new() }
    }

    /// The text of the next one. Cancel-safe.
    pub async fn next(&mut self) -> Option<String> {
        let taken = self.taken;
        let steer = self.said.as_mut()?.wait_for(|said| said.len() > taken).await.ok()?[taken].clone();
        self.taken += 1;
        self.unheard.push(steer.clone());
        Some(steer.text)
    }
}

impl Exchange<'_> {
    pub(super) fn steer_heard(&mut self, text: &str) -> Result<(), Halt> {
        let Some(index) = self.steering.unheard.iter().position(|steer| steer.text == text) else { return Ok(()) };
        let (steer, run) = (self.steering.unheard.remove(index), self.turn.run);
        self.show(Event::Steer { text: steer.text.clone() });
        // It is stored in the conversation before it leaves the queue.
        run.journal.flush()?;
        Ok(run.project.steer_heard(&run.record.thread_id, &steer)?)
    }

    /// The prompt that tells what the agent could not take in while it worked.
    pub(super) fn unheard_steers(&mut self) -> Result<Option<String>, Halt> {
        let texts: Vec<String> = self.steering.unheard.iter().map(|steer| steer.text.clone()).collect();
        texts.iter().try_for_each(|text| self.steer_heard(text))?;
        Ok((!texts.is_empty()).then(|| prompts::fill(prompts::STEER, &[("message", &texts.join("\n\n"))])))
    }
}
