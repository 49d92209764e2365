//! Fills in what a request leaves out: who works, where, and at which approval level.

use tercet_protocol::{
    AgentChoice, AgentStatus, Attempt, Failure, FailureCode, MAX_AGENTS, Mode, RunOptions, SignIn, ThreadSummary,
};

use crate::Project;
use crate::roster::enabled_agent;

impl Project {
    /// Gives the copy that the run works in, if it is not to work in the project.
    pub(crate) async fn complete(
        &self,
        options: &mut RunOptions,
        thread: Option<ThreadSummary>,
    ) -> Result<Option<Attempt>, Failure> {
        let copy = self.copy_for(options, thread.as_ref()).await?;
        let thread = match &copy {
            Some(attempt) => Some(self.find_thread(Some(&attempt.thread_id))?),
            None => thread,
        };
        options.thread_id = thread.as_ref().map(|thread| thread.id.clone());
        options.approve = options.approve.or(thread.as_ref().map(|thread| thread.approve));
        if options.review.as_ref().is_some_and(|review| review.step.is_some()) {
            // The review knows its own reviewers, and one that is now off may be the very one to drop.
            options.agents.clear();
        } else if options.agents.is_empty() {
            options.agents = match copy.as_ref().filter(|attempt| !attempt.own) {
                Some(attempt) => vec![attempt.choice.clone()],
                None => self.usual_agents(options.mode, thread.as_ref()).await?,
            };
        }
        if options.agents.len() > MAX_AGENTS {
            return Err(Failure::bad_input(format!("A run takes at most {MAX_AGENTS} agents."), "Choose fewer."));
        }
        let settings = self.engine.settings()?;
        let author = options.review.as_mut().and_then(|review| review.author.as_mut());
        for choice in options.agents.iter_mut().chain(author) {
            choice.agent = enabled_agent(&settings, &choice.agent)?.profile().id.clone();
        }
        Ok(copy)
    }

    /// The thread's agents, else those last used in the project, else the first that are ready.
    pub(crate) async fn usual_agents(
        &self,
        mode: Mode,
        thread: Option<&ThreadSummary>,
    ) -> Result<Vec<AgentChoice>, Failure> {
        let (fewest, most) = mode.seats();
        let stands_apart = |mode: Mode| matches!(mode, Mode::Review | Mode::Compare);
        // A thread's own agent is never swapped silently, so one that is off is refused by name later.
        if let Some(thread) =
            thread.filter(|thread| thread.mode == mode || !(stands_apart(thread.mode) || stands_apart(mode)))
        {
            return Ok(thread.agents.iter().take(most).cloned().collect());
        }
        let usable = || -> Result<Vec<_>, Failure> {
            Ok(self.engine.agents()?.into_iter().filter(AgentStatus::is_offered).collect())
        };
        let mut agents = usable()?;
        if agents.len() < fewest {
            self.engine.discovery.rescan().await;
            agents = usable()?;
        }
        if agents.is_empty() {
            let hint = "`tercet agents` and the window's list of agents show how to install one.";
            return Err(Failure::new(FailureCode::NotInstalled, "No agent is installed and switched on.", hint));
        }
        let project = self.history().project(&self.id)?;
        let mut last = if mode == Mode::Review { project.last_reviewers } else { project.last_agents };
        last.retain(|choice| agents.iter().any(|agent| agent.id == choice.agent && agent.can_take(mode.only_reads())));
        if last.len() >= fewest {
            return Ok(last.into_iter().take(most).collect());
        }
        // If none can take it, the first is refused with its reason.
        agents.sort_by_key(|agent| (!agent.can_take(mode.only_reads()), agent.sign_in == SignIn::SignedOut));
        Ok(agents.into_iter().take(fewest).map(|agent| AgentChoice { agent: agent.id, model: None }).collect())
    }

    /// The attempt that the message follows up, or else the thread's own copy.
    async fn copy_for(&self, options: &RunOptions, thread: Option<&ThreadSummary>) -> Result<Option<Attempt>, Failure> {
        let converses = matches!(options.mode, Mode::Ask | Mode::Fix);
        match (&options.attempt, thread) {
            (Some(_), _) if !converses => {
                Err(Failure::bad_input("An attempt takes follow-ups only.", "Use Ask or Fix."))
            }
            (Some(id), _) => self.open_attempt(id).await.map(Some),
            (None, Some(thread)) if options.mode != Mode::Review => {
                let id = thread.id.clone();
                let attempts = self.with_worktree(move |worktree| worktree.attempts(Some(&id))).await?;
                match attempts.into_iter().find(|attempt| attempt.own && attempt.state.is_open()) {
                    Some(_) if !converses => Err(Failure::bad_input(
                        "This thread works in its own copy, and Compare and Delegate start from the project.",
                        "Apply or discard the copy first, or start a new thread.",
                    )),
                    own => Ok(own),
                }
            }
            (None, _) => Ok(None),
        }
    }
}
