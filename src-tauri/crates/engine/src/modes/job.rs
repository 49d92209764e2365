//! A job from an outside MCP client: one turn, in a thread that the user can carry on.

use std::sync::Arc;

use tercet_protocol::{Failure, Mode, Role, RunOptions, RunStarted};

use super::Task;
use crate::Project;
use crate::mcp::Order;
use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::turn::{TurnSpec, marked};

impl Project {
    pub(crate) async fn start_job(self: &Arc<Self>, order: Order) -> Result<RunStarted, Failure> {
        if order.writes {
            self.with_worktree(|worktree| worktree.check_consent(false)).await?;
        }
        let options = RunOptions {
            mode: if order.writes { Mode::Fix } else { Mode::Ask },
            prompt: order.task.clone(),
            agents: vec![order.choice.clone()],
            options: Some(marked()),
            ..RunOptions::default()
        };
        Ok(self.begin(options, Task::Job(order)).await?.0)
    }
}

pub(super) async fn perform(run: &Run, order: Order) -> Conclusion {
    run.turn(spec(&order, run.next_group(), Seat::alone(&order.choice))).await.into()
}

pub(super) fn spec(order: &Order, group: u32, seat: Seat) -> TurnSpec {
    TurnSpec::briefed(if order.writes { Role::Fix } else { Role::Ask }, group, seat, order.prompt(), None)
}
