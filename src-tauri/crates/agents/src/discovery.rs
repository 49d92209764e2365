//! Finds agents as the user's terminal would, and remembers what they said of themselves.

mod cache;
mod explain;
mod folders;
mod installed;
mod version;

use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use tercet_protocol::{AgentCommand, AgentOptions, AgentStatus, Failure};

use crate::environment::program_at;
use crate::sandbox::Sandbox;
use crate::session::{names_key, read_only_hold, scratch_folder};
use crate::{Access, Agent, Environment, Greeting, Invocation, Profile, Session, SessionConfig, Supervised};
use cache::{Cache, stamp};
use folders::Folders;
pub use installed::{Installed, discover};

/// How long `--version` or `--help` may take.
const ANSWER_LIMIT: Duration = Duration::from_secs(60);

/// An agent's program, and the variables that it needs to run.
#[derive(Clone, PartialEq)]
pub struct Installation {
    /// Its full path.
    pub program: PathBuf,
    /// With a `PATH` that leads to what the program starts, such as Node.js.
    pub environment: Environment,
}

/// Finds agents, and remembers what they said of themselves.
///
/// Only [`rescan`](Self::rescan) and [`probe`](Self::probe) start a shell or an agent. The rest reads the cache.
///
/// Wherever there is an `explicit` path, it is the only place looked at.
pub struct Discovery {
    environment: Environment,
    cache: Cache,
}

impl Discovery {
    /// `cache_file` is made when there is something to keep, and processes may share it.
    pub fn new(environment: Environment, cache_file: PathBuf) -> Self {
        Self { environment: environment.outside_bundle(), cache: Cache::new(cache_file) }
    }

    /// The agent's program, if it is installed.
    pub fn locate(&self, agent: &Agent, explicit: Option<&Path>) -> Option<Installation> {
        let (profile, known) = (agent.profile(), self.cache.read());
        let folders = Folders::new(&self.environment, &known.login_path);
        let program = match explicit {
            Some(path) => self.find(path, &folders)?,
            None => {
                let ambiguous = profile.ambiguous_command.as_ref().map(|(name, _)| name);
                let mut names = profile.commands.iter().filter(|name| Some(*name) != ambiguous);
                let is_proven = |program: &PathBuf| known.identified.get(&stamp(program)) == Some(&true);
                let found = names.find_map(|name| self.find(Path::new(name), &folders));
                found.or_else(|| namesakes(profile, &folders).into_iter().find(is_proven))?
            }
        };
        let mut environment = folders.environment_for(&program);
        let last = known.agents.get(&profile.id);
        environment.expects_key = last.is_some_and(|last| names_key(&last.sign_in, &profile.key_variables));
        Some(Installation { program, environment })
    }

    /// All that is known of the agent. The caller fills in `enabled`.
    pub fn status(&self, agent: &Agent, explicit: Option<&Path>) -> AgentStatus {
        let profile = agent.profile();
        let installation = self.locate(agent, explicit);
        let environment = installation.as_ref().map_or(&self.environment, |found| &found.environment);
        let read_only = read_only_hold(profile, environment);
        let path = installation.map(|found| found.program);
        let last = path.as_ref().and_then(|_| self.cache.read().agents.get(&profile.id).cloned()).unwrap_or_default();
        let version = path.as_ref().and_then(|path| self.version(profile, path));
        AgentStatus {
            id: profile.id.clone(),
            name: profile.name.clone(),
            short_name: profile.short_name.clone(),
            enabled: true,
            custom: profile.custom,
            path,
            needs_version: version.as_ref().and_then(|version| needed_version(profile, version)),
            version,
            sign_in: last.sign_in,
            install_hint: profile.install_hint.clone(),
            sign_in_hint: profile.sign_in_hint.clone(),
            read_only,
            options: profile.options.clone(),
            models: last.models,
            quota: None,
        }
    }

    /// Refuses a program that is known to be too old. Otherwise it has the system's sandbox tried in the background,
    /// which the first start of a session would else have to wait for.
    pub fn prepare(&self, agent: &Agent, found: &Installation) -> Result<(), Failure> {
        static TRIAL: Once = Once::new();
        let profile = agent.profile();
        if let Some(version) = self.version(profile, &found.program)
            && let Some(needed) = needed_version(profile, &version)
        {
            return Err(profile.too_old(&version, &needed));
        }
        TRIAL.call_once(|| {
            let environment = found.environment.clone();
            std::thread::spawn(move || Sandbox::find(&environment));
        });
        Ok(())
    }

    /// Known only if the program has not changed since it was probed.
    fn version(&self, profile: &Profile, program: &Path) -> Option<String> {
        let known = self.cache.read();
        known.agents.get(&profile.id).filter(|last| last.program == Some(stamp(program)))?.version.clone()
    }

    /// Whether there is a program that has not been probed as it is now.
    pub fn is_stale(&self, agent: &Agent, explicit: Option<&Path>) -> bool {
        let Some(found) = self.locate(agent, explicit) else {
            return explicit.is_none() && !self.unidentified(agent.profile()).is_empty();
        };
        self.cache.read().agents.get(&agent.profile().id).is_none_or(|last| last.program != Some(stamp(&found.program)))
    }

