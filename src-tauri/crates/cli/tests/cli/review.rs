use rustix::process::Signal;
use serde_json::{Value, json};
use tercet_protocol::{FindingStatus, Review};
use tercet_testkit::{Cli, Gate, Step, When, World};

use crate::shell::{start, tercet, world};

fn findings(findings: Value) -> Step {
    Step::text(format!("```json\n{}\n```", json!({ "findings": findings })))
}

#[test]
fn three_agents_debate_for_three_rounds() {
    let world = World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini]).with_debate();

    let first = tercet(&world, &["review", "-a", "codex,gemini", "--author", "claude"]).exits(4);
    first.prints("Incomplete").tells("gemini: Failed").tells("--retry");
    let retried = tercet(&world, &["review", "--retry"]).exits(3).tells("Round 3");

    retried.prints("Unresolved").prints("A proxy can answer 429").prints("There is no proxy");
    let review: Review = tercet(&world, &["review", "--show", "--export", "json"]).exits(3).json();
    let mut ends: Vec<_> =
        review.findings.iter().map(|finding| (finding.id, finding.status, finding.misplaced)).collect();
    ends.sort_by_key(|end| end.0);
    use FindingStatus::*;
    assert_eq!(ends, [(1, Verified, false), (2, Unresolved, false), (3, Withdrawn, true)]);
    assert!(world.read("src/backoff.rs").contains("MAX_DELAY"));
    assert!(!world.requests().iter().any(|request| request.mentions("not-for-reviewers")));
    let sarif: Value = tercet(&world, &["review", "--show", "--export", "sarif"]).json();
    assert_eq!(sarif["runs"][0]["results"].as_array().unwrap().len(), 3);

    tercet(&world, &["diff", "--all"]).exits(0).prints("MAX_DELAY");
    tercet(&world, &["undo", "--all", "--yes"]).exits(0);
    assert!(!world.read("src/backoff.rs").contains("MAX_DELAY"));
}

#[test]
fn each_scope_shows_its_own_changes() {
    let world = world();
    world.script_when(When::default(), [findings(json!([]))]);
    world.git(&["switch", "--create", "feature"]);
    world.write("feature.txt", "on the branch\n");
    world.git(&["add", "feature.txt"]);
    world.git(&["commit", "--message", "Add a feature", "feature.txt"]);

    for (scope, shown, left_out) in [
        (&["Mind the tone."][..], "unsaved thought", "on the branch"),
        (&["--base", "main"], "on the branch", "# Sample"),
        (&["--commit", "main"], "# Sample", "on the branch"),
        (&["--path", "src"], "+hello", "unsaved thought"),
    ] {
        tercet(&world, &[&["review"], scope].concat()).exits(0).prints("Clean");
        let request = world.last_request();
        assert!(request.prompt().contains(shown) && !request.prompt().contains(left_out), "{}", request.prompt());
    }
    assert!(world.requests()[0].prompt().contains("Mind the tone."));
    tercet(&world, &["review", "--commit", "main", "--author", "claude"]).exits(2).tells("without an author");
}

#[test]
fn a_reviewer_that_gives_no_word_is_swapped_or_dropped() {
    let world = world();
    let typo = json!([{ "file": "notes.txt", "line": 2, "severity": "high", "title": "A stray thought" }]);
    let reply = move |request: &tercet_testkit::Request| match request.model.contains("haiku") {
        true => "Looks good to me!".to_owned(),
        false => json!({ "findings": typo }).to_string(),
    };
    world.script_when(When::default(), [Step::text_from(reply)]);

    tercet(&world, &["review", "-a", "claude:opus,claude:haiku"]).exits(4);
    tercet(&world, &["review", "--drop", "codex"]).exits(2).tells("claude:opus, claude:haiku");
    let swapped = tercet(&world, &["review", "--swap", "claude=claude:sonnet", "--export", "markdown"]).exits(3);
    swapped.prints("claude:opus raised it").prints("claude:sonnet");

    tercet(&world, &["review", "-a", "claude:opus,claude:haiku"]).exits(4);
    tercet(&world, &["ask", "A later thread."]).exits(0);
    tercet(&world, &["review", "--drop", "claude:haiku"]).exits(3).prints("claude:haiku was left out");
}

#[test]
fn edits_that_an_author_made_before_a_crash_reach_the_reviewers() {
    let (world, gate) = (world(), Gate::new());
    let typo = json!([{ "file": "notes.txt", "line": 2, "severity": "high", "title": "A stray thought" }]);
    world.script_when(When::text("You are reviewing"), [findings(typo)]);
    let hold = Step::text(r#"{"verdicts": [{"id": 1, "verdict": "hold"}]}"#);
    world.script_when(When::text("of the review"), [hold]);
    let fixed = Step::text(r#"{"answers": [{"id": 1, "answer": "fixed"}]}"#);
    let edit = Step::write("mended.txt", "before the crash\n");
    world.script_when(When::text("You are the author"), [edit, Step::gate(&gate), fixed.clone()]);
    let running = start(&world, &["review", "--author", "claude", "--rounds", "2"]);
    gate.wait_reached();
    running.signal(Signal::KILL);
    running.end();
    world.wait_until_gone("");

    world.script_when(When::text("You are the author"), [fixed]);
    let result = tercet(&world, &["review", "--retry", "--json"]).exits(3).result();
    assert!(world.last_request().prompt().contains("+before the crash"));
    let review: Review = serde_json::from_value(result.structured_output.unwrap()).unwrap();
    assert!(review.ending.unwrap().contains("round cap"));

    tercet(&world, &["review", "--fix", "1"]).exits(3).tells("Round 3");
    world.script_when(When::text("of the review"), [Step::text(r#"{"verdicts": [{"id": 1, "verdict": "verified"}]}"#)]);
    tercet(&world, &["review", "--recheck"]).exits(0);
    let review: Review = tercet(&world, &["review", "--show", "--json"]).exits(0).json();
    assert_eq!(review.findings[0].status, FindingStatus::Verified);
}
