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
    _expiry: AbortOnDropHandle<()>,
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

pub(crate) struct Pool {
    /// The oldest first.
    idle: Mutex<Vec<Idle>>,
    max_idle_time: Duration,
}

impl Default for Pool {
    fn default() -> Self {
        Self { idle: Mutex::default(), max_idle_time: MAX_IDLE_TIME }
    }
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
        let (pool, since, max_idle_time) = (Arc::downgrade(self), Instant::now(), self.max_idle_time);
        let expire = async move {
            tokio::time::sleep_until(since + max_idle_time).await;
            for expired in pool.upgrade().into_iter().flat_map(|pool| pool.extract(|idle| idle.since <= since)) {
                tokio::spawn(expired.close());
            }
        };
        let mut idle = self.idle.lock();
        let session = AbortOnDropHandle::new(tokio::spawn(session));
        idle.push(Idle { setup, session, since, _expiry: AbortOnDropHandle::new(tokio::spawn(expire)) });
        if idle.len() > MAX_IDLE {
            tokio::spawn(idle.remove(0).close());
        }
    }
}

async fn start(setup: Setup, rivals: Vec<Idle>) -> Result<Session, Failure> {
    join_all(rivals.into_iter().map(Idle::close)).await;
    Session::start(&setup.agent, setup.config).await
}

#[cfg(test)]
mod tests {
    use tercet_agents::{Access, SessionConfig, catalog};
    use tokio::sync::oneshot::{self, Receiver, error::TryRecvError};

    use super::*;

    /// Adds an agent that never finishes starting. The receiver hears when it is let go.
    fn add(pool: &Arc<Pool>, seat: usize) -> Receiver<()> {
        let config = SessionConfig {
            program: "agent".into(),
            environment: Default::default(),
            folder: "project".into(),
            access: Access::ReadOnly,
            trusted: false,
            options: Default::default(),
            resume: None,
            system_sandbox: true,
        };
        let (agent, seat, (held, let_go)) = (catalog(&[]).remove(0), seat.to_string(), oneshot::channel());
        pool.add(Setup { agent, config, seat, thread: None, seen_seq: 0, config_hash: String::new() }, async move {
            let _held = held;
            std::future::pending().await
        });
        let_go
    }

    async fn ends(agent: Receiver<()>) -> bool {
        tokio::time::timeout(Duration::from_secs(60), agent).await.is_ok()
    }

    #[tokio::test]
    async fn a_fifth_idle_agent_ends_the_oldest() {
        let pool = Arc::default();
        let mut agents: Vec<_> = (0..5).map(|seat| add(&pool, seat)).collect();
        assert!(ends(agents.remove(0)).await);
        assert!(agents.iter_mut().all(|agent| agent.try_recv() == Err(TryRecvError::Empty)));
    }

    #[tokio::test]
    async fn an_agent_ends_when_its_idle_time_is_up() {
        let pool = Arc::new(Pool { max_idle_time: Duration::from_millis(10), ..Pool::default() });
        assert!(ends(add(&pool, 0)).await);
    }
}