    /// Asks the login shell for its `PATH`, which a program started from a desktop icon does not inherit.
    pub async fn rescan(&self) {
        if let Some(login_path) = folders::login_path(&self.environment).await {
            self.cache.update(|known| known.login_path = login_path);
        }
    }

    /// Asks the agent for its version, its sign-in and its models. It makes no model request.
    pub async fn probe(
        &self,
        agent: &Agent,
        explicit: Option<&Path>,
        options: &AgentOptions,
    ) -> Result<AgentStatus, Failure> {
        let profile = agent.profile();
        let empty = scratch_folder(&self.environment, None)?;
        let Some(found) = self.locate_or_identify(agent, explicit, empty.path()).await else {
            return Ok(self.status(agent, explicit));
        };

        let program = Some(stamp(&found.program));
        let mut environment = found.environment.clone();
        environment.extend(options.env.clone().unwrap_or_default());
        let answer = ask(&found.program, "--version", empty.path(), environment).await;
        let version = answer.as_deref().and_then(version::find);
        self.cache.update(|known| {
            let last = known.agents.entry(profile.id.clone()).or_default();
            (last.program, last.version, last.problem) = (program, version.clone(), None);
        });
        tracing::info!(agent = profile.id, program = ?found.program, version, "agent found");
        // An older program may not know the handshake, and would fail for the wrong reason.
        if self.status(agent, explicit).needs_version.is_none() {
            let config = SessionConfig {
                program: found.program,
                environment: found.environment,
                folder: empty.path().to_owned(),
                access: Access::ReadOnly,
                trusted: false,
                options: AgentOptions {
                    env: options.env.clone(),
                    cli_flags: options.cli_flags.clone(),
                    ..AgentOptions::default()
                },
                resume: None,
                system_sandbox: false,
            };
            let (greeting, commands) = Session::probe(agent, config).await?;
            self.remember(agent, &greeting);
            self.cache.update(|known| known.agents.entry(profile.id.clone()).or_default().commands = commands);
        }
        Ok(self.status(agent, explicit))
    }

    /// The slash commands that the agent had when it was probed, outside any project.
    pub fn commands(&self, agent: &str) -> Option<Vec<AgentCommand>> {
        self.cache.read().agents.get(agent)?.commands.clone()
    }

    /// Keeps what an agent said when a session started.
    pub fn remember(&self, agent: &Agent, greeting: &Greeting) {
        self.cache.update(|known| {
            let last = known.agents.entry(agent.profile().id.clone()).or_default();
            (last.sign_in, last.problem) = (greeting.sign_in.clone(), None);
            if !greeting.models.is_empty() {
                last.models = greeting.models.clone();
            }
        });
    }

    /// A command is a bare name, a full path, or a path from `~`.
    fn find(&self, command: &Path, folders: &Folders) -> Option<PathBuf> {
        match self.full_path(command) {
            Some(path) => program_at(&path),
            None => folders.programs(command).next(),
        }
    }

    fn full_path(&self, command: &Path) -> Option<PathBuf> {
        match command.strip_prefix("~") {
            Ok(rest) => Some(self.environment.home()?.join(rest)),
            Err(_) => command.is_absolute().then(|| command.to_owned()),
        }
    }

    fn unidentified(&self, profile: &Profile) -> Vec<PathBuf> {
        let known = self.cache.read();
        let mut programs = namesakes(profile, &Folders::new(&self.environment, &known.login_path));
        programs.retain(|program| !known.identified.contains_key(&stamp(program)));
        programs
    }

    async fn locate_or_identify(&self, agent: &Agent, explicit: Option<&Path>, folder: &Path) -> Option<Installation> {
        if explicit.is_none() && self.locate(agent, None).is_none() {
            self.identify(agent.profile(), folder).await;
        }
        self.locate(agent, explicit)
    }

    async fn identify(&self, profile: &Profile, folder: &Path) {
        let Some((_, sign)) = &profile.ambiguous_command else { return };
        for program in self.unidentified(profile) {
            let environment = Folders::new(&self.environment, &self.cache.read().login_path).environment_for(&program);
            let help = ask(&program, "--help", folder, environment).await.unwrap_or_default();
            let is_agent = help.to_lowercase().contains(&sign.to_lowercase());
            self.cache.update(|known| known.identified.extend([(stamp(&program), is_agent)]));
        }
    }
}

fn needed_version(profile: &Profile, version: &str) -> Option<String> {
    profile.min_version.clone().filter(|needed| version::is_older(version, needed))
}

/// The programs that have the agent's ambiguous name.
fn namesakes(profile: &Profile, folders: &Folders) -> Vec<PathBuf> {
    profile.ambiguous_command.iter().flat_map(|(name, _)| folders.programs(Path::new(name))).collect()
}

async fn ask(program: &Path, flag: &str, folder: &Path, environment: Environment) -> Option<String> {
    let answer = Supervised::capture(&Invocation::new(program, [flag], folder, environment), ANSWER_LIMIT).await;
    let answer = answer.inspect_err(|error| tracing::warn!(?program, flag, %error, "no answer")).ok()?;
    (answer.code == Some(0)).then(|| format!("{}\n{}", answer.stdout, answer.stderr))
}
