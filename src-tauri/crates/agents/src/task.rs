//! One prompt for one agent, with the safe choice made wherever the caller makes none.

use std::path::PathBuf;

use tercet_protocol::{AgentOptions, ApprovalLevel, Event, Failure, FailureCode, Permission, ToolKind};

use crate::{
    Access, Installed, ProjectConfig, Reply, RequestId, Session, SessionConfig, TurnEnd, Update, catalog,
    scan_project_config,
};

/// What an agent is to do. By default it can only read, and the folder's hooks and settings stay off.
#[must_use = "a task does nothing until it is started"]
pub struct Task {
    agent: Installed,
    folder: PathBuf,
    prompt: String,
    access: Access,
    trusted_hash: Option<String>,
    options: AgentOptions,
    resume: Option<String>,
}

impl Installed {
    /// A task for this agent in `folder`. The prompt is data: it runs no slash command.
    pub fn task(&self, folder: impl Into<PathBuf>, prompt: impl Into<String>) -> Task {
        Task {
            agent: self.clone(),
            folder: folder.into(),
            prompt: prompt.into(),
            access: Access::ReadOnly,
            trusted_hash: None,
            options: AgentOptions::default(),
            resume: None,
        }
    }
}

impl Task {
    /// Lets the agent ask to edit files and run commands. Each comes as [`Event::Approval`], and happens only if you
    /// [`allow`](Run::allow) it.
    pub fn writing(self) -> Self {
        Self { access: Access::Write(ApprovalLevel::Ask), ..self }
    }

    /// Lets the folder's hooks, MCP servers and settings load, if they are still those in `reviewed`.
    pub fn trusting(self, reviewed: &ProjectConfig) -> Self {
        Self { trusted_hash: Some(reviewed.hash.clone()), ..self }
    }

    /// Chooses a model by the agent's own name for it.
    pub fn model(mut self, model: impl Into<String>) -> Self {
        self.options.model = Some(model.into());
        self
    }

    /// Adds to the agent's system prompt.
    pub fn system(mut self, text: impl Into<String>) -> Self {
        self.options.system = Some(text.into());
        self
    }

    /// Continues the conversation that had this [`Run::session_id`].
    pub fn resuming(self, session_id: impl Into<String>) -> Self {
        Self { resume: Some(session_id.into()), ..self }
    }

    /// Starts the agent and sends it the prompt. It fails if the agent is too old or signed out, or cannot be held.
    pub async fn start(self) -> Result<Run, Failure> {
        let Self { agent: found, folder, prompt, access, trusted_hash, options, resume } = self;
        let folder = dunce::canonicalize(&folder).map_err(|error| {
            Failure::bad_input(format!("{} cannot be opened: {error}.", folder.display()), "Check the path.")
        })?;
        found.check_version().await?;
        let brought = scan_project_config(&folder, &catalog(&[]));
        let config = SessionConfig {
            program: found.installation.program,
            environment: found.installation.environment,
            trusted: brought.items.is_empty() || trusted_hash == Some(brought.hash),
            resume: resume.clone(),
            system_sandbox: true,
            folder,
            access,
            options,
        };
        let mut session = Session::start(&found.agent, config).await?;
        session.send(&prompt);
        Ok(Run {
            session: Some(session),
            access,
            session_id: resume,
            waiting: None,
            is_cancelled: false,
            failure: None,
        })
    }
}

/// A task under way. Dropping it ends the agent and all that it started, at once.
pub struct Run {
    /// Until the turn ends.
    session: Option<Session>,
    access: Access,
    session_id: Option<String>,
    /// The request behind the latest event.
    waiting: Option<RequestId>,
    is_cancelled: bool,
    failure: Option<Failure>,
}

impl Run {
    /// The next event, or `None` once the task is done or cancelled and its processes are gone. Cancel-safe.
    ///
    /// An [`Event::Approval`] that has not been [allowed](Self::allow) by the next call is denied. The agent's
    /// questions are skipped.
    pub async fn next(&mut self) -> Result<Option<Event>, Failure> {
        self.answer(Reply::Deny("The user denied this. Do not try it again in another way.".into()));
        while let Some(session) = &mut self.session {
            match session.next().await {
                Update::Event(event) => return Ok(Some(event)),
                Update::Permission(request, permission) if permission.action.kind == ToolKind::Think => {
                    session.reply(request, Reply::Allow);
                }
                Update::Permission(request, permission) => return Ok(Some(self.consider(request, *permission))),
                Update::Question(request, _) => session.reply(request, Reply::Answers(None)),
                Update::SessionId(id) => self.session_id = Some(id),
                Update::Withdrawn(_) | Update::Steered(_) => {}
                Update::End(end) => self.end(end).await,
            }
        }
        self.failure.clone().map_or(Ok(None), Err)
    }

    /// Allows, this once, the [`Event::Approval`] that [`next`](Self::next) has just given.
    pub fn allow(&mut self) {
        self.answer(Reply::Allow);
    }

    /// Stops the task, so that its conversation can still be resumed. Read on until [`next`](Self::next) ends.
    pub fn cancel(&mut self) {
        self.is_cancelled = true;
        self.session.iter_mut().for_each(Session::interrupt);
    }

    /// The id for [`Task::resuming`], once the agent has told it.
    pub fn session_id(&self) -> Option<&str> {
        self.session_id.as_deref()
    }

    fn consider(&mut self, request: RequestId, permission: Permission) -> Event {
        self.waiting = Some(request);
        let kind = permission.action.kind;
        if kind.may_only_look() || (self.access != Access::ReadOnly && kind != ToolKind::SwitchMode) {
            return Event::Approval { request_id: request.to_string(), permission, caution: None };
        }
        self.answer(Reply::Deny("This is not allowed here. Describe it in words instead.".into()));
        Event::Blocked { tool_id: permission.tool_id, what: permission.action.title }
    }

    fn answer(&mut self, reply: Reply) {
        if let Some((session, request)) = self.session.as_mut().zip(self.waiting.take()) {
            session.reply(request, reply);
        }
    }

    async fn end(&mut self, end: TurnEnd) {
        self.failure = match end {
            TurnEnd::Failed(failure) => Some(failure),
            TurnEnd::Cancelled if !self.is_cancelled => {
                Some(Failure::new(FailureCode::Agent, "The agent stopped before it was done.", "Try again."))
            }
            TurnEnd::Finished | TurnEnd::Cancelled => None,
        };
        if let Some(session) = self.session.take() {
            session.close().await;
        }
    }
}
