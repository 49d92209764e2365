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
            "Choose one. To have the others check its work, use Review with an author.",
        ));
    }
    let message = Message::gather(project, options).await?;
    project.with_worktree(|worktree| worktree.check_consent(false)).await?;
    Ok(message)
}

pub(super) async fn perform(run: &Run, message: Message) -> Conclusion {
    let seat = Seat::for_each(&run.options.agents).remove(0);
    let turn = run.turn(TurnSpec::conversing(Role::Fix, run.next_group(), seat, message.text())).await;
    message.settle(run, std::slice::from_ref(&turn)).await;
    turn.into()
}
