//! Reads the JSON block that ends a reviewer's or an author's reply, as models really write it. What cannot be read
//! whole is an error, never an empty list.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tercet_protocol::{FindingSeverity, Stance};

use super::point::{Position, Raised};
use crate::text::{headline, json_values, regex};

const MAX_FINDINGS: usize = 500;
const MAX_REPLY_BYTES: usize = 4 << 20;

/// A comma before a closing bracket. Strings are matched too, so that what is inside them is skipped. Were an
/// unclosed one not, it would be read again for each comma in it.
static TRAILING_COMMA: LazyLock<Regex> = LazyLock::new(|| regex(r#"("(?:[^"\\\n]|\\.)*"?)|,(\s*[}\]])"#));
static LIST_KEY: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?i)"(findings|verdicts|answers)"\s*:"#));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex("[0-9]+"));
/// `src/a.rs:12`, `src/a.rs:12-14` or `src/a.rs#L12`.
static FILE_AND_LINE: LazyLock<Regex> = LazyLock::new(|| regex("^(.+?)(?::|#L)([0-9]+)[-:L0-9]*$"));

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Report {
    pub findings: Vec<Raised>,
    pub verdicts: Vec<Position>,
}

type Object = Map<String, Value>;

/// A reviewer's first reply, which must have a list of findings.
pub(super) fn read_findings(reply: &str) -> Result<Report, String> {
    read_report(reply, &["findings"])
}

/// A later reply, which may have verdicts alone.
pub(super) fn read_verdicts(reply: &str) -> Result<Report, String> {
    read_report(reply, &["findings", "verdicts"])
}

pub(super) fn read_answers(reply: &str) -> Result<Vec<Position>, String> {
    let blocks = blocks(reply, &["answers"])?;
    items(&blocks, "answers")?.into_iter().map(|item| position(item, author_stance)).collect()
}

fn read_report(reply: &str, keys: &[&str]) -> Result<Report, String> {
    let blocks = blocks(reply, keys)?;
    let items_found = items(&blocks, "findings")?;
    if items_found.len() > MAX_FINDINGS {
        return Err(format!("it has over {MAX_FINDINGS} findings."));
    }
    let mut findings = Vec::new();
    for item in items_found {
        let finding = raised(item)?;
        if !findings.contains(&finding) {
            findings.push(finding);
        }
    }
    let verdicts = items(&blocks, "verdicts")?.into_iter().map(|item| position(item, reviewer_stance));
    Ok(Report { findings, verdicts: verdicts.collect::<Result<_, _>>()? })
}

/// Every block of the reply. At least one must have one of `keys`.
fn blocks(reply: &str, keys: &[&str]) -> Result<Vec<Object>, String> {
    if reply.len() > MAX_REPLY_BYTES {
        return Err(format!("it is over {} MB.", MAX_REPLY_BYTES >> 20));
    }
    let text = TRAILING_COMMA.replace_all(reply, "$1$2");
    let is_list = |key: &&String| ["findings", "verdicts", "answers"].iter().any(|list| key.eq_ignore_ascii_case(list));
    let blocks: Vec<Object> =
        json_values(&text).into_iter().filter_map(|value| Object::deserialize(value).ok()).collect();
    // A broken block must not hide behind a readable one, such as an empty example.
    if LIST_KEY.find_iter(&text).count() > blocks.iter().flat_map(Map::keys).filter(is_list).count() {
        return Err("its JSON block is not valid.".into());
    }
    if !blocks.iter().any(|block| field(block, keys).is_some()) {
        return Err(format!("it has no JSON block with \"{}\".", keys[0]));
    }
    Ok(blocks)
}

fn items<'a>(blocks: &'a [Object], key: &str) -> Result<Vec<&'a Value>, String> {
    let lists = blocks.iter().filter_map(|block| field(block, &[key]));
    let lists: Option<Vec<_>> = lists.map(Value::as_array).collect();
    Ok(lists.ok_or_else(|| format!("\"{key}\" is not a list."))?.into_iter().flatten().collect())
}

