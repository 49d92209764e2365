//! One module a mode. Each checks its request, then runs turns. None knows a vendor.

mod ask;
mod commit_message;
mod fix;

use tercet_protocol::{Failure, Mode, Role, RunOptions};

use crate::Project;
use crate::changes::Feedback;
use crate::review::{self, ReviewTask};
use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::turn::TurnReport;

/// A request that has been checked, and what was gathered for it.
pub(crate) enum Task {
    Ask(Message),
    Fix(Message),
    Review(Box<ReviewTask>),
    CommitMessage { patch: String },
}

/// What the user wrote, with their line comments and reverts since the last message.
pub(crate) struct Message {
    prompt: String,
    feedback: Option<Feedback>,
}

pub(crate) async fn plan(project: &Project, options: &mut RunOptions) -> Result<Task, Failure> {
    if options.session_id.is_some() && (options.agents.len() > 1 || options.mode == Mode::Review) {
        return Err(Failure::bad_input("A session id belongs to one agent.", "Use it in Ask or Fix, with one agent."));
    }
    match options.mode {
        Mode::Ask => Message::gather(project, options).await.map(Task::Ask),
        Mode::Fix => fix::plan(project, options).await.map(Task::Fix),
        Mode::Review => review::plan(project, options).await.map(|task| Task::Review(Box::new(task))),
    }
}

/// Who works first in a run with these options.
pub(crate) fn first_seats(options: &RunOptions) -> Vec<(Seat, Role)> {
    let (seats, role) = match options.mode {
        Mode::Ask => (Seat::for_each(&options.agents), Role::Ask),
        Mode::Fix => (Seat::for_each(&options.agents), Role::Fix),
        Mode::Review => (review::reviewer_seats(&options.agents), Role::Reviewer),
    };
    seats.into_iter().map(|seat| (seat, role)).collect()
}

impl Task {
    pub fn attached(&self) -> Option<String> {
        match self {
            Self::Ask(message) | Self::Fix(message) => message.feedback.as_ref().map(|feedback| feedback.text.clone()),
            Self::Review(_) | Self::CommitMessage { .. } => None,
        }
    }

    /// A new thread's title, where the message does not make a good one.
    pub fn title(&self) -> Option<String> {
        if let Self::Review(task) = self { Some(task.title()) } else { None }
    }

    /// An errand leaves the thread's mode and agents as they are.
    pub fn is_errand(&self) -> bool {
        matches!(self, Self::CommitMessage { .. })
    }

    pub async fn perform(self, run: &Run) -> Conclusion {
        match self {
            Self::Ask(message) => ask::perform(run, message).await,
            Self::Fix(message) => fix::perform(run, message).await,
            Self::Review(task) => review::perform(run, *task).await,
            Self::CommitMessage { patch } => commit_message::perform(run, patch).await,
        }
    }
}

impl Message {
    async fn gather(project: &Project, options: &RunOptions) -> Result<Self, Failure> {
        if options.prompt.trim().is_empty() {
            return Err(Failure::bad_input("The message is empty.", "Say what the agent should do."));
        }
        Self::with_feedback(project, options.thread_id.as_deref(), options.prompt.clone()).await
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
