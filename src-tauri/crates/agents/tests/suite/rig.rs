//! A blocking face on sessions, since the kit's waits block.

use std::sync::LazyLock;

use tercet_agents::{Access, Agent, Environment, Reply, RequestId, Session, SessionConfig, TurnEnd, Update, catalog};
use tercet_protocol::{AgentOptions, ApprovalLevel, Event, Failure, Permission};
use tercet_testkit::{Cli, DEADLINE, Step, World};
use tokio::runtime::{Builder, Runtime};

pub const ASK: Access = Access::ReadOnly;
/// Every edit and command asks.
pub const FIX: Access = Access::Write(ApprovalLevel::Ask);
/// No sandbox of the agent's own is in the way.
pub const FIX_ALL: Access = Access::Write(ApprovalLevel::All);

#[track_caller]
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap());
    RUNTIME.block_on(async { tokio::time::timeout(2 * DEADLINE, future).await }).expect("the wait never ended")
}

pub fn agent(cli: Cli) -> Agent {
    catalog(&[]).into_iter().find(|agent| agent.profile().id == cli.id()).expect("the agent is not in the catalog")
}

pub fn environment(world: &World) -> Environment {
    world.env().into_iter().collect()
}

pub struct Rig {
    pub world: World,
    pub agent: Agent,
}

impl Rig {
    pub fn new(cli: Cli) -> Self {
        Self { world: World::offering(&[cli]).with_dirty_project(), agent: agent(cli) }
    }

    /// Any API key counts as chosen, which spares a second start.
    pub fn config(&self, access: Access) -> SessionConfig {
        let (profile, variables) = (self.agent.profile(), self.world.env());
        let keys = profile.key_variables.iter().filter_map(|name| Some((name.clone(), variables.get(name)?)));
        let keys = keys.map(|(name, key)| (name, key.to_string_lossy().into_owned()));
        SessionConfig {
            program: self.world.agent_path().join(&profile.id),
            environment: environment(&self.world),
            folder: self.world.project(),
            access,
            trusted: true,
            options: AgentOptions { env: Some(keys.collect()), ..AgentOptions::default() },
            resume: None,
            system_sandbox: true,
        }
    }

    #[track_caller]
    pub fn start(&self, access: Access) -> Chat {
        self.start_with(self.config(access))
    }

    #[track_caller]
    pub fn start_with(&self, config: SessionConfig) -> Chat {
        self.try_start(config).unwrap()
    }

    pub fn try_start(&self, config: SessionConfig) -> Result<Chat, Failure> {
        Chat::start(&self.agent, config)
    }

    #[track_caller]
    pub fn refusal(&self, config: SessionConfig) -> Failure {
        self.try_start(config).err().expect("the session started")
    }

    /// The same chat if it is still usable, and otherwise a new process on its session.
    #[track_caller]
    pub fn carry_on(&self, chat: Chat, access: Access) -> Chat {
        if chat.session.is_usable() {
            return chat;
        }
        self.start_with(SessionConfig { resume: chat.close(), ..self.config(access) })
    }

    /// A prompt that makes the model take these steps.
    pub fn prompt(&self, name: &str, steps: impl IntoIterator<Item = Step>) -> String {
        format!("Please work on {}", self.world.script(name, steps))
    }
}

pub struct Chat {
    pub session: Session,
    id: Option<String>,
    seen: Vec<Update>,
}

impl Chat {
    pub fn start(agent: &Agent, config: SessionConfig) -> Result<Self, Failure> {
        let id = config.resume.clone();
        Ok(Self { session: block_on(Session::start(agent, config))?, id, seen: Vec::new() })
    }

    /// A whole turn, with every request allowed.
    #[track_caller]
    pub fn turn(&mut self, prompt: &str) -> Turn {
        self.turn_with(prompt, |_| Reply::Allow)
    }