fn raised(item: &Value) -> Result<Raised, String> {
    let bare = Object::from_iter([("reason".to_owned(), item.clone())]);
    let object = item.as_object().unwrap_or(&bare);
    let reason = text(object, &["reason", "description", "body", "message", "details", "issue"]);
    let title = text(object, &["title", "summary"]).or_else(|| reason.as_deref().map(headline));
    let mut file = text(object, &["file", "path", "filename", "file_path", "location"]);
    let mut line = number(object, &["line", "lines", "line_number", "start_line", "line_start"]);
    if let Some(place) = file.clone()
        && let Some(parts) = FILE_AND_LINE.captures(&place)
    {
        (file, line) = (Some(parts[1].to_owned()), line.or(parts[2].parse().ok()));
    }
    Ok(Raised {
        file,
        line: line.filter(|line| *line > 0),
        misplaced: false,
        severity: severity(&text(object, &["severity", "priority", "level"]).unwrap_or_default()),
        title: title.ok_or("a finding has neither a title nor a reason.")?,
        reason: reason.unwrap_or_default(),
        fix: text(object, &["fix", "suggestion", "suggested_fix", "recommendation"]),
    })
}

fn position(item: &Value, stance: fn(&str) -> Option<Stance>) -> Result<Position, String> {
    let object = item.as_object().ok_or("an entry is not an object.")?;
    let id = number(object, &["id", "finding"]).ok_or("an entry has no \"id\".")?;
    let word = text(object, &["verdict", "answer", "status"]).unwrap_or_default();
    let stance =
        stance(&word.to_lowercase()).ok_or_else(|| format!("\"{word}\" is not one of the words asked for."))?;
    Ok(Position { id, stance, reason: text(object, &["reason", "note", "comment"]).unwrap_or_default() })
}

fn reviewer_stance(word: &str) -> Option<Stance> {
    match word {
        "verified" | "verify" | "fixed" | "resolved" => Some(Stance::Verify),
        "concede" | "conceded" | "withdraw" | "withdrawn" => Some(Stance::Concede),
        "hold" | "holds" | "held" | "open" | "not fixed" | "not_fixed" | "unresolved" => Some(Stance::Hold),
        "agree" | "agreed" => Some(Stance::Agree),
        _ => None,
    }
}

fn author_stance(word: &str) -> Option<Stance> {
    match word {
        "fixed" | "fix" | "done" => Some(Stance::Fix),
        "rebut" | "rebutted" | "disagree" | "disputed" | "rejected" => Some(Stance::Rebut),
        _ => None,
    }
}

/// An unknown word counts as medium, so that it still forces a round.
fn severity(word: &str) -> FindingSeverity {
    match word.to_lowercase().as_str() {
        "high" | "critical" | "blocker" | "severe" | "major" | "error" | "p0" | "p1" => FindingSeverity::High,
        "low" | "minor" | "nit" | "trivial" | "info" | "note" | "suggestion" | "p3" => FindingSeverity::Low,
        _ => FindingSeverity::Medium,
    }
}

/// The first of `names` that the object has, in any letter case.
fn field<'a>(object: &'a Object, names: &[&str]) -> Option<&'a Value> {
    let named = |name: &&str| object.iter().find(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null());
    names.iter().find_map(named).map(|(_, value)| value)
}

fn text(object: &Object, names: &[&str]) -> Option<String> {
    let value = field(object, names)?;
    Some(value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned()))
        .filter(|text| !text.is_empty())
}

