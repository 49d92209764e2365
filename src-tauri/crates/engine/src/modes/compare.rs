//! Compare: several agents attempt one task, each in its own copy. A Fix thread that works apart is one such attempt.

use std::time::Duration;

use futures_util::future::join_all;
use tercet_protocol::{Attempt, AttemptState, Event, Failure, FailureCode, Outcome, Role, RunOptions, TestResult};

use super::Message;
use crate::Project;
use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::turn::{TurnReport, TurnSpec, stoppable, wait_for_folder};

pub(super) async fn plan(project: &Project, options: &RunOptions) -> Result<Message, Failure> {
    let (fewest, most) = options.mode.seats();
    if !(fewest..=most).contains(&options.agents.len()) {
        return Err(Failure::bad_input(
            "Compare takes two to four agents.",
            "Choose that many, or one agent with two models. For one agent in a copy, use Fix in its own copy.",
        ));
    }
    Message::gather_for_writing(project, options).await
}

/// Makes a copy for each agent, and has each work there.
pub(super) async fn perform(run: &Run, message: Message) -> Conclusion {
    let attempts = match make_copies(run).await {
        Ok(attempts) => attempts,
        Err(_) if run.stop.is_cancelled() => return Conclusion::new(Outcome::Cancelled, String::new()),
        Err(failure) => return Conclusion::failed(failure),
    };
    let group = run.next_group();
    let seats: Vec<Seat> = attempts.iter().map(|attempt| Seat::alone(&attempt.choice).in_copy(Some(attempt))).collect();
    let work = attempts.iter().zip(&seats).map(async |(attempt, seat)| match set_up(run, attempt).await {
        Ok(()) => work_on(run, attempt, TurnSpec::conversing(Role::Fix, group, seat.clone(), message.text())).await,
        Err(failure) => {
            run.emit(Event::warning(failure.to_string()));
            let turn = TurnReport::unstarted(failure);
            note_end(run, attempt, &turn, None).await;
            turn
        }
    });
    let turns = join_all(work).await;
    conclude(run, message, &attempts, &seats, turns).await
}

pub(super) async fn follow_up(run: &Run, message: Message, mut attempt: Attempt) -> Conclusion {
    if let Some(command) = agreed_test(&run.options) {
        attempt.test_command = Some(command.clone());
        update(run, &attempt, |attempt| attempt.test_command = Some(command)).await;
    }
    let seat = Seat::alone(&run.options.agents[0]).in_copy(Some(&attempt));
    let turn =
        work_on(run, &attempt, TurnSpec::conversing(Role::Fix, run.next_group(), seat.clone(), message.text())).await;
    conclude(run, message, &[attempt], &[seat], vec![turn]).await
}

fn agreed_test(options: &RunOptions) -> Option<String> {
    options.test_command.clone().filter(|command| !command.trim().is_empty())
}

async fn make_copies(run: &Run) -> Result<Vec<Attempt>, Failure> {
    let project = &run.project;
    let tell = |text: String| run.emit(Event::info(text));
    let lock = wait_for_folder(project, "the project is being copied", &run.stop, tell).await?;
    let also = project.own_settings(&project.engine.settings()?).copy_ignored.unwrap_or_default();
    let (record, options) = (run.record.clone(), run.options.clone());
    stoppable(project, &run.stop, move |worktree, stop| {
        let attempts = worktree.create_attempts(&record.thread_id, &record.id, &options.agents, &also, stop)?;
        drop(lock);
        let terms = |attempt: &mut Attempt| {
            attempt.own = options.agents.len() == 1;
            attempt.test_command = agreed_test(&options);
        };
        attempts.iter().map(|attempt| worktree.update_attempt(&attempt.id, terms)).collect()
    })
    .await
}

