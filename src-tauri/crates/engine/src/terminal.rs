//! Importing the sessions that the user ran in a terminal, and the way back there.

mod runs;
mod sources;

use std::sync::Arc;

use tercet_agents::catalog;
use tercet_history::{Import, RunRecord, SeatedSession, SessionRecord, ThreadSetup};
use tercet_protocol::{
    AgentChoice, ApprovalLevel, Failure, FailureCode, Mode, TerminalCommand, TerminalSession, Update,
};

use self::runs::Exchange;
use self::sources::Source;
use crate::setup::Seat;
use crate::text::{headline, one_line};
use crate::{Project, blocking, new_id};

impl Project {
    /// The project's sessions that have something to import, the latest first.
    pub async fn terminal_sessions(self: &Arc<Self>) -> Result<Vec<TerminalSession>, Failure> {
        let mut sessions = Vec::new();
        for source in self.sources(None).await?.into_iter().rev() {
            sessions.extend(self.read(Arc::new(source)).await?.map(|(session, _)| session));
        }
        Ok(sessions)
    }

    /// Imports the sessions whose ids start with these, or with none all. Gives those that added something.
    pub async fn import(self: &Arc<Self>, ids: &[String]) -> Result<Vec<TerminalSession>, Failure> {
        let mut sources = self.sources(None).await?;
        let is_named = |source: &Source, id: &String| source.file.id.starts_with(&id.to_lowercase());
        for id in ids {
            if !sources.iter().any(|source| is_named(source, id)) && !self.history().knows_session(id)? {
                let message = format!("This project has no new terminal session \"{id}\".");
                return Err(Failure::bad_input(message, "`tercet import --list` shows those that it has."));
            }
        }
        sources.retain(|source| ids.is_empty() || ids.iter().any(|id| is_named(source, id)));
        let (imported, project) = (self.import_from(sources).await?, self.clone());
        // Here, where a wait is expected, and not in the next search.
        blocking(move || project.index_new_runs()).await.map(|()| imported)
    }

    /// Adds to a thread what its sessions have gained in a terminal.
    pub async fn catch_up(self: &Arc<Self>, thread_id: &str) -> Result<(), Failure> {
        self.import_from(self.sources(Some(thread_id)).await?).await.map(drop)
    }

    /// A command for each agent that has a session in the thread, the latest to have spoken first. Tercet lets go of
    /// those sessions, since an agent may allow only one process in each.
    pub async fn continue_in_terminal(&self, thread_id: Option<&str>) -> Result<Vec<TerminalCommand>, Failure> {
        let thread = self.find_thread(thread_id)?.id;
        let (settings, attempts) = (self.engine.settings()?, self.attempts(Some(&thread)).await?);
        let _lock = self.await_thread_lock(&thread).await?;
        let (agents, mut commands) = (catalog(&[]), Vec::new());
        for SeatedSession { seat, session, .. } in self.history().seated_sessions(&self.id, Some(&thread))? {
            let (name, copy) = Seat::parts(&seat);
            let Some(agent) = agents.iter().find(|agent| agent.profile().id == name) else { continue };
            let attempt = attempts.iter().find(|attempt| Some(&*attempt.id) == copy && attempt.state.is_open());
            let Some(folder) = attempt.map(|attempt| &attempt.folder).or(copy.is_none().then_some(&self.folder)) else {
                continue;
            };
            let program = self.engine.installation(&settings, agent).await?.program;
            if let Some(command) = agent.resume_command(&self.engine.environment, &program, folder, &session.id) {
                self.history().lend_session(&session.id)?;
                self.release(&session.id).await;
                commands.push(TerminalCommand { agent: name.to_owned(), command });
            }
        }
        if commands.is_empty() {
            let hint = "A review's sessions and those of some agents cannot be. Export the thread instead.";
            return Err(Failure::new(FailureCode::Unsupported, "No session of this thread can be continued.", hint));
        }
        Ok(commands)
    }

