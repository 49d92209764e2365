use std::sync::Arc;

use parking_lot::Mutex;
use tercet_engine::{Engine, Listener, Project};
use tercet_protocol::*;
use tercet_testkit::{World, wait_for};
use tokio::runtime::Runtime;

/// An engine with one project, driven from a synchronous test.
pub struct Rig {
    pub project: Arc<Project>,
    pub engine: Arc<Engine>,
    pub listener: Listener,
    events: Arc<Mutex<Vec<StreamEvent>>>,
    runtime: Runtime,
    pub world: World,
}

pub fn options(mode: Mode, agents: &str, prompt: &str) -> RunOptions {
    RunOptions {
        mode,
        prompt: prompt.into(),
        agents: agents.split_terminator(',').map(choice).collect(),
        ..Default::default()
    }
}

pub fn choice(text: &str) -> AgentChoice {
    let mut parts = text.split(':').map(str::to_owned);
    AgentChoice { agent: parts.next().unwrap(), model: parts.next() }
}

impl Rig {
    pub fn new(world: World) -> Self {
        let events = Arc::new(Mutex::new(Vec::new()));
        let heard = events.clone();
        let listener: Listener = Arc::new(move |update| {
            if let Update::Event { event } = update {
                heard.lock().push(event);
            }
        });
        let engine = Engine::open(world.env().into_iter().collect()).unwrap();
        let project = engine.open_project(&world.project(), listener.clone()).unwrap();
        Self { project, engine, listener, events, runtime: Runtime::new().unwrap(), world }
    }

    pub fn block<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(work)
    }

    pub fn start(&self, options: RunOptions) -> RunStarted {
        self.block(self.project.start_run(options)).unwrap()
    }

    /// Continues the latest thread.
    pub fn resume(&self, options: RunOptions) -> RunStarted {
        self.block(self.project.resume_run(options)).unwrap()
    }

    pub fn events(&self, run: &RunStarted) -> Vec<StreamEvent> {
        self.events.lock().iter().filter(|event| event.run_id == run.run_id).cloned().collect()
    }

    #[track_caller]
    pub fn wait<T>(&self, run: &RunStarted, pick: impl Fn(&StreamEvent) -> Option<T>) -> T {
        wait_for("an event", || self.events(run).iter().find_map(&pick))
    }

    /// Also checks that the run's events are numbered with no gap, and end with its only `done`.
    #[track_caller]
    pub fn finish(&self, run: &RunStarted) -> RunResult {
        let done =
            |event: &StreamEvent| if let Event::Done { result } = &event.event { Some(result.clone()) } else { None };
        let result = self.wait(run, done);
        let events = self.events(run);
        assert!(
            events.windows(2).all(|pair| pair[0].seq + 1 == pair[1].seq && done(&pair[0]).is_none()),
            "{events:#?}"
        );
        *result
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.block(self.engine.shut_down());
    }
}
