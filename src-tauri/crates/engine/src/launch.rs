//! Starting, resuming, warming and stopping runs. A request that is wrong is refused before anything is stored.

use std::sync::Arc;

use tercet_history::ThreadSetup;
use tercet_protocol::{
    AgentChoice, Event, Failure, FailureCode, Mode, RunOptions, RunResult, RunStarted, SignIn, StreamEvent,
    ThreadSummary, Update, now,
};
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::journal::Journal;
use crate::modes::{self, Task};
use crate::roster::enabled_agent;
use crate::run::Run;
use crate::text::{MAX_TEXT_BYTES, headline};
use crate::{Project, new_id};

const MAX_AGENTS: usize = 8;

impl Project {
    /// Starts a run in a new thread. Its events go to the listener, and the last is `done`.
    pub async fn start_run(self: &Arc<Self>, options: RunOptions) -> Result<RunStarted, Failure> {
        self.launch(options, None).await
    }

    /// Starts a run in the thread that the options name, or else in the latest.
    pub async fn resume_run(self: &Arc<Self>, options: RunOptions) -> Result<RunStarted, Failure> {
        let thread = self.find_thread(options.thread_id.as_deref())?;
        self.launch(options, Some(thread)).await
    }

    pub fn cancel_run(&self, thread_id: &str) {
        if let Some(run) = self.live_run(thread_id) {
            run.stop.cancel();
        }
    }

    /// Stops one turn, and lets the rest of its run go on.
    pub fn stop_turn(&self, turn_id: &str) {
        for run in self.live.lock().values() {
            if let Some(stop) = run.turn_stops.lock().get(turn_id) {
                stop.cancel();
            }
        }
    }

    /// Starts the agents that a run with these options would use. It makes no model request.
    pub async fn warm(&self, mut options: RunOptions) -> Result<(), Failure> {
        let thread = options.thread_id.as_deref().map(|id| self.find_thread(Some(id))).transpose()?;
        // A thread that is working has its sessions open already.
        let _lock = thread.as_ref().map(|thread| self.lock_thread(&thread.id)).transpose()?;
        self.complete(&mut options, thread.as_ref()).await?;
        for (seat, role) in modes::first_seats(&options) {
            let access = crate::turn::access(role, options.approve.unwrap_or_default());
            self.engine
                .pool
                .warm(self.set_up(options.thread_id.as_deref(), &seat, access, options.options.as_ref()).await?);
        }
        Ok(())
    }

    async fn launch(
        self: &Arc<Self>,
        mut options: RunOptions,
        thread: Option<ThreadSummary>,
    ) -> Result<RunStarted, Failure> {
        if options.prompt.len() > MAX_TEXT_BYTES {
            return Err(Failure::bad_input("The message is over 8 MB.", "Put the text in a file, and name the file."));
        }
        self.complete(&mut options, thread.as_ref()).await?;
        let task = modes::plan(self, &mut options).await?;
        for (seat, role) in modes::first_seats(&options) {
            let access = crate::turn::access(role, options.approve.unwrap_or_default());
            self.set_up(options.thread_id.as_deref(), &seat, access, options.options.as_ref()).await?;
        }
        Ok(self.begin(options, task).await?.0)
    }

