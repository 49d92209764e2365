//! Runs the turns that the debate calls for.

use futures_util::future::join_all;
use tercet_protocol::{
    AgentChoice, Event, Failure, FailureCode, Outcome, ReviewScope, ReviewVerdict, Role, RoundUsage, Speaker, Update,
};

use super::block::{self, Report};
use super::debate::{Debate, Next};
use super::plan::{REVIEWER_SEAT, ReviewTask, reviewer_seat};
use super::scope::Scope;
use super::{briefing, export};
use crate::modes::Message;
use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::turn::{TurnReport, TurnSpec, unreadable};

pub(crate) async fn perform(run: &Run, task: ReviewTask) -> Conclusion {
    let ReviewTask { debate, scope, is_new } = task;
    let ended = match store(run, &debate, is_new) {
        Ok(()) => debate_to_end(run, scope).await,
        Err(failure) => return Conclusion::failed(failure),
    };
    let why = ended.as_ref().err().map_or("The review was stopped.".to_owned(), |failure| failure.message.clone());
    let halted = change(run, |debate| {
        debate.halt(&why);
        debate.view()
    });
    let review = match halted {
        Ok(review) => review,
        Err(failure) => return Conclusion::failed(failure),
    };
    let (outcome, error) = match review.verdict {
        Some(ReviewVerdict::Clean | ReviewVerdict::Findings) => (Outcome::Finished, None),
        _ if run.stop.is_cancelled() => (Outcome::Cancelled, None),
        _ => {
            let silent = review.reviewers.iter().filter(|reviewer| !reviewer.dropped);
            (Outcome::Failed, ended.err().or_else(|| silent.filter_map(|reviewer| reviewer.failure.clone()).next()))
        }
    };
    Conclusion {
        error,
        review: review.verdict,
        structured_output: serde_json::to_value(&review).ok(),
        ..Conclusion::new(outcome, export::plain_summary(&review))
    }
}

fn store(run: &Run, debate: &Debate, is_new: bool) -> Result<(), Failure> {
    let history = run.project.history();
    if is_new {
        // Reviewers start independently, also of their own earlier reviews.
        history.forget_sessions(&run.record.thread_id, REVIEWER_SEAT)?;
    }
    history.save_review(&run.record.id, debate)?;
    (run.project.listener)(Update::Review { thread_id: run.record.thread_id.clone() });
    Ok(())
}

fn change<T>(run: &Run, change: impl FnOnce(&mut Debate) -> T) -> Result<T, Failure> {
    run.project.change_debate(&run.record.thread_id, change)
}

async fn debate_to_end(run: &Run, mut scope: Option<Scope>) -> Result<(), Failure> {
    while !run.stop.is_cancelled() {
        let debate: Debate = run.project.history().review(&run.record.thread_id)?.ok_or_else(super::no_review)?;
        match debate.next() {
            Next::Reviewers(due) => pass(run, &debate, &due, scope.take()).await?,
            Next::Author(choice, ids) => answer(run, &debate, choice, &ids).await?,
            Next::End => break,
        }
    }
    Ok(())
}

/// One pass by the reviewers that are due, side by side.
async fn pass(run: &Run, debate: &Debate, due: &[u32], scope: Option<Scope>) -> Result<(), Failure> {
    let (note, parts, held_back) = match scope {
        Some(scope) => (scope.size(), scope.parts()?, scope.preview.held_back),
        None if debate.round == 1 => ("the same diff as before".to_owned(), debate.diff.clone(), Vec::new()),
        None => {
            let scope = changes_since_last_round(run, debate).await?;
            ("each reviewer sees the others' positions".to_owned(), scope.parts()?, scope.preview.held_back)
        }
    };
    if !due.is_empty() {
        run.emit(Event::Round { round: debate.round, note });
    }
    if !held_back.is_empty() {
        run.emit(Event::info(format!("Held back from the reviewers: {}", held_back.join(" "))));
    }
    let groups: Vec<u32> = (0..parts.len().max(1)).map(|_| run.next_group()).collect();
    let hearings = due.iter().map(async |index| {
        let reply = hear(run, debate, *index, &parts, &groups).await;
        change(run, |debate| debate.hear_reviewer(*index, reply))
    });
    join_all(hearings).await.into_iter().collect::<Result<(), _>>()?;
    change(run, Debate::close_pass)
}