/// Runs the project's set-up command in a new copy. What that makes is no part of the attempt.
async fn set_up(run: &Run, attempt: &Attempt) -> Result<(), Failure> {
    let project = &run.project;
    let command = project.own_settings(&project.engine.settings()?).setup_command;
    let Some(command) = command.filter(|command| !command.trim().is_empty()) else { return Ok(()) };
    let result = run_in_copy(run, attempt, command).await;
    let id = attempt.id.clone();
    project.with_worktree(move |worktree| worktree.reset_attempt_base(&id)).await?;
    let result = result?;
    if result.success || run.stop.is_cancelled() {
        return Ok(());
    }
    let message = format!("The set-up command failed in the copy for {}: {}", attempt.choice, result.command);
    Err(Failure::new(FailureCode::BadInput, message, "Correct it in Settings, and try again.")
        .with_detail(result.output))
}

/// Runs one of the user's own commands, within the run's time limit.
async fn run_in_copy(run: &Run, attempt: &Attempt, command: String) -> Result<TestResult, Failure> {
    let settings = run.project.engine.settings()?;
    let options = run.project.options_of(&settings, &attempt.choice.agent, run.options.options.as_ref());
    let limit = options.timeout_secs.filter(|seconds| *seconds > 0);
    let time_left = limit.map_or(Duration::MAX, Duration::from_secs).saturating_sub(run.started.elapsed());
    let stop = run.stop.child_token();
    let mut running = std::pin::pin!(run.project.run_command(command, &attempt.folder, &stop, drop));
    if let Ok(result) = tokio::time::timeout(time_left, &mut running).await {
        return result;
    }
    stop.cancel();
    let message = format!("The run reached its time limit, so \"{}\" was stopped.", running.await?.command);
    Err(Failure::new(FailureCode::Limit, message, "Raise the limit to let it finish."))
}

/// One turn in the copy, and then the test command.
async fn work_on(run: &Run, attempt: &Attempt, spec: TurnSpec) -> TurnReport {
    update(run, attempt, |attempt| (attempt.state, attempt.test, attempt.error) = (AttemptState::Working, None, None))
        .await;
    let turn = run.turn(spec).await;
    let mut test = None;
    if let Some(command) = attempt.test_command.clone().filter(|_| turn.outcome == Outcome::Finished) {
        update(run, attempt, |attempt| attempt.state = AttemptState::Testing).await;
        let result = run_in_copy(run, attempt, command).await;
        let id = attempt.id.clone();
        let discounted = run.project.with_worktree(move |worktree| worktree.discount_new_files(&id)).await;
        match discounted.and(result) {
            Ok(result) => test = Some(result).filter(|_| !run.stop.is_cancelled()),
            Err(failure) => run.emit(Event::warning(failure.to_string())),
        }
    }
    note_end(run, attempt, &turn, test).await;
    turn
}

async fn note_end(run: &Run, attempt: &Attempt, turn: &TurnReport, test: Option<TestResult>) {
    let stopped = || Failure::new(FailureCode::Interrupted, "It was stopped.", "Send a follow-up to carry on.");
    let error = turn.error.clone().or_else(|| (turn.outcome == Outcome::Cancelled).then(stopped));
    let (usage, duration_ms) = (turn.usage, turn.duration_ms);
    update(run, attempt, move |attempt| {
        attempt.usage += usage;
        attempt.duration_ms += duration_ms;
        (attempt.state, attempt.test, attempt.error) = (AttemptState::Ready, test, error);
    })
    .await;
}

/// The work is safe in its copy even if this note of it cannot be stored.
async fn update(run: &Run, attempt: &Attempt, change: impl FnOnce(&mut Attempt) + Send + 'static) {
    let id = attempt.id.clone();
    if let Err(failure) = run.project.with_worktree(move |worktree| worktree.update_attempt(&id, change)).await {
        run.emit(Event::warning(failure.to_string()));
    }
}

async fn conclude(
    run: &Run,
    message: Message,
    attempts: &[Attempt],
    seats: &[Seat],
    turns: Vec<TurnReport>,
) -> Conclusion {
    message.settle(run, &turns).await;
    let ids: Vec<String> = attempts.iter().map(|attempt| attempt.id.clone()).collect();
    let attempts = run.project.with_worktree(move |worktree| ids.iter().map(|id| worktree.attempt(id)).collect()).await;
    Conclusion { attempts: attempts.ok(), ..Conclusion::of_turns(run, seats, turns) }
}
