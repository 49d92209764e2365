//! The debate as a pure state machine. [`Debate::next`] says whose turn it is, and the other methods take what they said.

mod user;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tercet_protocol::{
    AgentChoice, DEFAULT_FLOOR, DEFAULT_ROUNDS, Failure, FindingStatus, Review, ReviewOptions, ReviewScope,
    ReviewVerdict, Reviewer, RoundUsage, Speaker, TurnId, UndoTarget, Usage,
};

use super::block::Report;
use super::duplicates::closest;
use super::point::{Point, Position};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Debate {
    pub options: ReviewOptions,
    pub label: String,
    pub held_back: Vec<String>,
    /// What the user asked the reviewers to look at.
    pub focus: String,
    pub user_notes: Vec<String>,
    pub panel: Vec<Panelist>,
    pub points: Vec<Point>,
    pub round: u32,
    pub usage: Vec<RoundUsage>,
    /// The diff of the first round, in parts, so that a reviewer who is asked again sees what the others saw.
    pub diff: Vec<String>,
    /// The author's turns that the reviewers have not yet passed on.
    pub unreviewed_turns: Vec<TurnId>,
    /// The author's turn that has begun and not ended, so that its edits are found after a crash.
    pub open_turn: Option<TurnId>,
    /// All of the author's turns.
    pub writing_turns: Vec<TurnId>,
    /// Paths with changes that the user had reverted, when last looked at.
    pub reverted: BTreeSet<String>,
    phase: Phase,
    /// The user asked for one step, so the debate ends when this round does.
    last_round: bool,
    /// Why it is not running.
    ending: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Panelist {
    pub reviewer: Reviewer,
    /// It gave a readable reply in this round.
    spoke: bool,
    /// Replies are taken in together and in the panel's order, so that findings get the same numbers whoever is first.
    waiting: Option<Report>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    Reviewers,
    Author(Vec<u32>),
    /// Every reviewer has had the last word.
    Settled,
}

#[derive(Debug, PartialEq)]
pub(super) enum Next {
    Reviewers(Vec<u32>),
    /// To answer these findings.
    Author(AgentChoice, Vec<u32>),
    End,
}

impl Panelist {
    fn new(choice: AgentChoice) -> Self {
        Self { reviewer: Reviewer { choice, dropped: false, failure: None }, spoke: false, waiting: None }
    }

    fn is_due(&self) -> bool {
        !self.reviewer.dropped && !self.spoke
    }
}

impl Debate {
    /// What the user dismissed in an `earlier` review stays dismissed.
    pub fn new(options: ReviewOptions, reviewers: &[AgentChoice], earlier: Option<Self>) -> Self {
        let mut points: Vec<Point> = earlier.into_iter().flat_map(|debate| debate.points).collect();
        points.retain(|point| point.finding.status == FindingStatus::Dismissed);
        for (point, id) in points.iter_mut().zip(1..) {
            // The earlier panel's numbers mean nothing to this one.
            point.finding.id = id;
            point.finding.backers.clear();
            point.finding.exchange.retain(|remark| remark.by == Speaker::User);
        }
        Self {
            options,
            label: String::new(),
            held_back: Vec::new(),
            focus: String::new(),
            user_notes: Vec::new(),
            panel: reviewers.iter().cloned().map(Panelist::new).collect(),
            points,
            round: 1,
            usage: Vec::new(),
            diff: Vec::new(),
            unreviewed_turns: Vec::new(),
            open_turn: None,
            writing_turns: Vec::new(),
            reverted: BTreeSet::new(),
            phase: Phase::Reviewers,
            last_round: false,
            ending: None,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub fn next(&self) -> Next {
        match (&self.phase, &self.options.author) {
            _ if self.has_ended() => Next::End,
            (Phase::Reviewers, _) => Next::Reviewers(
                (0..).zip(&self.panel).filter(|(_, seat)| seat.is_due()).map(|(index, _)| index).collect(),
            ),
            (Phase::Author(ids), Some(author)) => {
                let standing = self.points.iter().filter(|point| point.is_standing()).map(|point| point.finding.id);
                Next::Author(author.clone(), standing.filter(|id| ids.contains(id)).collect())
            }
            _ => Next::End,
        }
    }

    pub fn hear_reviewer(&mut self, index: u32, reply: Result<Report, Failure>) {
        let panelist = &mut self.panel[index as usize];
        panelist.spoke = reply.is_ok();
        (panelist.waiting, panelist.reviewer.failure) = (reply.as_ref().ok().cloned(), reply.err());
    }

    /// Ends a pass by the reviewers, once each has replied or failed.
    pub fn close_pass(&mut self) {
        self.take_in_reports();
        if self.panel.iter().any(Panelist::is_due) {
            return self.halt(&format!("A reviewer gave no verdict in round {}.", self.round));
        }
        let panel = &self.panel;
        self.points.iter_mut().for_each(|point| point.settle(|index| !panel[index as usize].reviewer.dropped));
        self.unreviewed_turns.clear();
        self.ending = self.reason_to_end();
        let standing = self.points.iter().filter(|point| point.is_standing()).map(|point| point.finding.id);
        self.phase = if self.has_ended() { Phase::Settled } else { Phase::Author(standing.collect()) };
    }

    pub fn close_open_turn(&mut self, has_checkpoints: bool) {
        if let Some(turn) = self.open_turn.take().filter(|_| has_checkpoints) {
            self.unreviewed_turns.push(turn.clone());
            self.writing_turns.push(turn);
        }
    }

    pub fn hear_author(&mut self, asked: &[u32], positions: &[Position]) {
        for point in self.points.iter_mut().filter(|point| asked.contains(&point.finding.id)) {
            point.hear_author(positions.iter().rfind(|position| position.id == point.finding.id).cloned(), self.round);
        }
        self.begin_round();
    }

    /// Stops short of the reviewers' last word, unless it has ended already.
    pub fn halt(&mut self, why: &str) {
        self.take_in_reports();
        self.ending.get_or_insert_with(|| why.to_owned());
    }

    pub fn view(&self) -> Review {
        let mut findings: Vec<_> = self.points.iter().map(|point| point.finding.clone()).collect();
        findings.sort_by_key(|finding| Reverse(finding.severity));
        let verdict = match self.phase {
            Phase::Settled if self.points.iter().any(Point::remains) => ReviewVerdict::Findings,
            Phase::Settled => ReviewVerdict::Clean,
            _ => ReviewVerdict::Incomplete,
        };
        Review {
            scope: self.options.scope.clone(),
            label: self.label.clone(),
            held_back: self.held_back.clone(),
            reviewers: self.panel.iter().map(|panelist| panelist.reviewer.clone()).collect(),
            author: self.options.author.clone(),
            round: self.round,
            max_rounds: if self.last_round || self.options.author.is_none() { self.round } else { self.max_rounds() },
            max_tokens: self.options.max_tokens,
            findings,
            verdict: self.has_ended().then_some(verdict),
            ending: self.ending.clone(),
            usage: self.usage.clone(),
            undo: (!self.writing_turns.is_empty()).then(|| UndoTarget::Turns { turn_ids: self.writing_turns.clone() }),
        }
    }

    /// Where the lines that reviewers name are to be found: after the first round, on disk.
    pub fn scope_of_lines(&self) -> ReviewScope {
        let edited = self.usage.iter().any(|usage| usage.by == Speaker::Author);
        if edited { ReviewScope::Uncommitted } else { self.options.scope.clone() }
    }

    fn max_rounds(&self) -> u32 {
        self.options.rounds.unwrap_or(DEFAULT_ROUNDS)
    }

    fn reason_to_end(&self) -> Option<String> {
        let spent: Usage = self.usage.iter().map(|round| round.usage).sum();
        let over_tokens = self.options.max_tokens.zip(spent.tokens).is_some_and(|(cap, tokens)| tokens.total() >= cap);
        let over_cost = self.options.max_cost_usd.zip(spent.cost_usd).is_some_and(|(cap, cost)| cost >= cap);
        let worst = self.points.iter().filter(|point| point.is_standing()).map(|point| point.finding.severity).max();
        let reason = match worst {
            None if self.points.iter().any(Point::remains) => "Only points that stayed in dispute remain.",
            None if self.points.is_empty() => "The reviewers found nothing.",
            None => "The reviewers agree that nothing remains.",
            Some(_) if self.last_round || self.options.author.is_none() => "The reviewers have reported.",
            Some(worst) if worst < self.options.floor.unwrap_or(DEFAULT_FLOOR) => {
                "Only findings below the severity floor remain."
            }
            Some(_) if self.round >= self.max_rounds() => "The round cap was reached.",
            Some(_) if over_tokens => "The token cap was reached.",
            Some(_) if over_cost => "The spend cap was reached.",
            Some(_) => return None,
        };
        Some(reason.to_owned())
    }

    fn begin_round(&mut self) {
        (self.round, self.phase) = (self.round + 1, Phase::Reviewers);
        self.points.iter_mut().for_each(Point::begin_round);
        self.panel.iter_mut().for_each(|panelist| panelist.spoke = false);
    }

    fn take_in_reports(&mut self) {
        for (index, panelist) in (0..).zip(&mut self.panel) {
            let Some(report) = panelist.waiting.take() else { continue };
            // In the first round a reviewer has seen no finding, so it can have no verdict on one.
            for position in report.verdicts.into_iter().filter(|_| self.round > 1) {
                if let Some(point) = self.points.iter_mut().find(|point| point.finding.id == position.id) {
                    point.hear_reviewer(position, index, self.round);
                }
            }
            // Two findings of one reply are two points, however alike they look.
            let mut taken = BTreeSet::new();
            for raised in report.findings {
                let at = closest(&raised, &self.points, &taken, self.round).unwrap_or(self.points.len());
                match self.points.get_mut(at) {
                    Some(point) => point.raise(raised, index, self.round),
                    None => self.points.push(Point::new(at as u32 + 1, raised, index, self.round)),
                }
                taken.insert(at);
            }
        }
    }
}
