//! A run: one message, the turns that answer it, and exactly one `done`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tercet_history::RunRecord;
use tercet_protocol::{
    ApprovalLevel, Attempt, Event, Failure, FailureCode, FileChange, Outcome, ReviewVerdict, RunOptions, RunResult,
    Stats, TurnId, Update, Usage,
};
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::input::Steer;
use crate::journal::Journal;
use crate::setup::Seat;
use crate::thread_lock::ThreadLock;
use crate::turn::TurnReport;
use crate::whereabouts::Whereabouts;
use crate::{Project, blocking};

pub(crate) struct Run {
    pub project: Arc<Project>,
    pub record: RunRecord,
    /// With the agents filled in.
    pub options: RunOptions,
    pub approve: ApprovalLevel,
    pub journal: Arc<Journal>,
    pub started: Instant,
    /// The parent of every turn's token.
    pub stop: CancellationToken,
    pub turn_stops: Mutex<HashMap<TurnId, CancellationToken>>,
    pub groups: AtomicU32,
    /// What the user has said to its turns while they worked.
    pub steers: watch::Sender<Vec<Steer>>,
}

/// How a mode ended.
pub(crate) struct Conclusion {
    pub outcome: Outcome,
    pub text: String,
    pub error: Option<Failure>,
    pub session_id: Option<String>,
    pub structured_output: Option<serde_json::Value>,
    pub review: Option<ReviewVerdict>,
    pub attempts: Option<Vec<Attempt>>,
}

impl Conclusion {
    pub fn new(outcome: Outcome, text: String) -> Self {
        Self { outcome, text, error: None, session_id: None, structured_output: None, review: None, attempts: None }
    }

    pub fn failed(failure: Failure) -> Self {
        Self { error: Some(failure), ..Self::new(Outcome::Failed, String::new()) }
    }

    /// Of turns that worked side by side, one for each seat.
    pub fn of_turns(run: &Run, seats: &[Seat], mut turns: Vec<TurnReport>) -> Self {
        let stopped = run.stop.is_cancelled() || turns.iter().all(|turn| turn.outcome == Outcome::Cancelled);
        if turns.len() == 1 {
            return turns.remove(0).into();
        }
        let answers = seats.iter().zip(&turns).filter(|(_, turn)| !turn.answer.is_empty());
        let text: Vec<String> = answers.map(|(seat, turn)| format!("## {}\n\n{}", seat.choice, turn.answer)).collect();
        let failed = turns.iter().find(|turn| turn.error.is_some());
        let outcome = if stopped { Outcome::Cancelled } else { failed.map_or(Outcome::Finished, |turn| turn.outcome) };
        let outputs = seats.iter().zip(&turns).filter_map(|(seat, turn)| {
            Some(serde_json::json!({ "agent": seat.choice.to_string(), "output": turn.structured_output.as_ref()? }))
        });
        let outputs: Vec<_> = outputs.collect();
        Self {
            error: failed.and_then(|turn| turn.error.clone()),
            structured_output: (!outputs.is_empty()).then(|| outputs.into()),
            ..Self::new(outcome, text.join("\n\n"))
        }
    }
}

impl From<TurnReport> for Conclusion {
    fn from(turn: TurnReport) -> Self {
        let TurnReport { outcome, answer, error, session_id, structured_output, .. } = turn;
        Self { outcome, text: answer, error, session_id, structured_output, review: None, attempts: None }
    }
}

/// What a run's events add up to.
#[derive(Clone, Default)]
pub(crate) struct Totals {
    usage: Usage,
    /// By turn and id, as an id is unique only to its agent.
    tool_calls: HashSet<(Option<TurnId>, String)>,
    files: BTreeMap<String, FileChange>,
}

