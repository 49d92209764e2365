//! `diff`, `undo`, `redo` and `checkpoint`.

use tercet_engine::count;
use tercet_protocol::{ChangeScope, Failure, FailureCode, UndoEffect, UndoPlan, UndoTarget};

use crate::args::{Confirm, TurnArgs, UndoArgs};
use crate::terminal::{self, AMBER, DIM, PLAIN, RED, line};
use crate::{Context, Exit, keyboard, words};

pub async fn diff(context: &Context, args: TurnArgs) -> Result<Exit, Failure> {
    let scope = scope(context, args).await?;
    let patch = context.project.with_worktree(move |worktree| worktree.patch(&scope)).await?;
    if context.json {
        terminal::print_json(&serde_json::json!({ "patch": String::from_utf8_lossy(&patch) }));
    } else if patch.is_empty() {
        line(DIM, "No changes, outside ignored files. --all covers the thread's earlier turns too.").tell();
    } else {
        terminal::print_patch(&patch);
    }
    Ok(Exit::Done)
}

pub async fn undo(context: &Context, turn: TurnArgs, args: UndoArgs) -> Result<Exit, Failure> {
    let target = UndoTarget::Revert { scope: scope(context, turn).await?, path: None, hunk: None };
    carry_out(context, target, args).await
}

pub async fn redo(context: &Context, args: UndoArgs) -> Result<Exit, Failure> {
    carry_out(context, UndoTarget::Redo, args).await
}

pub async fn checkpoint(context: &Context, confirm: Confirm) -> Result<Exit, Failure> {
    settle_consent(context, confirm).await?;
    let report = context.project.with_worktree(|worktree| worktree.checkpoint()).await?;
    if context.json {
        terminal::print_json(&report);
    } else {
        let (files, megabytes) = (count(report.files as usize, "file"), report.bytes as f64 / 1e6);
        line(PLAIN, format!("Recorded {files}, {megabytes:.1} MB. {} had to be read.", report.read)).print();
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

/// The notes after a file's name.
pub fn marks(ignored: bool, may_be_yours: bool) -> &'static str {
    match (ignored, may_be_yours) {
        (true, true) => " (ignored, may be yours)",
        (true, false) => " (ignored)",
        (false, true) => " (may be yours)",
        (false, false) => "",
    }
}

async fn scope(context: &Context, args: TurnArgs) -> Result<ChangeScope, Failure> {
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

async fn carry_out(context: &Context, target: UndoTarget, args: UndoArgs) -> Result<Exit, Failure> {
    let is_redo = target == UndoTarget::Redo;
    let mut preview = context.project.preview_undo(target.clone()).await?;
    // A mistyped path must not let the file that was meant be changed.
    if let Some(path) = args.skip.iter().find(|path| preview.steps.iter().all(|step| step.path != **path)) {
        let hint = "Give the path as the preview shows it.";
        return Err(Failure::bad_input(format!("{path} is not among the files that would change."), hint));
    }
    preview.steps.retain(|step| !args.skip.contains(&step.path));
    let asks = !args.confirm.yes && (preview.messages > 0 || changed(&preview) > 0);
    if asks {
        show(context, &preview);
        if keyboard::confirm(args.confirm, if is_redo { "Redo?" } else { "Undo?" }).await? != Exit::Done {
            return Ok(Exit::Cancelled);
        }
    }

    let done = context.project.undo(target, args.skip).await?;
    if !asks || done != preview {
        show(context, &done);
    }
    let (changed, conflicts) = (changed(&done), done.steps.len() - changed(&done));
    let summary = match (changed, is_redo) {
        (0, _) => "No file was changed.".into(),
        (_, true) => format!("Put back {}.", count(changed, "file")),
        (_, false) => format!("Took back {}. `tercet redo` reverses this.", count(changed, "file")),
    };
    let left = format!(" {} left alone, to keep later edits.", count(conflicts, "file"));
    line(PLAIN, summary).and(RED, if conflicts > 0 { &left } else { "" }).tell();
    Ok(if conflicts > 0 { Exit::Remaining } else { Exit::Done })
}

fn changed(plan: &UndoPlan) -> usize {
    plan.steps.iter().filter(|step| step.effect != UndoEffect::Conflict).count()
}

fn show(context: &Context, plan: &UndoPlan) {
    if context.json {
        return terminal::print_json(plan);
    }
    for step in &plan.steps {
        let effect = format!("{:?}", step.effect).to_lowercase();
        let style = if step.effect == UndoEffect::Conflict { RED } else { PLAIN };
        line(style, format!("{effect:10}"))
            .and(PLAIN, &step.path)
            .and(AMBER, marks(step.ignored, step.may_be_yours))
            .print();
        step.conflict.iter().for_each(|why| line(DIM, words::indented(why)).print());
    }
    plan.unrestorable.iter().for_each(|sentence| line(AMBER, sentence).print());
    if plan.messages > 0 {
        line(PLAIN, format!("The conversation gets back {}.", count(plan.messages as usize, "message"))).print();
    }
}
