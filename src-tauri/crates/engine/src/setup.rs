//! Works out how an agent is to be started, from the settings, the folder's trust and the thread.

use std::path::PathBuf;

use tercet_agents::text::read_file;
use tercet_agents::{Access, Agent, SessionConfig, extra_folder};
use tercet_protocol::{AgentChoice, AgentOptions, Attempt, AttemptId, Failure, Settings, ThreadId};

use crate::Project;
use crate::roster::{enabled_agent, global_options};

/// A place in a thread that one agent session fills, turn after turn.
#[derive(Debug, Clone)]
pub(crate) struct Seat {
    pub name: String,
    pub choice: AgentChoice,
    /// Where it works, if not in the project.
    pub copy: Option<Workplace>,
}

#[derive(Debug, Clone)]
pub(crate) struct Workplace {
    pub attempt: AttemptId,
    pub folder: PathBuf,
}

impl Seat {
    pub fn named(name: String, choice: &AgentChoice) -> Self {
        Self { name, choice: choice.clone(), copy: None }
    }

    /// The agent's usual seat in a thread.
    pub fn alone(choice: &AgentChoice) -> Self {
        Self::named(choice.agent.clone(), choice)
    }

    /// A session belongs to its folder, so a seat in a copy is another seat.
    pub fn in_copy(self, attempt: Option<&Attempt>) -> Self {
        let Some(Attempt { id, folder, .. }) = attempt else { return self };
        let copy = Some(Workplace { attempt: id.clone(), folder: folder.clone() });
        Self { name: format!("{} in {id}", self.name), copy, ..self }
    }

    pub fn folder<'a>(&'a self, project: &'a Project) -> &'a PathBuf {
        self.copy.as_ref().map_or(&project.folder, |copy| &copy.folder)
    }

    /// A seat's name as the name that it has in the project, and the attempt whose copy it is in.
    pub fn parts(name: &str) -> (&str, Option<&str>) {
        name.split_once(" in ").map_or((name, None), |(name, attempt)| (name, Some(attempt)))
    }

    /// One seat for each choice. An agent that is chosen twice gets two.
    pub fn for_each(choices: &[AgentChoice]) -> Vec<Self> {
        let seats = choices.iter().enumerate().map(|(index, choice)| {
            let name = match choices[..index].iter().filter(|earlier| earlier.agent == choice.agent).count() {
                0 => choice.agent.clone(),
                earlier => format!("{}#{}", choice.agent, earlier + 1),
            };
            Self::named(name, choice)
        });
        seats.collect()
    }
}

/// All that decides whether a running agent may serve a turn.
#[derive(Clone)]
pub(crate) struct Setup {
    pub agent: Agent,
    pub config: SessionConfig,
    pub seat: String,
    /// Absent until the session has a past.
    pub thread: Option<ThreadId>,
    /// How much of the thread the session has seen. It moves when another process continues the session.
    pub seen_seq: u64,
    pub config_hash: String,
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.agent.profile() == other.agent.profile()
            && self.config == other.config
            && (&self.seat, &self.thread, self.seen_seq) == (&other.seat, &other.thread, other.seen_seq)
            && self.config_hash == other.config_hash
    }
}

impl Setup {
    pub fn forget_session(&mut self) {
        (self.config.resume, self.thread, self.seen_seq) = (None, None, 0);
    }
}

impl Project {
    /// Fails if the agent is unknown, off, missing or too old.
    pub(crate) async fn set_up(
        &self,
        thread: Option<&str>,
        seat: &Seat,
        access: Access,
        overrides: Option<&AgentOptions>,
    ) -> Result<Setup, Failure> {
        let folder = seat.folder(self);
        if !folder.is_dir() {
            let message = format!("{} no longer exists.", folder.display());
            return Err(Failure::bad_input(message, "Put the folder back, or open it where it is now."));
        }
        let settings = self.engine.settings()?;
        let agent = enabled_agent(&settings, &seat.choice.agent)?;
        let installation = self.engine.installation(&settings, &agent).await?;
        self.engine.discovery.prepare(&agent, &installation)?;

        let chosen = AgentOptions { model: seat.choice.model.clone(), ..AgentOptions::default() };
        let options =
            self.with_files_resolved(chosen.over(self.options_of(&settings, &agent.profile().id, overrides)))?;

        let session = thread.map(|thread| self.history().session(thread, &seat.name)).transpose()?.flatten();
        let trust = self.trust_of(folder)?;
        Ok(Setup {
            agent,
            seat: seat.name.clone(),
            thread: session.as_ref().and(thread).map(str::to_owned),
            seen_seq: session.as_ref().map_or(0, |session| session.seen_seq),
            config_hash: trust.hash,
            config: SessionConfig {
                program: installation.program,
                environment: installation.environment,
                folder: folder.clone(),
                access,
                trusted: trust.state.is_trusted(),
                options,
                resume: session.map(|session| session.id),
                system_sandbox: true,
            },
        })
    }

    /// The run's own options, over the project's, over the global ones.
    pub(crate) fn options_of(&self, settings: &Settings, agent: &str, own: Option<&AgentOptions>) -> AgentOptions {
        let for_project = self.own_settings(settings).agents.remove(agent).unwrap_or_default();
        own.cloned().unwrap_or_default().over(for_project).over(global_options(settings, agent))
    }

    /// Reads the system prompt's file, and makes paths absolute. Relative ones start at the project.
    fn with_files_resolved(&self, mut options: AgentOptions) -> Result<AgentOptions, Failure> {
        if let Some(file) = options.system_file.take() {
            let text = read_file(&self.folder.join(file))?;
            options.system = Some(options.system.into_iter().chain([text]).collect::<Vec<_>>().join("\n\n"));
        }
        options.output_schema = options.output_schema.map(|file| self.folder.join(file));
        for folder in options.extra_dirs.iter_mut().flatten() {
            *folder = extra_folder(&self.folder, folder)?;
        }
        Ok(options)
    }
}
