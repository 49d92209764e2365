//! One module a mode. Each checks its request, then runs turns. None knows a vendor.

mod apply;
mod ask;
mod commit_message;
mod compare;
mod delegate;
mod fix;
mod job;

use std::sync::Arc;

use tercet_protocol::{Attempt, Failure, Mode, Role, RunOptions, UndoPlan};
use tokio::sync::oneshot;

use crate::Project;
use crate::changes::Feedback;
use crate::mcp::Order;
use crate::review::{self, ReviewTask};
use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::turn::TurnReport;

/// A request that has been checked, and what was gathered for it.
pub(crate) enum Task {
    Ask(Message, Option<Box<Attempt>>),
    Fix(Message),
    Review(Box<ReviewTask>),
    Compare(Message),
    FollowUp(Message, Box<Attempt>),
    Delegate(Message),
    Job(Order),
    Apply { attempt: Box<Attempt>, skip: Vec<String>, report: oneshot::Sender<UndoPlan> },
    CommitMessage { patch: String },
}

/// What the user wrote, with their line comments and reverts since the last message.
pub(crate) struct Message {
    prompt: String,
    feedback: Option<Feedback>,
}

/// `copy` is where an Ask or a Fix is to work, if not in the project.
pub(crate) async fn plan(project: &Project, options: &mut RunOptions, copy: Option<Attempt>) -> Result<Task, Failure> {
    let converses = matches!(options.mode, Mode::Ask | Mode::Fix);
    if options.session_id.is_some() && (options.agents.len() > 1 || !converses) {
        return Err(Failure::bad_input("A session id belongs to one agent.", "Use it in Ask or Fix, with one agent."));
    }
    Ok(match (options.mode, copy.map(Box::new)) {
        (Mode::Ask, copy) => Task::Ask(Message::gather(project, options).await?, copy),
        (Mode::Fix, Some(attempt)) => Task::FollowUp(fix::plan(project, options).await?, attempt),
        (Mode::Fix, None) if options.own_copy == Some(true) => Task::Compare(fix::plan(project, options).await?),
        (Mode::Fix, None) => Task::Fix(fix::plan(project, options).await?),
        (Mode::Review, _) => Task::Review(Box::new(review::plan(project, options).await?)),
        (Mode::Compare, _) => Task::Compare(compare::plan(project, options).await?),
        (Mode::Delegate, _) => Task::Delegate(delegate::plan(project, options).await?),
    })
}

/// Who works first in a run with these options.
pub(crate) fn first_seats(options: &RunOptions) -> (Vec<Seat>, Role) {
    match options.mode {
        Mode::Ask => (Seat::for_each(&options.agents), Role::Ask),
        Mode::Fix | Mode::Compare => (Seat::for_each(&options.agents), Role::Fix),
        Mode::Review => (review::reviewer_seats(&options.agents), Role::Reviewer),
        Mode::Delegate => (Seat::for_each(&options.agents), Role::Manager),
    }
}

impl Task {
    pub fn attached(&self) -> Option<String> {
        match self {
            Self::Ask(message, _)
            | Self::Fix(message)
            | Self::Compare(message)
            | Self::FollowUp(message, _)
            | Self::Delegate(message) => message.feedback.as_ref().map(|feedback| feedback.text.clone()),
            Self::Review(_) | Self::Job(_) | Self::Apply { .. } | Self::CommitMessage { .. } => None,
        }
    }

    /// A new thread's title, where the message does not make a good one.
    pub fn title(&self) -> Option<String> {
        if let Self::Review(task) = self { Some(task.title()) } else { None }
    }

    /// An errand leaves the thread's mode and agents as they are.
    pub fn is_errand(&self) -> bool {
        matches!(self, Self::Apply { .. } | Self::CommitMessage { .. })
    }

    pub async fn perform(self, run: &Arc<Run>) -> Conclusion {
        match self {
            Self::Ask(message, copy) => ask::perform(run, message, copy.as_deref()).await,
            Self::Fix(message) => fix::perform(run, message).await,
            Self::Review(task) => review::perform(run, *task).await,
            Self::Compare(message) => compare::perform(run, message).await,
            Self::FollowUp(message, attempt) => compare::follow_up(run, message, *attempt).await,
            Self::Delegate(message) => delegate::perform(run, message).await,
            Self::Job(order) => job::perform(run, order).await,
            Self::Apply { attempt, skip, report } => apply::perform(run, *attempt, skip, report).await,
            Self::CommitMessage { patch } => commit_message::perform(run, patch).await,
        }
    }
}

impl Message {
    async fn gather(project: &Project, options: &RunOptions) -> Result<Self, Failure> {
        // A command must stand alone, so the feedback waits for the next message.
        let thread = options.thread_id.as_deref().filter(|_| !options.is_command());
        Self::with_feedback(project, thread, options.prompt.clone()).await
    }

    /// Also makes sure that the folder may be captured.
    async fn gather_for_writing(project: &Project, options: &RunOptions) -> Result<Self, Failure> {
        let message = Self::gather(project, options).await?;
        project.with_worktree(|worktree| worktree.check_consent(false)).await.map(|()| message)
    }

    pub async fn with_feedback(project: &Project, thread: Option<&str>, prompt: String) -> Result<Self, Failure> {
        let feedback = match thread.map(str::to_owned) {
            Some(thread) => project.with_worktree(move |worktree| worktree.pending_feedback(&thread)).await?,
            None => None,
        };
        Ok(Self { prompt, feedback })
    }

    pub fn text(&self) -> String {
        match &self.feedback {
            Some(feedback) => format!("{}\n\n{}", feedback.text, self.prompt),
            None => self.prompt.clone(),
        }
    }

    /// Feedback that no agent heard waits for the next message.
    pub async fn settle(self, run: &Run, turns: &[TurnReport]) {
        if let Some(feedback) = self.feedback.filter(|_| turns.iter().any(|turn| turn.heard))
            && let Err(failure) = run.project.with_worktree(move |worktree| worktree.mark_delivered(feedback)).await
        {
            tracing::warn!(%failure, "the feedback will be sent again");
        }
    }
}
