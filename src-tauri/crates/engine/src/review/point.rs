//! One finding, and the rules by which its status moves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tercet_protocol::{Finding, FindingSeverity, FindingStatus, Remark, Speaker, Stance};

/// The round that raises a point counts as its first.
const MAX_CONTESTED_ROUNDS: u32 = 3;

/// A finding as one reviewer wrote it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Raised {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub misplaced: bool,
    pub severity: FindingSeverity,
    pub title: String,
    pub reason: String,
    pub fix: Option<String>,
}

/// What a reviewer or the author says of a finding that is known already.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Position {
    pub id: u32,
    pub stance: Stance,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Point {
    pub finding: Finding,
    /// The reviewers were asked about it in this round.
    pub in_question: bool,
    /// The author was asked about it before this round.
    answered: bool,
    contested_rounds: u32,
    /// Each reviewer's stance in this round.
    stances: BTreeMap<u32, Stance>,
}

impl Point {
    pub fn new(id: u32, raised: Raised, reviewer: u32, round: u32) -> Self {
        let Raised { file, line, misplaced, severity, title, .. } = raised.clone();
        let status = FindingStatus::Open;
        let finding =
            Finding { id, title, severity, file, line, misplaced, status, backers: Vec::new(), exchange: Vec::new() };
        let mut point =
            Self { finding, in_question: false, answered: false, contested_rounds: 1, stances: BTreeMap::new() };
        point.raise(raised, reviewer, round);
        point
    }

    /// It still needs a fix, a rebuttal or a verdict.
    pub fn is_standing(&self) -> bool {
        matches!(self.finding.status, FindingStatus::Open | FindingStatus::Fixed | FindingStatus::Disputed)
    }

    pub fn remains(&self) -> bool {
        self.is_standing() || self.finding.status == FindingStatus::Unresolved
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.finding.status, FindingStatus::Fixed | FindingStatus::Verified)
    }

    /// Adds a reviewer's own wording. That reopens a point which the reviewers had closed, but not a dismissed one.
    pub fn raise(&mut self, raised: Raised, reviewer: u32, round: u32) {
        self.finding.severity = self.finding.severity.max(raised.severity);
        if self.finding.misplaced && !raised.misplaced {
            (self.finding.line, self.finding.misplaced) = (raised.line, false);
        }
        if matches!(self.finding.status, FindingStatus::Verified | FindingStatus::Withdrawn) {
            self.finding.status = FindingStatus::Open;
        }
        self.stances.insert(reviewer, Stance::Raise);
        self.back(reviewer);
        let by = Speaker::Reviewer { index: reviewer };
        let (title, text, fix) = (Some(raised.title), raised.reason, raised.fix);
        self.finding.exchange.push(Remark { by, round, stance: Stance::Raise, title, text, fix });
    }

    pub fn hear_reviewer(&mut self, position: Position, reviewer: u32, round: u32) {
        let objects = matches!(position.stance, Stance::Hold | Stance::Agree);
        if objects {
            self.back(reviewer);
            if matches!(self.finding.status, FindingStatus::Verified | FindingStatus::Withdrawn) {
                self.finding.status = FindingStatus::Open;
            }
        }
        // Of a reviewer's two minds, the objection counts.
        if objects || !self.stances.contains_key(&reviewer) {
            self.stances.insert(reviewer, position.stance);
        }
        self.remark(Speaker::Reviewer { index: reviewer }, round, position.stance, position.reason);
    }

    /// The author's word never closes a point.
    pub fn hear_author(&mut self, position: Option<Position>, round: u32) {
        self.answered = true;
        let Some(position) = position else { return };
        if self.is_standing() {
            self.finding.status =
                if position.stance == Stance::Fix { FindingStatus::Fixed } else { FindingStatus::Disputed };
        }
        self.remark(Speaker::Author, round, position.stance, position.reason);
    }

    pub fn remark(&mut self, by: Speaker, round: u32, stance: Stance, text: String) {
        self.finding.exchange.push(Remark { by, round, stance, title: None, text, fix: None });
    }

    pub fn reopen(&mut self) {
        (self.finding.status, self.contested_rounds) = (FindingStatus::Open, 1);
    }

    pub fn begin_round(&mut self) {
        self.in_question = self.is_standing();
        self.stances.clear();
    }

    /// Closes the point if nobody objects and all who back it say so. A backer's silence is an objection.
    pub fn settle(&mut self, is_active: impl Fn(u32) -> bool) {
        let answered = std::mem::take(&mut self.answered);
        if !std::mem::take(&mut self.in_question) || !self.is_standing() {
            return;
        }
        let lets_go = |stance: &Stance| matches!(stance, Stance::Verify | Stance::Concede);
        let backers_spoke =
            self.finding.backers.iter().all(|backer| !is_active(*backer) || self.stances.contains_key(backer));
        if backers_spoke && !self.stances.is_empty() && self.stances.values().all(lets_go) {
            let verified = self.stances.values().any(|stance| *stance == Stance::Verify);
            self.finding.status = if verified { FindingStatus::Verified } else { FindingStatus::Withdrawn };
        } else if answered {
            self.contested_rounds += 1;
            let given_up = self.contested_rounds >= MAX_CONTESTED_ROUNDS;
            self.finding.status = if given_up { FindingStatus::Unresolved } else { FindingStatus::Disputed };
        }
    }

    fn back(&mut self, reviewer: u32) {
        if !self.finding.backers.contains(&reviewer) {
            self.finding.backers.push(reviewer);
        }
    }
}
