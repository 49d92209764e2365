//! `diff` and `checkpoint`.

use tercet_engine::count;
use tercet_protocol::{ChangeScope, Failure, FailureCode};

use crate::args::{Confirm, TurnArgs};
use crate::terminal::{self, DIM, PLAIN, line};
use crate::{Context, Exit, keyboard, words};

pub async fn diff(context: &Context, turn: TurnArgs, attempt: Option<String>) -> Result<Exit, Failure> {
    let scope = match attempt {
        Some(name) => ChangeScope::Attempt { attempt_id: super::find_attempt(context, &name).await?.id },
        None => scope(context, turn).await?,
    };
    let patch = context.project.with_worktree(move |worktree| worktree.patch(&scope)).await?;
    if context.json {
        terminal::print_json(&serde_json::json!({ "patch": String::from_utf8_lossy(&patch) }));
    } else if patch.is_empty() {
        line(DIM, "No changes, outside ignored files.").tell();
    } else {
        terminal::print_patch(&patch);
    }
    Ok(Exit::Done)
}

pub async fn checkpoint(context: &Context, confirm: Confirm) -> Result<Exit, Failure> {
    settle_consent(context, confirm).await?;
    let report = context.project.with_worktree(|worktree| worktree.checkpoint()).await?;
    if context.json {
        terminal::print_json(&report);
    } else {
        let (files, size) = (count(report.files as usize, "file"), words::size(report.bytes));
        line(PLAIN, format!("Recorded {files}, {size}. {} had to be read.", report.read)).print();
    }
    Ok(Exit::Done)
}

/// Asks before the first checkpoint of a home folder, or of one over its budget.
pub async fn settle_consent(context: &Context, confirm: Confirm) -> Result<(), Failure> {
    let check = |consent| context.project.with_worktree(move |worktree| worktree.check_consent(consent));
    match check(false).await {
        Err(failure) if failure.code == FailureCode::NeedsConsent => {
            let question = format!("{} Go ahead?", failure.message);
            if keyboard::confirm(confirm, &question).await == Ok(Exit::Done) {
                return check(true).await;
            }
            Err(Failure {
                hint: "Choose a project's folder, or allow it with `tercet checkpoint --yes`.".into(),
                ..failure
            })
        }
        settled => settled,
    }
}

pub(super) async fn scope(context: &Context, args: TurnArgs) -> Result<ChangeScope, Failure> {
    let thread = args.thread.map(|id| context.project.find_thread(Some(&id))).transpose()?;
    let latest = context.project.with_worktree(move |worktree| match thread {
        Some(thread) => worktree.latest_turn_in(&thread.id),
        None => worktree.latest_turn(),
    });
    let turn = latest
        .await?
        .ok_or_else(|| Failure::bad_input("No agent has had a writing turn here.", "Start one with `tercet fix`."))?;
    Ok(if args.all {
        ChangeScope::Thread { thread_id: turn.thread_id }
    } else {
        ChangeScope::Turn { turn_id: turn.turn_id }
    })
}
