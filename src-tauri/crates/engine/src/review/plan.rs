//! Checks a request for a review, or for a further step of one, before anything runs.

use tercet_protocol::{AgentChoice, Failure, MAX_ROUNDS, Mode, ReviewOptions, ReviewStep, Role, RunOptions};

use super::debate::Debate;
use super::no_review;
use super::scope::Scope;
use crate::Project;
use crate::roster::enabled_agent;
use crate::setup::Seat;
use crate::turn::access;

pub(super) const REVIEWER_SEAT: &str = "reviewer ";

pub(crate) struct ReviewTask {
    pub(super) debate: Debate,
    /// As it is now, for a first round or a re-check.
    pub(super) scope: Option<Scope>,
    pub(super) is_new: bool,
}

impl ReviewTask {
    pub fn title(&self) -> String {
        format!("Review: {}", self.debate.label)
    }
}

pub(super) fn reviewer_seat(index: usize, choice: &AgentChoice) -> Seat {
    Seat::named(format!("{REVIEWER_SEAT}{index} {}", choice.agent), choice)
}

pub(crate) fn reviewer_seats(choices: &[AgentChoice]) -> Vec<Seat> {
    choices.iter().enumerate().map(|(index, choice)| reviewer_seat(index, choice)).collect()
}

pub(crate) async fn plan(project: &Project, options: &mut RunOptions) -> Result<ReviewTask, Failure> {
    if options.options.as_ref().is_some_and(|options| options.output_schema.is_some()) {
        return Err(Failure::bad_input("A review takes no output schema.", "Export it as JSON or SARIF instead."));
    }
    let mut review = options.review.clone().unwrap_or_default();
    let earlier = match &options.thread_id {
        Some(thread) => project.current_debate(thread).await?,
        None => None,
    };
    let task = match review.step.take() {
        Some(step) => carry_on(project, options, earlier.ok_or_else(no_review)?, step, review.author).await?,
        None => begin(project, options, review, earlier).await?,
    };
    if let Some(author) = &task.debate.options.author {
        let seat = Seat::alone(author);
        let writing = access(Role::Author, options.approve.unwrap_or_default());
        project.set_up(options.thread_id.as_deref(), &seat, writing, options.options.as_ref()).await?;
        project.with_worktree(|worktree| worktree.check_consent(false)).await?;
    }
    Ok(task)
}

async fn begin(
    project: &Project,
    options: &mut RunOptions,
    review: ReviewOptions,
    earlier: Option<Debate>,
) -> Result<ReviewTask, Failure> {
    if review.rounds.is_some_and(|rounds| !(1..=MAX_ROUNDS).contains(&rounds)) {
        return Err(Failure::bad_input(
            format!("A review has 1 to {MAX_ROUNDS} rounds."),
            "Choose a number in that range.",
        ));
    }
    let scope = project.gather_scope(review.scope.clone()).await?;
    let label = &scope.preview.label;
    if scope.patches.is_empty() {
        let message = format!("There is nothing to review in {label}. {}", scope.preview.held_back.join(" "));
        return Err(Failure::bad_input(
            message.trim_end(),
            "Choose another scope: a branch (--base), a commit (--commit) or paths.",
        ));
    }
    if review.author.is_some() {
        allow_author(&scope)?;
    }
    let mut debate = Debate::new(review, &options.agents, earlier);
    (debate.label, debate.focus, debate.diff) = (label.clone(), options.prompt.trim().to_owned(), scope.parts()?);
    debate.held_back.clone_from(&scope.preview.held_back);
    if debate.focus.is_empty() {
        options.prompt = format!("Review {label}.");
    }
    Ok(ReviewTask { debate, scope: Some(scope), is_new: true })
}

async fn carry_on(
    project: &Project,
    options: &mut RunOptions,
    mut debate: Debate,
    mut step: ReviewStep,
    author: Option<AgentChoice>,
) -> Result<ReviewTask, Failure> {
    let mut scope = None;
    let said = match &mut step {
        ReviewStep::Retry => "Carry on with the review.".to_owned(),
        ReviewStep::Drop { .. } => "Go on without the reviewer that failed.".to_owned(),
        ReviewStep::Swap { with, .. } => {
            with.agent = enabled_agent(&project.engine.settings()?, &with.agent)?.profile().id.clone();
            format!("Go on with {with} as reviewer.")
        }
        ReviewStep::Recheck => {
            scope = Some(project.gather_scope(debate.options.scope.clone()).await?);
            "Check again.".to_owned()
        }
        ReviewStep::Fix { findings } => {
            allow_author(&project.gather_scope(debate.options.scope.clone()).await?)?;
            if author.is_none() && debate.options.author.is_none() {
                debate.options.author = project.usual_agents(Mode::Fix, None).await?.pop();
            }
            format!("Fix {}.", crate::text::count(findings.len(), "finding"))
        }
    };
    if author.is_some() && debate.options.author.is_none() && !matches!(step, ReviewStep::Fix { .. }) {
        return Err(Failure::bad_input("This review has no author.", "Name one when you have findings fixed."));
    }
    debate.options.author = author.or(debate.options.author);
    debate.resume(&step)?;
    let active = debate.panel.iter().filter(|panelist| !panelist.reviewer.dropped);
    options.agents = active.map(|panelist| panelist.reviewer.choice.clone()).collect();
    match options.prompt.trim() {
        "" => options.prompt = said,
        note => debate.user_notes.push(note.to_owned()),
    }
    Ok(ReviewTask { debate, scope, is_new: false })
}

fn allow_author(scope: &Scope) -> Result<(), Failure> {
    let refusal = scope.preview.no_author.as_ref();
    refusal.map_or(Ok(()), |why| Err(Failure::bad_input(why, "Check it out first, or review it without an author.")))
}