    /// Stores the run and sets it going. The options are complete, and name no thread if a new one is wanted.
    pub(crate) async fn begin(
        self: &Arc<Self>,
        options: RunOptions,
        task: Task,
    ) -> Result<(RunStarted, JoinHandle<RunResult>), Failure> {
        let thread_id = options.thread_id.clone().unwrap_or_else(new_id);
        let lock = self.await_thread_lock(&thread_id).await?;
        for run in self.history().open_runs(&self.id)?.iter().filter(|run| run.thread_id == thread_id) {
            self.close_run(run, &lock).await?;
        }
        let approve = options.approve.unwrap_or_default();
        let mut first = StreamEvent {
            seq: 0,
            thread_id: thread_id.clone(),
            run_id: new_id(),
            turn_id: None,
            agent: options.agents.first().map(|choice| choice.agent.clone()).unwrap_or_default(),
            at: now(),
            event: Event::RunStart {
                prompt: options.prompt.clone(),
                attached: task.attached(),
                mode: options.mode,
                agents: options.agents.clone(),
            },
        };
        let title = task.title().unwrap_or_else(|| headline(&options.prompt));
        let setup =
            ThreadSetup { project: &self.id, title: &title, mode: options.mode, agents: &options.agents, approve };

        let mut live = self.live.lock();
        let record = self.history().begin_run(&mut first, (!task.is_errand()).then_some(&setup))?;
        let started = RunStarted { thread_id: thread_id.clone(), run_id: record.id.clone() };
        let run = Arc::new(Run {
            project: self.clone(),
            record,
            options,
            approve,
            journal: Arc::new(Journal::begin(self.engine.clone(), self.listener.clone(), first)),
            started: Instant::now(),
            stop: self.stop.child_token(),
            turn_stops: Default::default(),
            groups: Default::default(),
        });
        live.insert(thread_id, run.clone());
        (self.listener)(Update::Threads);
        if let Some(problem) = self.engine.settings.load().ok().and_then(|loaded| loaded.problem) {
            run.emit(Event::warning(problem));
        }
        Ok((started, self.engine.runs.spawn(async move { run.carry_out(task.perform(&run), lock).await })))
    }

    /// Fills in the thread, the approval level and the agents.
    pub(crate) async fn complete(
        &self,
        options: &mut RunOptions,
        thread: Option<&ThreadSummary>,
    ) -> Result<(), Failure> {
        options.thread_id = thread.map(|thread| thread.id.clone());
        options.approve = options.approve.or(thread.map(|thread| thread.approve));
        if options.review.as_ref().is_some_and(|review| review.step.is_some()) {
            // The review knows its own reviewers, and one that is now off may be the very one to drop.
            options.agents.clear();
        } else if options.agents.is_empty() {
            options.agents = self.usual_agents(options.mode, thread).await?;
        }
        if options.agents.len() > MAX_AGENTS {
            return Err(Failure::bad_input(format!("A run takes at most {MAX_AGENTS} agents."), "Choose fewer."));
        }
        let settings = self.engine.settings()?;
        let author = options.review.as_mut().and_then(|review| review.author.as_mut());
        for choice in options.agents.iter_mut().chain(author) {
            choice.agent = enabled_agent(&settings, &choice.agent)?.profile().id.clone();
        }
        Ok(())
    }

    /// The thread's agents, else those last used in the project, else the first that is ready.
    pub(crate) async fn usual_agents(
        &self,
        mode: Mode,
        thread: Option<&ThreadSummary>,
    ) -> Result<Vec<AgentChoice>, Failure> {
        let most = if mode == Mode::Fix { 1 } else { MAX_AGENTS };
        // A thread's own agent is never swapped silently, so one that is off is refused by name later.
        if let Some(thread) = thread.filter(|thread| (thread.mode == Mode::Review) == (mode == Mode::Review)) {
            return Ok(thread.agents.iter().take(most).cloned().collect());
        }
        let usable = || -> Result<Vec<_>, Failure> {
            Ok(self.engine.agents()?.into_iter().filter(|agent| agent.enabled && agent.path.is_some()).collect())
        };
        let mut agents = usable()?;
        if agents.is_empty() {
            self.engine.discovery.rescan().await;
            agents = usable()?;
        }
        let project = self.history().project(&self.id)?;
        let mut last = if mode == Mode::Review { project.last_reviewers } else { project.last_agents };
        last.retain(|choice| agents.iter().any(|agent| agent.id == choice.agent));
        last.truncate(most);
        if !last.is_empty() {
            return Ok(last);
        }
        let first = agents.iter().find(|agent| agent.sign_in != SignIn::SignedOut).or(agents.first());
        first.map(|agent| vec![AgentChoice { agent: agent.id.clone(), model: None }]).ok_or_else(|| {
            let hint = "`tercet agents` and the window's list of agents show how to install one.";
            Failure::new(FailureCode::NotInstalled, "No agent is installed and switched on.", hint)
        })
    }
}
