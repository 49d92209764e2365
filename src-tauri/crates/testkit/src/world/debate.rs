//! A scripted review that the window's tests and the command line's both play.

use serde_json::{Value, json};

use crate::{Cli, Step, When, World};

const CLIENT: &str = "pub async fn send(batch: &Batch) -> Result<()> {
    for delay in Backoff::new(MAX_TRIES) {
        let reply = post(batch).await?;
        if reply.status() != TOO_MANY_REQUESTS {
            return reply.into_result();
        }
        sleep(retry_after(&reply, delay)).await;
    }
    Err(Error::RateLimited)
}
";
const BACKOFF: &str = "pub fn retry_after(reply: &Reply, fallback: Duration) -> Duration {
    let seconds = reply.header(RETRY_AFTER).and_then(parse_seconds);
    seconds.unwrap_or(fallback)
}
";

fn reply(prose: &str, block: Value) -> Step {
    Step::text(format!("{prose}\n\n```json\n{block:#}\n```"))
}

fn finding(file: &str, line: u32, severity: &str, [title, reason, fix]: [&str; 3]) -> Value {
    json!({"file": file, "line": line, "severity": severity, "title": title, "reason": reason, "fix": fix})
}

/// `key` is "verdict" for a reviewer and "answer" for the author.
fn positions(key: &str, positions: &[(u32, &str, &str)]) -> Value {
    let entries = positions.iter().map(|(id, word, reason)| json!({"id": id, key: word, "reason": reason}));
    json!({format!("{key}s"): entries.collect::<Vec<_>>()})
}

impl World {
    /// Makes the project a repository with uncommitted work and an untracked `.env`, and scripts three rounds for the
    /// reviewers Codex and Gemini, in that order, with Claude as the author.
    ///
    /// | Finding | Raised by | Ends |
    /// |---|---|---|
    /// | 1 Retry-After has no upper bound | both | fixed in `src/backoff.rs`, verified in round 2 |
    /// | 2 A retry can store a batch twice | Codex | unresolved in round 3 |
    /// | 3 Retry-After dates are ignored (no such line) | Gemini | conceded in round 2 |
    ///
    /// Gemini fails once in round 2, so the review is incomplete until it is retried.
    pub fn with_debate(self) -> Self {
        self.write(
            "src/client.rs",
            "pub async fn send(batch: &Batch) -> Result<()> {\n    post(batch).await?.into_result()\n}\n",
        );
        self.commit_all("Send batches");
        self.write("src/client.rs", CLIENT);
        self.write("src/backoff.rs", BACKOFF);
        self.write(".env", "LEDGER_PASSWORD=not-for-reviewers\n");
        self.script_first_round();
        self.script_author();
        self.script_later_rounds();
        self
    }

    fn script_first_round(&self) {
        let unbounded =
            ["Retry-After has no upper bound", "A server can make the client sleep for days.", "Cap the delay."];
        let twice = [
            "A retry can store a batch twice",
            "A timed-out POST may already have been applied, so a retry can store the batch twice.",
            "Send an idempotency key.",
        ];
        let findings = [finding("src/backoff.rs", 3, "high", unbounded), finding("src/client.rs", 3, "high", twice)];
        let prose = "The retry loop is sound, but it trusts Retry-After without a ceiling and may repeat a write.";
        self.script_when(When::cli(Cli::Codex).and("You are reviewing"), [reply(prose, json!({"findings": findings}))]);

        let unbounded = ["No upper bound on the Retry-After delay", "The header is taken as it comes.", "Use min()."];
        let dates =
            ["Retry-After dates are ignored", "The header can be a date as well as seconds.", "Parse dates too."];
        let absolute = self.project().join("src/backoff.rs");
        let findings = [
            finding(absolute.to_str().unwrap(), 2, "Critical", unbounded),
            finding("src/backoff.rs", 19, "medium", dates),
        ];
        let prose = "Retry-After can be a date as well as a number of seconds. The parser handles only seconds.";
        let steps = [Step::read("src/backoff.rs"), reply(prose, json!({"findings": findings}))];
        self.script_when(When::cli(Cli::Gemini).and("You are reviewing"), steps);
    }

    fn script_author(&self) {
        let answers = [
            (1, "fixed", "The delay is capped at a minute."),
            (2, "rebut", "Only 429 is retried, and the server rejects those before it reads the body."),
            (3, "rebut", "This server always sends seconds."),
        ];
        let steps = [
            Step::edit("src/backoff.rs", "seconds.unwrap_or(fallback)", "seconds.unwrap_or(fallback).min(MAX_DELAY)"),
            reply("I capped the delay. I disagree with the other two findings.", positions("answer", &answers)),
        ];
        self.script_when(When::cli(Cli::Claude).and("Answer the findings of round 1"), steps);
        let answers = positions("answer", &[(2, "rebut", "There is no proxy in front of this server.")]);
        self.script_when(
            When::cli(Cli::Claude).and("Answer the findings of round 2"),
            [reply("I still disagree.", answers)],
        );
    }

    fn script_later_rounds(&self) {
        let round = |cli: Cli, round: u32| When::cli(cli).and(format!("This is round {round} of the review"));
        let verdicts = [(1, "verified", "The cap is there."), (2, "hold", "A proxy can answer 429 after forwarding.")];
        let prose = "The cap is right. I keep the duplicate-write finding.";
        self.script_when(round(Cli::Codex, 2), [reply(prose, positions("verdict", &verdicts))]);
        let verdicts = [(1, "verified", "Capped."), (3, "concede", "Seconds are enough for this server.")];
        let steps = [
            Step::http_error(400).first(1),
            reply("The author is right about dates.", positions("verdict", &verdicts)),
        ];
        self.script_when(round(Cli::Gemini, 2), steps);

        let verdicts = positions("verdict", &[(2, "hold", "One may be added, and the client would not know.")]);
        self.script_when(round(Cli::Codex, 3), [reply("I keep the finding.", verdicts)]);
        let verdicts = positions("verdict", &[(2, "concede", "Without a proxy it cannot happen.")]);
        self.script_when(round(Cli::Gemini, 3), [reply("I side with the author.", verdicts)]);
    }
}
