//! Fix: one agent edits between two checkpoints.

use tercet_protocol::{Failure, Role, RunOptions};

use super::Message;
use crate::Project;
use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::turn::TurnSpec;

pub(super) async fn plan(project: &Project, options: &RunOptions) -> Result<Message, Failure> {
    if options.agents.len() > 1 {
        return Err(Failure::bad_input(
            "Fix takes one agent, since one turn at a time may write to a folder.",
            "Choose one, or use Compare to have each try in its own copy, or Review to have the others check its work.",
        ));
    }
    Message::gather_for_writing(project, options).await
}

pub(super) async fn perform(run: &Run, message: Message) -> Conclusion {
    let seat = Seat::alone(&run.options.agents[0]);
    let turn = run.turn(TurnSpec::conversing(Role::Fix, run.next_group(), seat, message.text())).await;
    message.settle(run, std::slice::from_ref(&turn)).await;
    turn.into()
}
