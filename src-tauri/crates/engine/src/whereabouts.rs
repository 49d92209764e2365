//! Notices that a project's folder has been moved or deleted under a run.

use std::path::Path;
use std::time::Duration;

use same_file::Handle;
use tercet_protocol::{Failure, FailureCode};

const POLL: Duration = Duration::from_millis(100);

pub(crate) struct Whereabouts<'a> {
    folder: &'a Path,
    /// The path alone would not do: an agent that writes a file makes the missing folders above it.
    identity: Option<Handle>,
}

impl<'a> Whereabouts<'a> {
    pub fn of(folder: &'a Path) -> Self {
        Self { folder, identity: Handle::from_path(folder).ok() }
    }

    pub fn loss(&self) -> Option<Failure> {
        let identity = self.identity.as_ref()?;
        let is_lost = Handle::from_path(self.folder).map_or_else(|_| !self.folder.is_dir(), |now| now != *identity);
        is_lost.then(|| {
            let folder = self.folder.display();
            let message = format!("{folder} was moved or deleted while the agent was working.");
            let hint = "If it was moved, use Locate on the start screen, or `tercet threads claim` in its new place. \
                If it was deleted in a turn that may write, make the folder again and undo that turn.";
            Failure::new(FailureCode::Interrupted, message, hint)
        })
    }

    pub async fn until_lost(&self) -> Failure {
        loop {
            tokio::time::sleep(POLL).await;
            if let Some(loss) = self.loss() {
                return loss;
            }
        }
    }
}
