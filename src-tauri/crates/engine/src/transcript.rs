//! What a session has missed of its thread, as text: after a lost session, a rewind, or another agent's turns.

use tercet_history::{History, RunRecord};
use tercet_protocol::{Event, Failure, StreamEvent};

use crate::prompts;
use crate::text::clip;

/// About 50,000 tokens, which every supported model takes beside its own instructions.
const MAX_BYTES: usize = 200_000;
const MAX_RUN_BYTES: usize = 50_000;

/// `message`, after the runs that came between `seen_seq` and `run`, if there are any.
pub(crate) fn with_missed(history: &History, run: &RunRecord, seen_seq: u64, message: &str) -> Result<String, Failure> {
    let (mut missed, mut size, mut before) = (Vec::new(), 0, run.first_seq);
    while let Some(earlier) = history.run_before(&run.thread_id, before)?.filter(|earlier| earlier.first_seq > seen_seq)
    {
        if size > MAX_BYTES {
            missed.push("[Earlier messages are left out.]".to_owned());
            break;
        }
        let mut text = retell(history.events(&earlier.id)?);
        clip(&mut text, MAX_RUN_BYTES);
        (size, before) = (size + text.len(), earlier.first_seq);
        missed.push(text);
    }
    if missed.is_empty() {
        return Ok(message.to_owned());
    }
    missed.reverse();
    Ok(prompts::fill(
        prompts::CATCH_UP,
        &[("transcript", &prompts::fenced(&missed.join("\n\n"))), ("message", message)],
    ))
}

fn retell(events: Vec<StreamEvent>) -> String {
    // The user's message first, then each turn whole, though turns may have streamed side by side.
    let mut parts: Vec<(Option<String>, String)> = Vec::new();
    for StreamEvent { turn_id, agent, event, .. } in events {
        match (event, parts.iter_mut().find(|(turn, _)| *turn == turn_id)) {
            (Event::RunStart { prompt, attached, .. }, _) => {
                let message: Vec<String> = attached.into_iter().chain([prompt]).collect();
                parts.push((None, format!("User: {}", message.join("\n\n"))));
            }
            (Event::TurnStart { .. }, _) => parts.push((turn_id, format!("Agent ({agent}): "))),
            (Event::TextDelta { text }, Some((_, part))) => part.push_str(&text),
            (Event::Retract { text, .. }, Some((_, part))) if part.ends_with(&text) => {
                part.truncate(part.len() - text.len())
            }
            (Event::ToolEnd { .. }, Some((_, part))) if !part.ends_with('\n') => part.push('\n'),
            (Event::Changes { summary }, Some((_, part))) => {
                for file in summary.files.iter().filter(|file| !file.ignored) {
                    part.push_str(&format!("\n[Changed {}]", file.path));
                }
            }
            _ => {}
        }
    }
    parts.into_iter().map(|(_, part)| part).collect::<Vec<_>>().join("\n\n")
}
