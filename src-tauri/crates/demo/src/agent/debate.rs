//! The review: two findings that the author fixes, and one that it rebuts.

use serde::Deserialize;
use serde_json::{Value, json};

use super::turn::{Edit, Played, Turn, line_of};
use crate::sample::{README, SPLIT};
use crate::{FINCH, LARK, WREN};

struct Point {
    raised_by: &'static [&'static str],
    /// The code that it is about.
    at: &'static str,
    severity: &'static str,
    title: &'static str,
    reason: &'static str,
    fix: &'static str,
    /// The author's edit, unless the finding is wrong.
    remedy: Option<Edit>,
    answer: &'static str,
}

const POINTS: [Point; 3] = [
    Point {
        raised_by: &[LARK, WREN, FINCH],
        at: "share = round(",
        severity: "high",
        title: "The shares do not add up to the bill",
        reason: "1,000 cents among three people gives 333 each, and a cent is lost.",
        fix: "Use divmod, and hand out the remainder one cent at a time.",
        remedy: Some(Edit {
            path: SPLIT,
            old: "    share = round(total / len(people))\n    return {name: share for name in people}\n",
            new: "    share, extra = divmod(total, len(people))
    return {name: share + (index < extra) for index, name in enumerate(people)}\n",
        }),
        answer: "The first people in the list now pay the odd cents.",
    },
    Point {
        raised_by: &[LARK, WREN],
        at: "def split(",
        severity: "medium",
        title: "An empty group divides by zero",
        reason: "With nobody in the list, the caller gets a ZeroDivisionError that names no cause.",
        fix: "Raise ValueError first, as mean() does.",
        remedy: Some(Edit {
            path: SPLIT,
            old: "in cents.\"\"\"\n",
            new: "in cents.\"\"\"\n    if not people:\n        raise ValueError(\"there is nobody to pay\")\n",
        }),
        answer: "An empty group now raises ValueError.",
    },
    Point {
        raised_by: &[FINCH],
        at: "{name: share for",
        severity: "medium",
        title: "Two people with one name pay a single share",
        reason: "The result is keyed by name, so a second entry replaces the first.",
        fix: "Return a list of pairs.",
        remedy: None,
        answer: "README.md says that names in a group are unique.",
    },
];

/// The first round. Only code that is in the diff is reported.
pub fn report(turn: &mut Turn, prompt: &str) -> Played {
    let code = if prompt.contains(SPLIT) { turn.read(SPLIT)? } else { String::new() };
    let points = POINTS.iter().filter(|point| point.raised_by.contains(&turn.agent) && !point.is_fixed(&code));
    let findings = points.filter_map(|Point { at, severity, title, reason, fix, .. }| {
        let line = line_of(&code, at)?;
        Some(json!({ "file": SPLIT, "line": line, "severity": severity, "title": title, "reason": reason, "fix": fix }))
    });
    let findings: Vec<Value> = findings.collect();
    let summary = match turn.agent {
        _ if findings.is_empty() => "None of the faults that my script knows is in this diff.",
        FINCH => "I tried `split` on paper with a few awkward groups. It does not always collect the whole bill.",
        _ => "`split` is short and clear, but it trusts its input and rounds each share by itself.",
    };
    turn.conclude(summary, &json!({ "findings": findings }))
}

pub fn answer(turn: &mut Turn, prompt: &str) -> Played {
    turn.read(SPLIT)?;
    let (mut answers, mut summary) = (Vec::new(), Vec::new());
    for (id, point) in in_question(prompt) {
        let (answer, reason) = match &point.remedy {
            Some(edit) if turn.edit(edit)? => ("fixed", point.answer),
            Some(_) => ("rebut", "My edit did not go through."),
            None => turn.read(README).map(|_| ("rebut", point.answer))?,
        };
        answers.push(json!({ "id": id, "answer": answer, "reason": reason }));
        summary.push(format!("- **{}.** {reason}", if answer == "fixed" { "Fixed" } else { "Not changed" }));
    }
    turn.conclude(&summary.join("\n"), &json!({ "answers": answers }))
}

/// A later round.
pub fn judge(turn: &mut Turn, prompt: &str) -> Played {
    let code = turn.read(SPLIT)?;
    let verdicts = in_question(prompt).map(|(id, point)| {
        let (verdict, reason) = match point.remedy {
            None => ("concede", "The README does rule that out."),
            Some(_) if point.is_fixed(&code) => ("verified", "The fix is in the file."),
            Some(_) => ("hold", "The code is as it was."),
        };
        json!({ "id": id, "verdict": verdict, "reason": reason })
    });
    let block = json!({ "verdicts": verdicts.collect::<Vec<_>>(), "findings": [] });
    turn.conclude("I checked each answer against the code, and found nothing new.", &block)
}

impl Point {
    fn is_fixed(&self, code: &str) -> bool {
        self.remedy.as_ref().is_some_and(|edit| code.contains(edit.new))
    }
}

/// The findings that the prompt lists, one a line, with the ids that Tercet gave them.
fn in_question(prompt: &str) -> impl Iterator<Item = (u32, &'static Point)> {
    #[derive(Deserialize)]
    struct Listed {
        id: u32,
    }
    prompt.lines().filter_map(|line| {
        let Listed { id } = serde_json::from_str(line).ok()?;
        Some((id, POINTS.iter().find(|point| line.contains(point.title))?))
    })
}