    #[track_caller]
    pub fn turn_with(&mut self, prompt: &str, decide: impl Fn(&Permission) -> Reply) -> Turn {
        self.session.send(prompt);
        self.finish_with(decide)
    }

    #[track_caller]
    pub fn finish(&mut self) -> Turn {
        self.finish_with(|_| Reply::Allow)
    }

    #[track_caller]
    fn finish_with(&mut self, decide: impl Fn(&Permission) -> Reply) -> Turn {
        loop {
            match self.next() {
                Update::Permission(request, permission) => self.session.reply(request, decide(&permission)),
                Update::End(end) => return Turn { end, updates: std::mem::take(&mut self.seen) },
                _ => {}
            }
        }
    }

    #[track_caller]
    pub fn stop(&mut self) -> Turn {
        self.session.interrupt();
        self.finish()
    }

    /// Reads the turn until `pick` takes an update.
    #[track_caller]
    pub fn until<T>(&mut self, pick: impl Fn(&Update) -> Option<T>) -> T {
        loop {
            let update = self.next();
            if let Some(picked) = pick(&update) {
                return picked;
            }
            assert!(!matches!(update, Update::End(_)), "the turn ended early: {:#?}", self.seen);
        }
    }

    #[track_caller]
    pub fn until_permission(&mut self) -> (RequestId, Permission) {
        self.until(|update| match update {
            Update::Permission(request, permission) => Some((*request, Permission::clone(permission))),
            _ => None,
        })
    }

    #[track_caller]
    pub fn until_text(&mut self) {
        self.until(|update| matches!(update, Update::Event(Event::TextDelta { .. })).then_some(()));
    }

    /// Lets the turn go on, with every request allowed, until `holds`.
    #[track_caller]
    pub fn work_until(&mut self, holds: impl Fn() -> bool) {
        block_on(async {
            while !holds() {
                match tokio::time::timeout(std::time::Duration::from_millis(100), self.session.next()).await {
                    Ok(Update::Permission(request, _)) => self.session.reply(request, Reply::Allow),
                    Ok(Update::End(end)) => panic!("the turn ended early, as {end:?}: {:#?}", self.seen),
                    Ok(update) => self.note(&update),
                    Err(_) => {}
                }
            }
        });
    }

    /// Returns the id to resume with.
    pub fn close(self) -> Option<String> {
        block_on(self.session.close());
        self.id
    }

    #[track_caller]
    fn next(&mut self) -> Update {
        let update = block_on(async { tokio::time::timeout(DEADLINE, self.session.next()).await });
        let update = update.unwrap_or_else(|_| panic!("the turn hangs after {:#?}", self.seen));
        self.note(&update);
        update
    }

    fn note(&mut self, update: &Update) {
        if let Update::SessionId(id) = update {
            self.id = Some(id.clone());
        }
        self.seen.push(update.clone());
    }
}

#[derive(Debug)]
pub struct Turn {
    pub end: TurnEnd,
    pub updates: Vec<Update>,
}

impl Turn {
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.updates.iter().filter_map(|update| match update {
            Update::Event(event) => Some(event),
            _ => None,
        })
    }

    /// The answer as it stands, after any retraction.
    pub fn text(&self) -> String {
        self.events().fold(String::new(), |answer, event| match event {
            Event::TextDelta { text } => answer + text,
            Event::Retract { text, .. } => answer.strip_suffix(text).expect("retracted what was not said").to_owned(),
            _ => answer,
        })
    }

    pub fn has_notice(&self, words: &str) -> bool {
        self.events().any(|event| matches!(event, Event::Error { message, .. } if message.contains(words)))
    }

    #[track_caller]
    pub fn finished(self) -> Self {
        assert_eq!(self.end, TurnEnd::Finished, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn failure(&self) -> &Failure {
        let TurnEnd::Failed(failure) = &self.end else { panic!("the turn did not fail: {self:#?}") };
        failure
    }
}
