//! Delegate: a read-only manager plans, and hands jobs to the enabled agents through Tercet's MCP server.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tercet_agents::Access;
use tercet_protocol::{Failure, FailureCode, Role, RunOptions};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::{Message, job};
use crate::mcp::{Dispatcher, Listening, Offer, Order, Reply, reply};
use crate::roster::enabled_agent;
use crate::run::{Conclusion, Run};
use crate::setup::Seat;
use crate::turn::{Crew, TurnReport, TurnSpec};
use crate::{Project, prompts};

const MAX_JOBS: u32 = 32;
/// How long before a manager would give up on a call it is told to call again.
const MARGIN: Duration = Duration::from_secs(10);
const STILL_WORKING: &str = "The job is still working. To wait for it, call again with exactly the same arguments.";
const TOO_LATE: &str = "Your turn is over, so no job starts.";

pub(super) async fn plan(project: &Project, options: &RunOptions) -> Result<Message, Failure> {
    let [manager] = &options.agents[..] else {
        let hint = "Choose one. It can call every agent that is switched on.";
        return Err(Failure::bad_input("Delegate takes one agent, the manager.", hint));
    };
    let setup = project.set_up(None, &Seat::alone(manager), Access::ReadOnly, options.options.as_ref()).await?;
    setup.agent.can_manage(&setup.config)?;
    if options.workers_write == Some(true) {
        return Message::gather_for_writing(project, options).await;
    }
    Message::gather(project, options).await
}

pub(super) async fn perform(run: &Arc<Run>, message: Message) -> Conclusion {
    let turn = manage(run, &message).await.unwrap_or_else(TurnReport::unstarted);
    message.settle(run, std::slice::from_ref(&turn)).await;
    turn.into()
}

async fn manage(run: &Arc<Run>, message: &Message) -> Result<TurnReport, Failure> {
    let (engine, choice) = (&run.project.engine, &run.options.agents[0]);
    let allow_fix = run.options.workers_write == Some(true);
    let crew = Arc::new(Crew::new(run));
    let jobs = Jobs {
        // Only then does a manager make several calls at once. Tercet itself keeps the writers in line.
        offer: Offer { engine: engine.clone(), allow_fix, read_only_hint: true },
        run: run.clone(),
        crew: crew.clone(),
        patience: enabled_agent(&engine.settings()?, &choice.agent)?.profile().mcp_call_limit,
        started: AtomicU32::new(0),
        unawaited: Mutex::default(),
    };
    let listening = Listening::start(jobs).await.map_err(|error| {
        let message = format!("Tercet cannot listen for the manager's calls: {error}.");
        Failure::new(FailureCode::Unreachable, message, "Allow Tercet to listen on 127.0.0.1, then try again.")
    })?;
    let rights = if allow_fix {
        "To have files changed, delegate with mode \"fix\"."
    } else {
        "So are the workers: the user has not allowed edits."
    };
    let values = [("rights", rights), ("jobs", &MAX_JOBS.to_string()), ("message", &message.text())];
    let prompt = prompts::fill(prompts::MANAGER, &values);
    let spec = TurnSpec::conversing(Role::Manager, run.next_group(), Seat::alone(choice), prompt);
    Ok(run.turn(spec.managing(crew, listening.server.clone())).await)
}

struct Jobs {
    offer: Offer,
    run: Arc<Run>,
    crew: Arc<Crew>,
    /// How long the manager waits for one call, if that cannot be raised.
    patience: Option<Duration>,
    started: AtomicU32,
    /// Jobs that have outlasted a call.
    unawaited: Mutex<Vec<Job>>,
}

struct Job {
    order: Order,
    stop: CancellationToken,
    turn: JoinHandle<TurnReport>,
}

impl Dispatcher for Jobs {
    fn offer(&self) -> Option<&Offer> {
        Some(&self.offer)
    }

    async fn dispatch(&self, order: Order, cancelled: CancellationToken) -> Reply {
        let earlier = self.unawaited.lock().extract_if(.., |job| job.order == order).next();
        let mut job = earlier.map_or_else(|| self.start(order), Ok)?;
        let stop_with_call = job.stop.clone().drop_guard();
        let patience = self.patience.map_or(Duration::MAX, |limit| limit.saturating_sub(MARGIN));
        match cancelled.run_until_cancelled(tokio::time::timeout(patience, &mut job.turn)).await {
            Some(Ok(Ok(turn))) => reply(turn.outcome, turn.error.as_ref(), &turn.answer),
            Some(Ok(Err(error))) => Err(format!("The job broke down: {error}.")),
            Some(Err(_)) => {
                stop_with_call.disarm();
                self.unawaited.lock().push(job);
                Ok(STILL_WORKING.into())
            }
            None => Err("The call was cancelled.".into()),
        }
    }
}

impl Jobs {
    fn start(&self, order: Order) -> Result<Job, String> {
        if self.started.fetch_add(1, Ordering::Relaxed) >= MAX_JOBS {
            return Err(format!("You have used all {MAX_JOBS} jobs. Answer now, and say what is left to do."));
        }
        let (run, stop) = (self.run.clone(), self.crew.stop.child_token());
        let group = run.next_group();
        let seat = Seat::named(format!("job {}/{group}", run.record.id), &order.choice);
        let spec = job::spec(&order, group, seat).working_for(self.crew.clone(), order.task.clone(), stop.clone());
        let turn = self.crew.hire(async move { run.turn(spec).await }).ok_or(TOO_LATE)?;
        Ok(Job { order, stop, turn })
    }
}
