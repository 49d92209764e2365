//! A review's summary, for people and for tools.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tercet_protocol::{
    ExportFormat, Finding, FindingSeverity, FindingStatus, Review, ReviewVerdict, SUMMARY_SECTIONS, Speaker, Stance,
    Usage,
};

use crate::inert_markdown::literal;
use crate::text::one_line;

const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn export(review: &Review, format: ExportFormat) -> String {
    match format {
        ExportFormat::Markdown => summary(review, literal),
        ExportFormat::Json => format!("{:#}\n", json!(review)),
        ExportFormat::Sarif => format!("{:#}\n", sarif(review)),
    }
}

/// All that a user or an agent wrote in it.
pub(super) fn texts(review: &mut Review) -> impl Iterator<Item = &mut String> {
    let failures = review.reviewers.iter_mut().flat_map(|reviewer| &mut reviewer.failure);
    let failures = failures.flat_map(|failure| [&mut failure.message].into_iter().chain(&mut failure.detail));
    let findings = review.findings.iter_mut().flat_map(|finding| {
        let remarks = finding.exchange.iter_mut();
        let said = remarks.flat_map(|it| [&mut it.text].into_iter().chain(&mut it.title).chain(&mut it.fix));
        said.chain([&mut finding.title])
    });
    failures.chain(findings).chain(&mut review.ending)
}

/// For a terminal, where nothing is markup.
pub(super) fn plain_summary(review: &Review) -> String {
    summary(review, one_line).trim_end().to_owned()
}

fn summary(review: &Review, text: fn(&str) -> String) -> String {
    let outcome = match review.verdict {
        Some(ReviewVerdict::Clean) => "Clean",
        Some(ReviewVerdict::Findings) => "Findings remain",
        Some(ReviewVerdict::Incomplete) => "Incomplete",
        None => "Still running",
    };
    let ending = text(review.ending.as_deref().unwrap_or_default());
    let mut lines = vec![format!("# Review of {}\n\n**{outcome}.** {ending}", text(&review.label))];
    for reviewer in review.reviewers.iter().filter(|reviewer| reviewer.dropped || reviewer.failure.is_some()) {
        let fate = if reviewer.dropped { "was left out" } else { "gave no verdict" };
        let why = reviewer.failure.as_ref().map_or("", |failure| &failure.message);
        lines.push(text(&format!("{} {fate}. {why}", reviewer.choice)).trim_end().to_owned());
    }
    if !review.held_back.is_empty() {
        lines.push(format!("Held back from the reviewers: {}", text(&review.held_back.join(" "))));
    }
    for (heading, statuses) in SUMMARY_SECTIONS {
        let findings = review.findings.iter().filter(|finding| statuses.contains(&finding.status));
        let entries: Vec<String> = findings.map(|finding| entry(review, finding, text)).collect();
        if !entries.is_empty() {
            lines.push(format!("## {heading}\n\n{}", entries.join("\n")));
        }
    }
    let row = |round: &str, who: &str, usage: Usage, duration_ms: u64| {
        let tokens = usage.tokens.map_or("unknown".to_owned(), |tokens| tokens.total().to_string());
        let cost = usage.cost_usd.map_or("unknown".to_owned(), |cost| format!("${cost:.4}"));
        format!("| {round} | {} | {tokens} | {cost} | {:.1} s |\n", text(who), duration_ms as f64 / 1000.0)
    };
    let rows = review
        .usage
        .iter()
        .map(|spent| row(&spent.round.to_string(), &name(review, spent.by), spent.usage, spent.duration_ms));
    let partial = review.usage.iter().any(|spent| spent.usage.cost_usd.is_none() || spent.usage.tokens.is_none());
    let total = row(
        "Total",
        if partial { "of what is known" } else { "all" },
        review.usage.iter().map(|spent| spent.usage).sum(),
        review.usage.iter().map(|spent| spent.duration_ms).sum(),
    );
    lines.push(format!(
        "## Usage\n\n| Round | Agent | Tokens | Cost | Time |\n|---|---|---|---|---|\n{}{total}",
        rows.collect::<String>()
    ));
    lines.join("\n\n")
}

