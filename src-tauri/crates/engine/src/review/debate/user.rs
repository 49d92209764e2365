//! What the user does to a debate: carrying it on, ruling on a finding, and taking back a fix.

use std::collections::BTreeSet;

use tercet_protocol::{Failure, FindingAction, FindingStatus, ReviewStep, Speaker, Stance};

use super::{Debate, Panelist, Phase};
use crate::review::point::Point;

impl Debate {
    /// Sets an ended debate going again.
    pub fn resume(&mut self, step: &ReviewStep) -> Result<(), Failure> {
        let refuse = |message: &str, hint: &str| Err(Failure::bad_input(message, hint));
        match (step, self.phase == Phase::Settled) {
            (ReviewStep::Fix { .. } | ReviewStep::Recheck, false) => {
                return refuse("The review is incomplete.", "First retry, or go on without the reviewer that failed.");
            }
            (ReviewStep::Retry | ReviewStep::Swap { .. } | ReviewStep::Drop { .. }, true) => {
                return refuse("The review is complete, so there is nothing to retry.", "Ask for a re-check instead.");
            }
            (ReviewStep::Retry, _) => {}
            (ReviewStep::Swap { reviewer, with }, _) => {
                self.drop_reviewer(*reviewer)?;
                self.panel.push(Panelist::new(with.clone()));
            }
            (ReviewStep::Drop { reviewer }, _) => {
                if self.panel.iter().filter(|panelist| !panelist.reviewer.dropped).count() == 1 {
                    return refuse("A review needs at least one reviewer.", "Retry it, or swap it for another agent.");
                }
                self.drop_reviewer(*reviewer)?;
            }
            (ReviewStep::Fix { findings }, _) => {
                if findings.is_empty() || self.options.author.is_none() {
                    return refuse("A fix needs findings and an author.", "Tick some findings, and choose an author.");
                }
                for id in findings {
                    self.point(*id)?.reopen();
                }
                (self.phase, self.last_round) = (Phase::Author(findings.clone()), true);
            }
            (ReviewStep::Recheck, _) => {
                self.reopen_fixes_in(&self.reverted.clone());
                self.last_round = true;
                self.begin_round();
            }
        }
        self.panel
            .iter_mut()
            .filter(|panelist| panelist.is_due())
            .for_each(|panelist| panelist.reviewer.failure = None);
        self.ending = None;
        Ok(())
    }

    pub fn act(&mut self, id: u32, action: FindingAction) -> Result<(), Failure> {
        let round = self.round;
        let point = self.point(id)?;
        match action {
            FindingAction::Dismiss => point.finding.status = FindingStatus::Dismissed,
            FindingAction::Reopen => point.reopen(),
            FindingAction::Reply { text } => point.remark(Speaker::User, round, Stance::Reply, text),
        }
        Ok(())
    }

    /// A fix that the user took back is no fix.
    pub fn notice_reverts(&mut self, reverted: BTreeSet<String>) {
        self.reopen_fixes_in(&(&reverted - &self.reverted));
        self.reverted = reverted;
    }

    fn drop_reviewer(&mut self, index: u32) -> Result<(), Failure> {
        let panelist = self.panel.get_mut(index as usize).filter(|panelist| !panelist.reviewer.dropped);
        let missing = || Failure::bad_input("The review has no such reviewer.", "Choose one of its reviewers.");
        panelist.ok_or_else(missing)?.reviewer.dropped = true;
        Ok(())
    }

    fn reopen_fixes_in(&mut self, paths: &BTreeSet<String>) {
        let undone = |point: &&mut Point| {
            point.is_fixed() && point.finding.file.as_ref().is_some_and(|file| paths.contains(file))
        };
        self.points.iter_mut().filter(undone).for_each(Point::reopen);
    }

    fn point(&mut self, id: u32) -> Result<&mut Point, Failure> {
        let missing = || Failure::bad_input(format!("The review has no finding {id}."), "Choose one from its list.");
        self.points.iter_mut().find(|point| point.finding.id == id).ok_or_else(missing)
    }
}
