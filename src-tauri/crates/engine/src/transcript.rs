//! What a session has missed of its thread, as text: after a hand-off, a fork, a rewind or a lost session.

use tercet_history::RunRecord;
use tercet_protocol::{Event, Failure, Mode, StreamEvent, TurnId};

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
            let events = history.events(&earlier.id)?;
            saw_review |=
                events.first().is_some_and(|first| matches!(first.event, Event::RunStart { mode: Mode::Review, .. }));
            let Some(mut text) = retell(events, reader, earlier.first_seq == seen_seq) else { continue };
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

/// The user's message, then each turn whole, though turns may have streamed side by side. Of a run that the reader
/// `took_part` in, it missed only what the others said.
fn retell(events: Vec<StreamEvent>, reader: &Seat, took_part: bool) -> Option<String> {
    let own_copy = reader.copy.as_ref().map(|copy| &copy.attempt);
    let mut message = None;
    let mut turns: Vec<(Option<TurnId>, String)> = Vec::new();
    for StreamEvent { turn_id, agent, event, .. } in events {
        match (event, turns.iter_mut().find(|(turn, _)| *turn == turn_id)) {
            (Event::RunStart { prompt, attached, .. }, _) if !took_part => {
                message =
                    Some(format!("User: {}", attached.into_iter().chain([prompt]).collect::<Vec<_>>().join("\n\n")));
            }
            (Event::TurnStart { attempt, parent, .. }, _) => {
                let known = took_part && (agent == reader.choice.agent || parent.is_some());
                // Attempts know nothing of each other.
                let rival = own_copy.is_some() && attempt.is_some() && attempt.as_ref() != own_copy;
                let place = if attempt.is_some() && own_copy.is_none() { ", in a copy of the project" } else { "" };
                turns.extend((!known && !rival).then(|| (turn_id, format!("Agent ({agent}{place}): "))));
            }
            (Event::TextDelta { text }, Some((_, turn))) => turn.push_str(&text),
            (Event::Retract { text, .. }, Some((_, turn))) if turn.ends_with(&text) => {
                turn.truncate(turn.len() - text.len())
            }
            (Event::ToolEnd { .. }, Some((_, turn))) if !turn.ends_with('\n') => turn.push('\n'),
            (Event::Changes { summary }, Some((_, turn))) => {
                turn.extend(
                    summary.files.iter().filter(|file| !file.ignored).map(|file| format!("\n[Changed {}]", file.path)),
                );
            }
            _ => {}
        }
    }
    let parts = message.into_iter().chain(turns.iter().map(|(_, turn)| turn.clone()));
    (!turns.is_empty()).then(|| parts.collect::<Vec<_>>().join("\n\n"))
}
