use serde_json::json;
use tercet_testkit::window::{Target, key};
use tercet_testkit::{Cli, Gate, Step, When, wait_until};

use super::Day;
use crate::panes::*;
use crate::support::*;

const CLIENT: &str = "src/client.rs";
const ANSWER: &str = "`send` retries a batch while the server answers 429, at `src/client.rs:2`.

| Reply | What happens |
|---|---|
| 429 | Waits, then tries again |
| Any other | Returns at once |

```rust
sleep(retry_after(&reply, delay)).await;
```

- [x] Honours `Retry-After`
- [ ] Caps the wait";

impl Day<'_> {
    pub fn open_the_project(&self) {
        let Self { app, world, .. } = self;
        app.wait_for(Target::named("[data-testid=agent-gemini]", "API key"));
        self.look("start");
        app.open_another(&world.project());
        app.desktop().focus(Some("project"));
        app.wait_for(Target::button("See what it runs"));
        self.look("welcome");
        app.click(Target::button("See what it runs"));
        self.look("trust");
        app.click(Target::button("Trust").within(DIALOG));
        app.wait_until_gone("[aria-label=Trust]");

        app.command("agents");
        self.look_at_dialog("agents", "Not installed");
        app.press(&[key::CONTROL, '/']);
        self.look_at_dialog("shortcuts", "Next or previous hunk");
        app.press(&[key::CONTROL, ',']);
        app.type_in(Target::field("Test command"), "echo '2 passed'");
        self.look("settings");
        app.click(Target::button("Add an agent").within(DIALOG));
        self.look("settings-new-agent");
        app.click(Target::button("Claude Code").within(DIALOG));
        app.click(Target::button("This project"));
        self.look_at_dialog("settings-agent", "System prompt");
    }

    pub fn ask(&self) {
        let Self { app, world, .. } = self;
        world.script_when(When::text("How does"), [Step::read(CLIENT), Step::text(ANSWER)]);
        app.type_in(MESSAGE, "How does @clnt");
        app.wait_for(Target::named("[role=option]", "client.rs"));
        self.look("mention");
        app.press(&[key::ENTER]);
        app.wait_for_value(MESSAGE, "How does src/client.rs ");
        app.complete("retry?");
        app.wait_for(Target::named("[data-testid=thread-usage]", "context 1%"));
        self.inspector.look_at_menu(app, "menu", Target::button("Agent").within(COMPOSER));
        app.press(&[key::CONTROL, 'f']);
        app.type_in("input:focus", "429");
        self.look("answer");
        app.press(&[key::ESCAPE]);
    }

    pub fn review_while_away(&self) {
        let Self { app, world, .. } = self;
        let files = world.files();
        self.new_thread("review");
        app.choose("Reviewer", "Codex");
        app.choose("Add reviewer", "Gemini");
        app.wait_for(Target::button("1 held back"));
        self.look("review-setup");
        app.click(Target::button("Limits"));
        self.look_at_dialog("review-limits", "Rounds");
        app.click(Target::button("1 held back"));
        self.look_at_dialog("review-files", ".env");
        app.desktop().focus(None);
        app.click(Target::button("Start review"));
        app.hear("Round 1");
        self.new_thread("ask");

        let notice =
            std::iter::repeat_with(|| self.notifications.next()).find(|shown| shown.summary.contains("Review"));
        let notice = notice.unwrap();
        assert_eq!(notice.body, "project: The review has findings.");
        wait_until("the click to open the review", || {
            self.notifications.click(&notice);
            !app.texts("[data-verdict=findings]").is_empty()
        });
        assert_eq!(world.files(), files);
        app.click("[data-finding='3'] h3 button");
        self.look("findings");
        app.click(Target::button("Dismiss").within("[data-finding='3']"));
    }

    pub fn debate_past_a_limit(&self) {
        let Self { app, world, .. } = self;
        let verdicts = json!({"verdicts": [
            {"id": 1, "verdict": "verified", "reason": "The cap is there."},
            {"id": 2, "verdict": "concede", "reason": "Only 429 is retried."},
        ]});
        let agree = || Step::text(format!("The author is right.\n\n```json\n{verdicts}\n```"));
        let limit = json!({"error": {"type": "usage_limit_reached", "resets_at": 4_102_488_000_u64}});
        let round = |cli| When::cli(cli).and("This is round 2");
        world.script_when(round(Cli::Codex), [Step::http_error_with(429, limit).first(1), agree()]);
        world.script_when(round(Cli::Gemini), [agree()]);
        app.click(Target::button("Select: Retry-After has no upper bound"));
        app.click(Target::button("Select: A retry can store a batch twice"));
        app.choose("Fix 2 selected", "Claude Code");

        app.wait_for("[data-verdict=incomplete]");
        self.look("review-incomplete");
        app.click(Target::button("Retry").within("[aria-label=Outcome]"));
        app.wait_for("[data-verdict=clean]");
        assert!(world.read("src/backoff.rs").contains(".min(MAX_DELAY)"));
        app.click(Target::button("Summary").within("[aria-label=Outcome]"));
        self.look_at_dialog("review-summary", "Retry-After has no upper bound");
        world.git(&["add", "src"]);
        world.git(&["commit", "-m", "Retry on 429"]);
    }

    pub fn fix_and_steer(&self) {
        let (Self { app, world, .. }, gate) = (self, Gate::new());
        let steps = [
            Step::read(CLIENT),
            Step::edit(CLIENT, "pub async fn send(", "#[instrument(skip(batch))]\npub async fn send("),
            Step::edit(CLIENT, "Err(Error::RateLimited)", "Err(Error::GaveUp { tries: MAX_TRIES })"),
            Step::gate(&gate),
            Step::shell("echo checked | tee checked.txt"),
            Step::text("`send` is traced."),
        ];
        world.script_when(When::text("Trace each send"), steps);
        self.new_thread("fix");
        app.send("Trace each send");
        app.wait_for(line("GaveUp"));
        app.send("Then update the docs");
        app.wait_for("[data-testid=queue]");
        gate.open();
        assert!(app.text(APPROVAL).contains("tee checked.txt"));
        app.type_in(MESSAGE, "Leave the public API alone");
        self.look("approval");
        app.click(Target::button("Remove").within("[data-testid=queue]"));
        app.click(Target::button("Steer").within(COMPOSER));
        app.click(Target::button("Allow Y").within(APPROVAL));
        app.wait_for_outcome("finished");
        assert!(world.last_request().mentions("Leave the public API alone"));
    }

    pub fn keep_test_and_commit(&self) {
        let Self { app, world, .. } = self;
        app.wait_for(Target::button("Keep").within(DIFF));
        app.click(line("#[instrument"));
        type_keys(app, "yx");
        wait_until("the revert", || !world.read(CLIENT).contains("GaveUp"));
        app.click(Target::button("Comment").within("[data-state=kept]"));
        app.type_in(Target::field("Comment on"), &format!("Name the span too.{}", key::ENTER));
        app.command("run tests");
        app.hear("Tests passed");
        self.look("changes");
        app.choose("Diff view", "Keys");
        self.look_at_dialog("diff-keys", "hunk");
        app.press(&[key::CONTROL, 'k']);
        self.look_at_dialog("palette", "Commit kept changes");
        app.command("undo the latest");
        self.look_at_dialog("undo", "client.rs");

        app.command("commit");
        app.type_in("dialog textarea", " to trace each send");
        app.click(Target::field("checked.txt").within(DIALOG));
        self.look("commit");
        app.click(Target::button("Commit 1 file").within(DIALOG));
        app.wait_for_text("Committed 1 file as");
        let commit = world.git(&["show"]);
        assert!(
            commit.contains("+#[instrument") && !commit.contains("GaveUp") && !commit.contains("lunch"),
            "{commit}"
        );
        assert_eq!(world.read("notes.txt"), "To do: lunch\n");
    }
}
