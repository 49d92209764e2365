use tercet_engine::Project;
use tercet_protocol::{
    AgentChoice, ExportFormat, Failure, Mode, Outcome, Review, ReviewOptions, ReviewScope, ReviewStep, ReviewVerdict,
    ThreadId,
};

use super::find_attempt;
use crate::args::{ReviewArgs, StepArgs};
use crate::terminal::{self, PLAIN, line};
use crate::{Context, Exit, run};

pub async fn review(context: &mut Context, args: ReviewArgs) -> Result<Exit, Failure> {
    let project = context.project.clone();
    let mut options =
        run::options(context, run::in_mode(Mode::Review), args.prompt.clone().unwrap_or_default(), &args.run)?;
    let scope = match &args.attempt {
        Some(name) => ReviewScope::Attempt { attempt_id: find_attempt(context, name).await?.id },
        None => args.scope(),
    };
    let mut step = None;
    if args.step.is_given() {
        let (thread, review) = earlier_review(&project, args.run.thread.as_deref()).await?;
        if args.step.show {
            let usual = if context.json { ExportFormat::Json } else { ExportFormat::Markdown };
            let format = args.export.map_or(usual, Into::into);
            terminal::print_export(&project.export_review(&thread, format).await?);
            return Ok(exit(review.verdict));
        }
        step = Some(next_step(&args.step, &review)?);
        options.thread_id = Some(thread);
    }
    options.review = Some(ReviewOptions {
        scope,
        author: args.author,
        rounds: args.rounds,
        max_tokens: args.max_tokens,
        max_cost_usd: args.max_cost_usd,
        floor: args.floor.map(Into::into),
        step,
    });

    let (result, progress) = run::perform(context, options, args.run.resume).await?;
    if !context.json {
        match args.export {
            Some(format) => terminal::print_export(&project.export_review(&result.thread_id, format.into()).await?),
            None => line(PLAIN, &result.text).print(),
        }
        progress.sign_off(&result);
        if result.review == Some(ReviewVerdict::Incomplete) {
            line(PLAIN, "Carry on with `tercet review` and --retry, --swap REVIEWER=AGENT or --drop REVIEWER.").tell();
        }
    }
    Ok(if result.review.is_none() || result.outcome == Outcome::Cancelled {
        run::exit(&result)
    } else {
        exit(result.review)
    })
}

fn exit(verdict: Option<ReviewVerdict>) -> Exit {
    match verdict {
        Some(ReviewVerdict::Clean) => Exit::Done,
        Some(ReviewVerdict::Findings) => Exit::Remaining,
        Some(ReviewVerdict::Incomplete) | None => Exit::Incomplete,
    }
}

/// The review in the named thread, or else the project's latest.
async fn earlier_review(project: &Project, thread: Option<&str>) -> Result<(ThreadId, Review), Failure> {
    let threads = if thread.is_some() { vec![project.find_thread(thread)?] } else { project.threads().await? };
    for thread in threads {
        if let Some(review) = project.review(&thread.id).await? {
            return Ok((thread.id, review));
        }
    }
    Err(Failure::bad_input("There is no review to carry on.", "Start one with `tercet review`."))
}

fn next_step(args: &StepArgs, review: &Review) -> Result<ReviewStep, Failure> {
    Ok(match args {
        StepArgs { swap: Some((old, with)), .. } => {
            ReviewStep::Swap { reviewer: seat(review, old)?, with: with.clone() }
        }
        StepArgs { drop: Some(old), .. } => ReviewStep::Drop { reviewer: seat(review, old)? },
        StepArgs { fix: Some(findings), .. } => ReviewStep::Fix { findings: findings.clone() },
        StepArgs { recheck: true, .. } => ReviewStep::Recheck,
        _ => ReviewStep::Retry,
    })
}

/// Where a name fits several reviewers, it means one that failed.
fn seat(review: &Review, named: &AgentChoice) -> Result<u32, Failure> {
    let active = || (0..).zip(&review.reviewers).filter(|(_, reviewer)| !reviewer.dropped);
    let fits = |choice: &AgentChoice| {
        choice.agent.to_lowercase() == named.agent && (named.model.is_none() || choice.model == named.model)
    };
    let found =
        active().filter(|(_, reviewer)| fits(&reviewer.choice)).min_by_key(|(_, reviewer)| reviewer.failure.is_none());
    found.map(|(index, _)| index).ok_or_else(|| {
        let names: Vec<_> = active().map(|(_, reviewer)| reviewer.choice.to_string()).collect();
        Failure::bad_input(
            format!("{named} is not one of the reviewers."),
            format!("Choose from {}.", names.join(", ")),
        )
    })
}
