//! The user's engine, and the demo's once it is wanted.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tercet_demo::Demo;
use tercet_engine::{Engine, Environment};
use tercet_protocol::Failure;

pub struct Engines {
    pub own: Arc<Engine>,
    demo: Mutex<Option<Arc<Engine>>>,
    environment: Environment,
}

impl Engines {
    pub fn open(environment: Environment) -> Result<Self, Failure> {
        Ok(Self { own: Engine::open(environment.clone())?, demo: Mutex::default(), environment })
    }

    /// The demo's engine and its project.
    pub fn demo(&self) -> Result<(Arc<Engine>, PathBuf), Failure> {
        let mut kept = self.demo.lock();
        let Demo { engine, project } = Demo::open(&self.own, self.environment.clone())?;
        Ok((kept.get_or_insert(engine).clone(), project))
    }

    pub fn are_working(&self) -> bool {
        self.all().iter().any(|engine| engine.is_working())
    }

    pub async fn shut_down(&self) {
        for engine in self.all() {
            engine.shut_down().await;
        }
    }

    fn all(&self) -> Vec<Arc<Engine>> {
        std::iter::once(self.own.clone()).chain(self.demo.lock().clone()).collect()
    }
}
