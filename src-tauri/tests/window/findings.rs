//! A debate among the three real CLIs, watched and steered in the Findings pane.

use serde_json::json;
use tercet_testkit::window::{App, Target, Theme, key};
use tercet_testkit::{Cli, Step, When, World};

use crate::inspect::inspect;
use crate::panes::*;
use crate::support::*;

const OUTCOME: &str = "[aria-label=Outcome]";

fn finding(id: u32) -> String {
    format!("[data-finding='{id}']")
}

#[track_caller]
fn expect_finding(app: &App, id: u32, text: &str) {
    app.wait_for(Target::named(&format!("{} > div", finding(id)), text));
}

#[track_caller]
fn wait_for_verdict(app: &App, verdict: &str) {
    app.wait_for(format!("{OUTCOME}[data-verdict={verdict}]").as_str());
}

fn choose_reviewers(app: &App) {
    app.resize(1440, 860);
    app.choose_mode("Review");
    app.choose("Reviewer", "Codex");
    if app.texts(Target::named("[aria-haspopup=menu]", "Reviewer 2")).is_empty() {
        app.choose("Add reviewer", "Gemini");
    } else {
        app.choose("Reviewer 2", "Gemini");
    }
}

#[test]
fn three_rounds_with_a_reviewer_that_fails_once() {
    let world = World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini]).with_debate();
    let files = world.files();
    let app = open(&world);
    choose_reviewers(&app);
    app.choose("Author", "Claude Code");
    app.wait_for(Target::button("1 held back 1 new: src/backoff.rs"));
    app.screenshot("review-setup");
    app.send("Focus on failure handling.");

    wait_for_verdict(&app, "incomplete");
    assert!(app.text(format!("{OUTCOME} h3").as_str()).contains("not an approval"));
    app.wait_for(Target::button("Go on without Gemini"));
    app.screenshot("review-incomplete");
    app.click(Target::button("Retry").within(OUTCOME));
    wait_for_verdict(&app, "findings");

    expect_finding(&app, 1, "Codex Gemini ✓ Fix verified by Codex and Gemini");
    expect_finding(&app, 2, "Unresolved");
    expect_finding(&app, 3, "No such line Gemini Withdrawn after debate");
    assert!(world.read("src/backoff.rs").contains(".min(MAX_DELAY)"));
    assert!(!world.requests().iter().any(|request| request.mentions("not-for-reviewers")));
    app.click(Target::button("A retry can store a batch twice").within("h3"));
    for said in ["let reply = post(batch).await?;", "Only 429 is retried", "One may be added"] {
        expect_finding(&app, 2, said);
    }
    app.screenshot("review-findings");

    read_the_summary(&app);
    app.click(Target::button("src/backoff.rs:3").within(finding(1).as_str()));
    app.wait_for(Target::named("article", "Finding: Retry-After has no upper bound").within(DIFF));
    inspect(&app, "finding-in-diff");
    app.click(Target::button("Retry-After has no upper bound").within(DIFF));
    expect_finding(&app, 1, "No upper bound on the Retry-After delay");

    app.click(Target::button("Undo the debate"));
    app.click(Target::button("Undo 1 file").within(DIALOG));
    app.wait_for(format!("{}[data-status=open]", finding(1)).as_str());
    assert_eq!(world.files(), files);
    app.resize(800, 600);
    app.screenshot("review-small");
    app.click(Target::button("Changes").within(SIDE_COLUMN));
    app.wait_for(line("seconds.unwrap_or(fallback)"));
    app.screenshot("review-small-diff");
}

