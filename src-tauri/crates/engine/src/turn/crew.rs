//! What a manager's turn and the turns of its jobs share.

use std::sync::Arc;

use tercet_agents::SessionConfig;
use tercet_agents::delegation::{MARKER, SERVER};
use tercet_protocol::{AgentOptions, ChangeSummary, Event, McpServer, TurnId};
use tokio::sync::{Mutex, Semaphore, SemaphorePermit};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::{Halt, Turn};
use crate::changes::Watch;
use crate::run::Run;
use crate::{blocking, new_id};

/// Each agent holds a few hundred megabytes.
const MAX_READERS: usize = 4;

/// A turn's place in a delegation.
pub(super) enum Rank {
    Alone,
    Manager { crew: Arc<Crew>, server: McpServer },
    Worker { crew: Arc<Crew>, task: String, stop: CancellationToken },
}

pub(crate) struct Crew {
    pub(super) manager: TurnId,
    /// The manager's, and the parent of each job's.
    pub stop: CancellationToken,
    jobs: TaskTracker,
    readers: Semaphore,
    writers: Semaphore,
    /// One watch covers the manager and the readers. It rests while a writer works, whose checkpoints cover that time.
    watch: Mutex<(Option<Watch>, ChangeSummary)>,
}

/// Options that tell a `tercet mcp` among an agent's own servers to offer nothing.
pub(crate) fn marked() -> AgentOptions {
    AgentOptions { env: Some([(MARKER.to_owned(), "1".to_owned())].into()), ..AgentOptions::default() }
}

impl Crew {
    pub fn new(run: &Run) -> Self {
        Self {
            manager: new_id(),
            stop: run.stop.child_token(),
            jobs: TaskTracker::new(),
            readers: Semaphore::new(MAX_READERS),
            writers: Semaphore::new(1),
            watch: Mutex::default(),
        }
    }

    /// Starts a job, unless the manager's turn is over.
    pub fn hire<T: Send + 'static>(&self, job: impl Future<Output = T> + Send + 'static) -> Option<JoinHandle<T>> {
        // Counted before the look, so that `dismiss` cannot miss it.
        let job = self.jobs.track_future(job);
        (!self.stop.is_cancelled()).then(|| tokio::spawn(job))
    }

    /// Stops the jobs, waits for them, and gives what changed while no writer worked.
    pub(super) async fn dismiss(&self) -> ChangeSummary {
        self.stop.cancel();
        self.jobs.close();
        self.jobs.wait().await;
        self.rest_watch().await;
        std::mem::take(&mut self.watch.lock().await.1)
    }

    pub(super) async fn resume_watch(&self, watch: Watch) {
        self.watch.lock().await.0 = Some(watch);
    }

    pub(super) async fn rest_watch(&self) {
        let (watch, seen) = &mut *self.watch.lock().await;
        let Some(watch) = watch.take() else { return };
        let ChangeSummary { files, unrestorable } = blocking(move || watch.finish()).await;
        seen.files.extend(files);
        seen.files.sort_by(|left, right| left.path.cmp(&right.path));
        seen.files.dedup_by(|left, right| left.path == right.path);
        seen.unrestorable.retain(|sentence| !unrestorable.contains(sentence));
        seen.unrestorable.extend(unrestorable);
    }
}

impl Rank {
    /// The run's options are the manager's. A worker gets only the limits that Tercet keeps for any agent.
    pub fn options(&self, of_run: Option<&AgentOptions>) -> AgentOptions {
        let of_run = of_run.cloned().unwrap_or_default();
        match self {
            Self::Alone => of_run,
            Self::Manager { server, .. } => {
                let mcp_servers = Some([(SERVER.to_owned(), server.clone())].into());
                AgentOptions { mcp_servers, ..marked() }.over(of_run)
            }
            Self::Worker { .. } => {
                let AgentOptions { idle_timeout_secs, max_tool_failures, .. } = of_run;
                AgentOptions { idle_timeout_secs, max_tool_failures, ..marked() }
            }
        }
    }

    /// A manager is silent while it waits.
    pub fn awaits_jobs(&self) -> bool {
        matches!(self, Self::Manager { crew, .. } if !crew.jobs.is_empty())
    }
}

/// A proxy could not reach the server, and would be handed its secret.
pub(super) fn bypass_proxy(config: &mut SessionConfig) {
    const NAMES: [&str; 2] = ["no_proxy", "NO_PROXY"];
    let chosen = config.options.env.get_or_insert_default();
    let inherited = |name| config.environment.get(name).map(|hosts| hosts.to_string_lossy().into_owned());
    let hosts =
        NAMES.iter().find_map(|name| chosen.get(*name).cloned()).or_else(|| NAMES.into_iter().find_map(inherited));
    let hosts = match hosts {
        Some(all) if all == "*" => all,
        Some(hosts) => format!("{hosts},127.0.0.1"),
        None => "127.0.0.1".to_owned(),
    };
    chosen.extend(NAMES.map(|name| (name.to_owned(), hosts.clone())));
}

impl Turn<'_> {
    /// A job's place among those that work at once, and whether it had to wait for it.
    pub(super) async fn take_place(&self) -> Result<(Option<SemaphorePermit<'_>>, bool), Halt> {
        let Rank::Worker { crew, .. } = &self.spec.rank else { return Ok((None, false)) };
        let (places, why) = if self.spec.role.writes() {
            (&crew.writers, "Waiting, because another job is editing".to_owned())
        } else {
            (&crew.readers, format!("Waiting, because {MAX_READERS} jobs are reading"))
        };
        if let Ok(place) = places.try_acquire() {
            return Ok((Some(place), false));
        }
        self.emit(Event::Status { text: why });
        let place = self.stop.run_until_cancelled(places.acquire()).await.ok_or(Halt::Cancelled)?;
        Ok((place.ok(), true))
    }
}
