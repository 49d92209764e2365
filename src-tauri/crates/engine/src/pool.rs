//! Agents that are started ahead of a turn, or kept between turns.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use tercet_agents::Session;
use tercet_protocol::Failure;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use crate::setup::Setup;

/// Each holds 120 to 360 MB.
const MAX_IDLE: usize = 4;
const MAX_IDLE_TIME: Duration = Duration::from_secs(600);

/// Dropping an entry ends its processes.
struct Idle {
    setup: Setup,
    session: AbortOnDropHandle<Result<Session, Failure>>,
    since: Instant,
}

impl Idle {
    async fn close(self) {
        if self.session.is_finished()
            && let Ok(Ok(session)) = self.session.await
        {
            session.close().await;
        }
    }
}

#[derive(Default)]
pub(crate) struct Pool {
    /// The oldest first.
    idle: Mutex<Vec<Idle>>,
}

impl Pool {
    /// Starts an agent in the background, unless one is ready.
    pub fn warm(self: &Arc<Self>, setup: Setup) {
        if !self.idle.lock().iter().any(|idle| idle.setup == setup) {
            let start = start(setup.clone(), self.take_rivals(&setup));
            self.add(setup, start);
        }
    }

    pub async fn take(&self, setup: &Setup) -> Result<Session, Failure> {
        let ready = self.idle.lock().extract_if(.., |idle| idle.setup == *setup).next();
        // A failed warm start is tried again: the user may have signed in since.
        if let Some(idle) = ready
            && let Ok(Ok(session)) = idle.session.await
            && session.is_usable()
        {
            return Ok(session);
        }
        start(setup.clone(), self.take_rivals(setup)).await
    }

    pub fn keep(self: &Arc<Self>, setup: Setup, session: Session) {
        if session.is_usable() {
            self.add(setup, async { Ok(session) });
        }
    }

    pub fn dismiss(&self, unwanted: impl Fn(&Setup) -> bool) {
        drop(self.extract(|idle| unwanted(&idle.setup)));
    }

    /// As `dismiss`, but waits until the processes have ended.
    pub async fn release(&self, unwanted: impl Fn(&Setup) -> bool) {
        join_all(self.extract(|idle| unwanted(&idle.setup)).into_iter().map(Idle::close)).await;
    }

    pub async fn close(&self) {
        self.release(|_| true).await;
    }

    /// Processes that hold the same seat with other options. Two must never have one session open.
    fn take_rivals(&self, setup: &Setup) -> Vec<Idle> {
        let seat = |setup: &Setup| (setup.config.folder.clone(), setup.thread.clone(), setup.seat.clone());
        self.extract(|idle| seat(&idle.setup) == seat(setup))
    }

    fn extract(&self, wanted: impl Fn(&Idle) -> bool) -> Vec<Idle> {
        self.idle.lock().extract_if(.., |idle| wanted(idle)).collect()
    }

    fn add(self: &Arc<Self>, setup: Setup, session: impl Future<Output = Result<Session, Failure>> + Send + 'static) {
        let since = Instant::now();
        let mut idle = self.idle.lock();
        idle.push(Idle { setup, session: AbortOnDropHandle::new(tokio::spawn(session)), since });
        if idle.len() > MAX_IDLE {
            tokio::spawn(idle.remove(0).close());
        }
        let pool = Arc::downgrade(self);
        tokio::spawn(async move {
            tokio::time::sleep(MAX_IDLE_TIME).await;
            let expired = pool.upgrade().map(|pool| pool.extract(|idle| idle.since <= since));
            join_all(expired.into_iter().flatten().map(Idle::close)).await;
        });
    }
}

async fn start(setup: Setup, rivals: Vec<Idle>) -> Result<Session, Failure> {
    join_all(rivals.into_iter().map(Idle::close)).await;
    Session::start(&setup.agent, setup.config).await
}