    /// Ends the idle agents whose sessions another process has handed to a terminal, or seen grow there.
    pub(crate) fn dismiss_lent_sessions(&self) {
        let lent = self.history().lent_sessions().unwrap_or_default();
        self.engine.pool.dismiss(|setup| setup.config.resume.as_ref().is_some_and(|id| lent.contains(id)));
    }

    async fn release(&self, session_id: &str) {
        self.engine.pool.release(|setup| setup.config.resume.as_deref() == Some(session_id)).await;
    }

    async fn read(&self, source: Arc<Source>) -> Result<Option<(TerminalSession, Vec<Exchange>)>, Failure> {
        let reading = source.clone();
        let past = blocking(move || reading.archive.read(&reading.file)).await;
        let exchanges = Exchange::split(past.entries, source.seated.as_ref().map(|seated| seated.seen_at));
        let (Some(first), Some(last)) = (exchanges.first(), exchanges.last()) else {
            let is_seated = source.seated.is_some();
            let noted = is_seated.then(|| self.history().note_session_read(&source.file.id, source.bookmark()));
            return noted.transpose().map(|_| None);
        };
        let thread_id = source.seated.as_ref().map(|seated| seated.thread_id.clone());
        let title = match &thread_id {
            Some(id) => self.find_thread(Some(id))?.title,
            None => one_line(&headline(past.title.as_deref().unwrap_or(&first.prompt))),
        };
        let session = TerminalSession {
            id: source.file.id.clone(),
            agent: source.agent.clone(),
            title: Some(title).filter(|title| !title.is_empty()).unwrap_or_else(|| "Terminal session".into()),
            updated_at: last.ended_at,
            new_messages: exchanges.len() as u32,
            thread_id,
        };
        Ok(Some((session, exchanges)))
    }

    async fn import_from(self: &Arc<Self>, sources: Vec<Source>) -> Result<Vec<TerminalSession>, Failure> {
        let mut imported = Vec::new();
        for source in sources.into_iter().map(Arc::new) {
            let Some((mut session, exchanges)) = self.read(source.clone()).await? else { continue };
            let thread_id = session.thread_id.get_or_insert_with(new_id).clone();
            let lock = match self.await_thread_lock(&thread_id).await {
                // A run has begun since, and has caught up for itself.
                Err(failure) if failure.code == FailureCode::Busy => continue,
                lock => lock?,
            };
            let (project, title) = (self.clone(), session.title.clone());
            let is_added = blocking(move || project.store(&source, thread_id, &title, exchanges)).await?;
            drop(lock);
            if is_added {
                // A process that is kept warm has not heard these messages.
                self.release(&session.id).await;
                (self.listener)(Update::Threads);
                imported.push(session);
            }
        }
        Ok(imported)
    }

    fn store(
        &self,
        source: &Source,
        thread_id: String,
        title: &str,
        exchanges: Vec<Exchange>,
    ) -> Result<bool, Failure> {
        let agents = [AgentChoice { agent: source.agent.clone(), model: None }];
        let session = SessionRecord { id: source.file.id.clone(), seen_seq: 0 };
        let new = SeatedSession { thread_id, seat: source.agent.clone(), session, seen_at: 0, bookmark: None };
        let into = source.seated.as_ref().unwrap_or(&new);
        let next = RunRecord { id: String::new(), thread_id: into.thread_id.clone(), first_seq: u64::MAX };
        let is_behind = self.missed(&next, into.session.seen_seq, &Seat::alone(&agents[0]))?.is_some();
        let approve = ApprovalLevel::default();
        let setup =
            ThreadSetup { project: &self.id, title, mode: Mode::Ask, agents: &agents, approve, chosen_by_user: false };
        // With ids that sort together, an import writes a few pages of each index, and not one for each run.
        let (batch, numbered) = (new_id(), exchanges.into_iter().enumerate());
        let runs =
            numbered.map(|(at, exchange)| exchange.into_run(format!("{batch}-{at}"), into, &agents[0])).collect();
        let new_thread = source.seated.is_none().then_some(setup);
        self.history().import(Import { into, new_thread, runs, is_behind, bookmark: source.bookmark() })
    }
}