/// The first number in `12`, `"L12"`, `"12-14"` or `[12, 14]`.
fn number(object: &Object, names: &[&str]) -> Option<u32> {
    NUMBER.find(&text(object, names)?)?.as_str().parse().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tercet_damage::{damage, seeded};

    use super::*;

    const PLAIN: &str =
        r#"{"findings":[{"file":"a.rs","line":12,"severity":"high","title":"T","reason":"x, ]","fix":"F"}]}"#;

    #[test]
    fn the_forms_that_models_write_give_the_same_finding() {
        let expected = read_findings(PLAIN).unwrap();
        assert_eq!((expected.findings[0].line, expected.findings[0].reason.as_str()), (Some(12), "x, ]"));
        let variants = [
            format!("It's a 5\" [odd] {{thing}}.\r\n```json\r\n{PLAIN}\r\n```\r\nThat is all."),
            format!("```\n{{\"findings\": []}}\n```\nOn reflection:\n{PLAIN}\nAgain: {PLAIN}"),
            PLAIN.replace("\"F\"}]}", "\"F\",\n},],}"),
            PLAIN.replace("12", "\"12\""),
            PLAIN.replace("12", "\"L12-L15\""),
            PLAIN.replace("12", "[12, 15]"),
            PLAIN.replace(r#""a.rs","line":12"#, r#""a.rs:12-15""#),
            PLAIN.replace("high", "Critical").replace("findings", "Findings").replace("\"title", "\"Title"),
        ];
        for reply in variants {
            assert_eq!(read_findings(&reply).as_ref(), Ok(&expected), "{reply}");
        }
    }

    #[test]
    fn what_cannot_be_read_is_never_an_empty_list() {
        let broken_after_example = format!("{{\"findings\": []}}\n{}", &PLAIN[..60]);
        let replies =
            ["", "Looks good!", "{}", r#"{"findings": null}"#, r#"{"findings": "none"}"#, r#"{"findings": [{}]}"#];
        for reply in replies.into_iter().chain([broken_after_example.as_str(), r#"{"verdicts": []}"#]) {
            assert!(read_findings(reply).is_err(), "{reply}");
        }
        assert!(read_verdicts(r#"{"verdicts": [{"id": 1, "verdict": "not verified"}]}"#).is_err());
        assert!(read_findings(&"[{\"a\":".repeat(500)).is_err());
    }

    #[test]
    fn a_reply_that_would_take_long_to_search_is_refused() {
        let unclosed_string = format!("\"{}", r#"\",]"#.repeat(100_000));
        let unclosed_lists = format!("{}{}", "[".repeat(120), "0,".repeat(50_000));
        for noise in [unclosed_string, unclosed_lists, "[".repeat(100_000), " ".repeat(MAX_REPLY_BYTES)] {
            assert!(read_findings(&format!("{{\"findings\": []}} {noise} {}", &PLAIN[..60])).is_err());
        }
        assert_eq!(read_findings(&format!("{} {PLAIN}", "a[i] = {x}; ".repeat(20_000))), read_findings(PLAIN));
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn a_cut_or_surrounded_block_is_read_whole_or_not_at_all(before in "\\PC{0,40}", after in "\\PC{0,40}", cut in 0..=PLAIN.len()) {
            let whole = read_findings(&format!("{before}\n{PLAIN}\n{after}"));
            prop_assert_eq!(whole, read_findings(PLAIN));
            prop_assert_eq!(read_findings(&format!("{before}\n{}", &PLAIN[..cut])).is_ok(), cut == PLAIN.len());
        }

        #[test]
        fn damage_around_a_block_never_hides_its_finding(damage in damage()) {
            let verdicts = r##"{"verdicts": [{"id": "#1", "verdict": "hold", "reason": "é"},]}"##;
            let other = format!("A \"word\" [é]:\n```json\n{}\n{verdicts}\n```\n", PLAIN.replace("a.rs", "b.rs:3-4"));
            let noise = String::from_utf8_lossy(&damage.to(other)).into_owned();
            let finding = read_findings(PLAIN).unwrap().findings.remove(0);
            for reply in [format!("{noise}\n{PLAIN}"), format!("{PLAIN}\n{noise}")] {
                prop_assert!(read_verdicts(&reply).ok().is_none_or(|report| report.findings.contains(&finding)));
            }
        }
    }
}