fn entry(review: &Review, finding: &Finding, text: fn(&str) -> String) -> String {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let missing = if finding.misplaced { " (no such line)" } else { "" };
    let place = finding.file.as_ref().map(|file| format!(", {}{line}{missing}", text(file))).unwrap_or_default();
    let mut entry = format!("- **{}** (finding {}, {:?}{place})", text(&finding.title), finding.id, finding.severity);
    for remark in &finding.exchange {
        let verb = match remark.stance {
            Stance::Raise => "raised it",
            Stance::Agree => "agreed",
            Stance::Fix => "fixed it",
            Stance::Rebut => "disagreed",
            Stance::Verify => "verified the fix",
            Stance::Concede => "conceded",
            Stance::Hold => "held",
            Stance::Reply => "replied",
        };
        let title = remark.title.as_ref().filter(|title| **title != finding.title).map(|title| format!("{title}. "));
        let fix = remark.fix.as_ref().map(|fix| format!(" Fix: {fix}"));
        let said = format!("{}{}{}", title.unwrap_or_default(), remark.text, fix.unwrap_or_default());
        entry += &format!("\n  - {} {verb} in round {}: {}", text(&name(review, remark.by)), remark.round, text(&said));
    }
    entry
}

fn name(review: &Review, speaker: Speaker) -> String {
    match speaker {
        Speaker::Reviewer { index } => review.reviewers[index as usize].choice.to_string(),
        Speaker::Author => {
            review.author.as_ref().map_or("the author".to_owned(), |author| format!("{author} (author)"))
        }
        Speaker::User => "the user".to_owned(),
    }
}

/// SARIF 2.1.0. A closed finding is a result with an accepted suppression, so tools keep it but do not raise it.
fn sarif(review: &Review) -> Value {
    let results = review.findings.iter().map(|finding| {
        let level = match finding.severity {
            FindingSeverity::High => "error",
            FindingSeverity::Medium => "warning",
            FindingSeverity::Low => "note",
        };
        let raised = finding.exchange.iter().filter(|remark| remark.stance == Stance::Raise);
        let said = raised.flat_map(|remark| [&remark.text].into_iter().chain(&remark.fix));
        let message = [&finding.title].into_iter().chain(said).map(String::as_str).collect::<Vec<_>>().join("\n\n");
        let locations = finding.file.iter().map(|file| {
            let mut location =
                json!({"artifactLocation": {"uri": utf8_percent_encode(file, NOT_IN_PATHS).to_string()}});
            if let Some(line) = finding.line.filter(|_| !finding.misplaced) {
                location["region"] = json!({"startLine": line});
            }
            json!({"physicalLocation": location})
        });
        let closed =
            matches!(finding.status, FindingStatus::Verified | FindingStatus::Withdrawn | FindingStatus::Dismissed);
        let suppression =
            closed.then(|| json!({"kind": "external", "status": "accepted", "justification": finding.status}));
        let backers: Vec<String> =
            finding.backers.iter().map(|index| name(review, Speaker::Reviewer { index: *index })).collect();
        json!({
            "ruleId": "review",
            "level": level,
            // SARIF reads [text](address) in a plain message as a link.
            "message": {"text": message.replace('[', "\\[").replace(']', "\\]")},
            "locations": locations.collect::<Vec<_>>(),
            "suppressions": Vec::from_iter(suppression),
            "properties": {"id": finding.id, "status": finding.status, "reviewers": backers},
        })
    });
    let complete = matches!(review.verdict, Some(ReviewVerdict::Clean | ReviewVerdict::Findings));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "Tercet", "version": env!("CARGO_PKG_VERSION"), "rules": [{"id": "review"}]}},
            "invocations": [{"executionSuccessful": complete}],
            "results": results.collect::<Vec<_>>(),
        }],
    })
}
