//! Routes each request of a window to the part of the engine that answers it.

use std::sync::Arc;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tercet_protocol::{Failure, FailureCode, Request, Update};

use crate::changes::Worktree;
use crate::{Project, parse_mcp_servers};

type Reply = Result<Box<RawValue>, Failure>;

fn reply(result: Result<impl Serialize, Failure>) -> Reply {
    to_raw_value(&result?).map_err(|error| {
        Failure::new(FailureCode::BadInput, format!("The reply cannot be shown: {error}."), "Check for odd file names.")
    })
}

/// For work that gives nothing back, and cannot fail.
fn done(work: impl FnOnce()) -> Reply {
    work();
    reply(Ok(()))
}

impl Project {
    /// The reply is the JSON of the type that `Replies` names for the request.
    pub async fn request(self: &Arc<Self>, request: Request) -> Reply {
        match request {
            Request::Project {} => reply(self.info().await),
            Request::Threads {} => reply(self.threads().await),
            Request::Thread { thread_id, before } => reply(self.thread(&thread_id, before).await),
            Request::DeleteThread { thread_id } => reply(self.delete_thread(&thread_id).await),
            Request::ChangeThread { thread_id, change } => reply(self.change_thread(&thread_id, change)),
            Request::RestoreThread { thread_id } => reply(self.restore_thread(&thread_id)),
            Request::ExportThread { thread_id, format } => reply(self.export_thread(Some(&thread_id), format)),
            Request::Search { text } => {
                let project = self.clone();
                reply(crate::blocking(move || project.search(&text)).await)
            }
            Request::Usage { days } => reply(self.engine.usage(days)),
            Request::TerminalSessions {} => reply(self.terminal_sessions().await),
            Request::Import { ids } => reply(self.import(&ids).await),
            Request::CatchUp { thread_id } => reply(self.catch_up(&thread_id).await),
            Request::ContinueInTerminal { thread_id } => reply(self.continue_in_terminal(Some(&thread_id)).await),
            Request::Fork { run_id } => reply(self.fork(&run_id)),
            Request::Draft { thread_id } => reply(self.history().draft(&self.id, thread_id.as_deref())),
            Request::SaveDraft { thread_id, text } => {
                reply(self.history().save_draft(&self.id, thread_id.as_deref(), &text))
            }
            // What keeps an agent from starting is told when the message is sent.
            Request::Warm { options } => reply(self.warm(*options).await.or(Ok(()))),
            Request::Decide { request_id, decision } => done(|| self.decide(&request_id, decision)),
            Request::Answer { request_id, answers } => done(|| self.answer(&request_id, answers)),
            Request::StopTurn { turn_id } => done(|| self.stop_turn(&turn_id)),

            Request::FindFiles { query, rescan } => reply(Ok(self.find_files(&query, rescan).await)),
            Request::AgentCommands { agent } => reply(self.agent_commands(&agent)),
            Request::EarlierPrompts { thread_id } => reply(self.earlier_prompts(thread_id.as_deref())),
            Request::DraftAttachments { thread_id } => {
                reply(self.history().draft_attachments(&self.id, &thread_id.unwrap_or_default()))
            }
            Request::Attach { thread_id, name, base64 } => {
                reply(self.attach_pasted(&name, &base64, &thread_id.unwrap_or_default()))
            }
            Request::AttachDropped { thread_id } => reply(self.attach_dropped(&thread_id.unwrap_or_default())),
            Request::Detach { id } => reply(self.history().remove_draft_attachment(&self.id, &id)),
            Request::Queue { thread_id } => reply(self.queue(&thread_id)),
            Request::Enqueue { options, steer } => reply(self.enqueue(*options, steer).await),
            Request::ChangeQueued { thread_id, id, prompt } => reply(self.change_queued(&thread_id, &id, prompt).await),
            Request::HoldQueue { thread_id, held } => reply(self.hold_queue(&thread_id, held).await),
            Request::SendQueued { thread_id, id } => reply(self.send_queued(&thread_id, &id).await),

            Request::RefreshModels { agent } => {
                reply(self.engine.refresh_models(&agent).await.inspect(|_| (self.listener)(Update::Agents)))
            }
            Request::ParseMcpServers { text } => reply(parse_mcp_servers(&text)),
            Request::Trust {} => reply(self.trust()),
            Request::SetTrust { hash } => reply(self.set_trust(hash.as_deref())),

            Request::PrepareCheckpoints { consent } => reply(self.prepare_checkpoints(consent).await),
            Request::Changes { thread_id, scope } => self.ask(move |tree| tree.changes(&thread_id, &scope)).await,
            Request::OwnEdits { thread_id } => self.ask(move |tree| tree.own_edits(&thread_id)).await,
            Request::Diffs { scope, paths, ignore_whitespace } => {
                self.ask(move |tree| tree.diffs(&scope, &paths, ignore_whitespace)).await
            }
            Request::Lines { scope, path, first, last } => {
                self.ask(move |tree| tree.lines(scope.as_ref(), &path, first, last)).await
            }
            Request::Keep { scope, path, hunk, kept } => {
                self.ask(move |tree| tree.keep(&scope, &path, hunk, kept)).await
            }
            Request::PreviewUndo { target } => reply(self.preview_undo(target).await),
            Request::Undo { target, skip } => reply(self.undo(target, skip).await),
            Request::SaveComment { thread_id, comment } => {
                self.ask(move |tree| tree.save_comment(&thread_id, comment)).await
            }
            Request::DeleteComment { thread_id, id } => {
                self.ask(move |tree| tree.delete_comment(&thread_id, &id)).await
            }
            Request::PreviewCommit { thread_id } => self.ask(move |tree| tree.preview_commit(&thread_id)).await,
            Request::DraftCommitMessage { thread_id } => reply(self.draft_commit_message(&thread_id).await),
            Request::Commit { thread_id, message, skip } => reply(self.commit(thread_id, message, skip).await),
            Request::StopCommit {} => done(|| self.stop_commit()),
            Request::RunTests {} => reply(self.run_tests().await),
            Request::StopTests {} => done(|| self.stop_tests()),
            Request::OpenInEditor { path, line } => reply(self.open_in_editor(&path, line)),

            Request::Attempts { thread_id } => reply(self.attempts(Some(&thread_id)).await),
            Request::PreviewApply { attempt_id } => reply(self.preview_apply(&attempt_id).await),
            Request::Apply { attempt_id, skip } => reply(self.apply(&attempt_id, skip).await),
            Request::Discard { attempt_id } => reply(self.discard(&attempt_id).await),

            Request::Bases {} => self.ask(Worktree::bases).await,
            Request::PreviewScope { scope } => reply(self.preview_scope(scope).await),
            Request::Review { thread_id } => reply(self.review(&thread_id).await),
            Request::ActOnFinding { thread_id, finding, action } => {
                reply(self.act_on_finding(&thread_id, finding, action))
            }
            Request::Interject { thread_id, text } => reply(self.interject(&thread_id, &text)),
            Request::ExportReview { thread_id, format } => reply(self.export_review(&thread_id, format).await),
        }
    }

    async fn ask<T: Serialize>(&self, work: impl FnOnce(&Worktree) -> Result<T, Failure> + Send + 'static) -> Reply {
        self.with_worktree(move |worktree| reply(work(worktree))).await
    }

    /// Returns once consent is settled. The snapshot goes on, and reports through the listener.
    async fn prepare_checkpoints(self: &Arc<Self>, consent: bool) -> Result<(), Failure> {
        self.with_worktree(move |worktree| worktree.check_consent(consent)).await?;
        let project = self.clone();
        tokio::spawn(async move {
            if let Err(failure) = project.with_worktree(move |worktree| worktree.prepare(consent)).await {
                (project.listener)(Update::Notice { message: failure.to_string() });
            }
        });
        Ok(())
    }
}
