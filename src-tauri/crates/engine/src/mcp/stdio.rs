//! `tercet mcp`: each call from an outside client is a run in a thread of its own, with nobody to approve anything.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tercet_agents::delegation::MARKER;
use tercet_datafile::Lock;
use tercet_protocol::{Event, Failure, FailureCode, RunResult, Update};
use tokio::io::{AsyncRead, AsyncReadExt, ReadBuf};
use tokio::sync::mpsc::unbounded_channel;
use tokio_util::sync::CancellationToken;

use super::{Dispatcher, Offer, Order, Reply, Server, reply};
use crate::turn::describe_request;
use crate::{Project, home};

/// Across all of the user's servers. It also ends a chain of agents that call each other, should one drop the marker.
const MAX_CALLS_AT_ONCE: usize = 8;

/// Serves on standard input and output until the input closes or the project does. Nothing else may use either.
pub async fn serve_mcp(project: Arc<Project>, allow_fix: bool) -> Result<(), Failure> {
    let closed = project.stop.child_token();
    let desk = Desk {
        offer: Offer { engine: project.engine.clone(), allow_fix, read_only_hint: !allow_fix },
        folder: project.folder.clone(),
        is_nested: project.engine.environment.get(MARKER).is_some(),
        closed: closed.clone(),
    };
    let input = tokio::io::stdin().chain(EndOfInput(closed.clone()));
    match Server(Arc::new(desk)).serve_with_ct((input, tokio::io::stdout()), project.stop.child_token()).await {
        Ok(server) => drop(server.waiting().await),
        Err(ServerInitializeError::ConnectionClosed(_) | ServerInitializeError::Cancelled) => {}
        Err(error) => {
            let message = format!("The MCP client did not get through its greeting: {error}.");
            return Err(Failure::bad_input(message, "Have an MCP client start this command."));
        }
    }
    Ok(())
}

/// Tells when a reader gets this far. The SDK alone would let the calls go on for some seconds.
struct EndOfInput(CancellationToken);

impl AsyncRead for EndOfInput {
    fn poll_read(self: Pin<&mut Self>, _: &mut Context<'_>, _: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        self.0.cancel();
        Poll::Ready(Ok(()))
    }
}

struct Desk {
    offer: Offer,
    folder: PathBuf,
    /// A manager or a worker started this server, so it offers nothing.
    is_nested: bool,
    closed: CancellationToken,
}

impl Dispatcher for Desk {
    fn offer(&self) -> Option<&Offer> {
        (!self.is_nested).then_some(&self.offer)
    }

    async fn dispatch(&self, order: Order, cancelled: CancellationToken) -> Reply {
        let writes = order.writes;
        let (result, denied) = self.run(order, cancelled).await.map_err(|failure| failure.to_string())?;
        let changed = result.changed_files.iter().filter(|file| !file.ignored).map(|file| file.path.clone());
        let undo = format!("Changed (`tercet undo --thread {}` takes it back)", result.thread_id);
        let heading = if writes { &undo } else { "Changed meanwhile" };
        let notes = list(heading, changed) + &list("Denied, since nobody could approve it", denied);
        let noted = |text: String| text + &notes;
        reply(result.outcome, result.error.as_ref(), &result.text).map(noted).map_err(noted)
    }
}

impl Desk {
    /// Also gives the requests that were denied.
    async fn run(&self, order: Order, cancelled: CancellationToken) -> Result<(RunResult, Vec<String>), Failure> {
        let engine = &self.offer.engine;
        let _place = take_place(&engine.home)?;
        let (listener, mut updates) = unbounded_channel();
        let project = engine.open_project(&self.folder, Arc::new(move |update| drop(listener.send(update))))?;
        let thread = project.start_job(order).await?.thread_id;
        let mut denied = Vec::new();
        loop {
            let going = !project.stop.is_cancelled();
            tokio::select! {
                () = cancelled.cancelled(), if going => project.stop.cancel(),
                () = self.closed.cancelled(), if going => project.stop.cancel(),
                Some(update) = updates.recv() => {
                    let Update::Event { event } = update else { continue };
                    match event.event {
                        Event::Approval { request_id, permission, .. } => {
                            denied.push(describe_request(&permission));
                            project.deny_unattended(&request_id);
                        }
                        Event::Question { request_id, .. } => project.answer(&request_id, None),
                        Event::Done { result } => {
                            engine.pool.dismiss(|setup| setup.thread.as_ref() == Some(&thread));
                            return Ok((*result, denied));
                        }
                        _ => {}
                    }
                }
            }
        }
    }
}

/// A lock on one of a few files, which the system frees even after a crash.
fn take_place(home: &Path) -> Result<Lock, Failure> {
    let folder = home.join("mcp-calls");
    home::create_private(&folder)?;
    for place in 0..MAX_CALLS_AT_ONCE {
        let file = File::create(folder.join(place.to_string())).map_err(|error| home::cannot_write(&folder, &error))?;
        if file.try_lock().is_ok() {
            return Ok(Lock(file));
        }
    }
    let message = format!("{MAX_CALLS_AT_ONCE} calls are working already, which is the most.");
    Err(Failure::new(FailureCode::Busy, message, "Call again when one has returned."))
}

fn list(heading: &str, items: impl IntoIterator<Item = String>) -> String {
    let lines: String = items.into_iter().map(|item| format!("\n- {item}")).collect();
    if lines.is_empty() { lines } else { format!("\n\n{heading}:{lines}") }
}
