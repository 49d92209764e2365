//! Starting, resuming, warming and stopping runs. A request that is wrong is refused before anything is stored.

use std::sync::Arc;

use tercet_history::ThreadSetup;
use tercet_protocol::{
    Attempt, Event, Failure, Mode, RunOptions, RunResult, RunStarted, StreamEvent, ThreadSummary, Update, now,
};
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::journal::Journal;
use crate::modes::{self, Task};
use crate::run::Run;
use crate::setup::Setup;
use crate::text::headline;
use crate::{Project, new_id};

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
        let copy = self.complete(&mut options, thread).await?;
        // Elsewhere an agent starts in a folder, or with a server, that does not exist yet.
        let is_placed = matches!(options.mode, Mode::Ask | Mode::Fix | Mode::Review)
            && (copy.is_some() || options.own_copy != Some(true));
        if is_placed {
            self.first_setups(&options, copy.as_ref())
                .await?
                .into_iter()
                .for_each(|setup| self.engine.pool.warm(setup));
        }
        Ok(())
    }

    async fn first_setups(&self, options: &RunOptions, copy: Option<&Attempt>) -> Result<Vec<Setup>, Failure> {
        let (seats, role) = modes::first_seats(options);
        let access = crate::turn::access(role, options.approve.unwrap_or_default());
        let mut setups = Vec::new();
        for seat in seats {
            setups.push(
                self.set_up(options.thread_id.as_deref(), &seat.in_copy(copy), access, options.options.as_ref())
                    .await?,
            );
        }
        Ok(setups)
    }

    async fn launch(
        self: &Arc<Self>,
        mut options: RunOptions,
        thread: Option<ThreadSummary>,
    ) -> Result<RunStarted, Failure> {
        let copy = self.complete(&mut options, thread).await?;
        self.check_message(&options).await?;
        if let Some(thread_id) = &options.thread_id {
            self.catch_up(thread_id).await?;
        }
        let task = modes::plan(self, &mut options, copy.clone()).await?;
        self.first_setups(&options, copy.as_ref()).await?;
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
                errand: task.is_errand().then_some(true),
            },
        };
        let title = task.title().unwrap_or_else(|| headline(&options.prompt));
        let setup = ThreadSetup {
            project: &self.id,
            title: &title,
            mode: options.mode,
            agents: &options.agents,
            approve,
            chosen_by_user: !matches!(task, Task::Job(_)),
        };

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
            steers: Default::default(),
        });
        live.insert(thread_id, run.clone());
        (self.listener)(Update::Threads);
        if !run.options.files().is_empty() {
            run.emit(Event::Attachments { files: run.options.files().to_vec() });
            if let Err(failure) = self.history().bind_attachments(&self.id, &started.thread_id, run.options.files()) {
                run.emit(Event::warning(failure.to_string()));
            }
        }
        if let Some(problem) = self.engine.settings.load().ok().and_then(|loaded| loaded.problem) {
            run.emit(Event::warning(problem));
        }
        let working = async move {
            let result = run.carry_out(task.perform(&run), lock).await;
            run.project.carry_on(&run.record.thread_id, result.success);
            result
        };
        Ok((started, self.engine.runs.spawn(working)))
    }
}
