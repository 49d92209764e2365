//! The prompts of a review. What other agents said is quoted as JSON in a fence, after Tercet's own words.

use serde_json::{Value, json};
use tercet_protocol::{FindingStatus, Speaker};

use super::debate::Debate;
use super::point::Point;
use crate::prompts::{fenced, fill};

const FIRST_ROUND: &str = include_str!("../../prompts/review-first-round.md");
const LATER_ROUND: &str = include_str!("../../prompts/review-later-round.md");
const NEWCOMER: &str = include_str!("../../prompts/review-newcomer.md");
const AUTHOR: &str = include_str!("../../prompts/review-author.md");
const RULES: &str = include_str!("../../prompts/review-rules.md");
/// Not "nothing changed": before a re-check the user may have committed a fix.
const NO_DIFF: &str = "There is no diff to show. Read the files as they are now.";

/// Asks for findings in one part of a diff, with no word of any other reviewer's.
pub(super) fn first_round(debate: &Debate, parts: &[String], at: usize) -> String {
    let part = if parts.len() > 1 {
        format!(" This is part {} of {} of the diff.", at + 1, parts.len())
    } else {
        String::new()
    };
    let values =
        [("label", &debate.label), ("part", &part), ("user", &from_user(debate)), ("diff", &fenced(&parts[at]))];
    with_rules(FIRST_ROUND, &values)
}

pub(super) fn later_round(debate: &Debate, reviewer: u32, changes: Option<&String>) -> String {
    let findings =
        list(debate, Speaker::Reviewer { index: reviewer }, |point| point.in_question && point.is_standing());
    let changes = changes.map_or(NO_DIFF.to_owned(), |changes| fenced(changes));
    let values = [
        ("round", &debate.round.to_string()),
        ("user", &from_user(debate)),
        ("findings", &findings),
        ("diff", &changes),
    ];
    with_rules(LATER_ROUND, &values)
}

/// For a reviewer whose session did not see the first round.
pub(super) fn newcomer(debate: &Debate) -> String {
    let diff = match debate.diff.as_slice() {
        [whole] => fenced(whole),
        _ => "The diff is too large to repeat here. Read the files that the findings name.".to_owned(),
    };
    with_rules(NEWCOMER, &[("label", &debate.label), ("diff", &diff)])
}

pub(super) fn author(debate: &Debate, ids: &[u32]) -> String {
    let findings = list(debate, Speaker::Author, |point| ids.contains(&point.finding.id));
    let values = [
        ("label", &debate.label),
        ("round", &debate.round.to_string()),
        ("user", &from_user(debate)),
        ("findings", &findings),
    ];
    with_rules(AUTHOR, &values)
}

/// For an agent that takes over the thread.
pub(super) fn open_findings(debate: &Debate) -> Option<String> {
    let open = debate.points.iter().filter(|point| point.remains()).map(|Point { finding, .. }| {
        let reason = finding.exchange.first().map(|remark| &remark.text);
        format!("\n{}", json!({"file": finding.file, "line": finding.line, "title": finding.title, "reason": reason}))
    });
    Some(open.collect::<String>())
        .filter(|list| !list.is_empty())
        .map(|list| format!("Findings that are still open:{list}"))
}

fn with_rules(template: &str, values: &[(&str, &String)]) -> String {
    let values = values.iter().map(|(name, value)| (*name, value.as_str()));
    fill(template, &values.chain([("rules", RULES.trim_end())]).collect::<Vec<_>>())
}

/// The user's focus, later words and dismissals, each as a paragraph.
fn from_user(debate: &Debate) -> String {
    let said = [&debate.focus].into_iter().chain(&debate.user_notes).filter(|text| !text.is_empty());
    let dismissed =
        debate.points.iter().map(|point| &point.finding).filter(|finding| finding.status == FindingStatus::Dismissed);
    let dismissed = dismissed.map(|finding| json!({"file": finding.file, "title": finding.title}));
    said.map(|text| format!("The user says: {text}\n\n"))
        .chain(dismissed.map(|finding| format!("The user dismissed this finding, so leave it be: {finding}\n\n")))
        .collect()
}

fn list(debate: &Debate, reader: Speaker, wanted: impl Fn(&Point) -> bool) -> String {
    let name = |speaker: Speaker| match speaker {
        _ if speaker == reader => "you".to_owned(),
        Speaker::Reviewer { index } => format!("reviewer {}", index + 1),
        Speaker::Author => "the author".to_owned(),
        Speaker::User => "the user".to_owned(),
    };
    let findings = debate.points.iter().filter(|point| wanted(point)).map(|Point { finding, .. }| {
        let exchange = finding.exchange.iter().map(|remark| {
            json!({"by": name(remark.by), "stance": remark.stance, "title": remark.title, "said": remark.text, "fix": remark.fix})
        });
        let exchange: Vec<Value> = exchange.collect();
        json!({"id": finding.id, "file": finding.file, "line": finding.line, "severity": finding.severity, "exchange": exchange})
            .to_string()
    });
    let findings: Vec<String> = findings.collect();
    if findings.is_empty() { "There are none.".to_owned() } else { fenced(&findings.join("\n")) }
}
