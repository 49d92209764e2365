use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use tercet_engine::{Engine, Project};
use tercet_protocol::{AgentChoice, Event, Mode, RunOptions, RunResult, ThreadId, Update};
use tercet_testkit::{Cli, DEADLINE, World};
use tokio::runtime::Runtime;

use crate::measure::{ms, settle};

/// The engine as a library in this process, as the window hosts it.
pub struct Hosted<'world> {
    world: &'world World,
    pub engine: Arc<Engine>,
    pub project: Arc<Project>,
    events: Receiver<(Instant, Event)>,
    pub runtime: Runtime,
}

pub fn options(mode: Mode, clis: &[Cli], prompt: &str) -> RunOptions {
    let agents = clis.iter().map(|cli| AgentChoice { agent: cli.id().into(), model: None }).collect();
    RunOptions { mode, agents, prompt: prompt.into(), ..RunOptions::default() }
}

impl<'world> Hosted<'world> {
    pub fn open(world: &'world World) -> Self {
        let (runtime, (sender, events)) = (Runtime::new().unwrap(), channel());
        let listener = Arc::new(move |update| {
            if let Update::Event { event } = update {
                let _ = sender.send((Instant::now(), event.event));
            }
        });
        let (engine, project) = runtime.block_on(async {
            let engine = Engine::open(world.env().into_iter().collect()).unwrap();
            (engine.clone(), engine.open_project(&world.project(), listener).unwrap())
        });
        Self { world, engine, project, events, runtime }
    }

    /// Starts the agents, as the window does while the user types.
    pub fn warm(&self, options: &RunOptions) {
        self.runtime.block_on(self.project.warm(options.clone())).unwrap();
        settle(self.world);
    }

    /// Starts a run, in the thread that the options name or else in a new one.
    pub fn send(&self, options: RunOptions) -> ThreadId {
        let started = match options.thread_id {
            Some(_) => self.runtime.block_on(self.project.resume_run(options)),
            None => self.runtime.block_on(self.project.start_run(options)),
        };
        started.unwrap().thread_id
    }

    /// Sees a run to its successful end. Returns the time from sending to its first text, and its result.
    pub fn until_text(&self, options: RunOptions) -> (f64, RunResult) {
        let start = Instant::now();
        self.send(options);
        let (first_text, result) = self.finish();
        assert!(result.success, "{result:?}");
        (ms(first_text.unwrap() - start), result)
    }

    /// Waits for the run's end. Returns when its first text came, if any did, and its result.
    pub fn finish(&self) -> (Option<Instant>, RunResult) {
        let mut first_text = None;
        loop {
            match self.events.recv_timeout(DEADLINE).unwrap() {
                (at, Event::TextDelta { .. }) => first_text = first_text.or(Some(at)),
                (_, Event::Done { result }) => return (first_text, *result),
                _ => {}
            }
        }
    }
}

impl Drop for Hosted<'_> {
    fn drop(&mut self) {
        self.runtime.block_on(self.engine.shut_down());
    }
}
