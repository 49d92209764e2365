//! Finds the session files that may hold something to import.

use std::collections::HashMap;
use std::sync::Arc;

use tercet_agents::{Agent, Archive, Bookmark, SessionFile, catalog};
use tercet_history::SeatedSession;
use tercet_protocol::Failure;

use crate::setup::Seat;
use crate::{Project, blocking};

pub(super) struct Source {
    pub agent: String,
    pub archive: &'static dyn Archive,
    pub file: SessionFile,
    /// Placed before the file is read, so that nothing written meanwhile is passed over.
    end: Bookmark,
    pub seated: Option<SeatedSession>,
}

impl Source {
    /// As the history keeps it. A path that is not Unicode has none, and its file is looked at whole.
    pub fn bookmark(&self) -> Option<String> {
        serde_json::to_string(&self.end).ok()
    }
}

fn bookmark_of(seated: &SeatedSession) -> Option<Bookmark> {
    serde_json::from_str(seated.bookmark.as_ref()?).ok()
}

impl Project {
    /// The oldest first. With a thread, only its own, which comes before each of its messages: that takes no longer
    /// for a long session, or among many.
    pub(super) async fn sources(self: &Arc<Self>, thread: Option<&str>) -> Result<Vec<Source>, Failure> {
        // Only a closed run says how much of its session is Tercet's own work.
        self.close_interrupted_runs().await?;
        let working = self.history().open_runs(&self.id)?;
        let mut seated = self.history().seated_sessions(&self.id, thread)?;
        seated.retain(|seated| working.iter().all(|run| run.thread_id != seated.thread_id));
        let (project, wants_new) = (self.clone(), thread.is_none());
        blocking(move || {
            let mut sources = Vec::new();
            for agent in catalog(&[]) {
                sources.extend(project.sources_of(&agent, &seated, wants_new)?);
            }
            sources.sort_by_key(|source| source.end.modified);
            Ok(sources)
        })
        .await
    }

    fn sources_of(&self, agent: &Agent, seated: &[SeatedSession], wants_new: bool) -> Result<Vec<Source>, Failure> {
        let (id, environment) = (&agent.profile().id, &self.engine.environment);
        let Some(archive) = agent.archive() else { return Ok(Vec::new()) };
        let seated = seated.iter().filter(|seated| Seat::parts(&seated.seat).0 == id);
        let seated: HashMap<_, _> = seated.map(|seated| (&seated.session.id, seated)).collect();
        let find =
            |seated: &&SeatedSession| archive.find(environment, &seated.session.id, bookmark_of(seated).as_ref());
        let files = if wants_new { archive.files(environment) } else { seated.values().filter_map(find).collect() };
        let is_here = |file: &SessionFile| {
            archive.folder(file).is_some_and(|folder| dunce::canonicalize(folder).is_ok_and(|at| at == self.folder))
        };

        let mut sources = Vec::new();
        for file in files {
            let seated = seated.get(&file.id).copied();
            if seated.is_none() && (self.history().knows_session(&file.id)? || !is_here(&file)) {
                continue;
            }
            let earlier = seated.and_then(bookmark_of);
            let end = Bookmark::at_end(&file, earlier.as_ref());
            let Some(end) = end.filter(|end| Some(end) != earlier.as_ref()) else { continue };
            let has_news = seated.is_none_or(|seated| end.has_news(archive, earlier.as_ref(), seated.seen_at));
            let source = Source { agent: id.clone(), archive, file, end, seated: seated.cloned() };
            if has_news {
                sources.push(source);
            } else {
                self.history().note_session_read(&source.file.id, source.bookmark())?;
            }
        }
        Ok(sources)
    }
}
