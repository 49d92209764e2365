//! Applies an attempt. It is a writing turn like any other, but Tercet makes the edits.

use tercet_protocol::{Attempt, UndoEffect, UndoPlan};
use tokio::sync::oneshot;

use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::text::count;

pub(super) async fn perform(
    run: &Run,
    attempt: Attempt,
    skip: Vec<String>,
    report: oneshot::Sender<UndoPlan>,
) -> Conclusion {
    run.project.engine.pool.dismiss(|setup| setup.config.folder == attempt.folder);
    let turn = run.edit(Seat::alone(&attempt.choice), move |worktree, guard| {
        let plan = worktree.apply_attempt(guard, &attempt.id, &skip)?;
        let paths = plan.steps.iter().map(|step| step.path.clone().into()).collect();
        let conflicts = plan.steps.iter().filter(|step| step.effect == UndoEffect::Conflict).count();
        let mut said = format!("Applied {} to the project.", count(plan.steps.len() - conflicts, "file"));
        if conflicts > 0 {
            said += &format!(" Left alone, because of later edits: {}. The attempt is kept.", count(conflicts, "file"));
        }
        report.send(plan).ok();
        Ok((said, paths))
    });
    turn.await.into()
}
