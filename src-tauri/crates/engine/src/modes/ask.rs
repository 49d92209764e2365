//! Ask: one or several agents answer side by side, and change nothing.

use futures_util::future::join_all;
use tercet_protocol::{Attempt, Role};

use super::Message;
use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::turn::TurnSpec;

pub(super) async fn perform(run: &Run, message: Message, copy: Option<&Attempt>) -> Conclusion {
    let (group, seats) = (run.next_group(), Seat::for_each(&run.options.agents));
    let spec = |seat: &Seat| TurnSpec::conversing(Role::Ask, group, seat.clone().in_copy(copy), message.text());
    let turns = join_all(seats.iter().map(|seat| run.turn(spec(seat)))).await;
    message.settle(run, &turns).await;
    Conclusion::of_turns(run, &seats, turns)
}