/// What the author's turns changed. A re-check that is tried again has none, and shows the scope.
async fn changes_since_last_round(run: &Run, debate: &Debate) -> Result<Scope, Failure> {
    let mut turns = debate.unreviewed_turns.iter().map(|id| ReviewScope::Turn { turn_id: id.clone() });
    let mut scope = run.project.gather_scope(turns.next().unwrap_or_else(|| debate.options.scope.clone())).await?;
    for turn in turns {
        let later = run.project.gather_scope(turn).await?;
        scope.patches.extend(later.patches);
        scope.preview.held_back.extend(later.preview.held_back);
    }
    Ok(scope)
}

/// One reviewer's word on all parts of the diff. The last part goes to the session that carries on the debate.
async fn hear(run: &Run, debate: &Debate, index: u32, parts: &[String], groups: &[u32]) -> Result<Report, Failure> {
    let copy = match &debate.options.scope {
        ReviewScope::Attempt { attempt_id } => Some(run.project.open_attempt(attempt_id).await?),
        _ => None,
    };
    let own = reviewer_seat(index as usize, &debate.panel[index as usize].reviewer.choice).in_copy(copy.as_ref());
    let mut report = Report::default();
    for (at, group) in groups.iter().enumerate() {
        let is_last = at + 1 == groups.len();
        let name = if is_last { own.name.clone() } else { format!("{} {} {group}", own.name, run.record.id) };
        let seat = Seat { name, ..own.clone() };
        let (prompt, newcomer, read): (_, _, fn(&str) -> _) = if is_last && debate.round > 1 {
            (
                briefing::later_round(debate, index, parts.get(at)),
                Some(briefing::newcomer(debate)),
                block::read_verdicts,
            )
        } else {
            (briefing::first_round(debate, parts, at), None, block::read_findings)
        };
        let spec = TurnSpec::briefed(Role::Reviewer, *group, seat, prompt, newcomer)
            .expecting(move |text| read(text).map(drop));
        let turn = spend(run, debate, Speaker::Reviewer { index }, &own.choice, spec).await?;
        let part = read(&finished(turn)?.text).map_err(unreadable)?;
        let findings = run.project.place_findings(debate.scope_of_lines(), &own, part.findings).await?;
        report.findings.extend(findings);
        report.verdicts.extend(part.verdicts);
    }
    Ok(report)
}

/// The author's turn, under a checkpoint and the usual approvals.
async fn answer(run: &Run, debate: &Debate, choice: AgentChoice, ids: &[u32]) -> Result<(), Failure> {
    if ids.is_empty() {
        return change(run, |debate| debate.hear_author(ids, &[]));
    }
    let message =
        Message::with_feedback(&run.project, Some(&run.record.thread_id), briefing::author(debate, ids)).await?;
    let seat = Seat::alone(&choice);
    let asked = ids.to_vec();
    let spec = TurnSpec::conversing(Role::Author, run.next_group(), seat, message.text()).expecting(move |text| {
        let answers = block::read_answers(text)?;
        let missed = asked.iter().find(|id| !answers.iter().any(|answer| answer.id == **id));
        missed.map_or(Ok(()), |id| Err(format!("finding {id} has no answer.")))
    });
    change(run, |debate| debate.open_turn = Some(spec.id.clone()))?;
    let turn = spend(run, debate, Speaker::Author, &choice, spec).await?;
    message.settle(run, std::slice::from_ref(&turn)).await;
    change(run, |debate| debate.close_open_turn(turn.has_checkpoints))?;
    let answers = block::read_answers(&finished(turn)?.text).map_err(unreadable)?;
    change(run, |debate| debate.hear_author(ids, &answers))
}

/// Runs a turn and books what it cost.
async fn spend(
    run: &Run,
    debate: &Debate,
    by: Speaker,
    choice: &AgentChoice,
    spec: TurnSpec,
) -> Result<TurnReport, Failure> {
    let turn = run.turn(spec).await;
    let uncounted = (debate.options.max_cost_usd.is_some() && turn.usage.cost_usd.is_none())
        || (debate.options.max_tokens.is_some() && turn.usage.tokens.is_none());
    if uncounted && turn.heard && !debate.usage.iter().any(|usage| usage.by == by) {
        run.emit(Event::warning(format!("{choice} does not report what it spends, so the cap cannot count it.")));
    }
    let usage = RoundUsage { round: debate.round, by, usage: turn.usage, duration_ms: turn.duration_ms };
    change(run, |debate| debate.usage.push(usage))?;
    Ok(turn)
}

fn finished(turn: TurnReport) -> Result<TurnReport, Failure> {
    if turn.outcome == Outcome::Finished {
        return Ok(turn);
    }
    let stopped =
        || Failure::new(FailureCode::Interrupted, "The turn was stopped.", "Retry to carry on with the review.");
    Err(turn.error.unwrap_or_else(stopped))
}
