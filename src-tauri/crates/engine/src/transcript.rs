//! What a session has missed of its thread, as text: after a hand-off, a fork, a rewind or a lost session.

use tercet_history::RunRecord;
use tercet_protocol::{Failure, Mode};

use crate::digest::{RunDigest, TurnDigest};
use crate::setup::Seat;
use crate::text::clip;
use crate::{Project, prompts};

/// Assumed until an agent has reported its context window. No supported model has less.
const USUAL_CONTEXT_TOKENS: u64 = 128_000;
const MAX_BYTES: u64 = 400_000;

impl Project {
    /// The runs between the one that began at `seen_seq` and `run`, the newest first to be kept, and the findings that
    /// they left open. It takes about a quarter of the reader's context window.
    pub(crate) fn missed(&self, run: &RunRecord, seen_seq: u64, reader: &Seat) -> Result<Option<String>, Failure> {
        let history = self.history();
        // A token is about four bytes.
        let budget = history.context_size(&reader.choice)?.unwrap_or(USUAL_CONTEXT_TOKENS).min(MAX_BYTES) as usize;
        let (mut missed, mut size, mut before, mut saw_review) = (Vec::new(), 0, run.first_seq, false);
        while let Some(earlier) =
            history.run_before(&run.thread_id, before)?.filter(|earlier| earlier.first_seq >= seen_seq)
        {
            before = earlier.first_seq;
            let digest = RunDigest::of(history.events(&earlier.id)?);
            saw_review |= digest.mode == Mode::Review;
            let Some(mut text) = retell(&digest, reader, earlier.first_seq == seen_seq) else { continue };
            clip(&mut text, budget / 3);
            size += text.len();
            if size > budget {
                missed.push("[Earlier messages are left out.]".to_owned());
                break;
            }
            missed.push(text);
        }
        missed.reverse();
        if let Some(mut findings) = saw_review.then(|| self.open_findings(&run.thread_id)).transpose()?.flatten() {
            clip(&mut findings, budget / 3);
            missed.push(findings);
        }
        Ok((!missed.is_empty()).then(|| missed.join("\n\n")))
    }
}

pub(crate) fn hand_over(missed: &str, message: &str) -> String {
    prompts::fill(prompts::CATCH_UP, &[("transcript", &prompts::fenced(missed)), ("message", message)])
}

/// Of a run that the reader `took_part` in, it missed only what the others said.
fn retell(digest: &RunDigest, reader: &Seat, took_part: bool) -> Option<String> {
    let own_copy = reader.copy.as_ref().map(|copy| &copy.attempt);
    let known = |turn: &TurnDigest| took_part && (turn.agent == reader.choice.agent || turn.is_job);
    // Attempts know nothing of each other.
    let rival = |turn: &TurnDigest| own_copy.is_some() && turn.attempt.is_some() && turn.attempt.as_ref() != own_copy;
    let turns = digest.turns.iter().filter(|turn| !known(turn) && !rival(turn)).map(|turn| {
        let place = if turn.attempt.is_some() && own_copy.is_none() { ", in a copy of the project" } else { "" };
        let changed: String = turn.changed_files.iter().map(|file| format!("\n[Changed {}]", file.path)).collect();
        format!("Agent ({}{place}): {}{changed}", turn.agent, turn.text())
    });
    let message = (!took_part).then(|| format!("User: {}", digest.message()));
    let said: Vec<String> = message.into_iter().chain(turns).collect();
    (!said.is_empty()).then(|| said.join("\n\n"))
}
