//! The end of a turn: the time between the agent's last word, or Stop, and the moment when no command is left.

use std::time::Duration;

use tokio::time::Instant;

use crate::TurnEnd;
use crate::process::{Baseline, Force, POLL, TERM_GRACE, Tree};

/// How long an agent has to stop by itself.
const STOP_GRACE: Duration = Duration::from_secs(1);
/// How long a finished turn waits for its background commands.
const BACKGROUND_WAIT: Duration = Duration::from_secs(10);
/// Most of what is alive at a turn's end is about to exit, and is not worth a word.
const QUIET_WAIT: Duration = Duration::from_millis(500);
/// How long an agent has to end the commands that it knows. Killed behind its back, one may start a turn of its own.
const AGENT_SWEEP: Duration = Duration::from_millis(200);
/// How long a sweep may take before the whole tree goes.
const SWEEP_LIMIT: Duration = Duration::from_millis(650);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Working,
    Stopping,
    Waiting { announced: bool },
    Sweeping { signalled: Option<Instant> },
}

/// What the worker must do next for the turn.
pub(super) enum Step {
    AnnounceWait,
    /// Ask the agent to end its background commands.
    EndBackground,
    /// The turn is over, and the agent can take another.
    Done,
    /// The turn is over once the agent's whole tree is gone.
    EndAgent,
}

pub(super) struct Turn {
    baseline: Baseline,
    stage: Stage,
    since: Instant,
    next_look: Instant,
    /// Known once the agent or the caller has ended the turn.
    pub end: Option<TurnEnd>,
    /// Commands were still running when the agent had finished, and were ended.
    pub ended_commands: bool,
}

impl Turn {
    pub fn begin(tree: &Tree) -> Self {
        let (baseline, now) = (Baseline::new(&tree.members()), Instant::now());
        Self { baseline, stage: Stage::Working, since: now, next_look: now, end: None, ended_commands: false }
    }

    pub fn is_stopped(&self) -> bool {
        self.end == Some(TurnEnd::Cancelled)
    }

    /// Returns whether the agent is still at work, and has to be interrupted.
    pub fn stop(&mut self) -> bool {
        let working = self.stage == Stage::Working;
        self.end = Some(TurnEnd::Cancelled);
        if working {
            self.enter(Stage::Stopping);
            self.next_look += STOP_GRACE;
        }
        working
    }

    pub fn agent_ended(&mut self, end: TurnEnd) {
        if matches!(self.stage, Stage::Working | Stage::Stopping) {
            self.end.get_or_insert(end);
            self.enter(Stage::Waiting { announced: false });
        }
    }

    pub fn agent_works_again(&mut self) {
        if matches!(self.stage, Stage::Waiting { .. }) && self.end == Some(TurnEnd::Finished) {
            self.end = None;
            self.enter(Stage::Working);
        }
    }

    /// When [`look`](Self::look) is due.
    pub fn next_look(&self) -> Option<Instant> {
        (self.stage != Stage::Working).then_some(self.next_look)
    }

    /// `background` counts the commands that the agent says it has left running.
    pub fn look(&mut self, tree: &Tree, background: usize) -> Option<Step> {
        let waited = self.since.elapsed();
        self.next_look = Instant::now() + POLL;
        let members = tree.members();
        // After Stop nothing new may stay, not even what looks like one of the agent's servers.
        let has_strays = self.is_stopped() && members.iter().any(|member| self.baseline.is_new(member));
        let commands = self.baseline.commands(members);
        let is_quiet = commands.is_empty() && background == 0;
        match self.stage {
            Stage::Working => None,
            Stage::Stopping => Some(Step::EndAgent),
            _ if is_quiet && !has_strays => Some(Step::Done),
            Stage::Waiting { announced } if self.end == Some(TurnEnd::Finished) && waited < BACKGROUND_WAIT => {
                let announce = !announced && waited >= QUIET_WAIT;
                self.stage = Stage::Waiting { announced: announced || announce };
                self.next_look += if announced { 3 * POLL } else { Duration::ZERO };
                announce.then_some(Step::AnnounceWait)
            }
            Stage::Waiting { .. } => {
                self.ended_commands = !self.is_stopped();
                self.enter(Stage::Sweeping { signalled: None });
                Some(Step::EndBackground)
            }
            Stage::Sweeping { .. } if waited >= SWEEP_LIMIT => Some(Step::EndAgent),
            Stage::Sweeping { signalled: None } if background == 0 || waited >= AGENT_SWEEP => {
                commands.iter().for_each(|command| command.signal(Force::Polite));
                self.stage = Stage::Sweeping { signalled: Some(Instant::now()) };
                None
            }
            Stage::Sweeping { signalled } => {
                if signalled.is_some_and(|signalled| signalled.elapsed() >= TERM_GRACE) {
                    commands.iter().for_each(|command| command.signal(Force::Kill));
                }
                None
            }
        }
    }

    fn enter(&mut self, stage: Stage) {
        let now = Instant::now();
        (self.stage, self.since, self.next_look) = (stage, now, now);
    }
}