impl Totals {
    pub fn count(&mut self, turn: Option<&str>, event: &Event) {
        match event {
            Event::TurnEnd { usage, .. } => self.usage += *usage,
            Event::ToolStart { tool_id, .. } => {
                self.tool_calls.insert((turn.map(str::to_owned), tool_id.clone()));
            }
            Event::Changes { summary } => {
                for file in &summary.files {
                    let add = |total: &mut FileChange| {
                        (total.added, total.removed) = (total.added + file.added, total.removed + file.removed);
                    };
                    self.files.entry(file.path.clone()).and_modify(add).or_insert_with(|| file.clone());
                }
            }
            _ => {}
        }
    }

    pub fn into_result(self, conclusion: Conclusion, thread_id: &str, duration_ms: u64) -> RunResult {
        RunResult {
            success: conclusion.outcome == Outcome::Finished,
            outcome: conclusion.outcome,
            text: conclusion.text,
            thread_id: thread_id.to_owned(),
            session_id: conclusion.session_id,
            cost_usd: self.usage.cost_usd,
            stats: Stats { tokens: self.usage.tokens, duration_ms, tool_calls: self.tool_calls.len() as u32 },
            changed_files: if conclusion.attempts.is_some() { Vec::new() } else { self.files.into_values().collect() },
            error: conclusion.error,
            structured_output: conclusion.structured_output,
            review: conclusion.review,
            attempts: conclusion.attempts,
        }
    }
}

impl Run {
    /// Emits an event of the run as a whole.
    pub fn emit(&self, event: Event) {
        self.journal.emit(None, event);
    }

    /// A number for turns that work side by side.
    pub fn next_group(&self) -> u32 {
        self.groups.fetch_add(1, Ordering::Relaxed)
    }

    /// Sees `mode` to its end, whatever happens in it, and then frees the thread.
    pub async fn carry_out(&self, mode: impl Future<Output = Conclusion>, lock: ThreadLock) -> RunResult {
        let conclusion = self.while_possible(AssertUnwindSafe(mode).catch_unwind().map(|ended| {
            ended.unwrap_or_else(|_| {
                let hint = "Send the message again. If this repeats, please report it.";
                Conclusion::failed(Failure::new(FailureCode::Crashed, "Tercet hit an internal error.", hint))
            })
        }));
        let mut conclusion = conclusion.await;
        let duration_ms = self.started.elapsed().as_millis() as u64;
        if let Err(failure) = self.flush().await {
            conclusion = Conclusion { text: conclusion.text, ..Conclusion::failed(failure) };
        }
        let result = self.journal.totals().into_result(conclusion, &self.record.thread_id, duration_ms);
        let event = self.journal.end(Event::Done { result: Box::new(result.clone()) });
        if let Err(failure) = self.flush().await {
            tracing::error!(%failure, "the run stays open, and will show as interrupted");
        }

        let mut live = self.project.live.lock();
        live.remove(&self.record.thread_id);
        drop(lock);
        (self.project.listener)(Update::Event { event });
        (self.project.listener)(Update::Threads);
        result
    }

    /// Work that cannot be recorded, or whose folder is gone, is stopped.
    async fn while_possible(&self, mode: impl Future<Output = Conclusion>) -> Conclusion {
        let storing = AbortOnDropHandle::new(tokio::spawn(self.journal.clone().keep_flushing()));
        let folder = Whereabouts::of(&self.project.folder);
        let mut mode = std::pin::pin!(mode);
        let failure = tokio::select! {
            conclusion = &mut mode => match folder.loss() {
                Some(loss) => return Conclusion { text: conclusion.text, ..Conclusion::failed(loss) },
                None => return conclusion,
            },
            Ok(failure) = storing => failure,
            loss = folder.until_lost() => loss,
        };
        self.stop.cancel();
        Conclusion { text: mode.await.text, ..Conclusion::failed(failure) }
    }

    pub async fn flush(&self) -> Result<(), Failure> {
        let journal = self.journal.clone();
        blocking(move || journal.flush()).await
    }
}