fn read_the_summary(app: &App) {
    app.click(Target::button("Summary").within(OUTCOME));
    let unresolved = app.text("dialog [aria-label=Unresolved]");
    assert!(unresolved.contains("One may be added") && unresolved.contains("There is no proxy"), "{unresolved}");
    assert!(app.text("dialog [aria-label^='Agreed after debate']").contains("dates are ignored"));
    let rows: Vec<_> = app.texts("dialog tbody tr").iter().map(|row| words(row)).collect();
    for row in ["1 Codex", "1 Claude author", "2 Gemini", "3 Codex", "All Gemini"] {
        assert!(rows.iter().any(|shown| shown.starts_with(row)), "no {row} in {rows:?}");
    }
    app.screenshot("review-summary");
    app.click(Target::button("Export").within(DIALOG));
    app.click(Target::button("Copy as Markdown"));
    app.wait_for_text("Copied the review as Markdown.");
    app.press(&[key::ESCAPE]);
    app.click(MESSAGE);
    app.press(&[key::CONTROL, 'v']);
    app.wait_for_script(&format!("return document.querySelector('{MESSAGE}').value.includes('One may be added')"));
    app.press(&[key::CONTROL, 'a']);
    app.press(&[key::BACKSPACE]);
}

#[test]
fn dismiss_reply_and_have_a_finding_fixed() {
    let world = World::offering(&[Cli::Claude, Cli::Codex, Cli::Gemini]).with_debate();
    let verdicts = json!({"verdicts": [{"id": 1, "verdict": "verified", "reason": "Capped."}]});
    world.script_when(When::text("This is round 2 of the review"), [Step::text(format!("```json\n{verdicts}\n```"))]);
    let app = open_in(&world, Theme::Dark);
    choose_reviewers(&app);
    app.click(Target::button("Start review"));
    wait_for_verdict(&app, "findings");

    for id in [2, 3] {
        app.click(format!("{} h3 button", finding(id)).as_str());
        app.click(Target::button("Dismiss").within(finding(id).as_str()));
        expect_finding(&app, id, "Dismissed by you");
    }
    app.choose("Findings to show", "Remaining");
    app.wait_until_gone(finding(2).as_str());
    app.click(format!("{} h3 button", finding(1)).as_str());
    app.click(Target::button("Reply").within(finding(1).as_str()));
    app.type_in(Target::field("Your reply"), &format!("A minute is enough.{}", key::ENTER));
    expect_finding(&app, 1, "You A minute is enough.");
    app.click(Target::button("Select: Retry-After has no upper bound"));
    app.screenshot("review-dark");
    app.choose("Fix 1 selected", "Claude Code");

    wait_for_verdict(&app, "clean");
    assert!(world.read("src/backoff.rs").contains(".min(MAX_DELAY)"));
    world.wait_for_request(|request| request.cli == Cli::Claude && request.mentions("A minute is enough."));
    app.wait_for_text("1 verified · 2 dismissed");
    app.screenshot("review-clean");
}

#[test]
fn a_branch_is_reviewed_within_limits_and_without_the_reviewer_that_failed() {
    let world = World::offering(&[Cli::Codex, Cli::Gemini]);
    world.commit_all("Start");
    world.git(&["switch", "--create", "retry"]);
    world.write("src/retry.rs", "pub const TRIES: u32 = 5;\n");
    world.write("id_rsa", "secret\n");
    world.commit_all("Retry");
    world.script_when(When::cli(Cli::Codex), [Step::text(r#"{"findings": []}"#)]);
    world.script_when(When::cli(Cli::Gemini), [Step::http_error(400)]);
    let app = open_in(&world, Theme::Dark);
    choose_reviewers(&app);

    app.choose("What to review", "A commit");
    assert_eq!(app.text(Target::field("Commit to review")), "HEAD");
    app.type_in(Target::field("Commit to review"), "-nonsense");
    app.wait_for(Target::named("[aria-label='Review setup'] [role=status]", "Git knows no commit"));
    app.choose("What to review", "This branch");
    app.click(Target::button("1 file +1 1 held back"));
    assert!(app.text("dialog [aria-label='Held back']").contains("id_rsa"));
    app.screenshot("review-scope");
    app.press(&[key::ESCAPE]);
    app.click(Target::button("Limits"));
    app.type_in(Target::field("Tokens"), "500000");
    app.screenshot("review-limits");
    app.press(&[key::ENTER]);
    app.click(Target::button("Start review"));

    wait_for_verdict(&app, "incomplete");
    app.wait_for_text("of 500k tokens");
    app.click(Target::button("Go on without Gemini"));
    wait_for_verdict(&app, "clean");
    world.wait_for_request(|request| request.prompt().contains("+pub const TRIES"));
}
