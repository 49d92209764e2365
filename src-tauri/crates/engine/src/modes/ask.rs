//! Ask: one or several agents answer side by side, and change nothing.

use futures_util::future::join_all;
use tercet_protocol::{Outcome, Role};

use super::Message;
use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::turn::TurnSpec;

pub(super) async fn perform(run: &Run, message: Message) -> Conclusion {
    let (group, seats) = (run.next_group(), Seat::for_each(&run.options.agents));
    let spec = |seat: &Seat| TurnSpec::conversing(Role::Ask, group, seat.clone(), message.text());
    let mut turns = join_all(seats.iter().map(|seat| run.turn(spec(seat)))).await;
    message.settle(run, &turns).await;
    if turns.len() == 1 {
        return turns.remove(0).into();
    }

    let answers = seats.iter().zip(&turns).filter(|(_, turn)| !turn.answer.is_empty());
    let text: Vec<String> = answers.map(|(seat, turn)| format!("## {}\n\n{}", seat.choice, turn.answer)).collect();
    let failed = turns.iter().find(|turn| turn.error.is_some());
    let outcome = match failed {
        _ if run.stop.is_cancelled() || turns.iter().all(|turn| turn.outcome == Outcome::Cancelled) => {
            Outcome::Cancelled
        }
        Some(turn) => turn.outcome,
        None => Outcome::Finished,
    };
    Conclusion { error: failed.and_then(|turn| turn.error.clone()), ..Conclusion::new(outcome, text.join("\n\n")) }
}
