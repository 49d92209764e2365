//! The demo: a sample project, and scripted agents that speak the Agent Client Protocol.
//!
//! The engine knows nothing of it. The agents are custom agents in a data folder of the demo's own, and their command
//! is the running program, whose `main` calls [`serve_if_agent`] first.

mod agent;
mod sample;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tercet_engine::{Engine, Environment, write_settings};
use tercet_protocol::{AgentChoice, CustomAgent, Failure, FailureCode, Mode, ReviewOptions, RunOptions, Settings};

pub use agent::serve_if_agent;

const LARK: &str = "lark";
const WREN: &str = "wren";
const FINCH: &str = "finch";
const CAST: [(&str, &str); 3] = [(LARK, "Lark"), (WREN, "Wren"), (FINCH, "Finch")];

pub struct Demo {
    /// It finds no real agent, and shares no settings or history with the user's own.
    pub engine: Arc<Engine>,
    pub project: PathBuf,
}

impl Demo {
    /// Sets the demo up inside the user's data folder, or takes it as it was left.
    pub fn open(users: &Engine, mut environment: Environment) -> Result<Self, Failure> {
        let folder = users.home().join("demo");
        environment.set("TERCET_HOME", folder.join("data"));
        environment.set("TERCET_AGENT_PATH", "");
        let engine = Engine::open(environment.clone())?;
        let project = folder.join("tally");
        if !project.exists() {
            sample::create(&project, &environment).map_err(|error| cannot_set_up(&project, &error))?;
        }
        let cast = cast(&std::env::current_exe().map_err(|error| cannot_set_up(&folder, &error))?);
        if !engine.settings()?.custom_agents.starts_with(&cast) {
            let recast = |settings: &mut Settings| {
                settings.custom_agents.retain(|agent| cast.iter().all(|scripted| scripted.id != agent.id));
                settings.custom_agents.splice(..0, cast.iter().cloned());
            };
            engine.change_settings(recast, write_settings)?;
        }
        Ok(Self { engine, project })
    }
}

/// The runs that the scripts are written for, in the order in which to try them.
pub fn suggestions() -> Vec<RunOptions> {
    let choice = |agent: &str| AgentChoice { agent: agent.into(), model: None };
    let run = |mode, prompt: &str, agents: &[&str]| RunOptions {
        mode,
        prompt: prompt.into(),
        agents: agents.iter().copied().map(choice).collect(),
        ..RunOptions::default()
    };
    let debate = ReviewOptions { author: Some(choice(LARK)), ..ReviewOptions::default() };
    vec![
        run(Mode::Ask, "Is anything wrong with the median?", &[LARK]),
        run(Mode::Fix, "Fix the median, and add tests", &[LARK]),
        RunOptions { review: Some(debate), ..run(Mode::Review, "Check how bills are split", &[WREN, FINCH]) },
    ]
}

fn cast(program: &Path) -> [CustomAgent; 3] {
    CAST.map(|(id, name)| CustomAgent {
        id: id.into(),
        name: format!("{name} (scripted)"),
        command: program.to_string_lossy().into(),
        args: vec![agent::FLAG.into(), id.into()],
        read_only_args: vec![agent::READ_ONLY_FLAG.into()],
        ..CustomAgent::default()
    })
}

fn cannot_set_up(path: &Path, error: &io::Error) -> Failure {
    let message = format!("The demo cannot be set up in {}: {error}.", path.display());
    Failure::new(FailureCode::Storage, message, "Check that the disk has room and that you can write there.")
}
