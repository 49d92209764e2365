//! `undo`, `redo` and `apply`: each previews, asks, and merges into the project around the user's edits.

use tercet_engine::count;
use tercet_protocol::{Failure, UndoEffect, UndoPlan, UndoTarget};

use super::changes::scope;
use super::find_attempt;
use crate::args::{MergeArgs, TurnArgs};
use crate::terminal::{self, AMBER, DIM, PLAIN, RED, line};
use crate::{Context, Exit, keyboard, words};

struct Wording {
    question: &'static str,
    done: &'static str,
    reversal: &'static str,
}

pub async fn undo(context: &Context, turn: TurnArgs, args: MergeArgs) -> Result<Exit, Failure> {
    let target = UndoTarget::Revert { scope: scope(context, turn).await?, path: None, hunk: None };
    let preview = context.project.preview_undo(target.clone()).await?;
    let wording = Wording { question: "Undo?", done: "Took back", reversal: " `tercet redo` reverses this." };
    merge(context, args, wording, preview, |skip| context.project.undo(target, skip)).await
}

pub async fn redo(context: &Context, args: MergeArgs) -> Result<Exit, Failure> {
    let preview = context.project.preview_undo(UndoTarget::Redo).await?;
    let wording = Wording { question: "Redo?", done: "Put back", reversal: "" };
    merge(context, args, wording, preview, |skip| context.project.undo(UndoTarget::Redo, skip)).await
}

pub async fn apply(context: &Context, attempt: &str, mut args: MergeArgs) -> Result<Exit, Failure> {
    // A script has named the attempt, and an apply can be undone.
    args.confirm.yes |= !terminal::is_interactive();
    let id = find_attempt(context, attempt).await?.id;
    let preview = context.project.preview_apply(&id).await?;
    let wording = Wording { question: "Apply?", done: "Applied", reversal: " `tercet undo` reverses this." };
    merge(context, args, wording, preview, |skip| context.project.apply(&id, skip)).await
}

async fn merge<Merging: Future<Output = Result<UndoPlan, Failure>>>(
    context: &Context,
    args: MergeArgs,
    wording: Wording,
    mut preview: UndoPlan,
    carry_out: impl FnOnce(Vec<String>) -> Merging,
) -> Result<Exit, Failure> {
    // A mistyped path must not let the file that was meant be changed.
    if let Some(path) = args.skip.iter().find(|path| preview.steps.iter().all(|step| step.path != **path)) {
        let hint = "Give the path as the preview shows it.";
        return Err(Failure::bad_input(format!("{path} is not among the files that would change."), hint));
    }
    preview.steps.retain(|step| !args.skip.contains(&step.path));
    let asks = !args.confirm.yes && (preview.messages > 0 || changed(&preview) > 0);
    if asks {
        show(context, &preview);
        if keyboard::confirm(args.confirm, wording.question).await? != Exit::Done {
            return Ok(Exit::Cancelled);
        }
    }

    let done = carry_out(args.skip).await?;
    if !asks || done != preview {
        show(context, &done);
    }
    let (changed, conflicts) = (changed(&done), done.steps.len() - changed(&done));
    let summary = match changed {
        0 => "No file was changed.".into(),
        _ => format!("{} {}.{}", wording.done, count(changed, "file"), wording.reversal),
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
        let effect = match step.effect {
            UndoEffect::Restore => "change".into(),
            UndoEffect::Recreate => "create".into(),
            effect => words::name(effect),
        };
        let style = if step.effect == UndoEffect::Conflict { RED } else { PLAIN };
        line(style, format!("{effect:10}"))
            .and(PLAIN, words::path(&step.path))
            .and(AMBER, words::marks(step.ignored, step.may_be_yours))
            .print();
        step.conflict.iter().for_each(|why| line(DIM, words::indented(why)).print());
    }
    plan.unrestorable.iter().for_each(|sentence| line(AMBER, sentence).print());
    if plan.messages > 0 {
        line(PLAIN, format!("The conversation gets back {}.", count(plan.messages as usize, "message"))).print();
    }
}
